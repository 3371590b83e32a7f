"""Words and templates in one language. A course's own templates/ folder wins over ours."""

import errno
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from grader.errors import UsageError
from grader.findings import Finding
from grader.levels import by_level, count_questions, level_of
from grader.telling import is_listed

TEMPLATES = Path(str(files("grader.templates")))
LANGUAGES = tuple(sorted(folder.name for folder in (TEMPLATES / "wording").iterdir()))
# Jinja drops the line break after a tag, which here is all that parts two sentences.
_SENTENCE_END = re.compile(r"(?<=[.?!:])((?:\{%[^%+]*%\})+)\n")


class Wording:
    """Every wording/<language>/*.toml, as one set of dotted keys whose texts are jinja2.

    Texts and templates can call `say(key, ...)`, and have the filters `number`, `percent`,
    `listing`, `message`, `located`, `gist`, `level`, `by_level` and `questions` (their number).
    They advise a command or an option only `if terminal`, and give a value or a label of the
    reference's only `if answers`. HTML templates escape what they get.
    """

    def __init__(
        self,
        language: str = "en",
        overrides: Path | None = None,
        terminal: bool = True,
        answers: bool = True,
    ) -> None:
        self.language = language
        self.terminal = terminal
        self.answers = answers
        self.overrides = overrides
        self.folders = [folder for folder in (overrides, TEMPLATES) if folder]
        self._compiled: dict[str, jinja2.Template] = {}

    @cached_property
    def texts(self) -> dict[str, Any]:
        texts: dict[str, Any] = {}
        for folder in reversed(self.folders):
            for path in sorted((folder / "wording" / self.language).glob("*.toml")):
                try:
                    texts.update(_flatten(tomllib.loads(path.read_text(encoding="utf-8-sig"))))
                except (tomllib.TOMLDecodeError, UnicodeError) as error:
                    raise UsageError(f"{path}: {error}") from error
        return texts

    @cached_property
    def environment(self) -> jinja2.Environment:
        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(self.folders),
            autoescape=jinja2.select_autoescape(default_for_string=False),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.globals.update(
            say=self.say, language=self.language, terminal=self.terminal, answers=self.answers
        )
        environment.filters.update(
            number=self.number,
            percent=self.percent,
            listing=self.listing,
            message=self.message,
            located=self.located,
            gist=self.gist,
            level=level_of,
            by_level=by_level,
            questions=count_questions,
        )
        environment.tests.update(is_listed=is_listed)
        return environment

    def say(self, key: str, /, **values: Any) -> str:
        text: str = self.texts[key]
        if "{" not in text:
            return text.strip()
        with _template_errors():
            if key not in self._compiled:
                self._compiled[key] = self.environment.from_string(_SENTENCE_END.sub(r"\1 ", text))
            return self._compiled[key].render(values).strip()

    def render(self, template: str, /, **values: Any) -> str:
        with _template_errors():
            return self.environment.get_template(template).render(values)

    def message(self, finding: Finding, brief: bool = False) -> str:
        """A finding in words, on one line. Its text sees its values, `code`, `source` and `brief`.

        A brief one lists neither every number that is wrong, nor every place within a file.
        """
        values = {"code": finding.code, "source": finding.source, "brief": brief, **finding.values}
        if brief and values.get("places"):
            files = dict.fromkeys(place.partition(":")[0] for place in values["places"])
            values["places"] = [
                file for file in files if file != (finding.source and finding.source.file)
            ]
        is_cause = f"cause.{finding.code}.idea" in self.texts
        key = "finding.known-cause" if is_cause else f"finding.{finding.code}"
        return re.sub(r"[ \n]+", " ", self.say(key, **values))

    def located(self, finding: Finding) -> str:
        """The message, after the file, line and place that it is about."""
        message = self.message(finding)
        return f"{finding.source}: {message}" if finding.source else message

    def gist(self, code: str) -> str:
        """A few words for the findings of this code, for lists."""
        return str(self.texts.get(f"gist.{code}", code))

    def error(self, error: Exception) -> str:
        if isinstance(error, WordedError):
            return self.say(f"error.{error.key}", **error.values)
        name = errno.errorcode.get(error.errno or 0) if isinstance(error, OSError) else None
        if isinstance(error, OSError) and error.filename and f"error.os.{name}" in self.texts:
            return self.say(f"error.os.{name}", path=error.filename)
        return str(error)

    def class_name(self, name: str) -> str:
        return str(self.texts.get(f"class-name.{name}", name))

    def number(self, value: float, decimals: int | None = None) -> str:
        text = f"{value:.10g}" if decimals is None else f"{value:.{decimals}f}"
        return text.replace(".", self.say("format.decimal"))

    def percent(self, share: float, decimals: int = 1) -> str:
        return self.number(100 * share, decimals) + str(self.texts["format.percent"])

    def listing(self, items: Sequence[Any], joint: str = "and") -> str:
        *first, last = [str(item) for item in items] or [""]
        return f"{', '.join(first)} {self.say(f'format.{joint}')} {last}" if first else last


class WordedError(UsageError):
    """A usage error that each front words in its own language. `key` is under [error]."""

    def __init__(self, key: str, /, **values: Any) -> None:
        super().__init__(key)
        self.key, self.values = key, values

    def __str__(self) -> str:
        return Wording().error(self)


@contextmanager
def _template_errors() -> Iterator[None]:
    """A course's own templates may have mistakes."""
    try:
        yield
    except jinja2.TemplateError as error:
        place = ""
        if isinstance(error, jinja2.TemplateSyntaxError) and error.name:
            place = f"{error.name}:{error.lineno}: "
        raise UsageError(f"A template cannot be used: {place}{error}") from error


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value

"""The lines between two `---` at the top of a Markdown document."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from grader.wording import LANGUAGES, WordedError

FORMAT = 1
KINDS = ("report", "opposition")
_BLOCK = re.compile(r"\s*---+[ \t]*\n(.*?\n)??(?:---+|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"\s*([A-Za-z][\w -]*?)\s*:(.*)")
# What Pandoc and British spelling call the same things.
_SYNONYMS = {"lang": "language", "author": "members", "authors": "members", "program": "programme"}


@dataclass(frozen=True)
class FrontMatter:
    """`language` and `page_limit` are empty where the document leaves them to its course.

    `data` is the data set that the numbers are about, as a path from the document's folder.
    """

    kind: str = "report"
    language: str = ""
    page_limit: int | None = None
    title: str = ""
    group: str = ""
    # The group that an opposition is about.
    opposes: str = ""
    members: str = ""
    programme: str = ""
    date: str = ""
    data: str = ""
    # Lines that mean nothing here. They are kept, since another program may read them.
    others: tuple[str, ...] = ()

    def __str__(self) -> str:
        fields = {"format": FORMAT, **asdict(self)}
        others = fields.pop("others")
        lines = [
            f"{key.replace('_', '-')}: {_quoted(str(value or ''))}".rstrip()
            for key, value in fields.items()
            if key != "opposes" or self.kind == "opposition"
        ]
        return "\n".join(["---", *lines, *others, "---", ""])


def split(text: str) -> tuple[FrontMatter, str]:
    """The front matter and the body. Values are plain text, as typed."""
    block = _BLOCK.match(text)
    if not block or not any(map(_FIELD.match, (block[1] or "").split("\n")[:2])):
        return FrontMatter(), text
    values: dict[str, Any] = {}
    others, key = [], ""
    for line in block[1].splitlines():
        field = _FIELD.match(line)
        if field:
            key = re.sub("[ -]", "_", field[1].lower())
            key = _SYNONYMS.get(key, key)
        if key not in ("format", *FrontMatter.__dataclass_fields__) or key == "others":
            others.append(line)
        elif field:
            values[key] = _unquoted(field[2])
        elif line.lstrip().startswith("#"):
            others.append(line)
        elif item := line.strip():
            # A value that goes on below, or a list with an item on each line.
            joint = ", " if item.startswith("- ") and values[key] else " "
            values[key] = (values[key] + joint + _unquoted(item.removeprefix("- "))).strip()
    return FrontMatter(**_checked(values), others=tuple(others)), text[block.end() :]


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    if (version := values.pop("format", "")) not in ("", str(FORMAT)):
        raise WordedError("document.format", found=version)
    values["kind"] = values.get("kind", "").lower() or "report"
    values["language"] = re.split("[-_]", values.get("language", "").lower())[0]
    for key, allowed in (("kind", KINDS), ("language", LANGUAGES)):
        if values[key] and values[key] not in allowed:
            raise WordedError("document.choice", key=key, value=values[key], choices=allowed)
    limit = values.get("page_limit", "")
    if limit and not re.fullmatch("[1-9][0-9]{0,2}", limit):
        raise WordedError("document.page-limit", value=limit)
    return {**values, "page_limit": int(limit) if limit else None}


def _quoted(value: str) -> str:
    """Editors read the block as YAML, where some signs have a meaning outside quotes."""
    value = " ".join(value.split())
    is_special = re.search(r"""^[-?:,\[\]{}#&*!|>'"%@`]|: |:$| #""", value)
    return "'" + value.replace("'", "''") + "'" if is_special else value


def _unquoted(value: str) -> str:
    value = value.strip()
    if quoted := re.fullmatch(r"'((?:[^']|'')*)'", value):
        return quoted[1].replace("''", "'")
    return value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value

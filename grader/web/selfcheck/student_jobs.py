"""What the self-check's workers do with an upload."""

import filecmp
import importlib
import io
import os
import pkgutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.checking import check, check_either
from grader.course.data_sets import holder_named
from grader.course.folder import Course
from grader.course.opposition import opposing, sides
from grader.course.opposition.sheet import title_of
from grader.data.dataset import Dataset
from grader.findings import Finding
from grader.handin.files import HandIn, open_hand_in
from grader.judge.answers import Answers
from grader.reference.problem import METHODS, Method
from grader.report.outline import report_file
from grader.results import Assessment
from grader.run.run_context import Waiting
from grader.settings import Settings
from grader.web.pages import Attachment
from grader.web.previews import CODE
from grader.web.selfcheck.outcome import Checked, checked, for_the_page
from grader.wording import LANGUAGES, WordedError, Wording
from grader.write.draft import drafting
from grader.write.render.rendering import Rendered, render
from grader.write.render.to_docx import pandoc_program

# Why a file gave nothing.
_NOT_READ = ("unreadable", "not-read", "report-not-one", "wrong-length")
_MOST_REASONS = 3


@dataclass(frozen=True)
class CourseRules:
    """All that the self-check knows of a course, apart from its data."""

    name: str
    data: str
    features: int
    settings: Settings
    tracks: Mapping[str, tuple[Method, ...]]
    opposition_pages: int
    language: str
    overrides: Path | None
    shows_answers: bool = False
    # Only where its data is drawn afresh, for the year or for each group.
    course: Course | None = None

    def wordings(self) -> dict[str, Wording]:
        """For students with no terminal, in each language."""
        return {
            code: Wording(code, self.overrides, terminal=False, answers=self.shows_answers)
            for code in LANGUAGES
        }


@dataclass(frozen=True)
class Upload:
    path: Path
    settings: Settings
    authors: drafting.Authors
    language: str
    # The name of the group that they oppose.
    opposed: str = ""


@dataclass(frozen=True)
class Made:
    """A download, a sentence on what it was made from, and what its makers should know."""

    attachment: Attachment
    summary: str
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class Prepared:
    rules: CourseRules
    answers: Answers
    wordings: dict[str, Wording]

    def answers_for(self, group: str) -> Answers:
        """The data and the reference for the group of this name, as it was typed."""
        if not (course := self.rules.course):
            return self.answers
        holder = holder_named(course, group)
        if self.rules.settings.data_per_group and not holder:
            raise WordedError("data.which-group", name=group)
        return course.answers_for(holder)

    def answers_of_other(self, group: str) -> Answers | None:
        """Those of the opposed group, where it has data of its own and is known."""
        course = self.rules.course if self.rules.settings.data_per_group else None
        return self.answers_for(group) if course and holder_named(course, group) else None


def prepare(rules: CourseRules, dataset: Dataset) -> Prepared:
    """Do now all that is slow only once. After this, the disk cache is left alone."""
    answers = Answers(dataset)
    prepared = Prepared(rules, answers, rules.wordings())
    for package in map(importlib.import_module, ("grader.read", "grader.report")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    with tempfile.TemporaryDirectory() as scratch:
        for method in METHODS:
            for cause in answers.causes(method):
                answers.outcome(method, None, cause)
            labels = answers.predictions(method, answers.default_dim)
            Path(scratch, f"{method}.csv").write_text("\n".join(["predicted", *map(str, labels)]))
        upload = Upload(Path(scratch), rules.settings, drafting.Authors(), rules.language)
        with open_hand_in(upload.path) as hand_in:
            _draft(check(hand_in, answers, rules.settings), answers, upload, prepared)
    return prepared


def check_upload(prepared: Prepared, upload: Upload) -> Checked:
    wording, pages = prepared.wordings[upload.language], prepared.rules.opposition_pages
    answers = prepared.answers_for(upload.authors.group)
    with _own_cache(), open_hand_in(upload.path) as hand_in:
        assessment = check_either(hand_in, answers, upload.settings, pages)
        return checked(hand_in, assessment, answers, upload.settings, wording)


def draft_report(prepared: Prepared, upload: Upload) -> Made:
    """Refused where there is no result, since the draft would have nothing of theirs in it."""
    answers, settings = prepared.answers_for(upload.authors.group), upload.settings
    with _own_cache(), open_hand_in(upload.path) as hand_in:
        assessment = check(hand_in, answers, settings, Waiting(settings.limits.seconds))
        if not assessment.results:
            raise _refusal("nothing-to-draft", hand_in, assessment)
        return _draft(assessment, answers, upload, prepared)


def oppose_report(prepared: Prepared, upload: Upload, theirs: Path) -> Made:
    """Refused unless each side has something to compare, and theirs is one other group's."""
    wording, pages = prepared.wordings[upload.language], prepared.rules.opposition_pages
    names = upload.authors.group, upload.opposed or sides.name_in(theirs)
    answers = prepared.answers_for(upload.authors.group)
    with (
        _own_cache(),
        open_hand_in(upload.path) as own,
        open_hand_in(theirs) as other,
        tempfile.TemporaryDirectory() as scratch,
    ):
        comparison = opposing.check_both(
            own, other, answers, upload.settings, names, prepared.answers_of_other(names[1])
        )
        _refuse_wrong_sides(own, comparison.ours.assessment, other, comparison.theirs.assessment)
        made = opposing.write_opposition(comparison, Path(scratch), wording, upload.authors, pages)
        summary = wording.say(
            "selfcheck.opposed-summary",
            they=names[1] and title_of(comparison.theirs, False, wording),
            report=report_file(comparison.theirs.assessment.findings),
        )
        findings = for_the_page(made.findings, upload.settings)
        return _made("oppose", made.rendered, summary, findings, wording)


def _refuse_wrong_sides(own: HandIn, ours: Assessment, other: HandIn, theirs: Assessment) -> None:
    report = next((f for f in other.files if f.name == report_file(theirs.findings)), None)
    if not report and not theirs.results:
        raise _refusal("nothing-of-theirs", other, theirs)
    if not (ours.results or report_file(ours.findings) or own.with_suffix(*CODE)):
        raise _refusal("nothing-of-ours", own, ours)
    # A second report, which the check either asks about or takes for an earlier version.
    if report and any(
        one.values.get("kind") in ("report", "earlier", "theirs") for one in theirs.findings
    ):
        documents = [file.name for file in other.with_suffix(".pdf", ".docx", ".md")]
        raise WordedError("selfcheck.two-reports", files=documents)
    if report and any(filecmp.cmp(report.path, file.path, shallow=False) for file in own.files):
        raise WordedError("selfcheck.own-report", file=report.name)


def _refusal(key: str, hand_in: HandIn, assessment: Assessment) -> WordedError:
    return WordedError(
        f"selfcheck.{key}",
        files=[file.name for file in hand_in.files],
        reasons=[one for one in assessment.findings if one.code in _NOT_READ][:_MOST_REASONS],
        is_code_idle=any(one.code == "code-not-run" for one in assessment.findings),
    )


def _draft(assessment: Assessment, answers: Answers, upload: Upload, prepared: Prepared) -> Made:
    dataset, wording = answers.dataset, prepared.wordings[upload.language]
    with tempfile.TemporaryDirectory() as scratch:
        # The data goes by its name: its path on the server is nothing to the students.
        drafted = drafting.draft(
            assessment,
            dataset,
            Path(scratch),
            wording,
            upload.settings,
            upload.authors,
            dataset.name,
        )
        faults = [one for one in assessment.findings if one.severity != "note"]
        summary = wording.say(f"selfcheck.drafted.{assessment.verdict}")
        told = for_the_page(faults, upload.settings)
        return _made("draft", drafted.rendered, summary, drafted.findings, wording, told)


def _made(
    step: str,
    rendered: Rendered,
    summary: str,
    findings: Sequence[Finding],
    wording: Wording,
    told: Sequence[Finding] = (),
) -> Made:
    """The document's folder as a zip, with a Word file, and the findings in a text file.

    `told` are those that the page shows already.
    """
    folder, findings = rendered.path.parent, (*findings, *rendered.problems)
    if rendered.path.suffix == ".pdf" and pandoc_program():
        render(rendered.path.with_suffix(".md"), "docx", wording.overrides, wording.language)
    if faults := [one for one in (*told, *findings) if one.severity != "note"]:
        label = f"{wording.say('severity.question').capitalize()}: "
        text = "\n\n".join(label * one.question + wording.located(one) for one in faults)
        (folder / wording.say("selfcheck.notes-file")).write_text(text, "utf-8", "replace")
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("[!.]*")):
            if path.is_file():
                archive.write(path, path.relative_to(folder))
    attachment = Attachment(wording.say(f"selfcheck.{step}-file"), stream.getvalue())
    return Made(attachment, summary, tuple(findings))


@contextmanager
def _own_cache() -> Iterator[None]:
    """Whatever would be cached while an upload is at hand goes when the upload does."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GRADER_CACHE"] = scratch
        yield

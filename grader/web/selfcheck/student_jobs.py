"""What the self-check's workers do with an upload."""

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
from typing import Any

from grader.checking import check
from grader.course.export.presenting import comparisons, differing_digits
from grader.course.opposition.opposing import oppose
from grader.data.dataset import Dataset
from grader.findings import Finding
from grader.handin.files import open_hand_in
from grader.judge.answers import Answers
from grader.levels import by_level
from grader.reference.problem import METHODS, Method
from grader.results import Assessment
from grader.run.run_context import Waiting
from grader.settings import Settings
from grader.web import previews
from grader.web.pages import Attachment
from grader.wording import LANGUAGES, Wording
from grader.write.draft import drafting
from grader.write.render.rendering import render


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


@dataclass(frozen=True)
class Upload:
    path: Path
    settings: Settings
    authors: drafting.Authors
    language: str


@dataclass(frozen=True)
class Checked:
    """`page` is what the macros of course/group.html show."""

    assessment: Assessment
    page: dict[str, Any]
    excerpts: dict[str, list[previews.CodeLine]]
    report: previews.Report | None


@dataclass(frozen=True)
class Prepared:
    rules: CourseRules
    answers: Answers
    wordings: dict[str, Wording]


def prepare(rules: CourseRules, dataset: Dataset) -> Prepared:
    """Do now all that is slow only once. After this, the disk cache is left alone."""
    wordings = {code: Wording(code, rules.overrides) for code in LANGUAGES}
    answers = Answers(dataset)
    prepared = Prepared(rules, answers, wordings)
    for package in map(importlib.import_module, ("grader.read", "grader.report")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    with tempfile.TemporaryDirectory() as scratch:
        for method in METHODS:
            for cause in answers.causes(method):
                answers.outcome(method, None, cause)
            labels = answers.predictions(method, answers.default_dim)
            Path(scratch, f"{method}.csv").write_text("\n".join(["predicted", *map(str, labels)]))
        _draft(prepared, Upload(Path(scratch), rules.settings, drafting.Authors(), rules.language))
    return prepared


def check_upload(prepared: Prepared, upload: Upload) -> Checked:
    answers, wording = prepared.answers, prepared.wordings[upload.language]
    with _own_cache(), open_hand_in(upload.path) as hand_in:
        assessment = check(hand_in, answers, upload.settings)
        file = previews.report_in(hand_in, assessment)
        is_pdf = file is not None and file.suffix == ".pdf"
        page = {
            "classes": [wording.class_name(name) for name in answers.dataset.class_names],
            "sizes": [*answers.problem.test_sizes.tolist(), len(answers.problem.test_labels)],
            "comparisons": comparisons(assessment, answers),
            "digits": differing_digits(assessment, answers),
        }
        return Checked(
            assessment,
            page,
            previews.excerpts(hand_in, assessment.findings),
            previews.preview(file, assessment, wording) if file and is_pdf else None,
        )


def draft_report(prepared: Prepared, upload: Upload) -> Attachment:
    with _own_cache():
        return _draft(prepared, upload)


def oppose_report(prepared: Prepared, upload: Upload, theirs: Path) -> Attachment:
    rules, wording = prepared.rules, prepared.wordings[upload.language]
    with (
        _own_cache(),
        open_hand_in(upload.path) as own,
        open_hand_in(theirs) as other,
        tempfile.TemporaryDirectory() as scratch,
    ):
        folder, pages = Path(scratch), rules.opposition_pages
        opposed = oppose(
            own,
            other,
            prepared.answers,
            folder,
            wording,
            upload.settings,
            upload.authors,
            "",
            pages,
        )
        render(opposed.markdown, "docx", rules.overrides, upload.language)
        return Attachment(
            wording.say("web.students.oppose-file"), _zipped(folder, opposed.findings, wording)
        )


def _draft(prepared: Prepared, upload: Upload) -> Attachment:
    dataset, wording = prepared.answers.dataset, prepared.wordings[upload.language]
    with open_hand_in(upload.path) as hand_in:
        waiting = Waiting(upload.settings.limits.seconds)
        assessment = check(hand_in, prepared.answers, upload.settings, waiting)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # The data goes by its name: its path on the server is nothing to the students.
        drafted = drafting.draft(
            assessment, dataset, folder, wording, upload.settings, upload.authors, dataset.name
        )
        render(drafted.markdown, "docx", prepared.rules.overrides, upload.language)
        faults = [one for one in by_level(assessment.findings) if one.severity != "note"]
        return Attachment(wording.say("web.students.draft-file"), _zipped(folder, faults, wording))


def _zipped(folder: Path, findings: Sequence[Finding], wording: Wording) -> bytes:
    """What the command line would have said comes along in a text file."""
    if findings:
        label = f"{wording.say('severity.question').capitalize()}: "
        text = "\n\n".join(label * one.question + wording.located(one) for one in findings)
        (folder / wording.say("web.students.notes-file")).write_text(text, "utf-8", "replace")
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("[!.]*")):
            if path.is_file():
                archive.write(path, path.relative_to(folder))
    return stream.getvalue()


@contextmanager
def _own_cache() -> Iterator[None]:
    """Whatever would be cached while an upload is at hand goes when the upload does."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GRADER_CACHE"] = scratch
        yield

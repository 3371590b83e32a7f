"""What the desk's workers do: open hand-ins, and write documents."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.feedback import feedback_pdf, feedback_zip
from grader.course.folder import Course
from grader.course.names import file_name
from grader.course.overview import overview_html
from grader.course.platform_grades import Filled, fill_in
from grader.course.review import Review
from grader.course.standing import Standing
from grader.errors import Unreadable, UsageError
from grader.findings import unreadable
from grader.handin.files import open_hand_in
from grader.judge.answers import Answers
from grader.results import Assessment
from grader.web import previews
from grader.web.pages import Download
from grader.web.workers import Progress


@dataclass(frozen=True)
class Contents:
    """`files` has the name and the size in bytes of each."""

    report: previews.Report | None
    listings: list[previews.Listing]
    files: list[tuple[str, int]]


def prepare() -> None:
    for module in ("highlight", "reading"):
        importlib.import_module(f"grader.reports.{module}")


def contents(
    _: None, course: Course, language: str, path: str, assessment: Assessment | None
) -> Contents:
    with open_hand_in(course.folder / path) as hand_in:
        file = previews.report_in(hand_in, assessment)
        return Contents(
            previews.preview(file, assessment, course.wording(language)) if file else None,
            previews.listings(hand_in, assessment.findings if assessment else ()),
            [(file.name, file.path.stat().st_size) for file in hand_in.files],
        )


def marked_report(
    _: None, course: Course, language: str, path: str, assessment: Assessment | None
) -> Download | None:
    wording = course.wording(language)
    with open_hand_in(course.folder / path) as hand_in:
        file = previews.report_in(hand_in, assessment)
        if not file or file.suffix != ".pdf":
            return None
        try:
            content = previews.marked_copy(file, assessment, wording)
        except Unreadable as error:
            raise UsageError(wording.located(unreadable(file.name, error))) from error
    return Download(wording.say("web.group.marked-file", stem=file_name(file.stem)), content)


def feedback(_: None, course: Course, language: str, review: Review) -> Download:
    content = feedback_pdf(course, review, Answers(course.dataset()), course.wording(language))
    return Download(f"{file_name(review.standing.name)}.pdf", content)


def all_feedback(
    _: None, course: Course, language: str, found: Sequence[Standing], progress: Progress
) -> Download:
    return Download("feedback.zip", feedback_zip(course, found, course.wording(language), progress))


def overview(
    _: None, course: Course, language: str, found: Sequence[Standing], progress: Progress
) -> Download:
    page = overview_html(course, found, course.wording(language))
    return Download("overview.html", page.encode(errors="replace"))


def filled(
    _: None, course: Course, found: Sequence[Standing], path: Path, choices: dict[str, str]
) -> Filled:
    return fill_in(course, found, path, **choices)

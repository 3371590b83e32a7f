"""What the desk's workers do: open hand-ins, and write documents."""

import importlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from grader.course.export.exporting import Uploading, make
from grader.course.export.feedback import feedback_pdf
from grader.course.export.kit import write_kits
from grader.course.export.marked_reports import marked_report
from grader.course.export.platform_grades import Filled, Grades, fill_in
from grader.course.export.saving import Export
from grader.course.folder import Course
from grader.course.gradebook.review import Review
from grader.course.gradebook.standing import standings
from grader.course.names import file_name
from grader.course.opposition import listing
from grader.course.opposition.packets import packets_zip
from grader.course.opposition.planning import stored_plan
from grader.findings import Finding
from grader.handin.files import open_hand_in
from grader.pool import Progress
from grader.results import Assessment
from grader.web import previews
from grader.web.pages import Attachment
from grader.wording import WordedError


@dataclass(frozen=True)
class HandInContents:
    """`files` has the name and the size in bytes of each."""

    report: previews.Report | None
    listings: list[previews.Listing]
    files: list[tuple[str, int]]


def prepare() -> None:
    for module in ("report.highlight", "read.documents.document_formats"):
        importlib.import_module(f"grader.{module}")


def contents(
    _: None, course: Course, language: str, path: str, assessment: Assessment | None
) -> HandInContents:
    with open_hand_in(course.folder / path) as hand_in:
        file = previews.report_in(hand_in, assessment)
        return HandInContents(
            previews.preview(file, assessment, course.wording(language, terminal=False))
            if file
            else None,
            previews.listings(hand_in, assessment.findings if assessment else ()),
            [(file.name, file.path.stat().st_size) for file in hand_in.files],
        )


def excerpts(_: None, path: Path, findings: list[Finding]) -> dict[str, list[previews.CodeLine]]:
    with open_hand_in(path) as hand_in:
        return previews.excerpts(hand_in, findings)


def marked(_: None, course: Course, language: str, review: Review) -> Attachment | None:
    wording = course.wording(language)
    content = marked_report(course, review, language)
    name = wording.say("web.group.marked-file", stem=file_name(review.standing.name))
    return Attachment(name, content) if content else None


def feedback(_: None, course: Course, language: str, review: Review) -> Attachment:
    answers = course.answers_for(review.standing.group)
    content = feedback_pdf(course, review, answers, language)
    return Attachment(f"{file_name(review.standing.name)}.pdf", content)


def exported(
    _: None, course: Course, language: str, part: str, uploading: Uploading, progress: Progress
) -> Export:
    wording = course.wording(language, terminal=False)
    if part == "packets":
        return packets_zip(course, stored_plan(course), wording, progress)
    if part == "kit":
        with tempfile.TemporaryDirectory() as scratch:
            home = write_kits(course, standings(course), Path(scratch), language, progress)
            archive = Path(shutil.make_archive(str(home), "zip", scratch, home.name))
            return Export({archive.name: archive.read_bytes()})
    return make(course, standings(course), wording, [part], progress, uploading)


def pairs(_: None, course: Course, language: str, suffix: str) -> Attachment:
    write = listing.list_pdf if suffix == "pdf" else listing.list_csv
    if not (plan := stored_plan(course)).pairs:
        raise WordedError("not-paired")
    return Attachment(f"pairs.{suffix}", write(course, plan, course.wording(language)))


def filled(_: None, course: Course, path: Path, grades: Grades) -> Filled:
    return fill_in(course, standings(course), path, grades)

"""Writing a course's exports to a folder."""

from collections.abc import Collection, Sequence
from pathlib import Path

from grader.course.export.feedback import feedback_zip
from grader.course.export.marked_reports import marked_reports
from grader.course.export.overview import overview_html
from grader.course.export.result_sheets import results_csv, results_xlsx
from grader.course.export.saving import zip_of_pdfs
from grader.course.folder import Course
from grader.course.gradebook.grading import Progress
from grader.course.gradebook.standing import Standing
from grader.wording import Wording
from grader.write.draft.generated_files import write_whole

PARTS = ("results", "overview", "feedback", "reports")
EXPORT = "export"


def export(
    course: Course,
    found: Sequence[Standing],
    folder: Path,
    wording: Wording,
    parts: Collection[str] = PARTS,
    progress: Progress = lambda done, total: None,
) -> list[Path]:
    written = []
    if "results" in parts:
        written.append(write_whole(folder / "results.csv", results_csv(course, found, wording)))
        written.append(write_whole(folder / "results.xlsx", results_xlsx(course, found, wording)))
    if "overview" in parts:
        page = overview_html(course, found, wording)
        written.append(write_whole(folder / "overview.html", page.encode(errors="replace")))
    if "feedback" in parts:
        archive = feedback_zip(course, found, wording, progress)
        written.append(write_whole(folder / "feedback.zip", archive))
    if "reports" in parts and (reports := list(marked_reports(course, found, wording))):
        written.append(write_whole(folder / "reports.zip", zip_of_pdfs(reports)))
    return written

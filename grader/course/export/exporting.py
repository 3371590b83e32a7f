"""A course's exports, for the command and the desk alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.config import Kind
from grader.course.export.feedback import feedback_pages
from grader.course.export.marked_reports import marked_reports
from grader.course.export.overview import overview_html
from grader.course.export.result_sheets import results_csv, results_xlsx
from grader.course.export.saving import Export, notes_on, zip_of_pdfs
from grader.course.folder import Course
from grader.course.gradebook.grading import Progress, outdated
from grader.course.gradebook.standing import Standing
from grader.wording import Wording
from grader.write.draft.generated_files import write_whole

USUAL_PARTS = ("results", "overview", "feedback", "reports")
PARTS = (*USUAL_PARTS, "upload", "kit")
CONTENTS = ("feedback", "packets")
EXPORT = "export"


@dataclass(frozen=True)
class Uploading:
    """What goes back to the platform, and to the assignment of which kind of hand-in."""

    content: str = CONTENTS[0]
    kind: Kind | None = None


def make(
    course: Course,
    found: Sequence[Standing],
    wording: Wording,
    parts: Collection[str],
    progress: Progress = lambda done, total: None,
    uploading: Uploading = Uploading(),
) -> Export:
    """All but the kit, whose data is too large to be held in memory."""
    files: dict[str, bytes | None] = {}
    notes: list[str] = []
    advice: list[str] = []
    if "results" in parts:
        files["results.csv"] = results_csv(course, found, wording)
        files["results.xlsx"] = results_xlsx(course, found, wording)
    if "overview" in parts:
        files["overview.html"] = overview_html(course, found, wording).encode(errors="replace")
    for part, maker in (("feedback", feedback_pages), ("reports", marked_reports)):
        if part in parts:
            pdfs, lacking = maker(course, found, wording, progress)
            files[f"{part}.zip"] = zip_of_pdfs(pdfs.items()) if pdfs or part == "feedback" else None
            notes += lacking
    if "upload" in parts:
        from grader.course.export.upload import upload

        made = upload(course, found, wording, uploading.content, uploading.kind, progress)
        files |= made.files
        notes += made.notes
        advice += made.advice
    stale = outdated(course, found)
    notes += notes_on(wording, {"outdated": [one.name for one in found if one.name in stale]})
    return Export(files, list(dict.fromkeys(notes)), advice)


def save(made: Export, folder: Path) -> list[Path]:
    """A file that is no longer made is removed, or it would pass for a current one."""
    written = []
    for name, content in made.files.items():
        if content is None:
            (folder / name).unlink(missing_ok=True)
        else:
            written.append(write_whole(folder / name, content))
    return written

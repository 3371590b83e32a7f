"""Writing a course's exports to a folder."""

import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.course.feedback import feedback_zip
from grader.course.folder import Course
from grader.course.grading import Progress
from grader.course.overview import overview_html
from grader.course.results import results_csv, results_xlsx
from grader.course.standing import Standing
from grader.wording import Wording

PARTS = ("results", "overview", "feedback")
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
    return written


def write_whole(path: Path, content: bytes) -> Path:
    """A kill or a full disk leaves the earlier file, and never half of the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
        Path(scratch, path.name).write_bytes(content)
        return Path(scratch, path.name).replace(path)

"""Where a command gets its data, settings and language: the options, the course, the defaults."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.layout import course_around
from grader.data.dataset import Dataset
from grader.data.loading import data_beside, load_dataset
from grader.handin.files import HandIn
from grader.settings import Settings
from grader.wording import Wording

if TYPE_CHECKING:
    from grader.course.folder import Course
    from grader.course.names import Group


@dataclass(frozen=True)
class CommandContext:
    path: Path | None
    data: str | None
    settings: Settings
    wording: Wording
    course: "Course | None" = None

    def dataset(self, hand_in: HandIn | None = None) -> Dataset:
        if self.data:
            return load_dataset(self.data)
        if self.course:
            return self.course.dataset()
        nearby = (self.path.resolve().parent, Path()) if self.path else ()
        return data_beside(hand_in or HandIn(()), *nearby)

    def group(self, name: str | int | None = None) -> "Group | None":
        """The roster's group of that name or number, or else the one whose hand-in `path` is."""
        if self.course and name is not None:
            return self.course.directory.group(str(name))
        return self.course.group_at(self.path) if self.course and self.path else None


def find_context(path: Path | None, data: str | None, language: str | None) -> CommandContext:
    """`path` is the hand-in or the document that the command is about, if there is one."""
    folder = (path and course_around(path, path)) or course_around(Path(), path)
    if not folder:
        return CommandContext(path, data, Settings(), Wording(language or "en"))
    from grader.course.folder import open_course

    course = open_course(folder)
    settings = course.settings(course.group_at(path) if path else None)
    return CommandContext(path, data, settings, course.wording(language), course)

"""Which data each group of a course has, and the answers for it."""

import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.layout import FOLDERS
from grader.course.names import Group, group_key
from grader.data.dataset import Dataset
from grader.data.drawing import Stock
from grader.judge.answers import Answers
from grader.judge.data_sets.dealing import Deal, DealtAnswers, Seat

if TYPE_CHECKING:
    from grader.course.folder import Course

# Every set up to a group's number is dealt to find its own. A higher number is only a name.
HIGHEST_NUMBER = 300


class DataSets:
    """What the groups share is worked out once, when it is first needed."""

    def __init__(self, course: "Course") -> None:
        self._course, self._config = course, course.config

    def answers_for(self, group: Group | None) -> Answers:
        """With no group, where each has its own, those of the data that the sets are drawn from."""
        if self._config.data_for == "course":
            return self._for_everyone
        return DealtAnswers(self._deal, seat_of(group, self._course)) if group else self._original

    @cached_property
    def _for_everyone(self) -> Answers:
        return (
            self._original if self._config.data_seed is None else DealtAnswers(self._deal, Seat())
        )

    @cached_property
    def _source(self) -> Dataset:
        return self._course.original_data()

    @cached_property
    def _original(self) -> Answers:
        return Answers(self._source.first_per_class(self._config.first_per_class))

    @cached_property
    def _deal(self) -> Deal:
        course, config = self._course, self._config
        stock = Stock(self._source, str(config.data_seed), config.first_per_class)
        return Deal(stock, holders(course))


@lru_cache(maxsize=1)
def data_sets_of(course: "Course") -> DataSets:
    """They are kept apart from the course, which is sent to other processes."""
    return DataSets(course)


def holders(course: "Course") -> dict[Seat, str]:
    """The name of each group that has a set of its own."""
    if course.config.data_for == "course":
        return {}
    groups = course.roster or map(Group, course.entries())
    return {seat_of(group, course): group.name for group in groups}


def holder_named(course: "Course", name: str) -> Group | None:
    """A number also finds "ED7", and with no roster any name is a group's."""
    if not course.roster:
        return course.group(name) if name else None
    numbered = [group for group in course.roster if str(group.number) == name]
    return course.directory.group(name) or (numbered[0] if len(numbered) == 1 else None)


def seat_of(group: Group, course: "Course") -> Seat:
    """The same for "Grupp 07" and "7". Groups hold these sets, so no release may change it."""
    name = group.name
    listed = course.directory.owner(name)
    if not listed and (course.folder / FOLDERS["report"] / name).is_file():
        # Beside a folder grupp7, the file grupp7.zip goes by its whole name.
        name = Path(name).stem
    key = group_key(listed.name if listed else name)
    found = re.fullmatch(r"(.*?)(\d*)\.(\D*)", key)
    if not found or len(found[2]) > 9 or int(found[2] or 0) > HIGHEST_NUMBER:
        return Seat(f"named {key}")
    return Seat(f"numbered {found[1]}.{found[3]}", int(found[2] or 0))

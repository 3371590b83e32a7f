"""Taking back a collection, and removing a group. Every file stays in versions/."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.course.folder import Course
from grader.course.gradebook.database import Gradebook
from grader.course.gradebook.records import Collection, Place, Version
from grader.course.gradebook.standing import pick, standings
from grader.course.intake.versions import (
    current_versions,
    place_current,
    put_away,
    scratch_folder,
    take_stock,
)
from grader.course.layout import FOLDERS
from grader.course.likeness.cross_checks import note_doubts
from grader.course.times import now
from grader.wording import WordedError


@dataclass(frozen=True)
class Undone:
    collection: Collection
    # Those whose hand-in is as it was again.
    groups: list[str]
    # Those with a mark on what was taken back. It counts again if the same files come back.
    marked: list[str]


def last_collection(course: Course) -> Collection | None:
    with course.gradebook() as book:
        return next(reversed(book.collections()), None)


def undo(course: Course, seen: int | None = None) -> Undone:
    """Take back the last collection or removal. `seen` is its id, as the caller knows it."""
    with course.lock(), course.gradebook() as book:
        take_stock(course, book)
        last = next(reversed(book.collections()), None)
        if not last or seen not in (None, last.id):
            raise WordedError("collect.not-last" if last else "collect.nothing-to-undo")
        places = {(place.group, place.slot): place for place in last.places}
        later = [
            v for v in book.versions() if v.id > last.last_version and (v.group, v.slot) in places
        ]
        marked = {mark.group for mark in book.marks() if mark.version in {v.id for v in later}}
        _empty(course, book, last.places)
        with book.transaction():
            for version in (*(replace(one, taken_back=True) for one in later), *last.changed):
                book.update(version)
            for key, version in current_versions(book.versions()).items():
                if key in places:
                    book.update(replace(version, placed=not places[key].was_filled))
            book.save_collection(replace(last, undone=True))
        place_current(course, book)
    note_doubts(course)
    groups = list(
        dict.fromkeys([*(p.group for p in last.places), *(v.group for v in last.changed)])
    )
    return Undone(last, groups, [group for group in groups if group in marked])


def remove_group(course: Course, typed: str) -> str:
    """Remove a group that is not on the roster, in a way that `undo` takes back."""
    with course.lock(), course.gradebook() as book:
        take_stock(course, book)
        (standing,) = pick(standings(course), [typed])
        name = standing.name
        if standing.group in course.roster:
            raise WordedError("collect.on-roster", name=name)
        if not standing.versions:
            raise WordedError("collect.only-marks", name=name)
        places = tuple(Place(name, slot, name in course.entries(slot)) for slot in FOLDERS)
        _empty(course, book, places)
        with book.transaction():
            last = book.last_id(Version)
            book.save_collection(Collection(0, None, name, now(), last, places, standing.versions))
            for version in standing.versions:
                book.update(replace(version, taken_back=True))
    note_doubts(course)
    return name


def _empty(course: Course, book: Gradebook, places: Sequence[Place]) -> None:
    """This comes before the gradebook changes, or a kill would leave entries that look new."""
    current = current_versions(book.versions())
    entries = {slot: course.entries(slot) for slot in FOLDERS}
    with scratch_folder(course) as scratch:
        for place in places:
            if entry := entries[place.slot].get(place.group):
                put_away(
                    course, place.group, entry, current.get((place.group, place.slot)), scratch
                )

"""Finding the student and the group that each row of a learning platform's table is about.

An address, a login or a number decides. A name does so only if it fits one row and one student.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from grader.course.folder import Course
from grader.course.gradebook.standing import Standing
from grader.course.names import Directory, Group, Member, Student, words
from grader.course.roster import role_of
from grader.course.teacher_tables import TeacherTable, tidy

_ROLES = ("group", "email", "id", "name", "first", "last")


@dataclass(frozen=True)
class Person:
    """A row. `group` is what the platform calls their group, if it says."""

    name: str
    identifiers: tuple[str, ...] = ()
    group: str = ""

    @property
    def label(self) -> str:
        return self.name or self.group or next(iter(self.identifiers), "?")


@dataclass(frozen=True)
class RowMatch:
    """`member` is the roster's, where it has them. `is_unclear` tells a doubt from a stranger."""

    standing: Standing | None = None
    member: Member | None = None
    is_unclear: bool = False


def identity_role(heading: str) -> str | None:
    role = role_of(heading)
    return role if role in _ROLES else None


def person_in(table: TeacherTable, row: Sequence[str]) -> Person:
    name = table.cell(row, "name") or f"{table.cell(row, 'first')} {table.cell(row, 'last')}"
    details = (*table.cells(row, "email"), *table.cells(row, "id"))
    return Person(name.strip(), tuple(map(tidy, details)), table.cell(row, "group"))


def identify(course: Course, found: Sequence[Standing], people: Sequence[Person]) -> list[RowMatch]:
    """`found` must be the whole class, or a namesake in another group would go unnoticed."""
    by_name = {standing.name: standing for standing in found}
    directory = Directory(_with_senders(course, found))
    students = _students(directory, people)
    groups = [directory.group(person.group) if person.group else None for person in people]
    agreed = [s.group == g for s, g in zip(students, groups, strict=True) if s and g]
    # The platform's groups may be for something else, such as lessons.
    has_our_groups = 2 * sum(agreed) >= len(agreed)
    identities = []
    for person, student, listed in zip(people, students, groups, strict=True):
        group = listed if has_our_groups else None
        if student and group in (None, student.group):
            identities.append(RowMatch(by_name[student.group.name], student.member))
        elif group and not student:
            identities.append(RowMatch(by_name[group.name]))
        else:
            is_unclear = bool(student or directory.students_called(person.name))
            identities.append(RowMatch(is_unclear=is_unclear))
    return identities


def _students(directory: Directory, people: Sequence[Person]) -> list[Student | None]:
    sure = [directory.identified(person.name, person.identifiers) for person in people]
    named = {
        person: directory.student(person.name, person.identifiers)
        for person, student in zip(people, sure, strict=True)
        if not student
    }
    claims, taken = Counter(named.values()), set(sure)
    return [
        student or (one if claims[one := named[person]] == 1 and one not in taken else None)
        for person, student in zip(people, sure, strict=True)
    ]


def _with_senders(course: Course, found: Sequence[Standing]) -> list[Group]:
    """A group with no known members has those who handed in for it, or one of its own name."""
    with course.gradebook() as book:
        senders = [sender for one in book.collections() for sender in one.senders]
    members: dict[str, dict[Member, None]] = {standing.name: {} for standing in found}
    names = Directory(standing.group for standing in found)
    for sender in (one for one in senders if one.group in members and one.platform):
        # Canvas's number is a student's own, also where the name is the group's.
        if sender.platform == "canvas" and sender.id:
            members[sender.group][Member(sender.name, id=sender.id)] = None
        elif len(words(sender.name)) > 1 and not names.group(sender.name):
            members[sender.group][Member(sender.name)] = None
    return [
        one.group
        if one.group.members
        else Group(one.name, tuple(members[one.name]) or (Member(one.name),), one.group.programme)
        for one in found
    ]

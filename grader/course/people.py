"""Finding the group that a row of a learning platform's table is about."""

from collections.abc import Sequence

from grader.course.gradebook.standing import Standing
from grader.course.names import Directory, Group, Member
from grader.course.roster import role_of
from grader.course.teacher_tables import TeacherTable

_ROLES = ("group", "email", "id", "name", "first", "last")


def identity_role(heading: str) -> str | None:
    role = role_of(heading)
    return role if role in _ROLES else None


class People:
    def __init__(self, found: Sequence[Standing]) -> None:
        self._standings = {standing.name: standing for standing in found}
        self._directory = Directory(standing.group for standing in found)
        # With no roster, a student who hands in alone is a group of their own name.
        alone = (s.name for s in found if not s.group.members)
        self._alone = Directory(Group(name, (Member(name),)) for name in alone)

    @staticmethod
    def names_in(table: TeacherTable, row: Sequence[str]) -> list[str]:
        """The group, then addresses and ids, and last the name."""
        name = table.cell(row, "name") or f"{table.cell(row, 'first')} {table.cell(row, 'last')}"
        details = (*table.cells(row, "email"), *table.cells(row, "id"))
        return [table.cell(row, "group"), *details, name.strip()]

    def find(self, names: Sequence[str]) -> Standing | None:
        label, *details, name = names
        student, namesake = self._directory.member(*details), self._directory.member(name)
        # The roster's ids may be of another kind than the platform's, and equal by chance.
        if student and namesake and student[0] != namesake[0]:
            return None
        if not student and (student := namesake):
            # Another student of the same name, in no group, must not get this one's result.
            address = student[1].email.casefold()
            addresses = [detail.casefold() for detail in details if "@" in detail]
            student = None if address and addresses and address not in addresses else student
        group = student[0] if student else self._directory.group(label) if label else None
        if not group and (student := self._alone.member(name)):
            group = student[0]
        return self._standings[group.name] if group else None

"""Which group a parcel is from. A sender that could be either of two is matched to neither."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from grader.course.folder import Course
from grader.course.intake.download import Parcel
from grader.course.intake.versions import digest_of
from grader.course.layout import FOLDERS
from grader.course.names import Directory, Group, file_name, group_key, group_label, words
from grader.errors import UsageError


class Matcher:
    """With no roster, the senders of the reports become the groups."""

    def __init__(self, course: Course, assigned: Mapping[str, str], takes_new_groups: bool) -> None:
        present = {name for slot in FOLDERS for name in course.entries(slot)}
        self._roster = course.directory
        self._present = Directory(map(Group, present))
        self._has_roster = bool(course.roster)
        self._takes_new = not course.roster and (takes_new_groups or not present)
        self._assigned = {_key(sender): self.named(group) for sender, group in assigned.items()}

    def named(self, typed: str) -> str:
        if group := self._roster.group(typed) or self._present.group(typed):
            return group.name
        if self._has_roster:
            raise UsageError(f"There is no group {typed} on the roster.")
        return file_name(typed)

    def is_known(self, name: str) -> bool:
        return _key(name) in self._assigned or self._owner(name) is not None

    def groups_of(self, parcels: Sequence[Parcel]) -> list[str | None]:
        new = self._new_names(parcels) if self._takes_new else {}
        return [self._group_of(parcel, new.get(parcel)) for parcel in parcels]

    def _group_of(self, parcel: Parcel, new_name: str | None) -> str | None:
        for typed in (parcel.place, parcel.sender_id, parcel.sender):
            if typed and _key(typed) in self._assigned:
                return self._assigned[_key(typed)]
        if new_name:
            group = self._present.group(new_name)
            return group.name if group else new_name
        group = self._owner(parcel.sender)
        if not group and parcel.platform == "moodle":
            group = self._from_copy(parcel.sender)
        # Moodle's number is for one assignment only, but Canvas's is the student's own.
        if not group and parcel.platform == "canvas":
            student = self._roster.member(parcel.sender_id)
            group = student and student[0]
        return group.name if group else None

    def _owner(self, name: str) -> Group | None:
        return self._roster.owner(name) or self._present.owner(name)

    def _from_copy(self, sender: str) -> Group | None:
        """Older Moodle gives each member a copy, named <group>-<member>. Both may have hyphens."""
        for head, tail in reversed(_splits(sender)):
            if group := self._roster.group(head) or self._present.group(head):
                return group
            if student := self._roster.member(tail):
                return student[0]
        return None

    def _new_names(self, parcels: Sequence[Parcel]) -> dict[Parcel, str]:
        copies: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        heads = {p: _heads(p) for p in parcels if p.platform == "moodle" and "-" in p.sender}
        for parcel, options in heads.items():
            content = digest_of(parcel.path) if parcel.path.is_dir() else parcel.file
            for head in options:
                copies[head, content].add(parcel.sender_id)
        shared = {head for (head, _), senders in copies.items() if len(senders) > 1}
        names, ids = {}, defaultdict(set)
        for parcel in parcels:
            likely = [h for h in heads.get(parcel, ()) if h in shared or h[-1:].isdecimal()]
            names[parcel] = likely[0] if likely else parcel.sender
            if parcel.platform and not likely and not group_label(parcel.sender):
                ids[parcel.sender].add(parcel.sender_id)
        spelling: dict[str, str] = {}
        for parcel, name in names.items():
            # Two students of one name are told apart by their numbers.
            own = f"{name} {parcel.sender_id}" if len(ids[name]) > 1 else name
            names[parcel] = spelling.setdefault(group_key(file_name(own)), file_name(own))
        return names


def _splits(sender: str) -> list[tuple[str, str]]:
    return [(sender[:at], sender[at + 1 :]) for at, sign in enumerate(sender) if sign == "-"]


def _heads(parcel: Parcel) -> list[str]:
    """What could be the group's name, longest first: what follows must be a full name."""
    splits = reversed(_splits(parcel.sender))
    return [
        head.strip() for head, tail in splits if " " in tail.strip() and tail.strip()[0].isalpha()
    ]


def _key(name: str) -> str:
    return " ".join(words(name))

"""Which group a parcel is from. A sender that could be either of two is matched to neither."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from grader.course.folder import Course
from grader.course.gradebook.records import Sender
from grader.course.intake.download.parcels import ANONYMOUS, Parcel
from grader.course.intake.versions import digest_of
from grader.course.layout import FOLDERS
from grader.course.names import Directory, Group, file_name, group_key, group_label, words
from grader.wording import WordedError


class Matcher:
    """With no roster, the senders of the reports become the groups.

    `earlier` are the senders of former collections, which may have been given their groups by hand.
    """

    def __init__(
        self,
        course: Course,
        assigned: Mapping[str, str],
        takes_new_groups: bool,
        earlier: Iterable[Sender] = (),
    ) -> None:
        present = {name for slot in FOLDERS for name in course.entries(slot)}
        self._roster = course.directory
        self._present = Directory(map(Group, present))
        self.groups = present | {group.name for group in course.roster}
        self._takes_new = not course.roster and (takes_new_groups or not present)
        self._assigned = {_key(sender): self.named(group) for sender, group in assigned.items()}
        self._earlier = {
            (one.platform, one.name, one.id): one.group
            for one in earlier
            if one.group in self.groups
        }

    def named(self, typed: str) -> str:
        if group := self._group(typed):
            return group.name
        if groups := [group.name for group in self._roster.groups_called(typed)]:
            raise WordedError("which-group", name=typed, groups=groups)
        if self._roster.groups:
            raise WordedError("collect.not-on-roster", name=typed)
        return file_name(typed)

    def is_known(self, name: str) -> bool:
        if _key(name) in self._assigned or self._roster.groups_called(name):
            return True
        return "/" not in name and self._owner(name) is not None

    def assigned(self, parcel: Parcel) -> str | None:
        """The group that the teacher has given it."""
        names = (parcel.place, parcel.origin, parcel.sender_id, parcel.sender)
        return next(filter(None, (self._assigned.get(_key(name)) for name in names if name)), None)

    def groups_of(self, parcels: Sequence[Parcel]) -> list[str | None]:
        new = self._new_names(parcels) if self._takes_new else {}
        return [self._group_of(parcel, new.get(parcel)) for parcel in parcels]

    def _group_of(self, parcel: Parcel, new_name: str | None) -> str | None:
        earlier = self._earlier.get((parcel.platform, parcel.sender, parcel.sender_id))
        if assigned := self.assigned(parcel):
            return assigned
        # A platform's number tells senders apart for good. A folder's name does not.
        if not self._roster.groups and earlier and parcel.platform:
            return earlier
        if new_name:
            group = self._in_programme(parcel, new_name) or self._present.group(new_name)
            return group.name if group else new_name
        group = self._by_id_or_name(parcel)
        if not group and parcel.platform == "moodle":
            group = self._from_copy(parcel)
        if group:
            return group.name
        return earlier if parcel.platform else None

    def _by_id_or_name(self, parcel: Parcel) -> Group | None:
        # Moodle's number is for one assignment only, but Canvas's is the student's own.
        if parcel.platform == "canvas" and not self._group(parcel.sender, parcel.folders):
            ids = [parcel.sender_id] * bool(parcel.sender_id)
            if student := self._roster.student(parcel.sender, ids):
                return student.group
            if self._roster.students_called(parcel.sender):
                return None
        return self._in_programme(parcel, parcel.sender) or self._owner(
            parcel.sender, parcel.folders
        )

    def _in_programme(self, parcel: Parcel, name: str) -> Group | None:
        return self._present.group(f"{parcel.programme} {name}") if parcel.programme else None

    def _group(self, name: str, place: str = "") -> Group | None:
        is_listed = bool(self._roster.groups_called(name))
        return self._roster.group(name, place) if is_listed else self._present.group(name)

    def _owner(self, name: str, place: str = "") -> Group | None:
        if self._roster.groups_called(name):
            return self._roster.group(name, place)
        return self._roster.owner(name, place) or self._present.owner(name)

    def _from_copy(self, parcel: Parcel) -> Group | None:
        """Older Moodle gives each member a copy, named <group>-<member>. Both may have hyphens."""
        for head, tail in reversed(_splits(parcel.sender)):
            if group := self._group(head, parcel.folders):
                return group
            if student := self._roster.student(tail):
                return student.group
        return None

    def _new_names(self, parcels: Sequence[Parcel]) -> dict[Parcel, str]:
        copies: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        heads = {p: _heads(p) for p in parcels if p.platform == "moodle" and "-" in p.sender}
        for parcel, options in heads.items():
            content = digest_of(parcel.path) if parcel.path.is_dir() else parcel.file
            for head in options:
                copies[head, content].add(parcel.sender_id)
        shared = {head for (head, _), senders in copies.items() if len(senders) > 1}
        names = {}
        for parcel in parcels:
            likely = [h for h in heads.get(parcel, ()) if h in shared or h[-1:].isdecimal()]
            # Under anonymous grading a name says nothing, and changes with the assignment.
            if not (self.groups and parcel.platform and parcel.sender.startswith(ANONYMOUS)):
                names[parcel] = likely[0] if likely else parcel.sender
        return _told_apart(names)


def _told_apart(names: Mapping[Parcel, str]) -> dict[Parcel, str]:
    """Senders of one name, by their programme's folder or else by the platform's number."""
    namesakes = defaultdict(list)
    for parcel, name in names.items():
        namesakes[group_key(file_name(name))].append(parcel)
    own = {}
    for same in namesakes.values():
        name = names[same[0]]
        # Canvas gives a group the number of any one member, and old Moodle each member a copy.
        is_numbered = [
            p.platform
            and p.sender == names[p]
            and not (p.platform == "canvas" and group_label(name))
            for p in same
        ]
        numbers = {
            p.sender_id for p, has_number in zip(same, is_numbered, strict=True) if has_number
        }
        for parcel in same:
            if len({one.programme for one in same}) > 1:
                own[parcel] = file_name(f"{parcel.programme} {name}")
            else:
                own[parcel] = file_name(f"{name} {parcel.sender_id}" if len(numbers) > 1 else name)
    return own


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

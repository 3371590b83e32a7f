"""Telling that two spellings name the same group or the same student."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from grader.read.folding import GROUP_WORD
from grader.write.draft import group_numbers

_LONGEST_FILE_NAME = 100


@dataclass(frozen=True)
class Member:
    name: str
    email: str = ""
    # A login, or the student's number on the learning platform.
    id: str = ""


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[Member, ...] = ()
    programme: str = ""
    track: str = ""

    @property
    def number(self) -> int | None:
        return group_numbers.number_in(self.name)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFC", text).casefold())


def run_together(text: str) -> str:
    """The same for "E-mail address" and "emailaddress"."""
    return "".join(words(text))


def group_key(name: str) -> str:
    """The same for "Grupp 07", "group_7" and "7"."""
    parts = [f"{word.lstrip('0')}." if word.isdecimal() else word for word in words(name)]
    return re.sub(rf"^(?:{GROUP_WORD}|g)(?=[a-z]{{0,3}}\d*\.|[a-z]$)", "", "".join(parts)) or name


def group_label(text: str) -> str | None:
    """The "grupp7" in "TNA005_grupp7_rapport", if there is exactly one."""
    found = [match[0] for match in group_numbers.GROUP_LABEL.finditer(text)]
    return found[0] if len({group_key(label) for label in found}) == 1 else None


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """Group 2 comes before group 10."""
    return [(0, w.zfill(20)) if w.isdecimal() else (1, w) for w in words(name)], name


def file_name(name: str) -> str:
    """A name that is one plain file name on any system, and no path."""
    plain = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", name).strip(" .")
    plain = re.sub(r"^~\$", "_", plain).encode()[:_LONGEST_FILE_NAME].decode(errors="ignore")
    return plain.strip(" .") or "_"


class Directory:
    """Finds groups and students by what they are called. A name that two share finds neither."""

    def __init__(self, groups: Iterable[Group]) -> None:
        self.groups = tuple(groups)
        self._exact: dict[str, Group] = {}
        self._groups: dict[str, set[Group]] = {}
        for group in self.groups:
            self._exact[group.name] = self._exact[file_name(group.name)] = group
            for key in _with_and_without_accents(group_key(group.name)):
                self._groups.setdefault(key, set()).add(group)

    @cached_property
    def _members(self) -> dict[str, set[tuple[Group, Member]]]:
        members: dict[str, set[tuple[Group, Member]]] = {}
        for group in self.groups:
            for member in group.members:
                for key in _member_keys(member):
                    members.setdefault(key, set()).add((group, member))
        return members

    def group(self, name: str) -> Group | None:
        if name in self._exact:
            return self._exact[name]
        for key in _with_and_without_accents(group_key(name)):
            if found := self._groups.get(key):
                return next(iter(found)) if len(found) == 1 else None
        return None

    def member(self, *names: str) -> tuple[Group, Member] | None:
        """By the first of these names, addresses or ids that singles one out."""
        for name in names:
            for key in _with_and_without_accents(run_together(name)):
                if len(found := self._members.get(key, ())) == 1:
                    return next(iter(found))
        return None

    def owner(self, name: str) -> Group | None:
        """The group that a file, a folder or a sender of this name belongs to."""
        if group := self.group(name):
            return group
        if not name.isdecimal() and (student := self.member(name)):
            return student[0]
        label = group_label(name)
        return self.group(label) if label else None


def _member_keys(member: Member) -> set[str]:
    # Canvas writes the family name first, and runs the names together.
    parts = words(member.name)
    keys = {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}
    keys |= {run_together(t) for t in (member.email, member.email.partition("@")[0], member.id)}
    return {form for key in keys - {""} for form in _with_and_without_accents(key)}


def _with_and_without_accents(key: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFD", key)
    # The mark keeps the two apart, so that Åberg and Öberg are each found by their own spelling.
    return key, "~" + "".join(letter for letter in letters if not unicodedata.combining(letter))

"""Telling that two spellings name the same group or the same student."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from grader.read import group_numbers
from grader.read.folding import GROUP_WORD

# What a sheet or a folder is called when it is a programme's: ED, KTS, MT1.
PROGRAMME = re.compile(r"(?!(?:VT|HT)\d|(?:PDF|ZIP|KOD|CODE|OLD|NY|NEW|[AB])$)[A-ZÅÄÖ]{1,5}\d?")
_LONGEST_FILE_NAME = 100
_TELLING_DIGITS = 4
# An address, a login such as annbe123, or a number in brackets.
_IDENTIFIER = re.compile(
    r"[^\s()<>,;]+@[^\s()<>,;]+|(?<![^\W_])[a-z]{2,}\d{2,}(?![^\W_])|(?<=\()\d{3,}(?=\))"
)


@dataclass(frozen=True)
class Member:
    name: str
    email: str = ""
    # A login, or the student's number on the learning platform.
    id: str = ""
    # Where the roster has several such columns.
    other_ids: tuple[str, ...] = ()

    @property
    def identifiers(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.email, self.id, *self.other_ids)))


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[Member, ...] = ()
    programme: str = ""
    track: str = ""

    @property
    def number(self) -> int | None:
        return group_numbers.number_in(self.name)


class Student(NamedTuple):
    group: Group
    member: Member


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
            for form in (form for key in _group_keys(group) for form in _accent_forms(key)):
                self._groups.setdefault(form, set()).add(group)

    @cached_property
    def _by_name(self) -> dict[str, set[Student]]:
        return self._index(lambda member: _name_keys(member.name))

    @cached_property
    def _by_identifier(self) -> dict[str, set[Student]]:
        return self._index(lambda member: {key for _, key in _keys_of(member.identifiers)})

    @cached_property
    def _programmes(self) -> set[str]:
        """Those that tell groups apart: none, unless two have a group of one name."""
        labels = Counter(group_key(_label_of(group)) for group in self.groups)
        is_shared = any(count > 1 for count in labels.values())
        return {group.programme for group in self.groups if group.programme and is_shared}

    def _index(self, keys: Callable[[Member], Iterable[str]]) -> dict[str, set[Student]]:
        index: dict[str, set[Student]] = {}
        for group in self.groups:
            for member in group.members:
                for key in keys(member):
                    index.setdefault(key, set()).add(Student(group, member))
        return index

    def groups_called(self, name: str) -> list[Group]:
        if name in self._exact:
            return [self._exact[name]]
        found = filter(None, map(self._groups.get, _accent_forms(group_key(name))))
        return sorted(next(found, set[Group]()), key=lambda group: natural_order(group.name))

    def group(self, name: str, place: str = "") -> Group | None:
        """`place` is a path or other text that may name the group's programme."""
        found = self.groups_called(name)
        if named := [one for one in self._programmes if _has_word(place, one)]:
            found = [group for group in found if group.programme in named]
        return found[0] if len(found) == 1 else None

    def students_called(self, name: str) -> set[Student]:
        found = filter(None, map(self._by_name.get, _accent_forms(run_together(name))))
        return next(found, set[Student]())

    def identified(self, name: str, identifiers: Iterable[str]) -> Student | None:
        """The student who has one of these addresses, logins or numbers."""
        namesakes = self.students_called(name)
        for kind, key in _keys_of(identifiers):
            found = self._by_identifier.get(key, set())
            if len(found := found & namesakes or found) != 1:
                continue
            (student,) = found
            # The roster's numbers may be of another kind than the platform's, and equal by chance.
            is_sure = kind != "number" or (len(key) >= _TELLING_DIGITS and not namesakes)
            if is_sure or student in namesakes or _share_a_name(name, student, namesakes):
                return student
        return None

    def student(self, name: str, identifiers: Sequence[str] = ()) -> Student | None:
        """By address, login or number. The name decides only if none of those speaks against it."""
        if student := self.identified(name, identifiers):
            return student
        called = self.students_called(name)
        if len(called) != 1:
            return None
        (student,) = called
        return None if _contradict(identifiers, student.member.identifiers) else student

    def owner(self, name: str, place: str = "") -> Group | None:
        """The group that a file, a folder or a sender of this name belongs to."""
        if group := self.group(name, place):
            return group
        # As in "Anna Berg (annbe123)".
        identifiers = [one for one in _IDENTIFIER.findall(name) if not group_label(one)]
        plain = re.sub(r"\([^()]*\)", "", _IDENTIFIER.sub("", name))
        student = self.student(name) or self.student(plain, identifiers)
        if not student and not name.isdecimal():
            student = self.identified(plain, [name, *re.findall(r"\(([^\W\d][^()]*)\)", name)])
        if student:
            return student.group
        label = group_label(name)
        return self.group(label, f"{place} {name}") if label else None


def is_same_student(one: Member, other: Member) -> bool:
    """Within one group, where an equal name is enough."""
    keys = [{key for _, key in _keys_of(member.identifiers)} for member in (one, other)]
    return bool(keys[0] & keys[1] or _name_keys(one.name) & _name_keys(other.name))


def _label_of(group: Group) -> str:
    """Without the programme that sets it apart from another group."""
    return group.name.removeprefix(f"{group.programme} ")


def _group_keys(group: Group) -> set[str]:
    label, programme = _label_of(group), group.programme
    names = [group.name, label]
    if programme:
        names += [f"{programme} {word} {group_key(label)}" for word in ("", "grupp", "group")]
        names.append(f"{label} {programme}")
    return set(map(group_key, names))


def _has_word(text: str, word: str) -> bool:
    return f" {' '.join(words(word))} " in f" {' '.join(words(text))} "


def _name_keys(name: str) -> set[str]:
    # Canvas writes the family name first, and runs the names together.
    parts = words(name)
    turned = ("".join(parts[at:] + parts[:at]) for at in range(len(parts)))
    return {form for key in turned for form in _accent_forms(key)}


def _share_a_name(name: str, student: Student, namesakes: set[Student]) -> bool:
    plain = _accent_forms(run_together(name))[1]
    parts = (_accent_forms(part)[1][1:] for part in words(student.member.name))
    return not name or (not namesakes and any(part in plain for part in parts if part[2:]))


def _keys_of(identifiers: Iterable[str]) -> list[tuple[str, str]]:
    """The kind and the key of each, the surest first. An address also stands for a login."""
    keys = []
    for text in (one.strip().casefold() for one in identifiers):
        login = text.partition("@")[0]
        keys += [("address", text)] * ("@" in text)
        if re.fullmatch(r"\d[\d -]*", login):
            keys.append(("number", re.sub(r"\D", "", login).lstrip("0")))
        elif login:
            keys.append(("login" if re.search(r"\d", login) else "login in letters", login))
    return sorted(keys, key=lambda pair: (pair[0] != "address", pair[0] == "number"))


def _contradict(given: Iterable[str], known: Iterable[str]) -> bool:
    """Whether both have an identifier of one kind. It is asked once none has been found equal."""
    return any(
        kind == other_kind and (kind != "number" or abs(len(key) - len(other)) < 2)
        for (kind, key), (other_kind, other) in product(_keys_of(given), _keys_of(known))
    )


def _accent_forms(key: str) -> tuple[str, str]:
    """As it is, and without accents."""
    letters = unicodedata.normalize("NFD", key)
    # The mark keeps the two apart, so that Åberg and Öberg are each found by their own spelling.
    return key, "~" + "".join(letter for letter in letters if not unicodedata.combining(letter))

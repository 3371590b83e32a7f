"""The roster as a teacher types it: a row for each group, or a row for each student."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from grader.course.names import Group, Member, file_name, group_key, run_together, words
from grader.course.teacher_tables import TeacherTable, find_tables, tidy
from grader.errors import UsageError

_ROLES = {
    "group": r"(project|projekt|lab|labb)?(group|grupp|team)(name|namn|n[or]|number|nummer|id)?",
    "members": r"(group|grupp|team)?(members|medlemmar|students|studenter|names|deltagare)",
    "name": r"(group|grupp)?(member|medlem|student|(full|student|fullständigt)?(name|namn))\d*",
    "first": r"firstname|givenname|förnamn",
    "last": r"lastname|surname|familyname|efternamn",
    "email": r"(e?mail|epost|mejl)(s|address|adress|addresses|adresser)?\d*",
    "id": r"((student|liu|(sis|canvas)?user|login)?id|login|username|användarnamn)\d*",
    "programme": r"programme|program|utbildning|utbildningsprogram|klass",
    "track": r"track|spår|ab|type|typ|grupptyp|grouptype|uppgift",
}
_PEOPLE = {"members", "name", "first", "last", "email", "id"}
# In "Berg, Anna" a comma inverts one name, and in "Anna Berg, Bo Ek" it parts two.
Comma = Literal["inverts", "parts"]
_ADDRESS = re.compile(r"[<(]?([^\s<>(),;]+@[^\s<>(),;]+)[>)]?")
_NOTE_OR_SUM = re.compile(r"(?i)#\s*[^\W\d].*|(totalt?|summa):?")
_BETWEEN_MEMBERS = re.compile(r"[;\r\n|]| / | och | and | & ")


def read_roster(path: Path, tracks: Collection[str]) -> tuple[Group, ...]:
    tables = find_tables(path, role_of, lambda roles: "group" in roles)
    if not tables:
        raise UsageError(
            f"{path}: no column is headed group or grupp. "
            "The header may also have members, programme, track, email and id."
        )
    groups: dict[str, Group] = {}
    # Another sheet may list the groups for something else, such as times to present.
    for table in [table for table in tables if _PEOPLE & set(table.columns)] or tables:
        file = f"{path}{table.sheet and ', ' + table.sheet}"
        for key, group in _read_rows(table, tracks, file).items():
            if set(groups.setdefault(key, group).members) != set(group.members):
                raise UsageError(f"{file}: an earlier sheet has another group {group.name}.")
    for name, count in Counter(file_name(g.name).casefold() for g in groups.values()).items():
        if count > 1:
            raise UsageError(f"{path}: two groups would share the folder {name}. Rename one.")
    return tuple(groups.values())


def role_of(heading: str) -> str | None:
    plain = run_together(re.sub(r"\(.*\)", "", heading))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)


def _read_rows(table: TeacherTable, tracks: Collection[str], file: str) -> dict[str, Group]:
    groups: dict[str, Group] = {}
    for place, name, members, row in _rows_with_groups(table, file):
        group = groups.get(group_key(name), Group(name))
        track = _track(table.cell(row, "track"), tracks, place)
        programme = table.cell(row, "programme")
        for column, old, new in (
            ("track", group.track, track),
            ("programme", group.programme, programme),
        ):
            if old and new and words(old) != words(new):
                raise UsageError(
                    f"{place}: group {name} has the {column} {new} here, and {old} further up. "
                    "Each group needs a name of its own, and one programme and track."
                )
        groups[group_key(name)] = replace(
            group,
            members=tuple(dict.fromkeys((*group.members, *members))),
            programme=group.programme or programme,
            track=group.track or track,
        )
    return groups


def _rows_with_groups(
    table: TeacherTable, file: str
) -> Iterator[tuple[str, str, list[Member], list[str]]]:
    """The place, the group's name, the members and the cells of each row that is not a note."""
    labels = Counter(table.cell(row, "group") for _, row in table.body())
    is_repeated = any(count > 1 for label, count in labels.items() if label)
    people = [at for role in _PEOPLE for at in table.columns.get(role, ())]
    # In merged cells, only the first row of a group names it. Elsewhere a blank is no group.
    is_merged = not is_repeated and table.columns["group"][0] < min(people, default=0)
    commas = _commas(table, is_per_student=is_repeated or "" in labels)
    width = len(table.rows[table.header])
    last_number, name = -1, ""
    for number, row in table.body():
        place, typed = f"{file}, row {number}", table.cell(row, "group")
        if any(map(tidy, row[width:])):
            raise UsageError(
                f"{place} has more cells than the header. Put quotes around a list of members."
            )
        members = _members(table, row, commas)
        is_note = _NOTE_OR_SUM.fullmatch(tidy(row[0]))
        if is_note or not (typed or members):
            continue
        if not typed and not (is_merged and number == last_number + 1):
            raise UsageError(f"{place}: {members[0].name} has no group. Add it, or remove the row.")
        last_number, name = number, typed or name
        yield place, name, members, row


def _track(typed: str, tracks: Collection[str], place: str) -> str:
    plain = [word for word in words(typed) if word not in ("track", "spår", "grupp", "group")]
    found = next((track for track in tracks if words(track) == plain), None)
    if plain and not found:
        known = ", ".join(tracks) or "none"
        raise UsageError(f"{place}: the track {typed} is not among course.toml's tracks ({known}).")
    return found or ""


def _commas(table: TeacherTable, is_per_student: bool) -> Comma:
    """What a comma means in this table: most of its names tell."""
    roles = ("name", "members") if is_per_student else ("name",)
    cells = [tidy(c) for _, row in table.body() for role in roles for c in table.cells(row, role)]
    return "inverts" if 2 * sum(map(_is_inverted, cells)) >= max(len(cells), 1) else "parts"


def _is_inverted(name: str) -> bool:
    """As in "Berg, Anna"."""
    pieces = [tidy(piece) for piece in _ADDRESS.sub("", name).split(",")]
    return len(pieces) == 2 and all(pieces) and any(" " not in piece for piece in pieces)


def _members(table: TeacherTable, row: list[str], commas: Comma) -> list[Member]:
    names = [" ".join(filter(None, (table.cell(row, "first"), table.cell(row, "last"))))]
    if not table.cell(row, "last"):
        names = [
            name for cell in table.cells(row, "name") for name in _split(cell, commas)
        ] or names
    names += [n for cell in table.cells(row, "members") for n in _split(cell, commas)]
    names = [name for name in names if words(name)]
    emails, ids = (
        [part for cell in table.cells(row, role) for part in re.findall(r"[^\s,;]+", cell)]
        for role in ("email", "id")
    )
    names = names or emails or ids
    members = []
    for at, name in enumerate(names):
        # Addresses that do not pair off with the names cannot be given to anyone.
        email, login = (v[at] if v and len(names) in (1, len(v)) else "" for v in (emails, ids))
        if found := _ADDRESS.search(name):
            name, email = tidy(name.replace(found[0], "")) or found[1], found[1]  # noqa: PLW2901
        members.append(Member(name, email, login))
    return members


def _split(cell: str, commas: Comma) -> list[str]:
    parts = [part for part in map(tidy, _BETWEEN_MEMBERS.split(cell)) if part]
    is_listed = len(parts) > 1 and all(map(_is_inverted, parts))
    if is_listed or (commas == "inverts" and all(part.count(",") == 1 for part in parts)):
        return parts
    return [piece for part in parts for piece in map(tidy, part.split(",")) if piece]

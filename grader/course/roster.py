"""The roster as a teacher types it: a row for each group, or a row for each student."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from grader.course.names import Group, Member, file_name, group_key, words
from grader.course.tables import Table, find_tables, tidy
from grader.errors import UsageError

_ROLES = {
    "group": r"(project|projekt|lab|labb)?(group|grupp|team)(name|namn|n[or]|number|nummer|id)?",
    "members": r"(group|grupp|team)?(members|medlemmar|students|studenter|names|deltagare)",
    "name": r"(group|grupp)?(member|medlem|student|(full|student|fullständigt)?(name|namn))\d*",
    "first": r"firstname|givenname|förnamn",
    "last": r"lastname|surname|familyname|efternamn",
    "email": r"(e?mail|epost|mejl)(s|address|adress|addresses|adresser)?\d*",
    "id": r"((student|liu|(sis)?(user|login))?id|login|username|användarnamn)\d*",
    "programme": r"programme|program|utbildning|utbildningsprogram|klass",
    "track": r"track|spår|ab|type|typ|grupptyp|grouptype|uppgift",
}
_ADDRESS = re.compile(r"[<(]?([^\s<>(),;]+@[^\s<>(),;]+)[>)]?")


def read_roster(path: Path, tracks: Collection[str]) -> tuple[Group, ...]:
    tables = find_tables(path, role_of, lambda roles: "group" in roles)
    if not tables:
        raise UsageError(
            f"{path}: no column is headed group or grupp. "
            "The header may also have members, programme, track, email and id."
        )
    widest = max(len(table.columns) for table in tables)
    groups: dict[str, Group] = {}
    for table in (table for table in tables if len(table.columns) == widest):
        _read_rows(table, groups, tracks, f"{path}{table.sheet and ', ' + table.sheet}")
    for name, count in Counter(file_name(g.name).casefold() for g in groups.values()).items():
        if count > 1:
            raise UsageError(f"{path}: two groups would share the folder {name}. Rename one.")
    return tuple(groups.values())


def role_of(heading: str) -> str | None:
    plain = "".join(words(re.sub(r"\(.*\)", "", heading)))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)


def _read_rows(table: Table, groups: dict[str, Group], tracks: Collection[str], file: str) -> None:
    rows = list(table.body())
    last_number, name = -1, ""
    labels = Counter(table.cell(row, "group") for _, row in rows)
    is_per_student = "" in labels or max(labels.values(), default=0) > 1
    width = len(table.rows[table.header])
    for number, row in rows:
        place, typed = f"{file}, row {number}", table.cell(row, "group")
        if any(map(tidy, row[width:])):
            raise UsageError(
                f"{place} has more cells than the header. Put quotes around a list of members."
            )
        members = _members(table, row, is_per_student)
        is_note = typed.startswith("#") or re.fullmatch(r"(?i)total\w*:?|summa:?", typed)
        if is_note or not (typed or members):
            continue
        # In merged cells, only the first row of a group names it.
        if not typed and number != last_number + 1:
            raise UsageError(f"{place}: {members[0].name} has no group.")
        last_number, name = number, typed or name
        group = groups.get(group_key(name), Group(name))
        track = _track(table.cell(row, "track"), tracks, place)
        programme = table.cell(row, "programme")
        for column, old, new in (
            ("track", group.track, track),
            ("programme", group.programme, programme),
        ):
            if old and new and old.casefold() != new.casefold():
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


def _track(typed: str, tracks: Collection[str], place: str) -> str:
    plain = [word for word in words(typed) if word not in ("track", "spår", "grupp", "group")]
    found = next((track for track in tracks if words(track) == plain), None)
    if plain and not found:
        known = ", ".join(tracks) or "none"
        raise UsageError(f"{place}: the track {typed} is not among course.toml's tracks ({known}).")
    return found or ""


def _members(table: Table, row: list[str], is_per_student: bool) -> list[Member]:
    names = [" ".join(filter(None, (table.cell(row, "first"), table.cell(row, "last"))))]
    if not table.cell(row, "last"):
        names = [name for cell in table.cells(row, "name") for name in _split(cell, True)] or names
    names += [n for cell in table.cells(row, "members") for n in _split(cell, is_per_student)]
    names = [name for name in names if name]
    emails, ids = (
        [part for cell in table.cells(row, role) for part in re.findall(r"[^\s,;]+", cell)]
        for role in ("email", "id")
    )
    names = names or emails or ids
    members = []
    for at, name in enumerate(names):
        # Addresses that do not pair off with the names cannot be given to anyone.
        email, login = (values[at] if len(values) == len(names) else "" for values in (emails, ids))
        if found := _ADDRESS.search(name):
            name, email = tidy(name.replace(found[0], "")) or found[1], found[1]  # noqa: PLW2901
        members.append(Member(name, email, login))
    return members


def _split(cell: str, may_be_one: bool) -> list[str]:
    """A comma parts two students, except in "Berg, Anna"."""
    parts = [part for part in map(tidy, re.split(r"[;\r\n|/]", cell)) if part]
    names = []
    for part in parts:
        pieces = [piece for piece in map(tidy, re.split(r",| och | and | & ", part)) if piece]
        is_inverted = len(pieces) == 2 and "," in part and any(" " not in p for p in pieces)
        is_one = is_inverted and (may_be_one or len(parts) > 1) and part.count("@") < 2
        names += [part] if is_one else pieces
    return names

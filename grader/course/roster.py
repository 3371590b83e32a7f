"""The roster as a teacher types it: a row for each group, or a row for each student."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from grader.course.names import PROGRAMME, Group, Member, file_name, group_key, run_together, words
from grader.course.teacher_tables import TeacherTable, find_tables, tidy
from grader.wording import WordedError

_ROLES = {
    "group": r"(project|projekt|lab|labb)?(group|grupp|team)(name|namn|n[or]|number|nummer|id)?",
    "members": r"(group|grupp|team)?(members|medlemmar|students|studenter|names|deltagare)",
    "name": r"(group|grupp)?(member|medlem|student|(full|student|fullständigt)?(name|namn))\d*",
    "first": r"firstname|givenname|förnamn",
    "last": r"lastname|surname|familyname|efternamn",
    "email": r"(e?mail|epost|mejl)(s|address|adress|addresses|adresser)?\d*",
    "id": r"((sis|canvas|student|liu)?(user|login|användar|inloggnings)?id(number|nummer)?"
    r"|login|inloggning|username|användarnamn)\d*",
    "programme": r"programme|program|utbildning|utbildningsprogram|klass",
    "track": r"track|spår|ab|type|typ|grupptyp|grouptype|uppgift",
}
_PEOPLE = {"members", "name", "first", "last", "email", "id"}
# In "Berg, Anna" a comma inverts one name, and in "Anna Berg, Bo Ek" it parts two. Among full
# names it may do either, and a single word beside it shows that it inverts.
Comma = Literal["inverts", "parts", "either"]
_FAR_BELOW = 15
_LOGIN = re.compile(r"\(([a-z]+\d+)\)")
_ADDRESS = re.compile(r"[<(]?([^\s<>(),;]+@[^\s<>(),;]+)[>)]?")
_NOTE_OR_SUM = re.compile(r"(?i)#\s*[^\W\d].*|(totalt?|summa):?")
_BETWEEN_MEMBERS = re.compile(r"[;\r\n|]| / | och | and | & ")


@dataclass(frozen=True)
class _Row:
    """`place` is the file, and the sheet if it has any."""

    place: str
    number: int
    group: Group

    def mistake(self, why: str, **values: Any) -> WordedError:
        told = {"place": self.place, "row": self.number, "name": self.group.name}
        return WordedError(f"roster.{why}", **told | values)


def read_roster(path: Path, tracks: Collection[str]) -> tuple[Group, ...]:
    tables = find_tables(path, role_of, lambda roles: "group" in roles)
    if not tables:
        raise WordedError("roster.no-header", path=path)
    by_label: dict[str, list[_Row]] = defaultdict(list)
    # Another sheet may list the groups for something else, such as times to present.
    for table in [table for table in tables if _PEOPLE & set(table.columns)] or tables:
        for row in _rows(table, tracks, f"{path}{table.sheet and ', ' + table.sheet}"):
            by_label[group_key(row.group.name)].append(row)
    groups = [group for rows in by_label.values() for group in _groups_of(rows)]
    for name, count in Counter(file_name(group.name).casefold() for group in groups).items():
        if count > 1:
            raise WordedError("roster.same-folder", path=path, name=name)
    return tuple(groups)


def role_of(heading: str) -> str | None:
    plain = run_together(re.sub(r"\(.*\)", "", heading))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)


def _groups_of(rows: list[_Row]) -> list[Group]:
    """From the rows with one group's name. Where programmes share it, each has its own in front."""
    by_programme: dict[str, list[_Row]] = defaultdict(list)
    programme = next(filter(None, (row.group.programme for row in rows)), "")
    for row in rows:
        programme = row.group.programme or programme
        by_programme[run_together(programme)].append(row)
    groups = [_joined(own) for own in by_programme.values()]
    if len(groups) == 1:
        return groups
    sizes = [len(group.members) for group in groups]
    for own, size in zip(by_programme.values(), sizes, strict=True):
        # One student among several of another programme may be a guest, or a slip.
        if size == 1 and any(len(other) > 1 for other in by_programme.values()):
            raise own[0].mistake("which-programme", programmes=[g.programme for g in groups])
    return [replace(group, name=f"{group.programme} {group.name}") for group in groups]


def _joined(rows: list[_Row]) -> Group:
    first = rows[0].group
    track = next(filter(None, (row.group.track for row in rows)), "")
    by_sheet: dict[str, dict[Member, None]] = defaultdict(dict)
    for row in rows:
        if row.group.track not in ("", track):
            raise row.mistake("two-tracks", new=row.group.track, old=track)
        by_sheet[row.place] |= dict.fromkeys(row.group.members)
    members = by_sheet[rows[0].place]
    if other := next((row for row in rows if by_sheet[row.place] != members), None):
        raise other.mistake("other-sheet")
    programme = next(filter(None, (row.group.programme for row in rows)), "")
    return Group(first.name, tuple(members), programme, track)


def _rows(table: TeacherTable, tracks: Collection[str], place: str) -> Iterator[_Row]:
    """Each row that is not a note."""
    body = [(number, row) for number, row in table.body() if not _is_stray(table, number, row)]
    is_merged, commas = _arrangement(table, [row for _, row in body])
    # A sheet for each programme often names it nowhere else.
    sheet = table.sheet if PROGRAMME.fullmatch(table.sheet) else ""
    last_number, name = -1, ""
    for number, cells in body:
        typed, members = table.cell(cells, "group"), _members(table, cells, commas)
        programme = table.cell(cells, "programme") or sheet
        row = _Row(place, number, Group(typed or name, tuple(members), programme))
        if any(map(tidy, cells[len(table.rows[table.header]) :])):
            raise row.mistake("wide-row")
        if _NOTE_OR_SUM.fullmatch(tidy(cells[0])) or not (typed or members):
            continue
        if not typed and not (is_merged and number == last_number + 1):
            raise row.mistake("no-group", name=members[0].name)
        last_number, name = number, row.group.name
        track = _track(table.cell(cells, "track"), tracks, row)
        yield replace(row, group=replace(row.group, track=track))


def _arrangement(table: TeacherTable, rows: list[list[str]]) -> tuple[bool, Comma]:
    """Whether the cells that name the groups are merged, and what a comma means."""
    labels = Counter((table.cell(row, "group"), table.cell(row, "programme")) for row in rows)
    is_repeated = any(count > 1 for (label, _), count in labels.items() if label)
    people = [at for role in _PEOPLE for at in table.columns.get(role, ())]
    # In merged cells, only the first row of a group names it. Elsewhere a blank is no group.
    is_merged = not is_repeated and table.columns["group"][0] < min(people, default=0)
    is_per_student = is_repeated or not all(label for label, _ in labels)
    return is_merged, _commas(table, is_per_student)


def _is_stray(table: TeacherTable, number: int, row: list[str]) -> bool:
    """A single cell, far below everything else."""
    above = table.rows[max(number - _FAR_BELOW - 1, 0) : number - 1]
    return sum(map(bool, row)) == 1 and not any(map(any, above))


def _track(typed: str, tracks: Collection[str], row: _Row) -> str:
    plain = [word for word in words(typed) if word not in ("track", "spår", "grupp", "group")]
    found = next((track for track in tracks if words(track) == plain), None)
    if plain and not found:
        raise row.mistake("track", typed=typed, known=list(tracks))
    return found or ""


def _commas(table: TeacherTable, is_per_student: bool) -> Comma:
    """What a comma means in this table: most of its names tell."""
    roles = ("name", "members") if is_per_student else ("name",)
    cells = [tidy(c) for _, row in table.body() for role in roles for c in table.cells(row, role)]
    if 2 * sum(map(_is_inverted, cells)) >= max(len(cells), 1):
        return "inverts"
    listed = (
        c for _, row in table.body() for r in ("name", "members") for c in table.cells(row, r)
    )
    names = [name for cell in listed if not _is_inverted(cell) for name in _split(cell, "parts")]
    return "either" if 2 * sum(" " in name for name in names) > len(names) else "parts"


def _is_inverted(name: str) -> bool:
    """As in "Berg, Anna"."""
    pieces = [tidy(piece) for piece in _ADDRESS.sub("", name).split(",")]
    return len(pieces) == 2 and all(pieces) and any(" " not in piece for piece in pieces)


def _members(table: TeacherTable, row: list[str], commas: Comma) -> list[Member]:
    emails, *ids = (
        re.findall(r"[^\s,;]+", text)
        for text in (" ".join(table.cells(row, "email")), *table.cells(row, "id"))
    )
    # One address or id for the row shows that a name with a comma is one student's.
    if commas == "parts" and len(emails or next(iter(ids), [])) == 1:
        commas = "either"
    elif len(emails) > 1 and commas == "either" and table.cell(row, "members").count(",") == 1:
        commas = "parts"
    names = _names(table, row, commas) or emails or next(iter(ids), [])
    if len(names) == len(ids) > 1 and all(len(column) == 1 for column in ids):
        ids = [[column[0] for column in ids]]
    # Addresses that do not pair off with the names cannot be given to anyone.
    paired = [values if len(names) in (1, len(values)) else [] for values in (emails, *ids)]
    return [
        _member(name, *("".join(values[at : at + 1]) for values in paired))
        for at, name in enumerate(names)
    ]


def _names(table: TeacherTable, row: list[str], commas: Comma) -> list[str]:
    names = [" ".join(filter(None, (table.cell(row, "first"), table.cell(row, "last"))))]
    if not table.cell(row, "last"):
        names = [n for cell in table.cells(row, "name") for n in _split(cell, commas)] or names
    names += [name for cell in table.cells(row, "members") for name in _split(cell, commas)]
    return [name for name in names if words(name)]


def _member(name: str, email: str, *ids: str) -> Member:
    """An address or a login may stand with the name."""
    if found := _ADDRESS.search(name) or _LOGIN.search(name):
        name = tidy(name.replace(found[0], "")) or found[1]
        email, ids = (found[1], ids) if "@" in found[1] else (email, (found[1], *ids))
    login, *others = list(filter(None, ids)) or [""]
    return Member(name, email, login, tuple(others))


def _split(cell: str, commas: Comma) -> list[str]:
    parts = [part for part in map(tidy, _BETWEEN_MEMBERS.split(cell)) if part]
    is_listed = len(parts) > 1 and all(map(_is_inverted, parts))
    if is_listed or (commas == "inverts" and all(part.count(",") == 1 for part in parts)):
        return parts
    pieces = ([p] if commas == "either" and _is_inverted(p) else p.split(",") for p in parts)
    return [name for names in pieces for name in map(tidy, names) if name]

"""Filling in the teacher's own Canvas gradebook or Moodle worksheet, and no other cell."""

import codecs
import csv
import html
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.export.result_sheets import comments
from grader.course.folder import Course
from grader.course.gradebook.records import Hold
from grader.course.gradebook.standing import Moment, Standing, standings, without_final_report
from grader.course.names import Member, run_together
from grader.course.people import Person, RowMatch, identify, identity_role, person_in
from grader.course.teacher_tables import TeacherTable, find_tables, tidy
from grader.read.numbers import parse_number
from grader.wording import WordedError, Wording

_MOODLE = {
    "grade": r"grade|betyg|betygomdöme|omdöme",
    "maximum": r"maximumgrade|max\w*betyg\w*|högstabetyg\w*",
    "scale": r"scale|skala",
    "changeable": r"gradecanbechanged|betyg\w*kanändras",
    "comment": r"feedbackcomments|\w*(återkoppling|feedback)\w*",
}
_NAMES = {"name", "last", "email", "group"}
_CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")
# Canvas writes N/A for a student who does not have the assignment.
_LEFT_ALONE = {"ex": "excused", "na": "not-assigned"}


@dataclass(frozen=True)
class Grades:
    """Which marks to write and how. With no `moment`, those for the whole project."""

    moment: str | None = None
    column: str | None = None
    passed: str | None = None
    returned: str | None = None

    def of(self, has_passed: bool, usual: tuple[str, str]) -> str:
        """`usual` are the file's own grades for a pass and a return."""
        return (self.passed or usual[0]) if has_passed else (self.returned or usual[1])


@dataclass(frozen=True)
class ChangedRow:
    student: str
    group: str
    old: str
    new: str
    is_held: bool


@dataclass
class Filled:
    content: bytes = b""
    filled: int = 0
    changed: list[ChangedRow] = field(default_factory=list)
    # Rows that would have got a grade, each with the reason why it did not.
    left: list[tuple[str, str]] = field(default_factory=list)
    # Rows that are about no group, and rows that could be about either of two students.
    unmatched: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    # Groups that have no row, and each member of another group who has none, with the group.
    absent: list[str] = field(default_factory=list)
    not_found: list[tuple[str, str]] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)
    # Passed groups whose later version is wrong or not checked, and those that owe a final report.
    newer: list[str] = field(default_factory=list)
    no_final: list[str] = field(default_factory=list)

    @property
    def has_gaps(self) -> bool:
        students = (self.left, self.unclear, self.not_found)
        return any((*students, self.absent, self.unmarked, self.newer, self.no_final))


def fill_in(
    course: Course, found: Sequence[Standing], path: Path, grades: Grades = Grades()
) -> Filled:
    """The rows of the groups in `found`. What is not yet marked is left alone."""
    table = _table(path, grades.column)
    target, wording = _grade_column(table, path), course.wording()
    usual = _usual_grades(table, target)
    statuses = {standing.name: _status(standing, grades.moment) for standing in found}
    body = [(number, row) for number, row in table.body() if not _is_canvas_note(table, row)]
    people = [person_in(table, row) for _, row in body]
    identities = identify(course, everyone := standings(course), people)
    rows, made = [list(row) for row in table.rows], Filled()
    for (number, row), person, identity in zip(body, people, identities, strict=True):
        if not (standing := identity.standing) or not (status := statuses.get(standing.name)):
            continue
        old = tidy("".join(row[target : target + 1]))
        if reason := _why_left(table, row, old):
            made.left.append((person.label, reason))
            continue
        student = identity.member or Member(person.name, other_ids=person.identifiers)
        hold = standing.hold_on(student, grades.moment)
        new = grades.of(status == "passed" and not hold, _moodle_grades(table, row) or usual)
        if not new:
            raise WordedError("fill.no-pass", path=path)
        said = _comment(standing, grades.moment, hold, wording)
        cells = dict.fromkeys(table.columns.get("comment", [])[:1] * bool(said), _as_html(said))
        if _write(rows[number - 1], cells | {target: new}):
            made.changed.append(ChangedRow(person.label, standing.name, old, new, bool(hold)))
        made.filled += 1
    _tell_what_is_missing(found, people, identities, grades, made)
    lacking = () if grades.moment else without_final_report(everyone)
    made.no_final = [name for name in lacking if statuses.get(name) == "passed"]
    made.content = _written(rows, table, path)
    return made


def filled_lines(made: Filled, wording: Wording) -> list[str]:
    say = wording.say
    lines = [say("fill.count", made=made), *(say("fill.changed", row=row) for row in made.changed)]
    lines += [say("fill.left", name=name, why=why) for name, why in made.left]
    lines += [say("fill.not-found", name=name, group=group) for name, group in made.not_found]
    lists = {
        "fill.unclear": made.unclear,
        "course.no-group": made.unmatched,
        "course.no-row": made.absent,
        "fill.unmarked": made.unmarked,
        "fill.newer": made.newer,
        "fill.no-final": made.no_final,
    }
    return lines + [say(key, names=names) for key, names in lists.items() if names]


def _why_left(table: TeacherTable, row: Sequence[str], grade: str) -> str | None:
    is_locked = run_together(table.cell(row, "changeable")) in ("no", "nej")
    return "locked" if is_locked else _LEFT_ALONE.get(run_together(grade))


def _write(row: list[str], cells: dict[int, str]) -> bool:
    """Whether that changed anything. 2.00 and 2 are one grade."""
    row += [""] * (max(cells) + 1 - len(row))
    changes = {at: cell for at, cell in cells.items() if _value(row[at]) != _value(cell)}
    for at, cell in changes.items():
        row[at] = cell
    return bool(changes)


def _value(cell: str) -> float | str:
    number = parse_number(tidy(cell))
    return number.value if number else cell


def _tell_what_is_missing(
    found: Sequence[Standing],
    people: Sequence[Person],
    identities: Sequence[RowMatch],
    grades: Grades,
    made: Filled,
) -> None:
    for person, identity in zip(people, identities, strict=True):
        if not identity.standing:
            (made.unclear if identity.is_unclear else made.unmatched).append(person.label)
    reached = {(one.standing.name, one.member) for one in identities if one.standing}
    with_rows = {name for name, _ in reached}
    for standing in found:
        name = standing.name
        made.not_found += [
            (m.name, name) for m in standing.group.members if (name, m) not in reached
        ]
        if name not in with_rows:
            made.absent.append(name)
        elif not _status(standing, grades.moment):
            is_doubted = any(map(_is_in_doubt, _asked(standing, grades.moment)))
            (made.newer if is_doubted else made.unmarked).append(name)


def _status(standing: Standing, moment: str | None) -> str | None:
    """Passed or returned, or None while it is open. One returned moment returns the project."""
    states = {None if _is_in_doubt(one) else one.status for one in _asked(standing, moment)}
    if "returned" in states:
        return "returned"
    return "passed" if states == {"passed"} else None


def _asked(standing: Standing, moment: str | None) -> list[Moment]:
    return [standing.moments[moment]] if moment else list(standing.moments.values())


def _is_in_doubt(moment: Moment) -> bool:
    """Whether a pass is for an earlier version than one that is wrong, or not yet checked."""
    return moment.status == "passed" and moment.newer and moment.verdict in (None, "incorrect")


def _comment(standing: Standing, moment: str | None, hold: Hold | None, wording: Wording) -> str:
    mark = standing.moments[moment].mark if moment else None
    to_all = mark.comment if mark else comments(standing, wording)
    return f"{to_all}\n{hold.comment if hold else ''}".strip()


def _table(path: Path, column: str | None) -> TeacherTable:
    def role_of(heading: str) -> str | None:
        plain = run_together(heading)
        title = run_together(re.sub(r" \(\d+\)$", "", heading))
        if column and run_together(column) in (plain, title):
            return "chosen"
        if _CANVAS_ASSIGNMENT.fullmatch(heading):
            return "assignment"
        role = next((r for r, pattern in _MOODLE.items() if re.fullmatch(pattern, plain)), None)
        return role or identity_role(heading)

    tables = find_tables(
        path, role_of, lambda roles: len(roles) > 1 and bool(roles & _NAMES), verbatim=True
    )
    if not tables or not tables[0].delimiter:
        raise WordedError("fill.unknown", path=path)
    if column and "chosen" not in tables[0].columns:
        raise WordedError("fill.no-column", path=path, column=column)
    return tables[0]


def _grade_column(table: TeacherTable, path: Path) -> int:
    columns = table.columns
    options = columns.get("chosen") or columns.get("assignment") or columns.get("grade", [])
    if len(options) != 1:
        header = table.rows[table.header]
        listed = [tidy(header[at]) for at in options or range(len(header))]
        raise WordedError("fill.which-column", path=path, columns=listed)
    return options[0]


def _is_canvas_note(table: TeacherTable, row: Sequence[str]) -> bool:
    """Rows such as "Points Possible" stand between the header and the students, and have no id."""
    return "id" in table.columns and not any(table.cell(row, r) for r in ("id", "email", "group"))


def _usual_grades(table: TeacherTable, target: int) -> tuple[str, str]:
    """Canvas: full points and none, or the words of an assignment that has no points."""
    if not _CANVAS_ASSIGNMENT.fullmatch(tidy(table.rows[table.header][target])):
        return "", ""
    notes = [row for _, row in table.body() if _is_canvas_note(table, row) and target < len(row)]
    points = [tidy(row[target]) for row in notes if re.search(r"[1-9]", row[target])]
    return _full_and_no_points(points[0]) if points else ("complete", "incomplete")


def _moodle_grades(table: TeacherTable, row: Sequence[str]) -> tuple[str, str] | None:
    # A scale is listed from its lowest step to its highest. Only with two is the top a plain pass.
    steps = [tidy(step) for cell in table.cells(row, "scale") for step in cell.splitlines()]
    if len(steps) == 2:
        return steps[1], steps[0]
    maximum = table.cell(row, "maximum")
    return _full_and_no_points(maximum) if maximum else None


def _full_and_no_points(maximum: str) -> tuple[str, str]:
    """A cell such as #DIV/0! does not say what a pass is, and must not become a grade."""
    number = parse_number(maximum)
    return maximum if number and math.isfinite(number.value) else "", "0"


def _as_html(comment: str) -> str:
    """Moodle shows a comment as HTML. In a paragraph it is no formula to a spreadsheet either."""
    return "<p>" + html.escape(comment, quote=False).replace("\n", "<br>") + "</p>"


def _written(rows: list[list[str]], table: TeacherTable, path: Path) -> bytes:
    """In UTF-8, which both platforms read, with the file's own separator and line ends."""
    original, stream = path.read_bytes(), io.StringIO(newline="")
    ending = "\r\n" if original.partition(b"\n")[0].rstrip(b"\0").endswith(b"\r") else "\n"
    csv.writer(stream, delimiter=table.delimiter, lineterminator=ending).writerows(rows)
    return stream.getvalue().encode(
        "utf-8-sig" if original.startswith(codecs.BOM_UTF8) else "utf-8"
    )

"""Filling in the teacher's own Canvas gradebook or Moodle worksheet, and no other cell."""

import codecs
import csv
import html
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.course.export.result_sheets import comments
from grader.course.folder import Course
from grader.course.gradebook.standing import Standing
from grader.course.names import run_together
from grader.course.people import People, identity_role
from grader.course.teacher_tables import TeacherTable, find_tables, tidy
from grader.errors import UsageError
from grader.read.numbers import parse_number
from grader.wording import Wording

_MOODLE = {
    "grade": r"grade|betyg|betygomdöme|omdöme",
    "maximum": r"maximumgrade|max\w*betyg\w*|högstabetyg\w*",
    "scale": r"scale|skala",
    "comment": r"feedbackcomments|\w*(återkoppling|feedback)\w*",
}
_NAMES = {"name", "last", "email", "group"}
_CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")


@dataclass(frozen=True)
class Filled:
    content: bytes
    filled: int
    # Rows that are about no group, and groups that have no row.
    unmatched: list[str]
    absent: list[str]


def fill_in(
    course: Course,
    found: Sequence[Standing],
    path: Path,
    moment: str | None = None,
    column: str | None = None,
    passed: str | None = None,
    returned: str | None = None,
) -> Filled:
    """The marks for one moment, or for the whole project. What is not yet marked is left alone."""
    table = _table(path, column)
    target = _grade_column(table, path)
    people, wording = People(found), course.wording()
    rows, filled, unmatched, reached = [list(row) for row in table.rows], 0, [], set()
    usual = _usual_grades(table, target)
    for number, row in table.body():
        if _is_canvas_note(table, row):
            continue
        names = People.names_in(table, row)
        if not (standing := people.find(names)):
            unmatched.append(names[-1] or names[0] or str(number))
            continue
        reached.add(standing.name)
        if not (status := _status(standing, moment)):
            continue
        best, worst = _moodle_grades(table, row) or usual
        cells = {target: (passed or best) if status == "passed" else (returned or worst)}
        if not cells[target]:
            raise UsageError(f"{path} does not say what a pass is. Give --passed and --returned.")
        said = _comment(standing, moment, wording)
        if said and "comment" in table.columns:
            cells[table.columns["comment"][0]] = _as_html(said)
        for at, cell in cells.items():
            rows[number - 1] += [""] * (at + 1 - len(rows[number - 1]))
            rows[number - 1][at] = cell
        filled += 1
    absent = [standing.name for standing in found if standing.name not in reached]
    return Filled(_written(rows, table, path), filled, unmatched, absent)


def _status(standing: Standing, moment: str | None) -> str | None:
    """Passed or returned, or None while it is open. One returned moment returns the project."""
    asked = [standing.moments[moment]] if moment else standing.moments.values()
    states = {one.status for one in asked}
    if "returned" in states:
        return "returned"
    return "passed" if states == {"passed"} else None


def _comment(standing: Standing, moment: str | None, wording: Wording) -> str:
    mark = standing.moments[moment].mark if moment else None
    return mark.comment if mark else comments(standing, wording)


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
        raise UsageError(
            f"{path} is neither Canvas's gradebook nor Moodle's grading worksheet. "
            "Give the CSV file as it was downloaded, in English or Swedish."
        )
    if column and "chosen" not in tables[0].columns:
        raise UsageError(f"{path} has no column {column}.")
    return tables[0]


def _grade_column(table: TeacherTable, path: Path) -> int:
    columns = table.columns
    options = columns.get("chosen") or columns.get("assignment") or columns.get("grade", [])
    if len(options) != 1:
        header = table.rows[table.header]
        listed = "; ".join(tidy(header[at]) for at in options or range(len(header)))
        raise UsageError(f"{path}: say with --column which column to fill in: {listed}.")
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

"""Real hand-in times, from a platform's table such as Moodle's grading worksheet."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grader.course.config import Kind
from grader.course.folder import Course
from grader.course.gradebook.records import Version
from grader.course.gradebook.standing import standings
from grader.course.names import run_together
from grader.course.people import People, identity_role
from grader.course.teacher_tables import find_tables
from grader.course.times import parse_time
from grader.errors import UsageError

_TIME = (
    r"lastmodifiedsubmission|(senast(ändrad|ändrat|modifierad)|ändradessenast)\w*inlämn\w*"
    r"|submitted(at)?|handedin|inlämna[dt]|inlämningstid|time|tid"
)


def read_times(course: Course, path: Path) -> list[tuple[list[str], datetime]]:
    """What each row calls its sender (group first), and when they handed in."""

    def role_of(heading: str) -> str | None:
        return "time" if re.fullmatch(_TIME, run_together(heading)) else identity_role(heading)

    tables = find_tables(path, role_of, lambda roles: "time" in roles and len(roles) > 1)
    if not tables:
        raise UsageError(
            f"{path}: a column of groups or names is needed, and one headed "
            '"Last modified (submission)", submitted or inlämnad.'
        )
    times = []
    for number, row in tables[0].body():
        if (typed := tables[0].cell(row, "time")).strip("-–"):
            try:
                time = parse_time(typed, course.config.zone)
            except ValueError as error:
                raise UsageError(f"{path}, row {number}: {error}") from error
            times.append((People.names_in(tables[0], row), time))
    return times


def record_times(course: Course, kind: Kind, times: list[tuple[list[str], datetime]]) -> list[str]:
    """Give each group's latest hand-in of this kind its time. Returns the rows of no group."""
    people = People(standings(course))
    latest: dict[str, datetime] = {}
    unmatched = []
    for names, time in times:
        if standing := people.find(names):
            latest[standing.name] = max(time, latest.get(standing.name, time))
        else:
            unmatched.append(next(filter(None, reversed(names)), "?"))
    with course.gradebook() as book, book.transaction():
        versions = [version for version in book.records(Version) if version.kind == kind]
        for group, time in latest.items():
            # The table may be newer than the download, or older. A version did not come after it
            # was collected, nor at the time of an earlier version.
            own = [v for v in versions if v.group == group]
            if own and time <= own[-1].seen_at and time not in {v.handed_in_at for v in own}:
                book.update(replace(own[-1], handed_in_at=time))
    return unmatched

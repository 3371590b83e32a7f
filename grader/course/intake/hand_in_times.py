"""Real hand-in times, from a platform's table such as Moodle's grading worksheet."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from grader.course.config import Kind
from grader.course.folder import Course
from grader.course.gradebook.records import Version
from grader.course.gradebook.standing import standings
from grader.course.names import run_together
from grader.course.people import Person, identify, identity_role, person_in
from grader.course.teacher_tables import find_tables
from grader.course.times import parse_time
from grader.wording import WordedError

HandInTimes = Sequence[tuple[Person, datetime]]
_TIME = (
    r"lastmodifiedsubmission|(senast(ändra|modifiera)[dt]|ändradessenast)\w*inlämn\w*"
    r"|submitted(at)?|handedin|inlämna[dt]|inlämningstid|time|tid"
)


def read_times(course: Course, path: Path) -> HandInTimes:
    def role_of(heading: str) -> str | None:
        return "time" if re.fullmatch(_TIME, run_together(heading)) else identity_role(heading)

    tables = find_tables(path, role_of, lambda roles: "time" in roles and len(roles) > 1)
    if not tables:
        raise WordedError("table.no-times", path=path)
    times = []
    for number, row in tables[0].body():
        if (typed := tables[0].cell(row, "time")).strip("-–"):
            try:
                time = parse_time(typed, course.config.zone)
            except ValueError as error:
                raise WordedError("table.time", place=path, row=number, typed=typed) from error
            times.append((person_in(tables[0], row), time))
    return times


def timed_versions(
    course: Course, kind: Kind, times: HandInTimes
) -> tuple[list[tuple[Version, datetime]], list[str]]:
    """Each group's latest hand-in of this kind with its time, and the rows of no group."""
    found = standings(course)
    latest: dict[str, datetime] = {}
    strangers = []
    identities = identify(course, found, [person for person, _ in times])
    for (person, time), identity in zip(times, identities, strict=True):
        if standing := identity.standing:
            latest[standing.name] = max(time, latest.get(standing.name, time))
        else:
            strangers.append(person.label)
    timed = []
    for standing in (one for one in found if one.name in latest):
        time, own = latest[standing.name], [v for v in standing.versions if v.kind == kind]
        # The table may be newer than the download, or older. A version did not come after it was
        # collected, nor at the time of an earlier version.
        if own and time <= own[-1].seen_at and time not in {v.handed_in_at for v in own}:
            timed.append((own[-1], time))
    return timed, strangers

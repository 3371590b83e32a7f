"""Checking hand-ins in a pool. Whatever becomes of one check, the others go on."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import as_completed
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from grader.course.folder import Course
from grader.errors import Unreadable
from grader.findings import Finding, unreadable
from grader.handin.files import HandIn, open_hand_in
from grader.judge.answers import Answers
from grader.pool import Failed, Pool, TooSlow
from grader.results import Assessment
from grader.settings import Settings

Checker = Callable[[HandIn, Answers, Settings], Assessment]
FAILED = "check-failed"
# A check has limits of its own. These are for a fault that gets past them all.
LONGEST_CHECK_SECONDS = 1800
LONGEST_CHECK_RUNS = 40


@dataclass(frozen=True)
class Job:
    path: Path
    settings: Settings
    # A module-level function, or None for the usual check.
    checker: Checker | None = None

    @property
    def seconds(self) -> float:
        return max(LONGEST_CHECK_SECONDS, LONGEST_CHECK_RUNS * self.settings.limits.seconds)


def run_jobs(course: Course, jobs: Sequence[Job], count: int) -> Generator[tuple[int, Assessment]]:
    """Each job's index and outcome, as they finish. Closing the iterator ends every worker."""
    if not jobs:
        return
    with closing(Pool(min(count, len(jobs)), Course, course.folder, course.config)) as pool:
        # While they start: unusable data stops the command, and usable data is parsed once.
        course.dataset()
        places = {pool.submit(_assess, job, seconds=job.seconds): at for at, job in enumerate(jobs)}
        for finished in as_completed(places):
            try:
                outcome = finished.result()
            except Failed as error:
                outcome = _failure(str(error))
            except TooSlow:
                outcome = _failure("time limit")
            yield places.pop(finished), outcome


@cache
def _answers(course: Course) -> Answers:
    return Answers(course.dataset())


def _assess(course: Course, job: Job) -> Assessment:
    # Only the workers pay for this import.
    from grader.checking import check

    try:
        if not _is_plain(job.path):
            return Assessment("unchecked", (), (unreadable(job.path.name, Unreadable("link")),))
        with open_hand_in(job.path) as hand_in:
            found = (job.checker or check)(hand_in, _answers(course), job.settings)
        # What the gradebook could not store and read back must fail here, for this group alone.
        return msgspec.json.decode(msgspec.json.encode(found), type=Assessment)
    except Exception as error:
        return _failure(ascii(error))


def _is_plain(path: Path) -> bool:
    return not path.is_symlink() and (path.is_dir() or path.is_file())


def _failure(detail: str) -> Assessment:
    return Assessment("unchecked", (), (Finding(FAILED, "warning", {"detail": detail[:300]}),))

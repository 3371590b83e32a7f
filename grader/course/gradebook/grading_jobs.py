"""Checking hand-ins in a pool. Whatever becomes of one check, the others go on."""

import errno
import importlib
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from grader.course.config import Config
from grader.course.folder import Course
from grader.course.names import Group
from grader.errors import Unreadable
from grader.findings import Finding, unreadable
from grader.handin.files import CODE_SUFFIXES, HandIn, open_hand_in
from grader.judge.answers import Answers
from grader.pool import Failed, Pool, TooSlow
from grader.results import Assessment
from grader.settings import Settings
from grader.trouble import raise_if_ours

Checker = Callable[[HandIn, Answers, Settings], Assessment]
FAILED = "check-failed"
# A note on each hand-in without code, by which the class list knows them.
NO_CODE = "no-code"
# A check has limits of its own. These are for a fault that gets past them all, and since they go
# by the wall clock, they never give a verdict.
LONGEST_CHECK_SECONDS = 1800
LONGEST_CHECK_RUNS = 40


@dataclass(frozen=True)
class Job:
    path: Path
    settings: Settings
    # A module-level function, or None for the usual check.
    checker: Checker | None = None
    # Whose data the hand-in is held against.
    group: Group | None = None

    @property
    def seconds(self) -> float:
        return max(LONGEST_CHECK_SECONDS, LONGEST_CHECK_RUNS * self.settings.limits.seconds)


@dataclass(frozen=True)
class Postponed:
    """A check that trouble of our own kept from its end. It says nothing about the hand-in."""

    reason: str


def run_jobs(
    course: Course, jobs: Sequence[Job], count: int
) -> Generator[tuple[int, Assessment | Postponed]]:
    """Each job's index and outcome, as they finish. Closing the iterator ends every worker."""
    if not jobs:
        return
    with closing(Pool(min(count, len(jobs)), _prepare, course.folder, course.config)) as pool:
        # While they start: unusable data stops the command, and usable data is parsed once.
        course.dataset_for(jobs[0].group)
        places = {pool.submit(_assess, job, seconds=job.seconds): at for at, job in enumerate(jobs)}
        troubled = []
        for finished in as_completed(places):
            at = places.pop(finished)
            if finished.exception():
                troubled.append(at)
            else:
                yield at, finished.result()
        # One at a time, so that each has all the room, memory and cores that there are.
        for at in sorted(troubled):
            yield at, _outcome(pool.submit(_assess, jobs[at], seconds=jobs[at].seconds))


def _outcome(check: Future[Assessment]) -> Assessment | Postponed:
    try:
        return check.result()
    except Failed as error:
        return _failure(str(error))
    except TooSlow as error:
        return Postponed(f"Not finished after {error.args[0]:g} s")
    except OSError as error:
        return Postponed(str(error))


def _prepare(folder: Path, config: Config) -> Course:
    # Imported while the command still parses the data, and the workers would only wait.
    importlib.import_module("grader.checking")
    return Course(folder, config)


def _assess(course: Course, job: Job) -> Assessment:
    # Only the workers pay for this import.
    from grader.checking import check

    try:
        if not _is_plain(job.path):
            return Assessment("unchecked", (), (unreadable(job.path.name, Unreadable("link")),))
        with open_hand_in(job.path) as hand_in:
            found = (job.checker or check)(hand_in, course.answers_for(job.group), job.settings)
            if not job.checker and not hand_in.with_suffix(*CODE_SUFFIXES):
                found = replace(found, findings=(*found.findings, Finding(NO_CODE, "note")))
        # What the gradebook could not store and read back must fail here, for this group alone.
        return msgspec.json.decode(msgspec.json.encode(found), type=Assessment)
    except MemoryError:
        raise OSError(errno.ENOMEM, "The machine ran out of memory") from None
    except Exception as error:
        raise_if_ours(error)
        return _failure(ascii(error))


def _is_plain(path: Path) -> bool:
    return not path.is_symlink() and (path.is_dir() or path.is_file())


def _failure(detail: str) -> Assessment:
    return Assessment("unchecked", (), (Finding(FAILED, "warning", {"detail": detail[:300]}),))

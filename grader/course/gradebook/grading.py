"""Grading a class: only what changed is checked again, and each outcome is saved as it comes."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import grader
from grader.cache import code_version
from grader.course.folder import Course
from grader.course.gradebook.carrying import carried_over
from grader.course.gradebook.database import Gradebook
from grader.course.gradebook.grading_jobs import FAILED, Checker, Job, Postponed, run_jobs
from grader.course.gradebook.records import Graded, SetAside, Version, brief_of
from grader.course.gradebook.scoring import suggestions
from grader.course.gradebook.standing import Standing
from grader.course.intake.versions import current_versions, take_stock
from grader.course.layout import FOLDERS, Slot
from grader.course.likeness.cross_checks import note_doubts
from grader.course.names import Group
from grader.report import written_opposition
from grader.results import Assessment
from grader.run.sandbox.bubblewrap import sandbox_problem
from grader.settings import Limits, Settings

# Called with the number done and the number in all: first with none done, then after each.
Progress = Callable[[int, int], None]
_NO_PART_IN_A_VERDICT = ("cli", "web", "course", "write", "templates", "submissions")


@dataclass(frozen=True)
class Grading:
    checked: int
    unchanged: int
    # The group and the reason, for each check that trouble of our own put off. Nothing is stored.
    postponed: tuple[tuple[str, str], ...] = ()


def grade(
    course: Course,
    jobs: int | None = None,
    trust: bool = False,
    progress: Progress = lambda done, total: None,
    again: Collection[str] = (),
    check_opposition: Checker = written_opposition.check_opposition,
) -> Grading:
    """`again` names groups to check even if nothing has changed. Waits for any other command."""
    shared = _shared_inputs(course)
    tools = _tools()
    with course.lock(), course.gradebook() as book:
        take_stock(course, book)
        current, graded = current_versions(book.versions()), book.graded()
        others = _other_sets(course)
        pending: list[tuple[Version, Job, str]] = []
        everything = _jobs(course, trust, check_opposition)
        for key, job in everything.items():
            version = current[key]
            inputs = _inputs(shared, version, job.settings, _own_set(course, job.group))
            old = graded.get(version.id)
            is_fresh = (
                old and old.inputs in (inputs, inputs + others) and set(tools) <= set(old.tools)
            )
            if not is_fresh or version.group in again:
                pending.append((version, job, inputs))
        progress(0, len(pending))
        set_asides = book.records(SetAside)
        queue = [job for _, job, _ in pending]
        postponed = []
        with closing(run_jobs(course, queue, jobs or _processors())) as outcomes:
            for done, (at, found) in enumerate(outcomes, start=1):
                version, _, inputs = pending[at]
                if isinstance(found, Postponed):
                    postponed.append((version.group, found.reason))
                else:
                    whole = replace(found, findings=found.findings + version.refused)
                    # A result that was not explained may fit the set of a group that comes later.
                    if any(f.severity == "error" or f.question for f in found.findings):
                        inputs += others
                    _save(
                        book,
                        version,
                        _graded(whole, inputs, tools, version.slot),
                        whole,
                        set_asides,
                    )
                progress(done, len(pending))
        note_doubts(course)
    return Grading(len(pending) - len(postponed), len(everything) - len(pending), tuple(postponed))


def outdated(course: Course, found: Iterable[Standing]) -> set[str]:
    """The groups whose report has not been checked against the course as it is now."""
    shared = _shared_inputs(course)
    with course.gradebook() as book:
        graded = book.graded()

    def is_fresh(standing: Standing) -> bool:
        version, settings = standing.report.version, course.settings(standing.group)
        if not version:
            return standing.report.status != "waiting"
        inputs = _inputs(shared, version, settings, _own_set(course, standing.group))
        asked = inputs.partition(" ")[0]
        return version.id in graded and graded[version.id].inputs.startswith(asked)

    return {standing.name for standing in found if not is_fresh(standing)}


def _shared_inputs(course: Course) -> str:
    return f"{course.data_fingerprint()} {_product_version()}"


def _own_set(course: Course, group: Group | None) -> str:
    """What tells the group's data from the others', where each has its own."""
    if course.config.data_for == "course" or not group:
        return ""
    from grader.course.data_sets import seat_of

    return str(seat_of(group, course))


def _other_sets(course: Course) -> str:
    """A digest of which groups have a set of their own."""
    if course.config.data_for == "course":
        return ""
    from grader.course.data_sets import holders

    return f" {hashlib.sha256(ascii(sorted(holders(course).values())).encode()).hexdigest()}"


def _inputs(shared: str, version: Version, settings: Settings, own_set: str) -> str:
    """A digest of what was asked of the hand-in, and then how its code was run."""
    asked = (
        f"{shared}{own_set} {version.digest} {replace(settings, code='sandbox', limits=Limits())}"
    )
    return f"{hashlib.sha256(asked.encode()).hexdigest()} {settings.code} {settings.limits}"


def _jobs(course: Course, trust: bool, check_opposition: Checker) -> dict[tuple[str, Slot], Job]:
    jobs: dict[tuple[str, Slot], Job] = {}
    for slot in FOLDERS:
        for name, path in course.entries(slot).items():
            group = course.group(name)
            settings = course.settings(group)
            if slot == "report":
                settings = replace(settings, code="trust") if trust else settings
                jobs[name, slot] = Job(path, settings, group=group)
            else:
                pages = course.config.opposition.page_limit
                settings = replace(settings, page_limit=pages, code="never")
                jobs[name, slot] = Job(path, settings, check_opposition, group)
    return jobs


def _save(
    book: Gradebook,
    version: Version,
    graded: Graded,
    assessment: Assessment,
    set_asides: list[SetAside],
) -> None:
    own = [record for record in set_asides if record.group == version.group]
    before = book.assessment(version.id) if own else None
    with book.transaction():
        for record in carried_over(own, before, assessment) if before else ():
            book.add(record)
        book.save_assessment(version.id, graded, assessment)


def _graded(assessment: Assessment, inputs: str, tools: tuple[str, ...], slot: Slot) -> Graded:
    briefs = tuple(map(brief_of, assessment.findings))
    # A failed check says nothing about the hand-in, so it is tried again next time.
    has_failed = any(brief.code == FAILED for brief in briefs)
    return Graded(
        "" if has_failed else inputs,
        tools,
        assessment.verdict,
        briefs,
        suggestions(assessment, slot),
    )


def _tools() -> tuple[str, ...]:
    """An outcome is stale once there is a tool that it lacked, but not when a tool goes away."""
    present = {
        "sandbox": sandbox_problem() is None,
        "octave": shutil.which("octave-cli"),
    }
    return tuple(tool for tool, is_there in present.items() if is_there)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@cache
def _product_version() -> str:
    """The release, and the source too: a checkout changes without a new number."""
    root = Path(grader.__file__).parent
    digest = hashlib.sha256(f"{grader.__version__} {code_version('grader.reference')}".encode())
    for path in sorted(root.rglob("*")):
        is_source = path.suffix in (".py", ".m")
        if is_source and path.relative_to(root).parts[0] not in _NO_PART_IN_A_VERDICT:
            digest.update(path.read_bytes())
    return digest.hexdigest()

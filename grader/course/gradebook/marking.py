"""The teacher's decisions. Each is added to a history, and nothing else ever writes one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from grader.course.folder import Course
from grader.course.gradebook.records import Mark, SetAside, State, Version
from grader.course.gradebook.standing import Standing
from grader.course.names import run_together
from grader.course.times import now
from grader.errors import UsageError

LONGEST_COMMENT = 10_000


class StaleMark(UsageError):
    """The moment was marked again after the caller last saw it."""


def moment_named(course: Course, typed: str) -> str:
    """The moment that a teacher means: its key, its name in any language, or the start of one."""
    wanted, moments = run_together(typed), course.config.moments
    texts = course.wording().texts
    names = {
        moment: [run_together(name) for name in (moment, texts.get(f"moment.{moment}", moment))]
        for moment in moments
    }
    found = [moment for moment in moments if wanted in names[moment]] or [
        moment for moment in moments if any(name.startswith(wanted) for name in names[moment])
    ]
    if len(found) != 1 or not wanted:
        raise UsageError(f"There is no moment {typed}. Choose among {', '.join(moments)}.")
    return found[0]


def mark(
    course: Course,
    groups: Sequence[Standing],
    moment: str,
    state: State | None,
    comment: str = "",
    seen_mark: int | None = None,
    seen_version: int | None = None,
) -> list[Mark]:
    """Mark all the groups or none. With no `state`, only the comment changes.

    `seen_mark` is the id of the moment's mark as the caller saw it, or 0 for none: `StaleMark` is
    raised if there is a later one. `seen_version` is the hand-in that they saw, or 0 for none.
    """
    if moment not in course.config.moments:
        raise UsageError(f"There is no moment {moment}.")
    comment = _comment(comment)
    with course.gradebook() as book, book.transaction():
        latest = {old.group: old for old in book.records(Mark) if old.moment == moment}
        made = []
        for standing in groups:
            old, current = latest.get(standing.name), standing.moments[moment].version
            if seen_mark is not None and seen_mark != (old.id if old else 0):
                raise StaleMark(f"{standing.name} has a newer mark for {moment}.")
            version = (current and current.id) if seen_version is None else seen_version
            new = Mark(0, standing.name, moment, state or "open", comment, version or None, now())
            if old and not state:
                new = replace(new, state=old.state, version=old.version)
            made.append(book.add(new))
    return made


def set_aside(
    course: Course,
    groups: Sequence[Standing],
    finding: str,
    comment: str = "",
    active: bool = True,
    only_questions: bool = False,
) -> list[SetAside]:
    """`finding` is one finding's key, or a code for all that have it. `active=False` undoes it.

    An error and a question can have the same code, hence `only_questions`.
    """
    comment = _comment(comment)
    with course.gradebook() as book, book.transaction():
        graded, made = book.graded(), []
        for standing in groups:
            current = [moment.version for moment in (standing.report, *standing.moments.values())]
            briefs = {b for v in current if v and v.id in graded for b in graded[v.id].findings}
            briefs = {brief for brief in briefs if brief.question or not only_questions}
            named = {(b.key, b.code, b.question) for b in briefs if finding in (b.key, b.code)}
            for key, code, question in sorted(named):
                record = SetAside(0, standing.name, key, code, active, comment, now(), question)
                made.append(book.add(record))
        if not made:
            what = "question" if only_questions else "finding"
            raise UsageError(f"There is no {what} {finding}. grader status GROUP lists them.")
    return made


def set_hand_in_time(
    course: Course, groups: Sequence[Standing], moment: str, time: datetime
) -> None:
    """Record when the current hand-in really came."""
    with course.gradebook() as book, book.transaction():
        versions = {version.id: version for version in book.records(Version)}
        for standing in groups:
            if not (version := standing.moments[moment].version):
                raise UsageError(f"{standing.name} has handed in nothing for {moment}.")
            book.update(replace(versions[version.id], handed_in_at=time))


def _comment(text: str) -> str:
    if len(text) > LONGEST_COMMENT:
        raise UsageError(f"A comment can have at most {LONGEST_COMMENT} characters.")
    return text.replace("\r\n", "\n").strip().encode(errors="replace").decode()

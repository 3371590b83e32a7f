"""Where each group stands, worked out afresh from the gradebook and the current settings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Literal

from grader.course.folder import Course
from grader.course.gradebook.database import Gradebook, Record
from grader.course.gradebook.overruling import without_set_aside
from grader.course.gradebook.records import (
    SLOT_OF_MOMENT,
    Brief,
    Decision,
    Graded,
    Hold,
    Mark,
    PointState,
    SetAside,
    Version,
    in_force,
)
from grader.course.gradebook.scoring import Scored, scores, suggestions
from grader.course.intake.versions import current_versions
from grader.course.layout import FOLDERS, Slot
from grader.course.names import Directory, Group, Member, group_key, is_same_student, natural_order
from grader.course.times import after_working_days
from grader.levels import count_questions
from grader.results import Verdict
from grader.wording import WordedError

# waiting: handed in, and for the teacher to mark. missing: nothing handed in.
# open: unmarked, in a moment that has no hand-in.
Status = Literal["passed", "returned", "waiting", "missing", "open"]
# Most urgent first.
Attention = Literal[
    "newer", "incorrect", "unchecked", "questions", "incomplete", "ungraded", "ready", "missing",
    "open", "done",
]  # fmt: skip
# What keeps a hand-in from being whole, however right its results are.
Gap = Literal["no-report", "prompts"]


@dataclass(frozen=True)
class Moment:
    name: str
    status: Status
    mark: Mark | None = None
    version: Version | None = None
    # With the findings that the teacher has set aside left out. None until it is graded.
    verdict: Verdict | None = None
    findings: tuple[Brief, ...] = ()
    # A hand-in has come since the mark.
    newer: bool = False
    deadline: datetime | None = None
    # Zero when it came in time, and None when that is not known.
    late: timedelta | None = None
    gap: Gap | None = None
    # It is unchecked because the teacher has set its errors aside.
    is_overruled: bool = False
    points: tuple[Scored, ...] = ()

    @property
    def is_waiting(self) -> bool:
        return self.status == "waiting" or self.newer

    @property
    def questions(self) -> int:
        """The number that the teacher has not settled."""
        return count_questions(self.findings)

    @property
    def is_ready(self) -> bool:
        """Whether nothing speaks against passing it with no closer look."""
        is_sound = self.verdict == "correct" if self.version else self.status == "open"
        is_left = self.is_waiting or self.status == "open"
        return is_left and is_sound and not (self.gap or self.questions or self.unmet)

    @property
    def unmet(self) -> list[Scored]:
        return [one for one in self.points if one.state == "not-met"]


@dataclass(frozen=True)
class Standing:
    group: Group
    moments: Mapping[str, Moment]
    # The report's moment. It is there even in a course that has none of that name.
    report: Moment
    # Oldest first.
    versions: tuple[Version, ...]
    marks: tuple[Mark, ...]
    # Those in force, by the finding's key.
    set_aside: Mapping[str, SetAside]
    # Those in force.
    holds: tuple[Hold, ...] = ()
    decisions: tuple[Decision, ...] = ()
    # A corrected report has come, or the same report again where it had passed.
    has_final_report: bool = False

    @property
    def name(self) -> str:
        return self.group.name

    @property
    def verdict(self) -> Verdict | None:
        return self.report.verdict

    @property
    def questions(self) -> int:
        """The number that are open, in all its current hand-ins."""
        return sum(moment.questions for moment in {"report": self.report, **self.moments}.values())

    @property
    def is_ungraded(self) -> bool:
        report = self.report
        return not report.verdict and (report.status == "waiting" or report.version is not None)

    @property
    def lacks_code(self) -> bool:
        return any(brief.code == "no-code" for brief in self.report.findings)

    @property
    def passed(self) -> bool:
        return all(moment.status == "passed" for moment in self.moments.values())

    def hold_on(self, student: Member, moment: str | None = None) -> Hold | None:
        """What keeps a student from passing a moment, or with none the project, with the group."""
        holds = (hold for hold in self.holds if not moment or hold.moment in ("", moment))
        return next((hold for hold in holds if is_same_student(hold.student, student)), None)

    @property
    def attention(self) -> Attention:
        moments = self.moments.values()
        if any(moment.newer for moment in moments):
            return "newer"
        if self.passed:
            return "done"
        waiting = [moment for moment in moments if moment.is_waiting]
        verdicts = {moment.verdict for moment in waiting}
        if "incorrect" in verdicts:
            return "incorrect"
        if "unchecked" in verdicts:
            return "unchecked"
        if any(moment.questions for moment in waiting):
            return "questions"
        if any(moment.gap or moment.unmet for moment in waiting):
            return "incomplete"
        if verdicts:
            return "ungraded" if None in verdicts else "ready"
        return "missing" if self.report.status == "missing" else "open"


def standings(course: Course) -> list[Standing]:
    """Every group on the roster, with a hand-in or with a mark, in natural order."""
    entries = {slot: course.entries(slot) for slot in FOLDERS}
    with course.gradebook() as book:
        versions, marks = _by_group(book.versions()), _by_group(book.marks())
        set_asides, graded = _by_group(book.records(SetAside)), book.graded()
        holds, decisions = _by_group(book.records(Hold)), _by_group(book.decisions())
        removed = {version.group for version in book.records(Version)} - versions.keys()
        resent = _senders_of_corrections(book)
        names = {group.name for group in course.roster}.union(
            marks.keys() - removed, *entries.values()
        )
        found = []
        for name in sorted(names, key=natural_order):
            group = course.group(name)
            aside = in_force(set_asides[name])
            current = current_versions(versions[name])
            moments = {}
            for moment in dict.fromkeys((*course.config.moments, "report")):
                slot = SLOT_OF_MOMENT.get(moment)
                is_there = slot is not None and name in entries[slot]
                version = current.get((name, slot)) if slot and is_there else None
                made = _moment(moment, slot, is_there, version, marks[name])
                made = _timed(made, course, group, versions[name]) if slot else made
                suggested: Mapping[str, PointState] = {}
                if version and version.id in graded:
                    made, suggested = _judged(made, graded[version.id], aside, course, group, book)
                points = (point for point in course.config.points if point.moment == moment)
                scored = scores(points, suggested, decisions[name], version.id if version else None)
                moments[moment] = replace(made, points=scored)
            required = {moment: moments[moment] for moment in course.config.moments}
            history = tuple(versions[name]), tuple(marks[name])
            found.append(
                Standing(
                    group,
                    required,
                    moments["report"],
                    *history,
                    aside,
                    _held(holds[name]),
                    tuple(decisions[name]),
                    _has_final_report(versions[name], moments["report"], name in resent),
                )
            )
    return found


def pick(found: Sequence[Standing], typed: Iterable[str]) -> list[Standing]:
    """The groups that a teacher means by these names, however they are spelled."""
    by_name = {standing.name: standing for standing in found}
    directory = Directory(standing.group for standing in found)
    picked = {}
    for name in typed:
        groups = [by_name[name].group] if name in by_name else directory.groups_called(name)
        if len(groups) != 1:
            choices = [group.name for group in groups]
            raise WordedError("which-group" if groups else "no-group", name=name, groups=choices)
        (group,) = groups
        picked[group.name] = by_name[group.name]
    return list(picked.values())


def without_final_report(found: Sequence[Standing]) -> list[str]:
    """Nobody, until some group has sent one."""
    lacking = [standing.name for standing in found if not standing.has_final_report]
    return lacking * (len(lacking) < len(found))


def latest_mark(marks: Sequence[Mark], moment: str) -> Mark | None:
    """The one that counts, of one group's."""
    return next(
        (mark for mark in reversed(marks) if mark.moment == moment and not mark.rests), None
    )


def feedback_due(course: Course, moment: Moment) -> date | None:
    """Counted from the deadline, or from a hand-in that came after it."""
    if not moment.version or not moment.is_waiting:
        return None
    known = [time for time in (moment.deadline, moment.version.handed_in_at) if time]
    if moment.newer and not moment.version.handed_in_at and moment.mark:
        known = [time for time in known if time > moment.mark.at]
    start = max(known, default=moment.version.seen_at).astimezone(course.config.zone).date()
    rule = course.config.feedback
    return after_working_days(start, rule.working_days, rule.country)


def unused_settings(course: Course, found: Sequence[Standing]) -> list[str]:
    """Keys of course.toml that name a programme or a group that is not there."""
    programmes = {"", *(standing.group.programme.casefold() for standing in found)}
    groups = {group_key(standing.name) for standing in found}
    config = course.config
    return [
        *(f"deadlines.{key}" for key in config.deadlines if key.casefold() not in programmes),
        *(f"extensions.{key}" for key in config.extensions if group_key(key) not in groups),
    ]


def _by_group(records: list[Record]) -> defaultdict[str, list[Record]]:
    grouped = defaultdict(list)
    for record in records:
        grouped[record.group].append(record)
    return grouped


def _senders_of_corrections(book: Gradebook) -> set[str]:
    corrections = (one for one in book.collections() if one.kind == "corrected")
    return {sender.group for one in corrections for sender in one.senders}


def _has_final_report(versions: list[Version], report: Moment, has_sent_again: bool) -> bool:
    is_corrected = any(version.kind == "corrected" for version in versions)
    return is_corrected or (has_sent_again and report.status == "passed")


def _held(records: list[Hold]) -> tuple[Hold, ...]:
    held: list[Hold] = []
    for record in records:
        # A release with no moment ends every hold on the student.
        ends = ("",) if not (record.active or record.moment) else ()
        held = [
            hold
            for hold in held
            if not is_same_student(hold.student, record.student)
            or record.moment not in (hold.moment, *ends)
        ] + [record] * record.active
    return tuple(held)


def _moment(
    name: str, slot: Slot | None, is_there: bool, version: Version | None, marks: list[Mark]
) -> Moment:
    mark = latest_mark(marks, name)
    if mark and mark.state != "open":
        newer = version is not None and version.id != mark.version
        return Moment(name, mark.state, mark, version, newer=newer)
    return Moment(name, "waiting" if is_there else "missing" if slot else "open", mark, version)


def _timed(moment: Moment, course: Course, group: Group, versions: list[Version]) -> Moment:
    version = moment.version
    kind = version.kind if version else SLOT_OF_MOMENT[moment.name]
    deadline, late = course.deadline(group, kind), None
    if version and deadline:
        # A group that was on time does not become late by sending a better version.
        same = [other for other in versions if other.kind == kind]
        if any((other.handed_in_at or other.seen_at) <= deadline for other in same):
            late = timedelta(0)
        elif first := same[0].handed_in_at:
            late = first - deadline
    return replace(moment, deadline=deadline, late=late)


def _judged(
    moment: Moment,
    graded: Graded,
    aside: Mapping[str, SetAside],
    course: Course,
    group: Group,
    book: Gradebook,
) -> tuple[Moment, Mapping[str, PointState]]:
    """With its verdict, and what is suggested for the rubric."""
    findings = tuple(brief for brief in graded.findings if brief.key not in aside)
    verdict, version, suggested = graded.verdict, moment.version, graded.suggested
    if findings != graded.findings and version and (whole := book.assessment(version.id)):
        counted = without_set_aside(whole, aside, course.settings(group), version.slot)
        verdict, suggested = counted.verdict, suggestions(counted, version.slot)
    gap: Gap | None = "prompts" if any(b.code == "report-prompt" for b in findings) else None
    has_report = any(brief.code == "report-taken" for brief in graded.findings)
    # A check that failed never looked for the report.
    has_failed = any(brief.code == "check-failed" for brief in graded.findings)
    if moment.name == "report" and not (has_report or has_failed):
        gap = "no-report"
    is_overruled = verdict == "unchecked" != graded.verdict
    return replace(
        moment, verdict=verdict, findings=findings, gap=gap, is_overruled=is_overruled
    ), suggested

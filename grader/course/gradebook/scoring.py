"""Where a hand-in stands on each point of the rubric: what is suggested, and what is decided."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from grader.course.gradebook.records import Decision, PointState
from grader.course.layout import Slot
from grader.course.rubric import Point
from grader.report.points import OPPOSITION_CHECKS, REPORT_CHECKS, suggest
from grader.results import Assessment


@dataclass(frozen=True)
class Scored:
    point: Point
    suggested: PointState = "unknown"
    # By the teacher: about this hand-in, and about the one before it.
    decided: PointState = "unknown"
    earlier: PointState = "unknown"

    @property
    def state(self) -> PointState:
        """A fault that the teacher saw stands until they have looked again. So does a new one."""
        if self.decided != "unknown":
            return self.decided
        undecided = (self.suggested, self.earlier)
        return "not-met" if "not-met" in undecided else "met" if "met" in undecided else "unknown"


def suggestions(assessment: Assessment, slot: Slot) -> dict[str, PointState]:
    checks = REPORT_CHECKS if slot == "report" else OPPOSITION_CHECKS
    return {check: suggest(check, assessment).state for check in checks}


def scores(
    points: Iterable[Point],
    suggested: Mapping[str, PointState],
    decisions: Sequence[Decision],
    version: int | None,
) -> tuple[Scored, ...]:
    """`decisions` are one group's, oldest first."""
    own = {one.point: one.state for one in decisions if one.version == version}
    earlier = {one.point: one.state for one in decisions if (one.version or 0) < (version or 0)}
    return tuple(
        Scored(
            point,
            suggested.get(point.check or "", "unknown"),
            own.get(point.name, "unknown"),
            earlier.get(point.name, "unknown"),
        )
        for point in points
    )

"""The points that a hand-in is assessed on, as course.toml gives them."""

from functools import lru_cache
from typing import Annotated

import msgspec

from grader.report.points import OPPOSITION_CHECKS, REPORT_CHECKS
from grader.wording import Wording

CHECKS = {"report": REPORT_CHECKS, "written-opposition": OPPOSITION_CHECKS}
MOST_POINTS = 60


class Point(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`check` is the product's point that makes the suggestion. By default the one of its name."""

    name: Annotated[str, msgspec.Meta(min_length=1)]
    text: str = ""
    moment: str = ""
    check: str | None = None

    def title(self, wording: Wording) -> str:
        return self.text or str(wording.texts.get(f"rubric.point.{self.name}", self.name))


@lru_cache(maxsize=4)
def completed(points: tuple[Point, ...] | None, moments: tuple[str, ...]) -> tuple[Point, ...]:
    """With each point's moment and check filled in. With None, the assignment's own points."""
    if points is None:
        points = tuple(Point(name) for moment in moments for name in CHECKS.get(moment, ()))
    return tuple(map(_completed, points))


def _completed(point: Point) -> Point:
    check = point.name if point.check is None else point.check
    moment = point.moment or next((one for one in CHECKS if check in CHECKS[one]), "report")
    is_ours = point.check is not None or check in CHECKS.get(moment, ())
    return Point(point.name, point.text, moment, check if is_ours else "")

"""What the product suggests for one point of the rubric, and how that follows from reasons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from grader.findings import Finding
from grader.report.outline import Excerpt

State = Literal["met", "not-met", "unknown"]
MOST_PLACES = 10


@dataclass(frozen=True)
class Suggestion:
    """`reasons` are worded by `Wording.message`, for the teacher and the group alike."""

    state: State
    reasons: tuple[Finding, ...] = ()
    places: tuple[Excerpt, ...] = ()


def reason(name: str, /, **values: Any) -> Finding:
    return Finding(f"point-{name}", "note", values)


def weighed(
    faults: Sequence[Finding], doubts: Sequence[Finding], proof: Finding, places: Iterable[Excerpt]
) -> Suggestion:
    """Not met with any fault, unknown with any doubt, and otherwise met."""
    shown: dict[tuple[int | None, str], Excerpt] = {}
    for place in places:
        shown.setdefault((place.page, place.quote), place)
    state: State = "not-met" if faults else "unknown" if doubts else "met"
    return Suggestion(state, tuple(faults or doubts or [proof]), (*shown.values(),)[:MOST_PLACES])

"""Claims once they have been weighed. All of it is plain data that msgspec can store as JSON."""

from dataclasses import dataclass, field
from typing import Literal

from grader.claims.claim import Accuracy
from grader.findings import Finding, Origin, Source
from grader.reference.problem import Method

Kind = Literal["predictions", "confusion", "per-class", "total"]
ResultVerdict = Literal["correct", "incorrect", "variation", "partial"]
Proof = Literal["run", "export", "report"]
Verdict = Literal["correct", "incorrect", "unchecked"]
# What comes from a run of the group's code, on the data that we gave it.
RUN_ORIGINS: tuple[Origin, ...] = ("module", "workspace", "printed")
# The causes of a result that is right, but for another data set than the group's.
ORIGINAL_DATA, OTHER_DATA = "original-data", "other-data"
WRONG_DATA = (ORIGINAL_DATA, OTHER_DATA)


@dataclass(frozen=True)
class Result:
    """One result of the group's. Every count here is the group's own, never the reference's.

    For a wrong result with no known cause, `method` and `dim` are the nearest ones.
    """

    source: Source
    evidence: Kind
    method: Method | None
    dim: int | None
    correct: int | None
    total: int
    verdict: ResultVerdict
    cause: str | None = None
    # The causes that fit, where the evidence does not single one out.
    candidates: tuple[str, ...] = ()
    # Beside `cause`, the labels are also one too high.
    also_off_by_one: bool = False
    # The cause has arbitrary parts, and the result is close to it.
    approximate: bool = False
    stated_dim: int | None = None
    # The number right in each class of the data, or None where that is not known.
    per_class: tuple[int | None, ...] = ()
    confusion: tuple[tuple[int, ...], ...] = ()
    # One entry for each test sample in the data's own order, None where it was not covered.
    predictions: tuple[int | None, ...] = ()
    # The test samples on which it differs from the reference.
    differing: tuple[int, ...] = ()
    # The printed or stored numbers that were weighed.
    figures: tuple[Accuracy, ...] = ()
    # It is shown, and does not count: it comes from an abandoned draft, or from stale output.
    set_aside: bool = False
    # It was judged on a problem with so many training and test samples, and so has no counts.
    small_problem: tuple[int, int] | None = None


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]
    # The strongest source of complete evidence for each proven method.
    proof: dict[Method, Proof] = field(default_factory=dict)


def richness(result: Result) -> tuple[bool, int, bool, int]:
    """Higher for a result that covers every class, and then for one that says more about them."""
    return (
        bool(result.per_class) and None not in result.per_class,
        ("total", "per-class", "confusion", "predictions").index(result.evidence),
        bool(result.predictions),
        result.total,
    )


def best_result(results: tuple[Result, ...], method: Method) -> Result | None:
    """The result to show for a method: the richest, and then the best."""
    counted = [result for result in results if result.method == method and not result.set_aside]
    return max(
        counted,
        key=lambda r: (r.verdict != "variation", not r.small_problem, richness(r), r.correct or 0),
        default=None,
    )

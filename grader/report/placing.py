"""Which run of the reference a report's numbers are about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.claims.claim import Accuracies, Accuracy, Claim, Unit
from grader.judge.answers import Answers
from grader.read.documents.old_printed import Printed
from grader.reference import METHODS, Method


class Run(NamedTuple):
    method: Method
    dim: int | None = None


class Fit(NamedTuple):
    """How many of the figures a run gives, and how many samples separate it from the others."""

    run: Run
    hits: int
    gap: float


@dataclass(frozen=True, eq=False)
class Placed:
    """A claim and its printed numbers. A figure's anchor is an index into `numbers`.

    Those of a confusion matrix are keyed by true class and given class in `cells`.
    """

    claim: Claim
    numbers: tuple[Printed, ...]
    # The run that most of it agrees with.
    run: Run | None = None
    cells: dict[tuple[int, int], Printed] = field(default_factory=dict)

    dim_is_stated: bool = True
    # The claim's method is the one that the report names for it, and no guess.
    method_is_stated: bool = False


def figure_of(
    number: Printed, unit: Unit, label: int | None, anchor: int = 0, dim: int | None = None
) -> Accuracy:
    return Accuracy(number.value, number.step, unit, label, dim, anchor)


def size_of(label: int | None, answers: Answers) -> int:
    return answers.problem.test_size(label)


def gap_to(figure: Accuracy, run: Run, answers: Answers) -> float:
    """In samples: 0 if the run gives it. With no d, the nearest of the usual ones counts."""
    outcome = answers.outcome(run.method, run.dim)
    gaps = outcome.gaps(Accuracies((figure,)))[:, 0]
    return float(gaps[min(run.dim, len(gaps)) - 1] if run.dim else gaps.min())


def best_fit(figures: Sequence[Accuracy], answers: Answers, likely: Sequence[Run] = ()) -> Fit:
    """The run that gives the most figures, so that a few wrong cells cannot draw it elsewhere.

    A `likely` run is kept unless another gives two figures more, or all of them.
    """
    reading = Accuracies(tuple(figures))
    fits: list[Fit] = []
    for reach in (answers.usual_dims, answers.most_dims):
        for method in METHODS if not fits else ("subspace",):
            # On large data the neighbour search takes minutes, so the report must point to it.
            if method == "nearest" and answers.is_large and likely and Run(method) not in likely:
                continue
            outcome = answers.outcome(method, reach)
            gaps = outcome.gaps(reading)
            fits += [
                Fit(Run(method, at + 1 if method == "subspace" else None), hits, gap)
                for at, (hits, gap) in enumerate(
                    zip((gaps == 0).sum(axis=1).tolist(), gaps.sum(axis=1).tolist(), strict=True)
                )
                if outcome.decisions.unique[at]
            ]
        if any(fit.hits == len(figures) for fit in fits):
            break

    def rank(fit: Fit) -> tuple[bool, float, bool, float]:
        is_named = fit.run in likely or Run(fit.run.method) in likely
        is_usual = (fit.run.dim or 0) <= answers.usual_dims
        bonus = 0.75 * is_named + 0.75 * (fit.run in likely) + 1.25 * is_usual
        return fit.hits == len(figures), fit.hits + bonus, is_named, -fit.gap

    return max(fits, key=rank)

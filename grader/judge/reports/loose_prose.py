"""Numbers in prose that are right in another sense than their words first suggest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Claim
from grader.claims.precision import count_range, is_count
from grader.judge.answers import Answers
from grader.judge.diagnosis import MethodAndDim

# Among the differences within a longer sweep, any small number would be found.
MOST_COMPARED = 4
# They are assigned together, and compared under any name: "the mean", "CM", "it".
_PAIR: tuple[MethodAndDim, ...] = (("centroid", None), ("nearest", None))


def is_right_otherwise(
    claim: Claim, runs: Sequence[MethodAndDim], shown: Sequence[MethodAndDim], answers: Answers
) -> bool:
    """Whether one of `runs` gives it for a class named nearby, or it compares two runs."""
    if claim.neighbours or not claim.in_prose:
        return False
    runs = _left_open(claim, runs[:MOST_COMPARED], answers)
    own = (one for one in claim.readings if isinstance(one, Accuracies) and not one.is_guess)
    is_given = any(
        _gives(run, one.figures, answers) for one in (*own, *claim.asides) for run in runs
    )
    return is_given or _compares_two(claim, runs, shown, answers)


def _left_open(claim: Claim, runs: Sequence[MethodAndDim], answers: Answers) -> list[MethodAndDim]:
    """`runs`, and those beside them that the number's own words do not rule out."""
    more: list[MethodAndDim] = []
    if not (claim.method or claim.dim) and any(run in _PAIR for run in runs):
        more += _PAIR
    if claim.may_vary_dim and not claim.dim and (dim := max((d or 0 for _, d in runs), default=0)):
        near = range((dim + 1) // 2, 2 * dim + 1)
        more += [("subspace", one) for one in near if answers.is_unique(one)]
    return list(dict.fromkeys([*runs, *more]))


def _compares_two(
    claim: Claim, runs: Sequence[MethodAndDim], shown: Sequence[MethodAndDim], answers: Answers
) -> bool:
    dims = claim.dim_hints if any(dim for _, dim in runs) else ()
    named: list[MethodAndDim] = [("subspace", dim) for dim in dims if answers.is_unique(dim)]
    few = (run for some in (shown, named) if len(some) <= MOST_COMPARED for run in some)
    compared = dict.fromkeys([*runs[:2], *few])
    pinned = [(method, dim) for method, dim in compared if dim or method != "subspace"]
    return any(
        _fits(gain, count, answers)
        for gain in _as_gains(claim)
        for one, other in combinations(pinned, 2)
        for count in _compared(one, other, gain, answers)
    )


def _compared(
    one: MethodAndDim, other: MethodAndDim, figure: Accuracy, answers: Answers
) -> list[int]:
    """How many more one gets right. For all classes, also how many both, one or neither does."""
    counts = [abs(_count(one, figure, answers) - _count(other, figure, answers))]
    if figure.label is None and is_count(figure):
        truth = answers.problem.test_labels
        first, second = (answers.predictions(*run) == truth for run in (one, other))
        counts += np.bincount(2 * first + second, minlength=4).tolist()
    return counts


def _gives(run: MethodAndDim, figures: Sequence[Accuracy], answers: Answers) -> bool:
    """Several figures are counts, and the number is their sum."""
    counts = [_count(run, figure, answers) for figure in figures]
    if len(figures) == 1:
        return _fits(figures[0], counts[0], answers)
    if figures[0].unit == "wrong":
        sizes = (answers.problem.test_size(figure.label) for figure in figures)
        return sum(sizes) - sum(counts) == figures[0].value
    return sum(counts) == figures[0].value


def _as_gains(claim: Claim) -> Iterator[Accuracy]:
    """The number as so many more right answers, in each class that it may be for."""
    for reading in (*claim.readings, *claim.asides):
        if isinstance(reading, Accuracies) and not reading.is_guess and len(reading.figures) == 1:
            figure = reading.figures[0]
            is_exact = not any(figure.leeway) and not figure.unit.endswith("fraction")
            if is_exact and figure.taken_for is None:
                yield replace(figure, unit="right" if is_count(figure) else "percent")


def _count(run: MethodAndDim, figure: Accuracy, answers: Answers) -> int:
    """The number right in the figure's class, or the number in its cell."""
    return answers.outcome(*run).count((run[1] or 1) - 1, figure)


def _fits(figure: Accuracy, count: int, answers: Answers) -> bool:
    return count in count_range(figure, answers.problem.test_size(figure.label))

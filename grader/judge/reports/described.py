"""The runs that a report may be describing, which its pictures are held against."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.claims.claim import Predictions
from grader.claims.illustration import Illustration
from grader.judge.case import Case
from grader.judge.diagnosis import MOSTLY, Diagnosis, Ruling
from grader.reference import METHODS, Method
from grader.reference.problem import Flags

# Where nothing says which d a group chose. Below 3 it is the lecture's example.
ANY_DIM = range(3, 21)


@dataclass(frozen=True, eq=False)
class DescribedRuns:
    """(runs, test samples): whether a run may have got a sample right, and whether wrong."""

    may_be_right: Flags
    may_be_wrong: Flags
    # False where the hand-in has a classifier whose answers are not known.
    is_complete: bool


def described_runs(
    pictures: Sequence[Illustration],
    rulings: Sequence[Ruling],
    charted: Sequence[tuple[Method | None, int | None]],
    case: Case,
) -> DescribedRuns:
    """Those of the hand-in's results and charts, faulty ones too, and those that the text names."""
    truth = case.answers.problem.test_labels
    results = [r.diagnosis for r in rulings if r.decision != "ignored" and not r.diagnosis.is_guess]
    right, wrong = [], []
    methods = {*_methods(pictures, results, case), *(method for method, _ in charted if method)}
    dims = _dims(pictures, results, {dim for _, dim in charted if dim}, case)
    for method in sorted(methods):
        for dim in dims if method == "subspace" else [1]:
            decisions = case.answers.outcome(method, dim).decisions
            is_tied = np.isin(
                np.arange(len(truth)), decisions.ties[decisions.ties[:, 0] == dim - 1, 1]
            )
            right.append((decisions.predicted[dim - 1] == truth) | is_tied)
            wrong.append((decisions.predicted[dim - 1] != truth) | is_tied)
    others = [
        _hits(one, case)
        for one in results
        if one.is_telling and one.status in ("caused", "unknown") and not _is_slip(one)
    ]
    known = [hits for hits in others if hits is not None]
    return DescribedRuns(
        np.array(right + known),
        np.array(wrong + [~hits for hits in known]),
        len(known) == len(others),
    )


def _methods(
    pictures: Sequence[Illustration], results: Sequence[Diagnosis], case: Case
) -> list[Method]:
    """A method that the text only mentions counts where no result tells which were run."""
    named = {method for one in pictures for method in one.methods} | case.required
    named |= {one.method for one in results if one.method}
    if not any(one.is_telling and one.method for one in results):
        named |= {method for one in pictures for method in one.report_methods}
    return [method for method in METHODS if method in named or not named]


def _dims(
    pictures: Sequence[Illustration], results: Sequence[Diagnosis], charted: set[int], case: Case
) -> list[int]:
    dims = charted | {dim for one in results for dim in one.dims} | {case.settings.dim or 0}
    dims |= {dim for one in pictures for dim in one.dims}
    dims |= {dim for one in pictures for dim in one.report_dims if dim >= ANY_DIM.start}
    usable = range(1, case.answers.most_dims + 1)
    return sorted(dims.intersection(usable) or set(ANY_DIM).intersection(usable) or usable)


def _is_slip(one: Diagnosis) -> bool:
    """Whether it is a right run's table with a few wrong cells."""
    return one.status == "unknown" and bool(one.figures) and one.agreement >= MOSTLY


def _hits(one: Diagnosis, case: Case) -> Flags | None:
    """Which test samples its classifier got right, if that is known for them all."""
    truth, reading = case.answers.problem.test_labels, one.reading
    if one.claim.small or one.match.procedure.outcome.of_training or one.is_sweep:
        return None
    if isinstance(reading, Predictions) and one.is_complete and not reading.of_training:
        return np.asarray(reading.labels[np.argsort(reading.samples)][: len(truth)] == truth)
    if one.status != "caused" or one.match.procedure.approximate:
        return None
    return np.asarray(one.match.procedure.outcome.decisions.predicted[one.match.run] == truth)

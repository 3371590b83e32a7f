"""Bar charts, held by their shape against the runs.

The axis is not read, so a fit is never evidence for the verdict, and a misfit only a question.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.claims.illustration import BarSeries, Illustration
from grader.claims.precision import SIZES, share_of
from grader.findings import Finding
from grader.judge.case import Case
from grader.judge.diagnosis import MethodAndDim
from grader.judge.procedures import Procedure, other_procedures, reference
from grader.judge.reports.pictured_digits import framed, quoted
from grader.reference import METHODS, Method
from grader.reference.catalogue import WRONG_DIMENSION
from grader.reference.problem import Floats

# With a free axis, fewer bars fit a run by luck, and so do bars that differ by fewer tolerances.
FEWEST_BARS = 7
LEAST_SPREAD, LEAST_EXACT_SPREAD = 10, 3
# In tolerances. Between a fit and this, nothing is said.
CLEAR_MISFIT = 2
# A chart with no words is taken for results if it follows a run's shares this closely.
RESEMBLES = 0.95
# Bars that rise or fall this steadily are sorted, or are for a row of values of d.
STEADY = 0.85
UNDER_A_LEGEND = 4


@dataclass(frozen=True)
class _Fit:
    procedure: Procedure
    dim: int | None
    misfit: float

    @property
    def run(self) -> MethodAndDim:
        return self.procedure.method, self.dim


def about_chart(picture: Illustration, case: Case) -> Iterator[Finding]:
    """A note for each series that fits a run, and at most one question."""
    place = {"quote": quoted(picture.caption), **framed([picture.box])}
    asked = []
    for series in (one for one in picture.series if _is_telling(one, case)):
        fits = _fits(series, _references(case), case, CLEAR_MISFIT)
        # A long sweep is dear, and a large number beside a d is seldom one.
        top = max((*picture.dims, *picture.report_dims, 1))
        fits = fits or _fits(series, [reference(case.answers, "subspace", top)], case, CLEAR_MISFIT)
        close = [fit for fit in fits if fit.misfit <= 1]
        if close and not _is_for_another_dim(close, picture):
            values = {**_run_of(close, picture), "evidence": "chart", **place}
            yield Finding("chart-fits", "note", values, picture.source)
        elif close:
            asked.append({**_run_of(close, picture), "cause": WRONG_DIMENSION})
        elif not fits and _should_fit(series, picture, case):
            asked += _explanation(series, picture, case)
    if asked:
        values = {**max(asked, key=lambda one: bool(one["cause"])), **place}
        yield Finding("chart-unexplained", "warning", values, picture.source, question=True)


def _references(case: Case) -> list[Procedure]:
    return [reference(case.answers, method) for method in METHODS]


def _known(series: BarSeries) -> Floats:
    return np.asarray(series.orders[0][~np.isnan(series.orders[0])])


def _is_telling(series: BarSeries, case: Case) -> bool:
    """Whether its shape can single out a run, and is not just that of the classes' sizes."""
    known, problem = _known(series), case.answers.problem
    least = LEAST_EXACT_SPREAD if series.is_exact else LEAST_SPREAD
    is_level = np.ptp(known) < least * series.tolerance
    if len(known) < FEWEST_BARS or is_level:
        return False
    sizes = np.array([problem.test_sizes, problem.train_sizes], dtype=np.float64)
    sizes = np.vstack([sizes, sizes.sum(axis=0)])
    return bool(_misfits(replace(series, is_exact=False), sizes).min() > 1)


def _views(shares: Floats, sizes: Floats) -> Floats:
    """(…, views, classes): what a chart of these shares right may show, exact or rounded."""
    percents = [100 * shares, 100 * (1 - shares)]
    counts = [shares * sizes, (1 - shares) * sizes]
    coarse = [cut(one + 1e-9) for one in percents for cut in (np.round, np.floor)]
    # A half is rounded up by hand, and to the even number by Python.
    coarse += [np.round(one) for one in percents]
    tenths = [np.round(one, 1) for one in percents]
    return np.stack([*percents, *counts, *coarse, *tenths], axis=-2)


def _misfits(series: BarSeries, values: Floats) -> Floats:
    """For each row of values, how many tolerances the worst bar is off, in the best order."""
    misfits = []
    for order in series.orders:
        known = ~np.isnan(order)
        heights, shown = order[known], values[..., known]
        if series.is_exact:
            # A share may be a fraction as well as a percentage.
            misfits += [np.abs(heights - shown / whole).max(axis=-1) for whole in (1, 100)]
            continue
        heights, shown = heights - heights.mean(), shown - shown.mean(axis=-1, keepdims=True)
        slopes = np.maximum(shown @ heights / np.maximum((shown**2).sum(axis=-1), 1e-12), 0)
        misfits.append(np.ptp(heights - slopes[..., None] * shown, axis=-1) / 2)
    return np.asarray(np.nan_to_num(np.min(misfits, axis=0), nan=np.inf) / series.tolerance)


def _shares(procedure: Procedure, case: Case) -> Floats:
    """(runs, classes)"""
    outcome = procedure.outcome
    if procedure.miscount:
        trained = case.answers.problem.train_sizes
        return procedure.miscount.share(outcome.confusions, outcome.classes, trained)[:, :-1]
    return np.asarray(np.diagonal(outcome.confusions, 0, 1, 2) / np.maximum(outcome.sizes, 1))


def _fits(
    series: BarSeries, procedures: Sequence[Procedure], case: Case, most: float
) -> list[_Fit]:
    """Best first."""
    found = []
    for procedure in procedures:
        views = _views(_shares(procedure, case), procedure.outcome.sizes.astype(np.float64))
        misfits = _misfits(series, views).min(axis=1)
        for run in np.flatnonzero((misfits <= most) & procedure.usable_runs).tolist():
            has_dim = procedure.method == "subspace" and not procedure.approximate
            found.append(_Fit(procedure, run + 1 if has_dim else None, float(misfits[run])))
    return sorted(found, key=lambda fit: fit.misfit)


def _run_of(fits: Sequence[_Fit], picture: Illustration) -> dict[str, object]:
    """Of several runs that fit, the one that the report names. With none named, d stays open."""
    for dims in (picture.dims, picture.report_dims):
        fits = [fit for fit in fits if fit.dim in (None, *dims)] or fits
    method = fits[0].procedure.method
    dims_left = {fit.dim for fit in fits if fit.procedure.method == method}
    return {"method": method, "dim": fits[0].dim if len(dims_left) == 1 else None}


def _is_for_another_dim(fits: Sequence[_Fit], picture: Illustration) -> bool:
    is_of_one_run = len(picture.dims) == len(picture.series) == 1
    return is_of_one_run and all(fit.dim and fit.dim not in picture.dims for fit in fits)


def _should_fit(series: BarSeries, picture: Illustration, case: Case) -> bool:
    """Whether it is plainly meant as a result for each class, on this data."""
    known = _known(series)
    if not series.is_whole or picture.theme == "other" or case.answers.dataset.assumed:
        return False
    ranks = np.argsort(np.argsort(known))
    is_steady = abs(np.corrcoef(ranks, np.arange(len(known)))[0, 1]) > STEADY
    if is_steady or not np.ptp(known) or _is_a_sweep(series, case) or _is_their_own(series, case):
        return False
    shares = np.vstack([_shares(procedure, case) for procedure in _references(case)])
    varied = shares[np.ptp(shares, axis=1) > 0]
    likeness = np.abs(np.corrcoef(series.orders[0], varied)[0, 1:]).max(initial=0)
    return picture.theme == "results" or likeness > RESEMBLES


def _is_a_sweep(series: BarSeries, case: Case) -> bool:
    """Whether it is the total, or one class, at evenly spaced values of d."""
    outcome, count = case.answers.outcome("subspace"), series.orders.shape[1]
    shares = _shares(reference(case.answers, "subspace"), case)
    by_dim = np.vstack([shares.T, shares @ outcome.sizes / outcome.sizes.sum()])
    rows = [
        by_dim[:, first::step][:, :count]
        for step in (1, 2, 3)
        for first in range(len(shares) - step * (count - 1))
    ]
    views = _views(np.vstack(rows), np.ones(count)) if rows else None
    return views is not None and bool(_misfits(series, views).min() <= 1)


def _is_their_own(series: BarSeries, case: Case) -> bool:
    """Whether it draws another of the group's results, which has been judged where it stands."""
    problem, rows = case.answers.problem, []
    for one in case.diagnoses:
        figures = [f for f in one.figures if f.taken_for in (None, f.label) and f.unit not in SIZES]
        shares = {f.label: share_of(f, problem.test_size(f.label)) for f in figures}
        if set(problem.classes.tolist()) <= set(shares):
            rows.append(np.array([shares[label] for label in problem.classes.tolist()]))
        elif one.is_complete and one.own_run:
            rows.append(_shares(one.own_run.procedure, case)[one.own_run.run])
    views = _views(np.array(rows), problem.test_sizes.astype(np.float64)) if rows else None
    return views is not None and bool(_misfits(series, views).min() <= CLEAR_MISFIT)


def _explanation(series: BarSeries, picture: Illustration, case: Case) -> list[dict[str, object]]:
    """The cause that gives it, if just one does. Nothing if the hand-in is known to have it."""
    methods: Sequence[Method] = picture.methods or picture.report_methods or METHODS
    others = [one for method in methods for one in other_procedures(case.answers, method, None)]
    fits = _fits(series, [one for one in others if not (one.shifted and one.cause)], case, 1)
    causes = {fit.procedure.name for fit in fits}
    if causes & {one.cause for one in case.diagnoses if one.cause}:
        return []
    if not causes and len(picture.series) > 1 and _fits_in_part(series, case):
        return []
    if len(causes) != 1:
        return [{"method": None, "dim": None, "cause": None}]
    return [{**_run_of(fits, picture), "cause": causes.pop()}]


def _fits_in_part(series: BarSeries, case: Case) -> bool:
    """Whether it fits but for a few bars side by side, which a legend may lie over."""
    if series.is_exact:
        return False
    count = series.orders.shape[1]
    hidden = np.arange(count) - np.arange(count - UNDER_A_LEGEND + 1)[:, None]
    masks = np.where((hidden >= 0) & (hidden < UNDER_A_LEGEND), np.nan, 1)
    orders = (series.orders[:, None] * masks).reshape(-1, count)
    return bool(_fits(replace(series, orders=orders), _references(case), case, 1))

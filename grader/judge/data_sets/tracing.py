"""Tracing a result that nothing else explains to the original data, or to another group's."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from grader.claims.claim import Accuracies, Reading
from grader.claims.precision import SIZES, count_range
from grader.judge.answers import Answers
from grader.judge.data_sets.dealing import Deal, DealtAnswers
from grader.judge.diagnosis import Diagnosis, is_complete
from grader.judge.matching import caused_by
from grader.judge.outcomes import Outcome
from grader.judge.procedures import Match, Procedure, matches
from grader.reference import METHODS, Method
from grader.reference.problem import Problem
from grader.results import ORIGINAL_DATA, OTHER_DATA

# A fit proves something only if an accident would give it less often than this.
MOST_LUCK = 1e-3
# Real tables have slips. A column is still traced with up to this share of them.
MOST_SLIPS = 0.2


@dataclass(frozen=True)
class Trace:
    """The runs on other data that give a claim. With no `owners`, that data is the original.

    `luck` is the chance that some set that was tried comes as close by accident.
    """

    found: list[Match]
    owners: tuple[str, ...]
    luck: float

    @property
    def slips(self) -> int:
        """The number of figures that those runs do not give."""
        return int(self.found[0].distance)

    @property
    def is_sure(self) -> bool:
        """To say that a result is another group's takes an exact fit."""
        return self.luck <= MOST_LUCK and not (self.owners and self.slips)


def on_other_data(one: Diagnosis, answers: Answers) -> Diagnosis:
    """The diagnosis as it was, unless it explains nothing and other data surely does."""
    traced = trace(one, answers) if is_unexplained(one) else None
    return caused_by(one.claim, traced.found, answers) if traced and traced.is_sure else one


def is_unexplained(one: Diagnosis) -> bool:
    return one.status in ("unknown", "open") or one.match.procedure.approximate


def trace(one: Diagnosis, answers: Answers) -> Trace | None:
    """Only a value for every sample or every class is traced: any total is some set's."""
    if not isinstance(answers, DealtAnswers) or one.claim.is_doubtful:
        return None
    readings = tuple(r for r in one.claim.readings if _is_traceable(r, answers.problem))
    deal, claim = answers.deal, replace(one.claim, readings=readings)
    is_named = "nearest" in (claim.method, *claim.method_hints)
    methods = [m for m in METHODS if m != "nearest" or is_named or not answers.is_large]

    def runs(outcome_of: Callable[[Method, int | None], Outcome], cause: str) -> list[Match]:
        procedures = [Procedure(m, outcome_of(m, claim.dim), cause) for m in methods]
        return matches(claim, procedures) or _but_for_slips(one, readings, procedures)

    if not readings:
        return None
    if found := runs(deal.original.outcome, ORIGINAL_DATA):
        original = Trace(found, (), _luck(found[0], methods, claim.dim, deal))
        if original.is_sure:
            return original
    others = {seat: name for seat, name in deal.groups.items() if seat != answers.seat}
    tried = {name: runs(partial(deal.outcome, seat), OTHER_DATA) for seat, name in others.items()}
    best = min(filter(None, tried.values()), key=lambda found: found[0].distance, default=None)
    if not best:
        return None
    owners = (name for name, own in tried.items() if own and own[0].distance == best[0].distance)
    return Trace(best, tuple(owners), len(others) * _luck(best[0], methods, claim.dim, deal))


def _but_for_slips(
    one: Diagnosis, readings: Sequence[Reading], procedures: Sequence[Procedure]
) -> list[Match]:
    """The run that gives nearly all of a column, and more of it than the group's own data does."""
    close = []
    for reading, procedure in itertools.product(readings, procedures):
        if isinstance(reading, Accuracies) and not reading.is_confusion:
            slips = (procedure.outcome.gaps(reading) > 0).sum(axis=1)
            run, most = int(slips.argmin()), MOST_SLIPS * len(reading.figures)
            if slips[run] <= min(most, len(one.misses) - 1) and procedure.usable_runs[run]:
                close.append(Match(procedure, reading, run, int(slips[run])))
    return sorted(close, key=lambda match: match.distance)[:1]


def _is_traceable(reading: Reading, problem: Problem) -> bool:
    if isinstance(reading, Accuracies):
        is_result = not reading.is_sweep and reading.figures[0].unit not in SIZES
    else:
        is_result = not reading.of_training
    return is_result and is_complete(reading, problem)


def _luck(match: Match, methods: Sequence[Method], dim: int | None, deal: Deal) -> float:
    """The chance that one more set from the pool would give the reading in some run."""
    reading, own = match.reading, match.procedure.outcome
    if not isinstance(reading, Accuracies):
        # Its misses would have to fall on the very same places in each class.
        right = np.diagonal(own.confusions[match.run])
        return math.exp(-sum(map(_log_ways, own.sizes.tolist(), right.tolist())))
    counts = {
        figure.label: count_range(figure, own.size(figure.label))
        for figure, gap in zip(reading.figures, own.gaps(reading)[match.run], strict=True)
        if not gap and figure.label is not None and figure.taken_for in (None, figure.label)
    }

    def chance(pooled: Outcome, run: int) -> float:
        right = dict(zip(own.classes.tolist(), np.diagonal(pooled.confusions[run]), strict=True))
        return math.prod(
            _chance_of(wanted, own.size(label), int(right[label]), pooled.size(label))
            for label, wanted in counts.items()
        )

    pools = [deal.pool.outcome(method, dim) for method in methods]
    runs = ((one, run) for one in pools for run in range(len(one.decisions.parameters)))
    ways = math.comb(len(reading.figures), int(match.distance))
    return ways * sum(chance(*run) for run in runs)


def _chance_of(wanted: range, drawn: int, right: int, pooled: int) -> float:
    """That the number right among `drawn` of `pooled` samples is one of those wanted."""
    return sum(
        math.exp(
            _log_ways(right, count)
            + _log_ways(pooled - right, drawn - count)
            - _log_ways(pooled, drawn)
        )
        for count in wanted
    )


def _log_ways(count: int, chosen: int) -> float:
    if not 0 <= chosen <= count:
        return -math.inf
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)

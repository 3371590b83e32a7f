"""Dealing out the test sets of one seed, and their answers.

All sets train alike, and each sample is decided on its own. So a procedure is computed once, on
the pool, and a set's outcome is some columns of that.
"""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.data.drawing import Stock
from grader.judge.answers import Answers, Selection
from grader.judge.outcomes import Outcome
from grader.reference import Decisions, Method
from grader.reference.catalogue import Cause
from grader.reference.problem import Ints, Problem
from grader.reference.training import with_test

# These three decide which sets are dealt, so no release may change them.
DISTINCT_DIMS = 32
MOST_DRAWS = 40
MOST_DISTINCT_WORK = 10**11

# For each run: its number, followed by its count of misses in each class.
Figures = set[tuple[int, ...]]


@dataclass(frozen=True)
class Seat:
    """Names a set. Its figures differ from those of every lower number in its series."""

    series: str = ""
    number: int = 0


class Deal:
    """`groups` names those who hold a set, so that a result can be traced to theirs."""

    def __init__(self, stock: Stock, groups: Mapping[Seat, str]) -> None:
        self.stock, self.groups = stock, groups
        self.original = Answers(stock.source.first_per_class(stock.first_per_class))
        problem = self.original.problem
        trained_as = with_test(stock.pool.problem, problem.test, problem.test_labels)
        self.pool = Answers(stock.pool, trained_as)
        self._series: dict[str, tuple[list[Ints], Figures]] = {}
        # The desk's threads share a deal.
        self._dealing = threading.Lock()
        self._outcomes: dict[tuple[Seat, Outcome], Outcome] = {}

    def picks(self, seat: Seat) -> Ints:
        """Its test set, as columns of the pool. It does not depend on which groups there are."""
        with self._dealing:
            dealt, taken = self._series.setdefault(seat.series, ([], set(self._original_figures)))
            while len(dealt) <= seat.number:
                picks, figures = self._draw(f"{seat.series} {len(dealt)}", taken)
                dealt.append(picks)
                taken |= figures
        return dealt[seat.number]

    def outcome(self, seat: Seat, method: Method, dim: int | None) -> Outcome:
        """The reference's, without the cost of putting the set's samples together."""
        pooled = self.pool.outcome(method, dim)
        if (seat, pooled) not in self._outcomes:
            picks = self.picks(seat)
            decisions = _columns(pooled.decisions, picks)
            own = replace(pooled, decisions=decisions, truth=pooled.truth[picks])
            self._outcomes[seat, pooled] = own
        return self._outcomes[seat, pooled]

    def _draw(self, name: str, taken: Figures) -> tuple[Ints, Figures]:
        """The first draw that repeats none of the figures that are taken.

        Where the data is too small or too easy for that, it is the one that repeats fewest.
        """
        drawn = []
        for attempt in range(MOST_DRAWS):
            picks = self.stock.picks(f"{name} {attempt}")
            drawn.append((picks, _figures(self._pool_misses[picks], self.original.problem)))
            if taken.isdisjoint(drawn[-1][1]):
                break
        return min(drawn, key=lambda draw: len(draw[1] & taken))

    @cached_property
    def _original_figures(self) -> Figures:
        return _figures(self._misses(self.original), self.original.problem)

    @cached_property
    def _pool_misses(self) -> Ints:
        return self._misses(self.pool)

    def _misses(self, answers: Answers) -> Ints:
        """(samples, runs): 1 where a run that has one right answer takes a sample wrongly."""
        problem = self.original.problem
        is_quick = problem.train.size * len(problem.test_labels) <= MOST_DISTINCT_WORK
        methods: list[Method] = ["centroid", "nearest"] if is_quick else ["centroid"]
        dims = np.flatnonzero(self.pool.outcome("subspace").decisions.unique[:DISTINCT_DIMS])
        runs = [answers.outcome("subspace").decisions.predicted[dims]]
        runs += [answers.outcome(method).decisions.predicted for method in methods]
        return np.asarray(answers.problem.test_labels[:, None] != np.vstack(runs).T, np.int8)


class DealtAnswers(Answers):
    """The answers for one set of a deal."""

    def __init__(self, deal: Deal, seat: Seat) -> None:
        self.deal, self.seat, self._picks = deal, seat, deal.picks(seat)
        super().__init__(deal.stock.dataset(self._picks))

    @property
    def shared(self) -> Answers:
        return self.deal.pool

    @cached_property
    def hard_samples(self) -> Ints:
        """Those of the pool's that it has, so that every set is screened by one computation."""
        hard = np.flatnonzero(np.isin(self._picks, self.shared.hard_samples))
        return hard if len(hard) else super().hard_samples

    def decisions(
        self, method: Method, reach: int, cause: Cause | None, samples: Selection
    ) -> Decisions:
        pool = self.shared
        if cause and cause.trains_on_test:
            return super().decisions(method, reach, cause, samples)
        if cause and cause.scores_training:
            return pool.decisions(method, reach, cause, samples)
        if samples is None:
            return _columns(pool.decisions(method, reach, cause, None), self._picks)
        picks = self._picks[list(samples)]
        of_one_class = np.flatnonzero(
            pool.problem.test_labels == pool.problem.test_labels[picks[0]]
        )
        wider = next(
            (one for one in (of_one_class, pool.hard_samples) if np.isin(picks, one).all()),
            np.sort(picks),
        )
        decided = pool.decisions(method, reach, cause, tuple(wider.tolist()))
        return _columns(decided, np.searchsorted(wider, picks))


def _columns(decisions: Decisions, samples: Ints) -> Decisions:
    """The decisions on these samples, which are then numbered from 0."""
    places = np.full(decisions.predicted.shape[1], -1)
    places[samples] = np.arange(len(samples))
    ties = decisions.ties[places[decisions.ties[:, 1]] >= 0]
    ties[:, 1] = places[ties[:, 1]]
    return replace(decisions, predicted=decisions.predicted[:, samples], ties=ties)


def _figures(misses: Ints, problem: Problem) -> Figures:
    counts = [misses[problem.test_labels == label].sum(axis=0) for label in problem.classes]
    return set(map(tuple, np.column_stack([np.arange(misses.shape[1]), *counts]).tolist()))

"""The reference's answers and those of the known causes, each computed once and only if needed."""

import math
from dataclasses import fields
from functools import cached_property

import numpy as np

from grader.cache import Arrays, cached, code_version
from grader.data.dataset import Dataset
from grader.judge.outcomes import Outcome
from grader.reference import Decisions, Method, Score, score
from grader.reference.catalogue import CAUSES, Cause
from grader.reference.methods import train
from grader.reference.problem import Ints, Problem

COURSE_DIM = 10
# Nearly every group has a d in the first sweep, which keeps the usual case cheap.
USUAL_DIMS = 32
MOST_DIMS = 256
# Training samples × test samples × features, past which the neighbour causes are not tried.
MOST_NEIGHBOUR_WORK = 10**11
# The hard samples are taken from this share of the test set, and are at most so many.
HARD_SHARE, MOST_HARD = 0.1, 256

# The indices of some samples, or None for all.
Selection = tuple[int, ...] | None


class Answers:
    def __init__(self, dataset: Dataset, trained_as: Problem | None = None) -> None:
        """`trained_as` has the same training set, and the test size that a cause goes by."""
        self.dataset = dataset
        self.problem = dataset.problem
        self._trained_as = trained_as or dataset.problem
        self.usual_dims = min(USUAL_DIMS, self.problem.features)
        self.most_dims = min(MOST_DIMS, self.problem.features)
        self.is_large = (
            self.problem.train.size * len(self.problem.test_labels) > MOST_NEIGHBOUR_WORK
        )
        self._known: dict[tuple[Method, int, Cause | None, Selection], Outcome] = {}
        self._decided: dict[tuple[Method, int, Cause | None, Selection], Decisions] = {}

    @property
    def shared(self) -> "Answers":
        """One object for all the answers that are known to have this training set."""
        return self

    @property
    def default_dim(self) -> int:
        """The course's usual d, or as near as the data allows."""
        fits = min(self.problem.features - 1, int(self.problem.train_sizes.min()))
        return max(1, min(COURSE_DIM, fits))

    def causes(self, method: Method) -> list[Cause]:
        """The causes that make sense for a method on this data."""
        if method == "nearest" and self.is_large:
            return []
        return [c for c in CAUSES if method in c.methods and c.applies(self.problem)]

    def outcome(
        self, method: Method, dim: int | None = None, cause: Cause | None = None
    ) -> Outcome:
        """For the subspace method, a run for each d from 1 up to at least `dim`."""
        return self._outcome(method, dim, cause, samples=None)

    @cached_property
    def hard_samples(self) -> Ints:
        """A few hard test samples, in increasing order. It is on those that procedures part.

        They depend on the data alone, so one cached result serves every hand-in.
        """
        misses = (self.outcome("subspace").decisions.predicted != self.problem.test_labels).sum(0)
        hard = np.argsort(-misses, kind="stable")[: math.ceil(HARD_SHARE * len(misses))]
        return np.sort(hard[:: math.ceil(len(hard) / MOST_HARD)])

    def outcome_on(
        self, samples: Ints, method: Method, dim: int | None = None, cause: Cause | None = None
    ) -> Outcome:
        """The outcome on only these samples, with the training unchanged."""
        return self._outcome(method, dim, cause, tuple(samples.tolist()))

    def has_outcome(self, method: Method, dim: int | None, cause: Cause | None = None) -> bool:
        """Whether `outcome` costs nothing."""
        return (method, self._reach(method, dim), cause, None) in self._known

    def _reach(self, method: Method, dim: int | None) -> int:
        sweeps = (self.usual_dims, self.most_dims, self.problem.features)
        reach = next((top for top in sweeps if top >= (dim or 1)), sweeps[-1])
        return reach if method == "subspace" else 1

    def _outcome(
        self, method: Method, dim: int | None, cause: Cause | None, samples: Selection
    ) -> Outcome:
        problem, reach = self.problem, self._reach(method, dim)
        if known := self._known.get((method, reach, cause, samples)):
            return known
        of_training = bool(cause and cause.scores_training)
        truth = problem.train_labels if of_training else problem.test_labels
        outcome = Outcome(
            self.decisions(method, reach, cause, samples),
            truth if samples is None else truth[list(samples)],
            problem.classes,
            of_training,
            problem.train_sizes,
        )
        self._known[method, reach, cause, samples] = outcome
        return outcome

    def decisions(
        self, method: Method, reach: int, cause: Cause | None, samples: Selection
    ) -> Decisions:
        """What an outcome is made from: the runs up to d = `reach`."""
        problem, columns = self.problem, slice(None) if samples is None else list(samples)
        if known := self._decided.get((method, reach, cause, samples)):
            return known

        def compute() -> Arrays:
            classify = (cause.train if cause else train)(self._trained_as, method, reach)
            made = classify((cause.samples(problem) if cause else problem.test)[:, columns])
            arrays = {field.name: getattr(made, field.name) for field in fields(made)}
            narrowest = np.result_type(*map(np.min_scalar_type, problem.classes[[0, -1]]))
            return {**arrays, "predicted": made.predicted.astype(narrowest)}

        name = f"{cause.name if cause else 'reference'} {method} {reach} {samples}"
        key = f"{name} {self.dataset.digest} {code_version('grader.reference')}"
        decisions = self._decided[method, reach, cause, samples] = Decisions(**cached(key, compute))
        return decisions

    def is_unique(self, dim: int) -> bool:
        """Whether the subspace method has one right answer at this d."""
        within = 1 <= dim <= self.problem.features
        return within and bool(self.outcome("subspace", dim).decisions.unique[dim - 1])

    def predictions(self, method: Method, dim: int | None = None) -> Ints:
        run = (dim or 1) - 1 if method == "subspace" else 0
        return np.asarray(self.outcome(method, dim).decisions.predicted[run], dtype=np.int64)

    def score(self, method: Method, dim: int | None = None) -> Score:
        return score(self.problem.test_labels, self.predictions(method, dim), self.problem.classes)

"""The reference's answers and those of the known causes, each computed once and only if needed."""

from dataclasses import fields

import numpy as np

from grader.cache import Arrays, cached, code_version
from grader.data.dataset import Dataset
from grader.judge.outcomes import Outcome
from grader.reference import Decisions, Method, Score, score, solve
from grader.reference.catalogue import CAUSES, Cause
from grader.reference.problem import Ints

COURSE_DIM = 10
# Nearly every group has a d in the first sweep, which keeps the usual case cheap.
USUAL_DIMS = 32
MOST_DIMS = 256
# Training samples × test samples × features, past which the neighbour causes are not tried.
MOST_NEIGHBOUR_WORK = 10**11


class Answers:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.problem = dataset.problem
        self.usual_dims = min(USUAL_DIMS, self.problem.features)
        self.most_dims = min(MOST_DIMS, self.problem.features)
        self.is_large = (
            self.problem.train.size * len(self.problem.test_labels) > MOST_NEIGHBOUR_WORK
        )
        self._known: dict[str, Outcome] = {}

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
        reach = 1
        if method == "subspace":
            sweeps = (self.usual_dims, self.most_dims, self.problem.features)
            reach = next((top for top in sweeps if top >= (dim or 1)), sweeps[-1])
        name = f"{cause.name if cause else 'reference'} {method} {reach}"
        if name not in self._known:

            def compute() -> Arrays:
                made = (cause.run if cause else solve)(self.problem, method, reach)
                arrays = {field.name: getattr(made, field.name) for field in fields(made)}
                narrowest = np.result_type(*map(np.min_scalar_type, self.problem.classes[[0, -1]]))
                return {**arrays, "predicted": made.predicted.astype(narrowest)}

            key = f"{name} {self.dataset.digest} {code_version('grader.reference')}"
            of_training = bool(cause and cause.scores_training)
            truth = self.problem.train_labels if of_training else self.problem.test_labels
            decisions = Decisions(**cached(key, compute))
            self._known[name] = Outcome(decisions, truth, self.problem.classes, of_training)
        return self._known[name]

    def is_unique(self, dim: int) -> bool:
        """Whether the subspace method has one right answer at this d."""
        within = 1 <= dim <= self.problem.features
        return within and bool(self.outcome("subspace", dim).decisions.unique[dim - 1])

    def predictions(self, method: Method, dim: int | None = None) -> Ints:
        run = (dim or 1) - 1 if method == "subspace" else 0
        return np.asarray(self.outcome(method, dim).decisions.predicted[run], dtype=np.int64)

    def score(self, method: Method, dim: int | None = None) -> Score:
        return score(self.problem.test_labels, self.predictions(method, dim), self.problem.classes)

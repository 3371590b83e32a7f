"""The training samples class by class, with the sums that every fit to them can share."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from .problem import Floats, Ints, Problem, Samples, blocks, doubles

# Below this share of the largest singular value, A Aᵀ has lost too many digits to be trusted.
GRAM_FLOOR = 1e-4


@dataclass(frozen=True, eq=False)
class TrainingClass:
    """The `columns` of `samples` that have this label. As a matrix, they are called A."""

    label: int
    samples: Samples
    columns: Ints
    # The class that its first columns make up, whose sums need not be taken again.
    head: "TrainingClass | None" = None

    def matrix(self, part: slice = slice(None)) -> Floats:
        return doubles(self.samples[:, self.columns[part]])

    @cached_property
    def mean(self) -> Floats:
        total = self.samples[:, self._tail].sum(axis=1, dtype=np.float64)
        if self.head:
            total += len(self.head.columns) * self.head.mean
        return np.asarray(total / len(self.columns))

    def left_singular(
        self, dim: int, origin: Floats | float | None = None
    ) -> tuple[Floats, Floats]:
        """U and the singular values of A − origin, with the first `dim` columns of U accurate.

        The eigenvectors of A Aᵀ are U, at a fraction of the cost of an SVD that also builds V.
        """
        is_wide = len(self.columns) > len(self.samples)
        if is_wide:
            vectors, values = self._about_zero if origin is None else self._about(origin)
            if values[dim - 1] > GRAM_FLOOR * values[0]:
                return vectors, values
        matrix = self.matrix() if origin is None else (self.matrix().T - origin).T
        if is_wide:
            # A = RᵀQᵀ has the same U as the small matrix Rᵀ.
            matrix = np.transpose(np.linalg.qr(matrix.T, mode="r"))
        vectors, values, _ = np.linalg.svd(matrix, full_matrices=dim > len(self.columns))
        return vectors, values

    @property
    def _tail(self) -> Ints:
        return self.columns[len(self.head.columns) if self.head else 0 :]

    @cached_property
    def _scatter(self) -> Floats:
        """A Aᵀ about the mean. Any other origin only adds a term, so no digits cancel."""
        features = len(self.samples)
        scatter = self.head._gram(self.mean) if self.head else np.zeros((features, features))
        for block in blocks(len(self._tail)):
            piece = self.samples[:, self._tail[block]] - self.mean[:, None]
            scatter += piece @ piece.T
        return scatter

    def _gram(self, origin: Floats | float) -> Floats:
        offset = self.mean - origin
        return self._scatter + len(self.columns) * np.outer(offset, offset)

    @cached_property
    def _about_zero(self) -> tuple[Floats, Floats]:
        return self._about(0.0)

    def _about(self, origin: Floats | float) -> tuple[Floats, Floats]:
        squares, vectors = np.linalg.eigh(self._gram(origin))
        return vectors[:, ::-1], np.sqrt(np.maximum(squares[::-1], 0))


Training = tuple[TrainingClass, ...]
_SHARED: WeakKeyDictionary[Problem, Training] = WeakKeyDictionary()


def by_class(samples: Samples, labels: Ints) -> Training:
    """In increasing order of label."""
    return tuple(
        TrainingClass(label, samples, np.flatnonzero(labels == label))
        for label in np.unique(labels)
    )


def training_of(problem: Problem) -> Training:
    """The same objects for as long as the problem lives, so that each sum is worked out once."""
    if problem not in _SHARED:
        _SHARED[problem] = by_class(problem.train, problem.train_labels)
    return _SHARED[problem]


def with_more_training(problem: Problem, samples: Samples, labels: Ints) -> Problem:
    """The problem with these samples after its own. It builds on the sums over those."""
    joined = np.hstack([problem.train, samples]), np.concatenate([problem.train_labels, labels])
    more = replace(problem, train=joined[0], train_labels=joined[1])
    heads = {one.label: one for one in training_of(problem)}
    _SHARED[more] = tuple(replace(one, head=heads.get(one.label)) for one in by_class(*joined))
    return more


def with_test(problem: Problem, samples: Samples, labels: Ints) -> Problem:
    """The problem with another test set. It shares the sums over the training set."""
    other = replace(problem, test=samples, test_labels=labels)
    _SHARED[other] = training_of(problem)
    return other


def labels_of(training: Training) -> Ints:
    return np.array([one.label for one in training])

"""The subspace method: one SVD per class, and the smallest least-squares residual wins."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .decisions import Decisions, decide
from .problem import Flags, Floats, Ints, Samples, doubles, squared_norms
from .training import Training, TrainingClass, by_class, labels_of

# (a class, d) → vectors in columns, strongest first, and their singular values.
Factorise = Callable[[TrainingClass, int], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Subspaces:
    """A trained subspace classifier.

    classes:         (classes,)
    bases:           (classes, features, dim), orthonormal columns, strongest first
    singular_values: (classes, features), padded with zeros

    >>> A = np.array([[1.0, 2.0, 0.0, 0.1], [0.0, 0.1, 1.0, 2.0]])
    >>> model = fit_subspaces(A, np.array([0, 0, 1, 1]), dim=1)
    >>> model.classify(np.array([[5.0, 1.0], [1.0, 4.0]])).tolist()
    [0, 1]
    """

    classes: Ints
    bases: Floats
    singular_values: Floats

    @property
    def dim(self) -> int:
        return int(self.bases.shape[2])

    @property
    def unique(self) -> Flags:
        """For d = 1 to dim, whether the data decide the answer.

        They do not where singular values d and d + 1 of a class are equal, as they are past its
        rank, nor where a subspace is the whole space.
        """
        values = self.singular_values
        gaps = -np.diff(values, axis=1, append=values[:, -1:])[:, : self.dim]
        return np.asarray((gaps > 1e-11 * values[:, :1]).all(axis=0))

    def coordinates(self, vectors: Floats) -> Floats:
        """The least-squares solutions x = Bᵀb: (classes, dim, samples)."""
        return (self._rows @ vectors).reshape(len(self.bases), self.dim, vectors.shape[1])

    @cached_property
    def _rows(self) -> Floats:
        """Every basis vector as a row: one large product is quicker than one for each class."""
        return self.bases.transpose(0, 2, 1).reshape(-1, self.bases.shape[1])

    def residuals(self, samples: Samples) -> Floats:
        """‖b − BBᵀb‖ for d = 1 to dim at once, by Pythagoras: (classes, dim, samples)."""
        vectors = doubles(samples)
        left = np.square(self.coordinates(vectors))
        np.subtract(squared_norms(vectors), left[:, 0], out=left[:, 0])
        for column in range(1, self.dim):
            np.subtract(left[:, column - 1], left[:, column], out=left[:, column])
        return np.sqrt(np.maximum(left, 0, out=left), out=left)

    def sweep(
        self, samples: Samples, residuals: Callable[[Floats], Floats] | None = None
    ) -> Decisions:
        """Classify for d = 1 to dim, by the true residuals or by another measure of them."""
        dims = np.arange(1, self.dim + 1)
        return decide(residuals or self.residuals, samples, self.classes, dims, self.unique, 512)

    def classify(self, samples: Samples) -> Ints:
        return np.asarray(self.sweep(samples).predicted[-1])


def fit_subspaces(samples: Samples, labels: Ints, dim: int) -> Subspaces:
    """Train on samples in columns. The result serves every d up to `dim`."""
    return subspaces_of(by_class(samples, labels), dim)


def subspaces_of(
    training: Training, dim: int, factorise: Factorise = TrainingClass.left_singular
) -> Subspaces:
    features = len(training[0].samples)
    if not 1 <= dim <= features:
        raise ValueError(f"d must be from 1 to {features}, not {dim}")
    bases = np.zeros((len(training), features, dim))
    singular_values = np.zeros((len(training), features))
    for index, one in enumerate(training):
        vectors, values = factorise(one, dim)
        bases[index, :, : vectors.shape[1]] = vectors[:, :dim]
        singular_values[index, : len(values)] = values
    return Subspaces(labels_of(training), bases, singular_values)

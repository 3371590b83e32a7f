"""The subspace method: one SVD per class, and the smallest least-squares residual wins."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .decisions import Decisions, decide
from .problem import Flags, Floats, Ints, Samples, blocks, doubles, squared_norms

# Below this share of the largest singular value, A Aᵀ has lost too many digits to be trusted.
GRAM_FLOOR = 1e-4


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
        return self.bases.transpose(0, 2, 1) @ vectors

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


def fit_subspaces(
    samples: Samples,
    labels: Ints,
    dim: int,
    factorise: Callable[[Samples, int], tuple[Floats, Floats]] | None = None,
) -> Subspaces:
    """Train on samples in columns. The result serves every d up to `dim`."""
    if not 1 <= dim <= samples.shape[0]:
        raise ValueError(f"d must be from 1 to {samples.shape[0]}, not {dim}")
    classes = np.unique(labels)
    bases = np.zeros((len(classes), samples.shape[0], dim))
    singular_values = np.zeros((len(classes), samples.shape[0]))
    for index, label in enumerate(classes):
        vectors, values = (factorise or left_singular)(samples[:, labels == label], dim)
        bases[index, :, : vectors.shape[1]] = vectors[:, :dim]
        singular_values[index, : len(values)] = values
    return Subspaces(classes, bases, singular_values)


def left_singular(matrix: Samples, dim: int) -> tuple[Floats, Floats]:
    """U and the singular values of a matrix, with the first `dim` columns of U accurate.

    The eigenvectors of A Aᵀ are U, at a fraction of the cost of an SVD that also builds V.
    """
    features, count = matrix.shape
    if count > features:
        gram = np.zeros((features, features))
        for block in blocks(count):
            piece = doubles(matrix[:, block])
            gram += piece @ piece.T
        squares, vectors = np.linalg.eigh(gram)
        values = np.sqrt(np.maximum(squares[::-1], 0))
        if values[dim - 1] > GRAM_FLOOR * values[0]:
            return vectors[:, ::-1], values
        # A = RᵀQᵀ has the same U as the small matrix Rᵀ.
        matrix = np.transpose(np.linalg.qr(doubles(matrix).T, mode="r"))
    vectors, values, _ = np.linalg.svd(doubles(matrix), full_matrices=dim > count)
    return vectors, values

"""A classification problem: labelled samples to train on, and labelled samples to test on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
# Samples keep the number type they were stored in: as doubles, bytes take eight times the room.
Samples = NDArray[Any]

Method = Literal["subspace", "centroid", "nearest"]
METHODS: tuple[Method, ...] = get_args(Method)


@dataclass(frozen=True, eq=False)
class Problem:
    """Training and test samples, one per column, with an integer label each.

    `image_shape` is (height, width) where the samples are images, and `stacking` says whether
    an upright image became a vector column by column, as in MATLAB, or row by row.
    """

    train: Samples
    train_labels: Ints
    test: Samples
    test_labels: Ints
    image_shape: tuple[int, int] | None = None
    stacking: Literal["columns", "rows"] = "columns"

    @cached_property
    def classes(self) -> Ints:
        """Every label, in increasing order."""
        return np.union1d(self.train_labels, self.test_labels)

    @cached_property
    def train_sizes(self) -> Ints:
        return count_labels(self.train_labels, self.classes)

    @cached_property
    def test_sizes(self) -> Ints:
        return count_labels(self.test_labels, self.classes)

    @property
    def features(self) -> int:
        return int(self.train.shape[0])

    def test_size(self, label: int | None) -> int:
        """The number of test samples in one class, or in all for None."""
        return self._test_size_by_label[label]

    def size_of(self, part: str, label: int | None) -> int:
        """The same in the set that is "trained" on, or else in the test set."""
        if part != "trained":
            return self.test_size(label)
        return int(self.train_sizes[slice(None) if label is None else self.classes == label].sum())

    @cached_property
    def _test_size_by_label(self) -> dict[int | None, int]:
        by_class = zip(self.classes.tolist(), self.test_sizes.tolist(), strict=True)
        return {None: len(self.test_labels), **dict(by_class)}

    def images(self, vectors: Samples) -> Samples:
        """Turn vectors (features, n) into upright images (n, height, width)."""
        if self.image_shape is None:
            raise ValueError("these samples are not images")
        height, width = self.image_shape
        if self.stacking == "rows":
            return vectors.T.reshape(-1, height, width)
        return vectors.T.reshape(-1, width, height).transpose(0, 2, 1)

    def with_training(self, columns: Ints | slice) -> "Problem":
        return replace(self, train=self.train[:, columns], train_labels=self.train_labels[columns])

    def first_per_class(self, count: int) -> "Problem":
        """The same problem with only the first `count` training samples of each class."""
        return self.with_training(self.first_columns(count))

    def first_columns(self, count: int | None) -> Ints:
        """Where the first `count` training samples of each class stand, or all for None."""
        kept = [np.flatnonzero(self.train_labels == label)[:count] for label in self.classes]
        return np.sort(np.concatenate(kept))


def count_labels(labels: Ints, classes: Ints) -> Ints:
    return np.bincount(np.searchsorted(classes, labels), minlength=len(classes))


def blocks(count: int, size: int = 2048) -> Iterator[slice]:
    """Cut range(count) into pieces, so that memory does not grow with the data."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def doubles(samples: Samples) -> Floats:
    return np.asarray(samples, dtype=np.float64)


def squared_norms(vectors: Samples) -> Floats:
    return doubles(np.einsum("ij,ij->j", vectors, vectors))

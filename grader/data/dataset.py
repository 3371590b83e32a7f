"""A problem together with where it came from."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from grader.reference.problem import Ints, Problem, blocks

Role = Literal["train", "train_labels", "test", "test_labels"]


@dataclass(frozen=True)
class Part:
    """A variable in the data's files, and the axis along which its samples lie.

    Where each class has a variable of its own, `label` says which.
    """

    file: str
    variable: str
    role: Role
    axis: int
    label: int | None = None


@dataclass(frozen=True, eq=False)
class Draw:
    """What a new data set was made from. `train` are the source's columns that it trains on.

    They are all there, also where the problem keeps only the first of each class.
    """

    source: "Dataset"
    train: Ints


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    problem: Problem
    # One for each class: the label as text, or a word where the data has no numbered labels.
    class_names: tuple[str, ...]
    # Empty for the embedded data.
    parts: tuple[Part, ...] = ()
    # The labels were stored as marks in a matrix, so counting its rows from 1 is as good.
    has_marked_labels: bool = False
    # Nobody chose this data, so a number that does not fit it may well be right for other data.
    assumed: bool = False
    # What the files hash to, where there are files.
    fingerprint: str = ""
    # For a set that was drawn from another. `parts` then tell of that one's files.
    draw: Draw | None = None
    # The labels of every training sample in the files, where the problem keeps only some.
    uncut_labels: Ints | None = None

    @cached_property
    def names(self) -> dict[int, str]:
        """The name of each label."""
        return dict(zip(self.problem.classes.tolist(), self.class_names, strict=True))

    @property
    def has_named_classes(self) -> bool:
        return self.class_names != tuple(map(str, self.problem.classes))

    def own_label(self, group: int) -> int:
        """The class that a group studies closely: its number modulo the number of classes."""
        labels = list(self.names)
        remainder = group % len(labels)
        return remainder if remainder in labels else labels[remainder - 1]

    def first_per_class(self, count: int | None) -> "Dataset":
        """With only the first `count` training samples of each class, or with all for None."""
        if not count:
            return self
        content = self.fingerprint and f"{self.fingerprint} first {count}"
        problem, labels = self.problem.first_per_class(count), self.problem.train_labels
        return replace(self, problem=problem, fingerprint=content, uncut_labels=labels)

    @property
    def stored_labels(self) -> Ints:
        """The training labels as code loads them. The problem has the first of each class."""
        whole = self.draw.source.problem.train_labels if self.draw else self.uncut_labels
        return whole if self.parts and whole is not None else self.problem.train_labels

    @cached_property
    def digest(self) -> str:
        """Changes whenever the content does."""
        problem = self.problem
        layout = (problem.train.shape, problem.image_shape, problem.stacking, self.fingerprint)
        digest = hashlib.sha256(repr(layout).encode())
        for labels in (problem.train_labels, problem.test_labels):
            digest.update(labels.tobytes())
        for samples in () if self.fingerprint else (problem.train, problem.test):
            for block in blocks(samples.shape[1]):
                digest.update(np.asarray(samples[:, block], dtype=np.float64).tobytes())
        return digest.hexdigest()

    @property
    def mark(self) -> str:
        """Tells drawn sets apart by their first test samples, in whatever order the pixels are."""
        first = np.sort(self.problem.test[:, :100].astype("<f4"), axis=0)
        return hashlib.sha256((first + 0).tobytes(order="F")).hexdigest()[:16]

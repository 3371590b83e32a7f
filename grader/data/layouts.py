"""Telling which arrays in a course's files are the samples and the labels."""

import itertools
import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from grader.data.dataset import Dataset, Part, Role
from grader.read.arrays import NamedArray
from grader.reference.problem import Ints, Problem, Samples, doubles
from grader.wording import WordedError

Split = Literal["train", "test"]
_SPLIT_WORDS = {"test": r"test", "train": r"train(?:ing)?|tr[aä]n(?:ings?)?"}
# The lecture's P and M are potatis and morötter.
_CLASS_WORDS = {"p": "potato", "m": "carrot"}
_COURSE_NAMES = ["trainDigits", "trainAns", "testDigits", "testAns"]


@dataclass(frozen=True, eq=False)
class Stored:
    file: Path
    variable: NamedArray

    @property
    def values(self) -> Samples:
        return self.variable.values

    @property
    def split(self) -> str | None:
        for name in (self.variable.name, self.file.stem):
            found = [key for key, word in _SPLIT_WORDS.items() if re.search(word, name, re.I)]
            if len(found) == 1:
                return found[0]
        return None

    def part(self, role: Role, axis: int, label: int | None = None) -> Part:
        return Part(str(self.file), self.variable.name, role, axis, label)


@dataclass(frozen=True, eq=False)
class _Labelled:
    samples: Stored
    axis: int
    labelling: Stored
    labels: Ints
    label_axis: int

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(np.delete(self.samples.values.shape, self.axis).tolist())

    @property
    def vectors(self) -> Samples:
        values, count = self.samples.values, len(self.labels)
        # Samples last is MATLAB's habit, with its column order; samples first is numpy's.
        return values.reshape(-1, count, order="F") if self.axis else values.reshape(count, -1).T


def recognise(name: str, stored: list[Stored]) -> Dataset:
    """Build a data set from arrays, or raise a `UsageError` that lists them."""
    arrays = [item for item in stored if item.values.size > 1]
    found = _with_labels(name, arrays) + _one_array_per_class(name, arrays)
    # Results that lie beside the data can look like labels.
    found = [one for one in found if len({part.file for part in one.parts}) == 1] or found
    # A saved workspace holds the data as it was loaded, and the same again in other shapes.
    as_loaded = [one for one in found if [part.variable for part in one.parts] == _COURSE_NAMES]
    if as_loaded and len({item.file for item in stored}) == 1:
        found = as_loaded
    if len(found) != 1:
        listing = "".join(
            f"\n  {item.file.name}: {item.variable.name} {'×'.join(map(str, item.values.shape))}"
            for item in stored[:40]
        )
        raise WordedError("data.layout", name=name, is_several=bool(found), listing=listing)
    dataset = found[0]
    _refuse_unusable(dataset)
    return dataset


def _with_labels(name: str, arrays: list[Stored]) -> list[Dataset]:
    by_split: dict[str | None, list[_Labelled]] = {"train": [], "test": [], None: []}
    for pair in _labelled(arrays):
        by_split[pair.samples.split].append(pair)
    # Eldén's azip and dzip say nothing of training, beside testzip and dtest.
    trains = by_split["train"] or by_split[None]
    return [
        _from_pairs(name, train, test)
        for train, test in itertools.product(trains, by_split["test"])
        if train.shape == test.shape and train.axis == test.axis
    ]


def _labelled(arrays: list[Stored]) -> list[_Labelled]:
    """Each way to pair an array of samples with as many labels of the same split."""
    labellings = {item: found for item in arrays if (found := _as_labels(item.values))}
    matrices = [item for item in arrays if item.values.ndim <= 3 and item not in labellings]
    return [
        _Labelled(item, axis, labelling, labels, label_axis)
        for item in matrices
        for labelling, (labels, label_axis) in labellings.items()
        for axis in (item.values.ndim - 1, 0)
        if item.values.shape[axis] == len(labels) and item.split == labelling.split
    ]


def _as_labels(values: Samples) -> tuple[Ints, int] | None:
    """Labels and their axis, from a vector of integers or a matrix with one mark per sample."""
    if values.ndim != 2 or min(values.shape) > 100 or not np.isfinite(values).all():
        return None
    axis = int(np.argmax(values.shape))
    if min(values.shape) == 1:
        labels = values.ravel().astype(np.int64)
        repeats = len(np.unique(labels)) < len(labels)
        return (labels, axis) if repeats and (labels == values.ravel()).all() else None
    marked = values == 1
    if np.isin(values, (-1, 0, 1)).all() and (marked.sum(axis=1 - axis) == 1).all():
        return marked.argmax(axis=1 - axis), axis
    return None


def _from_pairs(name: str, train: _Labelled, test: _Labelled) -> Dataset:
    problem = Problem(train.vectors, train.labels, test.vectors, test.labels)
    if len(train.shape) == 2:
        height, width = train.shape
        stacking: Literal["columns", "rows"] = "columns" if train.axis else "rows"
        problem = replace(problem, image_shape=(height, width), stacking=stacking)
    else:
        problem = _as_square_images(problem)
    parts = (
        train.samples.part("train", train.axis),
        train.labelling.part("train_labels", train.label_axis),
        test.samples.part("test", test.axis),
        test.labelling.part("test_labels", test.label_axis),
    )
    is_marked = min(test.labelling.values.shape) > 1
    return Dataset(name, problem, tuple(map(str, problem.classes)), parts, is_marked)


def _as_square_images(problem: Problem) -> Problem:
    """A flat vector does not say how it was stacked, but digits are taller than they are wide."""
    side = math.isqrt(problem.features)
    if side < 5 or side * side != problem.features:
        return problem
    problem = replace(problem, image_shape=(side, side))
    images = problem.images(doubles(problem.train[:, :: max(1, problem.train.shape[1] // 2000)]))
    ink = np.abs(images - np.median(images[:, 0, 0])).mean(axis=0)
    offsets = (np.arange(len(ink)) - (len(ink) - 1) / 2) ** 2
    is_upright = ink.sum(axis=1) @ offsets >= ink.sum(axis=0) @ offsets
    return problem if is_upright else replace(problem, stacking="rows")


def _one_array_per_class(name: str, arrays: list[Stored]) -> list[Dataset]:
    """P_train, P_test, M_train and M_test, or train0 to test9."""
    by_class = _by_class(arrays)
    words = sorted(by_class, key=lambda word: (word != "p", word.zfill(9)))
    members = [item for word in words for item in by_class[word].values()]
    shared = [axis for axis in (0, 1) if len({item.values.shape[axis] for item in members}) == 1]
    if len(words) < 2 or not shared:
        return []
    axis = 1 - min(shared, key=lambda axis: members[0].values.shape[axis])
    numbered = all(word.isdecimal() for word in words)
    labels = [int(word) for word in words] if numbered else list(range(1, len(words) + 1))

    def joined(split: Split) -> tuple[Samples, Ints]:
        pieces = [np.moveaxis(by_class[word][split].values, axis, 1) for word in words]
        return np.hstack(pieces), np.repeat(labels, [piece.shape[1] for piece in pieces])

    splits: tuple[Split, ...] = ("train", "test")
    parts = tuple(
        by_class[word][split].part(split, axis, label)
        for split in splits
        for word, label in zip(words, labels, strict=True)
    )
    problem = _as_square_images(Problem(*joined("train"), *joined("test")))
    is_lecture = set(words) == set(_CLASS_WORDS)
    names = [_CLASS_WORDS[word] for word in words] if is_lecture else words
    return [Dataset(name, problem, tuple(map(str, labels if numbered else names)), parts)]


def _by_class(arrays: list[Stored]) -> dict[str, dict[str, Stored]]:
    """The training and test samples of each class that has both, by the rest of their names."""
    found: dict[str, dict[str, Stored]] = {}
    for item in arrays:
        if item.split and item.values.ndim == 2 and not _as_labels(item.values):
            word = re.sub(_SPLIT_WORDS[item.split], "", item.variable.name, flags=re.I)
            found.setdefault(word.strip("_ -./").lower(), {})[item.split] = item
    return {word: splits for word, splits in found.items() if word and len(splits) == 2}


def _refuse_unusable(dataset: Dataset) -> None:
    problem = dataset.problem
    for samples, split in ((problem.train, "training"), (problem.test, "test")):
        if samples.dtype.kind == "f" and not np.isfinite(samples.sum(dtype=np.float64)):
            raise WordedError("data.not-finite", name=dataset.name, split=split)
    if untrained := problem.classes[problem.train_sizes == 0].tolist():
        raise WordedError("data.untrained", name=dataset.name, label=untrained[0])
    if len(problem.classes) < 2:
        raise WordedError("data.one-class", name=dataset.name)

"""New data sets, drawn from a course's own. docs/data.md has the method and its reasons.

Students hold what this gives, so no release may change it, its constants included. It uses only
a hash, stable sorts and exact arithmetic, which every machine does alike.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.cache import Arrays, cached, code_version
from grader.data.dataset import Dataset, Draw
from grader.reference.problem import Floats, Ints, Problem, Samples, doubles
from grader.reference.training import with_test

# Over all classes: the most samples that are spared for tests, that those are chosen among or
# modelled on, and that a sample's difficulty is measured against.
MOST_SPARED, MOST_RATED, MOST_ANCHORS = 2000, 6000, 2000
# Whole numbers below this are exact in single precision, in whatever order they are added.
_EXACT = 2**24


@dataclass(frozen=True, eq=False)
class Stock:
    """One training set, and the pool that every test set of one seed is drawn from.

    The pool is the source's test set, and then training samples that are as hard. In the training
    set, each of those gives way to a second copy of another sample of its class.
    """

    source: Dataset
    seed: str
    first_per_class: int | None = None

    @cached_property
    def pool(self) -> Dataset:
        """A data set whose test set is the whole pool."""
        problem = self.source.problem
        train, spared = self._parted["train"], self._parted["spared"]
        train = train[problem.first_columns(self.first_per_class)]
        pooled = replace(
            problem,
            train=problem.train[:, train],
            train_labels=problem.train_labels[train],
            test=np.hstack([problem.test, problem.train[:, spared].astype(problem.test.dtype)]),
            test_labels=np.concatenate([problem.test_labels, problem.train_labels[spared]]),
        )
        content = f"{self.source.digest} {_digest(train)} {_digest(spared)}"
        return replace(self.source, problem=pooled, fingerprint=content)

    def picks(self, name: str) -> Ints:
        """The test set of this name, as columns of the pool. Each place keeps its label."""
        labels, pooled = self.source.problem.test_labels, self.pool.problem.test_labels
        order = shuffled(len(pooled), f"test {name} {self.seed}")
        picks, ordered = np.empty(len(labels), dtype=np.int64), pooled[order]
        for label in self.source.problem.classes:
            places = np.flatnonzero(labels == label)
            picks[places] = order[ordered == label][: len(places)]
        return picks

    def dataset(self, picks: Ints) -> Dataset:
        pool = self.pool.problem
        return replace(
            self.source,
            problem=with_test(pool, pool.test[:, picks], pool.test_labels[picks]),
            fingerprint=f"{self.pool.fingerprint} {_digest(picks)}",
            draw=Draw(self.source, self._parted["train"]),
        )

    @cached_property
    def _parted(self) -> Arrays:
        key = f"stock {self.source.digest} {self.seed} {code_version('grader.data')}"
        return cached(key, lambda: _part(self.source.problem, self.seed))


def shuffled(count: int, name: str) -> Ints:
    """An order of range(count). numpy does not promise that its own stay the same."""
    keys = np.frombuffer(hashlib.shake_256(name.encode()).digest(8 * count), dtype="<u8")
    return np.argsort(keys, kind="stable")


def _part(problem: Problem, seed: str) -> Arrays:
    """The columns of the training set that are spared, and those that make up the new one."""
    trains, tests = (
        [order[labels[order] == label] for label in problem.classes]
        for name, labels in (("train", problem.train_labels), ("models", problem.test_labels))
        for order in [shuffled(len(labels), f"{name} {seed}")]
    )
    most_spared, most_rated, most_anchors = (
        max(1, most // len(trains)) for most in (MOST_SPARED, MOST_RATED, MOST_ANCHORS)
    )
    anchors = [own[: min(most_anchors, (len(own) + 2) // 3)] for own in trains]
    gauge = _Gauge([problem.train[:, columns] for columns in anchors])
    train, spared = np.arange(len(problem.train_labels)), []
    for at, (own, tested) in enumerate(zip(trains, tests, strict=True)):
        if count := min(most_spared, (len(tested) + 1) // 2, len(own) // 4):
            offered = own[len(anchors[at]) :][:most_rated]
            models = np.sort(gauge.difficulty(problem.test[:, tested[:most_rated]], at))
            wanted = models[(2 * np.arange(count) + 1) * len(models) // (2 * count)]
            taken = offered[_closest(wanted[::-1], gauge.difficulty(problem.train[:, offered], at))]
            train[taken] = own[~np.isin(own, taken)][:count]
            spared += taken.tolist()
    return {"train": train, "spared": np.array(sorted(spared), dtype=np.int64)}


class _Gauge:
    """Tells how hard samples are, from a few training samples of each class: the anchors."""

    def __init__(self, anchors: list[Samples]) -> None:
        joined = doubles(np.hstack(anchors))
        self._low, self._span = joined.min(), np.ptp(joined) or 1.0
        self._levels = max(1, int(np.sqrt(_EXACT // len(joined))) - 1)
        self._anchors = self._rounded(joined)
        self._class_of = np.repeat(np.arange(len(anchors)), [one.shape[1] for one in anchors])

    def difficulty(self, samples: Samples, own_class: int) -> Floats:
        """From 0 to 1, and above a half where the nearest anchor is of another class."""
        rounded, anchors = self._rounded(samples), self._anchors
        squares = doubles((anchors**2).sum(axis=0)) - 2 * doubles(rounded.T @ anchors)
        own, other = (
            squares[:, among].min(axis=1) + (rounded**2).sum(axis=0)
            for among in (self._class_of == own_class, self._class_of != own_class)
        )
        return doubles(own / np.maximum(own + other, 1))

    def _rounded(self, samples: Samples) -> Samples:
        shares = ((doubles(samples) - self._low) / self._span).clip(0, 1)
        return np.asarray(np.rint(shares * self._levels), dtype=np.float32)


def _closest(wanted: Floats, offered: Floats) -> list[int]:
    """For each wanted value in turn, the closest of those offered that is not yet taken."""
    left, taken = offered.copy(), []
    for value in wanted:
        taken.append(int(np.abs(left - value).argmin()))
        left[taken[-1]] = np.inf
    return taken


def _digest(columns: Ints) -> str:
    return hashlib.sha256(columns.astype("<i8").tobytes()).hexdigest()[:32]

"""A smaller problem, on which a loop that is too slow for the course's data can finish."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.data.dataset import Dataset
from grader.reference.problem import Ints, Samples, count_labels, doubles, squared_norms

# Each class has one sample more than the next smaller one, so that no two sizes can be mixed up.
FEWEST_PER_CLASS = 4
FEWEST_TESTED_PER_CLASS = 16
MOST_CANDIDATES = 300
# A smaller number in the code is as likely to be something else as the size of a set.
SMALLEST_REPLACED = 100
_NUMBER = re.compile(r"(?<![\w.])\d{3,9}(?!\w|\.\d)")


@dataclass(frozen=True, eq=False)
class SmallProblem:
    """`train` and `test` are the samples that are kept of the `full` data, in its own order."""

    full: Dataset
    train: Ints
    test: Ints

    @cached_property
    def dataset(self) -> Dataset:
        problem = self.full.problem.with_training(self.train)
        if len(self.test) < len(problem.test_labels):
            test, labels = problem.test[:, self.test], problem.test_labels[self.test]
            problem = replace(problem, test=test, test_labels=labels)
        return replace(self.full, problem=problem, fingerprint="", draw=None, uncut_labels=None)

    @property
    def stored_train(self) -> Ints:
        """Where its training samples stand in the data's files."""
        problem, labels = self.full.problem, self.full.stored_labels
        sizes = zip(problem.classes, problem.train_sizes, strict=True)
        kept = np.concatenate([np.flatnonzero(labels == label)[:size] for label, size in sizes])
        return np.sort(kept)[self.train]

    def resized(self, code: str) -> str:
        """The code with our sizes, wherever it has typed in those of the sets or their classes."""
        return _NUMBER.sub(lambda found: str(self._sizes.get(int(found[0]), found[0])), code)

    @cached_property
    def _sizes(self) -> dict[int, int]:
        """A number that is the size of two things is left alone, unless they shrink alike."""
        full, small = (
            [
                one.problem.features,
                len(one.problem.test_labels),
                *one.problem.test_sizes,
                len(one.problem.train_labels),
                *one.problem.train_sizes,
                len(one.stored_labels),
                *count_labels(one.stored_labels, one.problem.classes),
            ]
            for one in (self.full, self.dataset)
        )
        pairs = {(int(old), int(new)) for old, new in zip(full, small, strict=True)}
        olds = [old for old, _ in pairs]
        return {old: new for old, new in pairs if old >= SMALLEST_REPLACED and olds.count(old) == 1}


def small_problem(dataset: Dataset, dim: int, shrinks_test: bool) -> SmallProblem | None:
    """Every class keeps more than `dim` training samples. None where nothing would be gained."""
    problem = dataset.problem
    counts = _counts(problem.train_sizes, max(FEWEST_PER_CLASS, dim + 2))
    while counts.sum() in (*problem.test_sizes, problem.features):
        counts[counts.argmax()] += 1
    has_a_variable_for_each_class = any(part.label is not None for part in dataset.parts)
    if has_a_variable_for_each_class or 2 * counts.sum() > len(problem.train_labels):
        return None
    train = _typical(
        problem.train, problem.train_labels, dict(zip(problem.classes, counts, strict=True))
    )
    test = np.arange(len(problem.test_labels))
    if shrinks_test:
        counts = _counts(problem.test_sizes, FEWEST_TESTED_PER_CLASS)
        firsts = zip(problem.classes, counts, strict=True)
        test = np.sort(np.concatenate([test[problem.test_labels == c][:n] for c, n in firsts]))
    return SmallProblem(dataset, train, test)


def _counts(sizes: Ints, fewest: int) -> Ints:
    """Classes of one size keep one size, and a larger class stays larger."""
    return np.asarray(np.minimum(fewest + np.unique(sizes, return_inverse=True)[1], sizes))


def _typical(samples: Samples, labels: Ints, counts: dict[int, int]) -> Ints:
    """For each class, the samples that stand best for it. A right method then still does well.

    Each in turn is the one that most shortens the distances from the others to a chosen one.
    """
    chosen: list[int] = []
    for label, count in counts.items():
        members = np.flatnonzero(labels == label)[:MOST_CANDIDATES]
        vectors = doubles(samples[:, members])
        lengths = squared_norms(vectors)
        # Rounded, so that no machine breaks a tie in another way.
        apart = (lengths[:, None] + lengths - 2 * vectors.T @ vectors).astype(np.float32)
        nearest, is_free = apart.max(axis=0, initial=0), np.ones(len(members), dtype=bool)
        for _ in range(min(count, len(members))):
            best = np.where(is_free, np.minimum(apart, nearest).sum(axis=1), np.inf).argmin()
            nearest, is_free[best] = np.minimum(nearest, apart[best]), False
        chosen += members[~is_free].tolist()
    return np.sort(chosen)

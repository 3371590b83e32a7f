"""How well predictions agree with the true labels."""

from dataclasses import dataclass

import numpy as np

from .problem import Ints, count_labels


@dataclass(frozen=True, eq=False)
class Score:
    """`confusion[i, j]` counts the samples of class i that were taken for class j.

    >>> result = score(np.array([0, 0, 1]), np.array([0, 1, 1]), np.array([0, 1]))
    >>> result.correct, result.total, result.per_class.tolist()
    (2, 3, [1, 1])
    """

    confusion: Ints
    sizes: Ints

    @property
    def per_class(self) -> Ints:
        return np.diagonal(self.confusion)

    @property
    def correct(self) -> int:
        return int(self.per_class.sum())

    @property
    def total(self) -> int:
        return int(self.sizes.sum())


def score(truth: Ints, predicted: Ints, classes: Ints) -> Score:
    """A predicted label that is no class counts as wrong, and stands in no column."""
    count = len(classes)
    columns = np.minimum(np.searchsorted(classes, predicted), count - 1)
    cells = (np.searchsorted(classes, truth) * count + columns)[classes[columns] == predicted]
    confusion = np.bincount(cells, minlength=count * count).reshape(count, count)
    return Score(confusion, count_labels(truth, classes))

"""What a group asserts about the test set, whatever form it came in."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from grader.findings import Source
from grader.reference.problem import Flags, Floats, Ints, Method

Unit = Literal["right", "wrong", "fraction", "percent", "error-fraction", "error-percent"]
Step = Literal["bases", "centroids", "residuals"]


@dataclass(frozen=True, eq=False)
class Predictions:
    """A label for each of `samples`, which index the test set in the data's own order."""

    samples: Ints
    labels: Ints
    of_training: bool = False


@dataclass(frozen=True, eq=False)
class Hits:
    """Whether each of `samples` was classified correctly."""

    samples: Ints
    hits: Flags


@dataclass(frozen=True, eq=False)
class Confusion:
    """One row for each true class in `labels`, and one column for each class of the data."""

    labels: Ints
    counts: Ints


@dataclass(frozen=True)
class Accuracy:
    """One number: for the class `label`, or for the whole test set when that is None.

    `step` is the value of its last printed digit. `dim` is set on the points of a curve over d,
    and `anchor` is the reader's own handle on where the number stands.
    """

    value: float
    step: float
    unit: Unit
    label: int | None = None
    dim: int | None = None
    anchor: int | None = None


@dataclass(frozen=True, eq=False)
class Accuracies:
    figures: tuple[Accuracy, ...]


Reading = Predictions | Hits | Confusion | Accuracies


class Confidence(IntEnum):
    """How sure the reader is that the group means this as a result. Any of them can be evidence."""

    # It has the right shape. It counts against the group only if a known cause reproduces it.
    POSSIBLE = 0
    # Its values show that it is about the test set. Right results beside it make it scratch work.
    LIKELY = 1
    # The group's own words call it a result.
    STATED = 2


@dataclass(frozen=True, eq=False)
class Claim:
    """One thing that a group asserts, with each way to read it, likeliest first.

    `method`, `dim` and `neighbours` (k) are stated with the result itself. The hints come from
    its surroundings: they can confirm a match, and never count against the group.
    """

    source: Source
    readings: tuple[Reading, ...]
    confidence: Confidence = Confidence.STATED
    method: Method | None = None
    dim: int | None = None
    neighbours: int | None = None
    method_hints: tuple[Method, ...] = ()
    dim_hints: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Intermediate:
    """A step on the way to a result. It tells a fault in training from one in testing.

    `values` is (classes, features, d) for bases, (features, classes) for centroids, and
    (classes, test samples) for residuals.
    """

    source: Source
    kind: Step
    values: Floats
    named: bool

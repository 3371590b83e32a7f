"""What a group asserts about the test set, whatever form it came in."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from grader.claims.fact import Fact
from grader.claims.illustration import Illustration
from grader.data.dataset import Dataset
from grader.findings import Finding, Source
from grader.read.table import Spot
from grader.reference.problem import Flags, Floats, Ints, Method, Problem

# A count or a share of the right or the wrong answers, or the size of a class in either set.
Unit = Literal[
    "right", "wrong", "fraction", "percent", "error-fraction", "error-percent", "tested", "trained"
]
Stage = Literal["bases", "centroids", "residuals"]
Measure = Literal["right", "wrong", "both"]
# Fewer figures, points or samples than these can match a procedure by luck.
TELLING_CLASSES = 4
TELLING_POINTS = 3
TELLING_SAMPLES = 30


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
    of_training: bool = False


@dataclass(frozen=True)
class Accuracy:
    """One number: for the class `label`, or for the whole test set when that is None.

    `step` is the value of its last printed digit, and `leeway` how far under and over it the
    true value may lie, as in "about 90%" or "over 90%". `dim` is set on the points of a sweep
    over d, and `taken_for` on the cells of a confusion matrix, where it is the column.
    """

    value: float
    step: float
    unit: Unit
    label: int | None = None
    dim: int | None = None
    taken_for: int | None = None
    leeway: tuple[float, float] = (0, 0)
    spot: Spot | None = field(default=None, compare=False)


@dataclass(frozen=True, eq=False)
class Accuracies:
    """Numbers that belong together: a column, a sweep, a confusion matrix, or one alone.

    `is_guess`: nothing in the hand-in says which class it is for, or which values of d.
    """

    figures: tuple[Accuracy, ...]
    is_guess: bool = False

    @property
    def is_sweep(self) -> bool:
        return self.figures[0].dim is not None

    @property
    def is_confusion(self) -> bool:
        return len(self.figures) > 1 and self.figures[0].taken_for is not None


Reading = Predictions | Hits | Accuracies


class Confidence(IntEnum):
    """How plainly the group means something as a result. If it is right, any will do."""

    # It has the right shape, and no more.
    POSSIBLE = 0
    # Its values, or a vague name, suggest a result.
    LIKELY = 1
    # The group's own words call it one.
    STATED = 2


@dataclass(frozen=True, eq=False)
class Retest:
    """What a module answered to a second problem. `labels` is None where it gave no answer."""

    problem: Problem
    labels: Ints | None
    dim: int


@dataclass(frozen=True, eq=False)
class Claim:
    """One thing that a group asserts, with each way to read it, likeliest first."""

    source: Source
    readings: tuple[Reading, ...]
    confidence: Confidence = Confidence.STATED
    # Stated with the result itself. `neighbours` is the k of a vote.
    method: Method | None = None
    dim: int | None = None
    neighbours: int | None = None
    measure: Measure | None = None
    # Named nearby: in a heading, the file's name, the code or another variable.
    method_hints: tuple[Method, ...] = ()
    dim_hints: tuple[int, ...] = ()
    # The causes that its own words name, such as scoring the training set.
    admits: frozenset[str] = frozenset()
    # Its name, and the title over it, say no more than method, d, class and measure.
    has_plain_name: bool = True
    has_plain_title: bool = True
    # The same for the claims of one table, or of one sentence.
    group: object = None
    in_prose: bool = False
    # What else a number in prose may be, by the classes named near it. These can only clear it.
    asides: tuple[Accuracies, ...] = ()
    # It stands among words about changing d, so it may be for any d.
    may_vary_dim: bool = False
    # It is given as the best or the worst of several.
    is_extreme: bool = False
    # The run had failed, or had been changed or given a guess by us.
    is_doubtful: bool = False
    retest: Retest | None = None
    # The run was on this smaller problem, so its figures are not the group's.
    small: Dataset | None = None
    # The script gives it whatever the data, so it was typed in or saved earlier.
    is_stored: bool = False

    @property
    def is_plain(self) -> bool:
        return self.has_plain_name and self.has_plain_title


@dataclass(frozen=True, eq=False)
class Intermediate:
    """A step on the way to a result. It tells a fault in training from one in testing.

    `values` is (classes, features, d) for bases, (features, classes) for centroids, and
    (classes, test samples) for residuals.
    """

    source: Source
    kind: Stage
    values: Floats
    named: bool


@dataclass(frozen=True)
class Evidence:
    """What reading or running some part of a hand-in gave. The findings tell how that went."""

    claims: tuple[Claim, ...] = ()
    intermediates: tuple[Intermediate, ...] = ()
    findings: tuple[Finding, ...] = ()
    # What a report shows in pictures, and what it states about the data and the method.
    illustrations: tuple[Illustration, ...] = ()
    facts: tuple[Fact, ...] = ()

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.claims + other.claims,
            self.intermediates + other.intermediates,
            self.findings + other.findings,
            self.illustrations + other.illustrations,
            self.facts + other.facts,
        )


def is_telling(reading: Reading, classes: int) -> bool:
    """Whether it has so many values that no procedure gives them all by chance."""
    if not isinstance(reading, Accuracies):
        return len(reading.samples) >= TELLING_SAMPLES
    if reading.is_sweep:
        return len(reading.figures) >= TELLING_POINTS
    cells = {(one.label, one.taken_for) for one in reading.figures if one.label is not None}
    return len(cells) >= min(TELLING_CLASSES, classes)

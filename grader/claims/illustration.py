"""What a picture in a report shows: samples of the data, or bars that may be results."""

from dataclasses import dataclass
from typing import Literal

from grader.findings import Source
from grader.read.table import Box
from grader.reference.problem import Floats, Method

# By its words, a picture shows classified samples, a result for each class, or something else.
Theme = Literal["examples", "results", "other"]


@dataclass(frozen=True)
class Identity:
    """The samples that a digit in a picture may be. All are of the class `label`."""

    label: int
    tests: tuple[int, ...]
    may_be_training: bool


@dataclass(frozen=True)
class Specimen:
    """A digit in a picture. `box` is its place on the page, where there are pages."""

    identity: Identity
    box: Box | None = None
    # The words that call it misclassified, if any do.
    called_wrong: str = ""


@dataclass(frozen=True, eq=False)
class BarSeries:
    """A bar for each class, in each order that the classes may stand in, likeliest first.

    `orders` is (orders, classes), with NaN for a bar that could not be measured. Heights are in
    pixels from an unknown zero, unless `is_exact`: then they are the chart's own numbers.
    """

    orders: Floats
    # How far a measured height may be from the true one.
    tolerance: float
    is_exact: bool = False
    # Each class has a bar, and there is no other.
    is_whole: bool = True


@dataclass(frozen=True, eq=False)
class Illustration:
    source: Source
    box: Box | None = None
    caption: str = ""
    theme: Theme | None = None
    specimens: tuple[Specimen, ...] = ()
    # How many things in it may be digits that were not recognised. None: any number.
    unrecognised: int | None = None
    series: tuple[BarSeries, ...] = ()
    # Named with the picture itself.
    methods: tuple[Method, ...] = ()
    dims: tuple[int, ...] = ()
    # Named anywhere in the report.
    report_methods: tuple[Method, ...] = ()
    report_dims: tuple[int, ...] = ()

"""What every reader gives: named arrays of numbers, and the words that stood around them."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from grader.read.table import Passage
from grader.reference.problem import Flags, Floats, Samples


@dataclass(frozen=True, eq=False)
class NamedArray:
    """An array with at least two dimensions. An empty cell is NaN.

    Numbers that were read from a table also have `steps`, the value of each one's last digit,
    `percent`, which marks those written with a percent sign, and `spots`, where each one stands.
    """

    name: str
    values: Samples
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    title: str = ""
    steps: Floats | None = None
    percent: Flags | None = None
    spots: NDArray[Any] | None = None
    # Which number of a cell such as 353/6 it holds. Cells that have only one then have no spot.
    part: int = 0
    # How many of the file's lines of words stand before it.
    lines_before: int = 0


@dataclass(frozen=True)
class Contents:
    variables: list[NamedArray] = field(default_factory=list)
    # Variables that hold words, by name.
    strings: dict[str, str] = field(default_factory=dict)
    # Paragraphs of prose, or lines of printed output.
    lines: list[Passage] = field(default_factory=list)
    # The variables that could not be read, in a file where others could.
    unread: list[str] = field(default_factory=list)

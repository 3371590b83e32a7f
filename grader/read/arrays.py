"""What every reader gives: named arrays of numbers, and the words that stood around them."""

from dataclasses import dataclass, field

from grader.reference.problem import Flags, Floats, Samples


@dataclass(frozen=True, eq=False)
class NamedArray:
    """An array with at least two dimensions. An empty cell is NaN.

    Numbers that were read from text also have `steps`, the value of each one's last digit, and
    `percent`, which marks those written with a percent sign.
    """

    name: str
    values: Samples
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    title: str = ""
    steps: Floats | None = None
    percent: Flags | None = None
    line: int | None = None


@dataclass(frozen=True)
class Contents:
    variables: list[NamedArray] = field(default_factory=list)
    # Variables that hold words, by name.
    strings: dict[str, str] = field(default_factory=dict)
    # Lines of prose or printed output, each with its line number.
    lines: list[tuple[int, str]] = field(default_factory=list)

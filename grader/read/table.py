"""The one model of a table, with cells that know where they stand, whatever the format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

Kind = Literal["text", "heading", "caption", "prompt", "code"]


class Box(NamedTuple):
    """In points, from the lower left corner of the page. The first page is 1."""

    page: int
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class Spot:
    """Where a number is printed, and how. Only a PDF has pages and boxes."""

    text: str
    line: int | None = None
    page: int | None = None
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Passage:
    """A paragraph or a cell. In a PDF, `words` has the start, the end and the box of each word."""

    text: str
    kind: Kind = "text"
    line: int | None = None
    words: tuple[tuple[int, int, Box], ...] = ()

    @property
    def page(self) -> int | None:
        return self.page_at(0)

    @property
    def names_a_table(self) -> bool:
        """Of a caption. In Markdown, a table's may begin with a colon alone."""
        return self.text.lower().startswith(("tab", ":"))

    def page_at(self, offset: int) -> int | None:
        return next((box.page for _, end, box in self.words if end > offset), None)

    def spot(self, start: int, end: int, line: int | None = None) -> Spot:
        if not self.words:
            return Spot(self.text[start:end], self.line or line)
        return Spot(self.text[start:end], None, self.page_at(start), self._boxes(start, end))

    def boxes(self, start: int = 0, end: int | None = None) -> list[list[float]]:
        """Where a stretch of the text stands: a box for each line, as plain values."""
        return [list(box) for box in self._boxes(start, len(self.text) if end is None else end)]

    def _boxes(self, start: int, end: int) -> tuple[Box, ...]:
        found: list[Box] = []
        for first, last, box in self.words:
            if last <= start or first >= end:
                continue
            letter = (box.right - box.left) / max(last - first, 1)
            left = box.left + letter * max(start - first, 0)
            right = box.right - letter * max(last - end, 0)
            if found and _is_before(found[-1], box):
                found[-1] = found[-1]._replace(right=right)
            else:
                found.append(box._replace(left=left, right=right))
        return tuple(Box(box.page, *(round(side, 1) for side in box[1:])) for box in found)


@dataclass(frozen=True)
class Table:
    """All rows are equally long. A cell that spans columns stands in each of them."""

    rows: tuple[tuple[Passage, ...], ...]
    caption: Passage | None = None
    # Where the rows are the lines of a file from this one on, its cells need not say so.
    first_line: int = 0

    @property
    def cells(self) -> list[Passage]:
        return [cell for row in self.rows for cell in row]


def table_of(rows: Iterable[Iterable[Passage]]) -> Table:
    """Short rows are filled out, and empty rows and columns are dropped."""
    kept = [row for row in map(list, rows) if any(cell.text for cell in row)]
    width = max(map(len, kept), default=0)
    filled = [row + [Passage("")] * (width - len(row)) for row in kept]
    used = [at for at in range(width) if any(row[at].text for row in filled)]
    return Table(tuple(tuple(row[at] for at in used) for row in filled))


def table_of_values(rows: Sequence[Sequence[Any]], first_line: int = 0) -> Table:
    """From the words and numbers of a spreadsheet. Empty rows and columns are kept."""

    @cache
    def cell(value: Any) -> Passage:
        if isinstance(value, int | float):
            return Passage(f"{value:.15g}")
        return Passage("" if value is None else " ".join(str(value).split()))

    width = max(map(len, rows), default=0)
    filled = (tuple(map(cell, [*row, *[None] * (width - len(row))])) for row in rows)
    return Table(tuple(filled), first_line=first_line)


def _is_before(first: Box, second: Box) -> bool:
    is_level = abs(first.bottom - second.bottom) < (second.top - second.bottom) / 2
    return is_level and first.page == second.page and first.left < second.left

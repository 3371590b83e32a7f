"""From words to rows of cells. A line of prose is a row with one cell.

Word processors, browsers and TeX all write a page column by column, and a table cell by cell. So
the order of the words says what belongs together, and their places only say where it breaks.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from grader.read.documents.document import kind_of_text
from grader.read.numbers import is_blank, is_numeric
from grader.read.pdf.pdf_words import Word
from grader.read.table import Box, Kind, Passage

# In ems.
CELL_GAP = 0.65
SAME_LINE = 0.45
NEXT_LINE = 1.75
THOUSANDS_GAP = 0.36
# "1 876" is one number, if its space is narrow.
_THOUSANDS = re.compile(r"[1-9]\d? \d{3}(?:/.*)?")


@dataclass(frozen=True)
class Cell:
    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        return passage_of(self.words).text

    @cached_property
    def left(self) -> float:
        return min(word.box.left for word in self.words)

    @cached_property
    def right(self) -> float:
        return max(word.box.right for word in self.words)

    @property
    def top(self) -> float:
        return self.words[0].baseline

    @property
    def bottom(self) -> float:
        return self.words[-1].baseline

    @cached_property
    def size(self) -> float:
        return sorted(word.size for word in self.words)[len(self.words) // 2]


@dataclass(frozen=True)
class Row(Cell):
    cells: tuple[Cell, ...]

    @property
    def page(self) -> int:
        return self.words[0].box.page

    @property
    def gaps(self) -> list[float]:
        return [after.left - cell.right for cell, after in pairwise(self.cells)]

    @cached_property
    def is_data(self) -> bool:
        """Whether it looks like a row of a table's numbers."""
        numbers = sum(is_numeric(cell.text) for cell in self.cells[1:])
        words = sum(not is_numeric(c.text) and not is_blank(c.text) for c in self.cells[1:])
        return numbers > 0 and numbers >= words

    def is_under(self, other: "Row", lines: float) -> bool:
        lowest = min(cell.bottom for cell in other.cells)
        drop = lowest - max(cell.top for cell in self.cells)
        overlaps = self.left < other.right and other.left < self.right
        return self.page == other.page and overlaps and 0 < drop < lines * self.size


def row_of(cells: Sequence[Cell]) -> Row:
    return Row(tuple(word for cell in cells for word in cell.words), tuple(cells))


def rows_of(words: Sequence[Word]) -> list[Row]:
    rows: list[list[Cell]] = []
    for piece in _pieces(words):
        row = rows[-1] if rows else []
        if row and _is_beside(piece, row):
            if len(row) == 1:
                _take_wrapped_label(rows, piece)
            row.append(piece)
        elif len(row) > 1 and _is_below(piece, row[-1]) and piece.left > row[-2].right:
            row[-1] = Cell(row[-1].words + piece.words)
        else:
            rows.append([piece])
    return [row_of(row) for row in rows]


def passage_of(words: Iterable[Word], kind: Kind | None = None) -> Passage:
    """With no `kind` it is a cell. Words that were divided at a line's end are whole again."""
    text, last = "", None
    places: list[tuple[int, int, Box]] = []
    for word in words:
        is_new_line = last and abs(last.baseline - word.baseline) > last.size / 2
        if is_new_line and re.search(r"[^\W\d][-‐]$", text[-2:]) and word.text[0].islower():
            text = text[:-1]
            places[-1] = (places[-1][0], len(text), places[-1][2])
        elif is_new_line and kind is None:
            text += _joint_in_cell(text, word.text)
        elif text:
            text += " "
        places.append((len(text), len(text) + len(word.text), word.box))
        text += word.text
        last = word
    return Passage(text, kind or "text", words=tuple(places))


def _joint_in_cell(above: str, below: str) -> str:
    """A word processor breaks a number that is too wide for its column."""
    if re.search(r"\d$", above) and re.match(r"[.,]\d", below):
        return ""
    if not re.search(r"\d[.,]?$", above) or not re.fullmatch(r"\d{1,3}%?\)?", below):
        return " "
    is_unfinished = re.search(r"\d[.,]\d*$|/ ?\d+$", above) or len(above + below) <= 3
    # 189 over 4 may be one number or two. With a hyphen between them, neither is read.
    return "" if is_unfinished else "-"


def _pieces(words: Sequence[Word]) -> list[Cell]:
    """Runs of words on one line, with ordinary spaces between them."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _follows(word, runs[-1][-1]):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Cell(tuple(part)) for run in runs for part in _parted(run)]


def _follows(word: Word, last: Word) -> bool:
    size = max(word.size, last.size)
    gap = word.box.left - last.box.right
    is_tied = word.text in ("%", "/", "=") or last.text in ("/", "=")
    widest = (2 if is_tied else 1) * CELL_GAP * size
    return abs(word.baseline - last.baseline) < SAME_LINE * size and -size < gap < widest


def _parted(run: list[Word]) -> list[list[Word]]:
    """Numbers with only a space between them are cells too, as in `Dim: 5 7 9`."""
    cuts = [
        at
        for at, (last, word) in enumerate(pairwise(run), 1)
        if word.text[0].isdigit()
        and re.search(r"[\d%)]$", last.text)
        and not (
            _THOUSANDS.fullmatch(f"{last.text.split('/')[-1]} {word.text}")
            and word.box.left - last.box.right < THOUSANDS_GAP * word.size
        )
    ]
    if not cuts or any(word.text.isalpha() for word in run[cuts[0] :]):
        return [run]
    first = next(at for at, word in enumerate(run) if not word.text[0].isalpha() or at == cuts[0])
    edges = sorted({0, first, *cuts, len(run)})
    return [run[start:end] for start, end in pairwise(edges)]


def _is_beside(piece: Cell, row: list[Cell]) -> bool:
    top, bottom = max(cell.top for cell in row), min(cell.bottom for cell in row)
    is_level = bottom - SAME_LINE * piece.size < piece.top < top + 2.8 * piece.size
    return is_level and piece.left > row[-1].right - 1


def _is_below(piece: Cell, cell: Cell) -> bool:
    is_next = SAME_LINE < (cell.bottom - piece.top) / piece.size < NEXT_LINE
    return is_next and piece.left < cell.right and cell.left < piece.right


def _take_wrapped_label(rows: list[list[Cell]], beside: Cell) -> None:
    """The first cell's earlier lines passed for prose, until a cell turned up beside them."""
    highest = 2 * beside.top - rows[-1][0].bottom + SAME_LINE * beside.size
    while len(rows) > 1 and len(rows[-2]) == 1:
        above, label = rows[-2][0], rows[-1][0]
        # A label can also end level with its numbers. Then only its words show that it goes on.
        goes_on = re.match(r"[a-zåäö]{2}", label.text) and kind_of_text(above.text) == "text"
        is_alike = above.size == label.size and above.words[0].is_bold == label.words[0].is_bold
        if (
            above.top > highest and (not goes_on or above.text.endswith((".", ":")))
        ) or not is_alike:
            return
        if above.right > beside.left or not _is_below(label, above):
            return
        rows[-1][0] = Cell(above.words + label.words)
        del rows[-2]

"""The arrays in a table's cells: side by side or stacked, with titles and headers."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.read.arrays import NamedArray
from grader.read.numbers import TRUTH_WORDS, Number, has_thousands_commas, numbers_of_cell
from grader.read.table import Table
from grader.reference.problem import Flags, Floats

MOST_CUTS = 6
MOST_HEADER_ROWS = 4
MOST_NUMBERS_IN_A_CELL = 3
# A larger table holds samples or their labels, and no figure in it is ever pointed at.
MOST_LOCATED_CELLS = 100_000


@dataclass(frozen=True)
class _Grid:
    words: NDArray[Any]
    # Value, step and percent mark of each cell. The step is NaN where there is no number.
    numbers: Floats
    spots: NDArray[Any]

    @property
    def has_number(self) -> Flags:
        return np.asarray(~np.isnan(self.numbers[..., 1]))

    @property
    def filled(self) -> Flags:
        return np.asarray(self.has_number | (self.words != ""))

    def cut(self, rows: Any, columns: Any = slice(None)) -> "_Grid":
        return _Grid(*(part[rows][:, columns] for part in (self.words, self.numbers, self.spots)))


def arrays_in(table: Table, name: str = "", title: str = "") -> list[NamedArray]:
    """Cells such as 353/6 give one array for their first numbers, and one for their second."""
    texts = list({cell.text for row in table.rows for cell in row})
    thousands_comma = has_thousands_commas(texts)
    parsed = {text: numbers_of_cell(text, thousands_comma) for text in texts}
    truth_words = [text for text in texts if text.strip().lower() in TRUTH_WORDS]
    if truth_words and not _has_flags(table):
        parsed |= {text: [] for text in truth_words}
    arrays = []
    for part in range(min(max(map(len, parsed.values()), default=0), MOST_NUMBERS_IN_A_CELL)):
        above = ""
        for block in _blocks(_grid(table, parsed, part), MOST_CUTS):
            if block.has_number.any():
                arrays.append(_array(block, name, f"{title} {above}", part))
                above = ""
            else:
                above = " ".join(filter(None, [above, *block.words.flat]))[-500:]
    return arrays


def _has_flags(table: Table) -> bool:
    """Otherwise "true" is a header, over the true classes."""
    flags = Counter(TRUTH_WORDS.get(cell.text.strip().lower()) for cell in table.cells)
    return bool(flags[0] and flags[1]) and flags[0] + flags[1] > MOST_HEADER_ROWS


def _grid(table: Table, parsed: dict[str, list[Number]], part: int) -> _Grid:
    shape = (len(table.rows), len(table.rows[0]))
    grid = _Grid(np.full(shape, "", object), np.full((*shape, 3), np.nan), np.full(shape, None))
    is_located = grid.words.size <= MOST_LOCATED_CELLS
    for at, row in enumerate(table.rows):
        line = table.first_line + at if table.first_line else None
        for column, cell in enumerate(row):
            if not (numbers := parsed[cell.text]):
                grid.words[at, column] = cell.text
                continue
            number = numbers[min(part, len(numbers) - 1)]
            grid.numbers[at, column] = number[:3]
            if is_located and part < len(numbers):
                grid.spots[at, column] = cell.spot(number.start, number.end, line)
    return grid


def _blocks(grid: _Grid, cuts: int) -> Iterator[_Grid]:
    """Cut at empty columns, and where a new table begins further down, until no cut is left."""
    filled = grid.filled
    if not filled.any():
        return
    bands = _runs(np.flatnonzero(filled.any(axis=0)))
    used = np.flatnonzero(filled.any(axis=1))
    numeric = np.asarray(grid.has_number[used].any(axis=1))
    after_gap = np.diff(used) > 1
    # An empty row alone parts nothing: the rows on both sides must also differ in width.
    reshaped = (filled[used[1:]] != filled[used[:-1]]).sum(axis=1) > 1
    starts = np.flatnonzero(numeric[:-1] & (~numeric[1:] | (after_gap & reshaped))) + 1
    if cuts and len(bands) > 1:
        for band in bands:
            yield from _blocks(grid.cut(slice(None), band), cuts - 1)
    elif cuts and len(starts):
        for piece in np.split(used, starts):
            yield from _blocks(grid.cut(slice(piece[0], piece[-1] + 1)), cuts - 1)
    else:
        yield grid.cut(used, np.concatenate(bands))


def _runs(indices: NDArray[Any]) -> list[NDArray[Any]]:
    return np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)


def _array(grid: _Grid, name: str, title: str, part: int) -> NamedArray:
    first = int(grid.has_number.any(axis=1).argmax())
    above, body = grid.words[:first], grid.cut(slice(first, None))
    numeric = np.asarray(body.has_number.any(axis=0))
    # A header names several columns, or the only one. Other rows above the numbers are titles.
    is_header = [bool((row[numeric] != "").sum() >= min(2, numeric.sum())) for row in above]
    count = len(list(itertools.takewhile(bool, reversed(is_header))))
    count = min(count, MOST_HEADER_ROWS if numeric.sum() > 1 else 1)
    titles, headers = above[: first - count], above[first - count :]
    # In "Digit 0 1 2 … Total" the first row's words head their columns, as its numbers do.
    columns = _joined(np.vstack([_spread(headers), body.words[:1]]).T[numeric])
    words = body.words.copy()
    words[0, 1:][numeric[1:]] = ""
    labels = _joined(words)
    (title,) = _joined([[title.strip(), *titles.flat, *headers[:, ~numeric].flat]])
    numbers, spots = body.numbers[:, numeric], body.spots[:, numeric]
    return NamedArray(
        name,
        numbers[..., 0],
        columns if any(columns) else (),
        labels if any(labels) else (),
        title[-500:],
        steps=numbers[..., 1],
        percent=numbers[..., 2] == 1,
        spots=spots if part or any(spots.flat) else None,
        part=part,
    )


def _joined(lines: Any) -> tuple[str, ...]:
    """The words of each row. A cell that spans several places counts once."""
    return tuple(" ".join(dict.fromkeys(filter(None, line))) for line in lines)


def _spread(headers: NDArray[Any]) -> NDArray[Any]:
    """In the upper of two header rows, a merged cell also heads the empty cells after it."""
    spread = headers.copy()
    for row in spread[:-1]:
        for column in range(2, len(row)):
            row[column] = row[column] or row[column - 1]
    return spread

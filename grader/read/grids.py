"""Finding the tables in a grid of cells: side by side or stacked, with titles and headers."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.read.arrays import NamedArray
from grader.read.numbers import Number, parse_number, stored_step
from grader.reference.problem import Flags, Floats

MOST_CUTS = 6


@dataclass(frozen=True)
class _Grid:
    words: NDArray[Any]
    # Value, step and percent mark of each cell. The step is NaN where there is no number.
    numbers: Floats
    lines: NDArray[Any]

    @property
    def has_number(self) -> Flags:
        return np.asarray(~np.isnan(self.numbers[..., 1]))

    @property
    def filled(self) -> Flags:
        return np.asarray(self.has_number | (self.words != ""))

    def cut(self, rows: Any, columns: Any = slice(None)) -> "_Grid":
        return _Grid(self.words[rows][:, columns], self.numbers[rows][:, columns], self.lines[rows])


def tables_in(rows: Sequence[Sequence[Any]], name: str, first_line: int = 0) -> list[NamedArray]:
    """Cells are text or numbers. With `first_line`, the rows are lines of a file from there."""
    shape = (len(rows), max(map(len, rows), default=0))
    words = np.full(shape, "", dtype=object)
    numbers = np.full((*shape, 3), np.nan)
    parsed: dict[Any, Number | None] = {}
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            if cell not in parsed:
                parsed[cell] = _as_number(cell)
            if number := parsed[cell]:
                numbers[at, column] = number
            elif cell is not None:
                words[at, column] = " ".join(str(cell).split())
    lines = (np.arange(len(rows)) + first_line) * bool(first_line)
    tables = []
    title = ""
    for block in _blocks(_Grid(words, numbers, lines), MOST_CUTS):
        if block.has_number.any():
            tables.append(_table(block, name, title))
            title = ""
        else:
            title = " ".join(filter(None, [title, *block.words.flat]))[-500:]
    return tables


def _as_number(cell: Any) -> Number | None:
    if isinstance(cell, str):
        return parse_number(cell)
    if isinstance(cell, int | float):
        return Number(float(cell), stored_step(cell) if math.isfinite(cell) else 1.0)
    return None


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


def _table(grid: _Grid, name: str, title: str) -> NamedArray:
    first = int(grid.has_number.any(axis=1).argmax())
    above, body = grid.words[:first], grid.cut(slice(first, None))
    numeric = body.has_number.any(axis=0)
    has_words = (body.words != "").any(axis=0)
    # A header names several columns, or the only one. Other rows above the numbers are titles.
    is_header = [bool((row[numeric] != "").sum() >= min(2, numeric.sum())) for row in above]
    count = len(list(itertools.takewhile(bool, reversed(is_header))))
    count = min(count, 2 if numeric.sum() > 1 else 1)
    titles, headers = above[: first - count], above[first - count :]
    columns = [" ".join(filter(None, column)) for column in _spread(headers).T[numeric]]
    labels = [" ".join(filter(None, row)) for row in body.words]
    numbers = body.numbers[:, numeric]
    return NamedArray(
        name,
        numbers[..., 0],
        columns=tuple(columns) if count else (),
        rows=tuple(labels) if any(labels) else (),
        title=" ".join(filter(None, [title, *titles.flat, *headers[:, has_words & ~numeric].flat]))[
            -500:
        ],
        steps=numbers[..., 1],
        percent=numbers[..., 2] == 1,
        line=int(body.lines[0]) or None,
    )


def _spread(headers: NDArray[Any]) -> NDArray[Any]:
    """In the upper of two header rows, a merged cell also heads the empty cells after it."""
    spread = headers.copy()
    for row in spread[:-1]:
        for column in range(1, len(row)):
            row[column] = row[column] or row[column - 1]
    return spread

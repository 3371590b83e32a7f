"""The claims in a report's tables."""

import re
from dataclasses import dataclass, field, replace

from grader.claims.claim import Confidence
from grader.read.documents.document import CAPTION, Block, Passage, Table
from grader.read.documents.old_printed import is_numeric
from grader.report import language, matrices
from grader.report.column_claims import placed_columns
from grader.report.columns import (
    MOST,
    Column,
    Reading,
    columns_of,
    is_sizes,
    read_column,
    sums_hold,
)
from grader.report.matrices import Square
from grader.report.old_context import Context
from grader.report.old_grids import Entry, entries_of
from grader.report.placing import Placed, Run

MOST_CELLS = 3000


@dataclass
class Found:
    placed: list[Placed] = field(default_factory=list)
    # Single numbers, which are placed once every table has shown its runs.
    loose: list[tuple[list[Entry], str, str]] = field(default_factory=list)
    sizes: list[tuple[Column, str]] = field(default_factory=list)
    # How many numbers look like results.
    seen: int = 0
    cells: int = 0
    # Its cells of right and wrong answers add up to other sizes than the classes have.
    other_sizes: bool = False


def read_table(table: Table, before: Block | None, context: Context, found: Found) -> None:
    cells = len(table.rows) * len(table.rows[0])
    if found.cells + cells > MOST_CELLS:
        found.seen += sum(is_numeric(cell.text) for cell in table.cells)
        return
    found.cells += cells
    caption, title = _caption(table, before)
    answers = context.answers
    if matrix := matrices.square_in(table, context):
        _read_matrix(*matrix, caption, title, context, found)
        return
    entries = entries_of(table, answers.dataset)
    if all(entry.label is None for entry in entries):
        found.loose.append((entries, caption, title))
        return
    has_recall = any(re.search("recall|sensitiv|kanslig", entry.words.lower()) for entry in entries)
    readings = []
    for column in columns_of(entries, caption):
        if is_sizes(column, answers):
            found.sizes.append((column, title))
            continue
        found.seen += len(column.entries) + len(column.totals)
        found.other_sizes |= len(column.entries) > 3 and not sums_hold(column, answers)
        if row := matrices.placed_row(column, title, context):
            found.placed.append(row)
        elif reading := read_column(column, context, has_recall):
            readings.append(reading)
    if runs := {reading.fit.run for reading in readings if reading.is_placed}:
        # Beside the results, a column that does not say what it is may be their precision.
        readings = [_beside(one, runs) for one in readings if one.is_placed or one.column.words]
    found.placed += placed_columns(readings, title, context)


def _beside(reading: Reading, runs: set[Run]) -> Reading:
    """A column that mostly agrees with its neighbour's run needs no words of its own."""
    agrees = reading.fit.run in runs and reading.fit.hits > MOST * len(reading.column.entries)
    return replace(reading, is_placed=True, confidence=Confidence.STATED) if agrees else reading


def _read_matrix(
    square: Square, margins: Square, caption: str, title: str, context: Context, found: Found
) -> None:
    found.seen += sum(cell is not None for row in square for cell in row)
    columns = [matrices.as_column(margin, caption, context) for margin in margins]
    columns = [one for one in columns if one.entries and not one.entries[0].number.is_whole]
    found.seen += sum(len(column.entries) for column in columns)
    matrix = matrices.placed_matrix(square, title, caption, context)
    if matrix:
        found.placed.append(matrix)
    elif diagonal := matrices.diagonal_of_shares(square, caption, context):
        columns.append(diagonal)
    runs = {matrix.run} if matrix and matrix.run else set()
    readings = filter(None, (read_column(column, context, has_recall=False) for column in columns))
    placed = [one for reading in readings if (one := _beside(reading, runs)).is_placed]
    found.placed += placed_columns(placed, title, context)


def _caption(table: Table, before: Block | None) -> tuple[str, str]:
    """The words about a table, and its name. With no caption, those that lead up to it serve."""
    if table.caption:
        named = CAPTION.match(table.caption.text)
        return table.caption.text[named.end() if named else 0 :], named[0] if named else ""
    if isinstance(before, Passage) and before.kind in ("text", "heading"):
        *_, (start, end) = language.sentences_of(before)
        return before.text[start:end], ""
    return "", ""

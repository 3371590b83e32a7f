"""Confusion matrices: whole, in shares, or the one row of the class that a group studied."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from grader.claims.claim import Claim, Confidence, Confusion
from grader.claims.lexicon import methods_in
from grader.read.documents.document import Table
from grader.read.documents.old_printed import Printed, is_blank, numbers_of_cell
from grader.reference.problem import Floats
from grader.report import cues, language
from grader.report.columns import Column
from grader.report.old_context import Context
from grader.report.old_grids import Entry
from grader.report.placing import Placed, best_fit, figure_of, size_of

Square = list[list[Printed | None]]
# Labels and sums may stand on either side of the counts.
MOST_MARGIN = 6


def square_in(table: Table, context: Context) -> tuple[Square, Square] | None:
    """The block of one cell for each pair of classes, with most of its weight on the diagonal.

    With it come the columns to its right and the rows under it.
    """
    count = len(context.answers.problem.classes)
    height, width = len(table.rows), len(table.rows[0])
    if count < 3 or not (
        count <= height <= count + MOST_MARGIN and count <= width <= count + MOST_MARGIN
    ):
        return None
    cells = [[next(iter(numbers_of_cell(cell)), None) for cell in row] for row in table.rows]
    blank = np.array([[is_blank(cell.text) for cell in row] for row in table.rows])
    values = np.array([[cell.value if cell else np.nan for cell in row] for row in cells])
    values[blank] = 0
    best: tuple[float, int, int] | None = None
    for top, left in product(range(height - count + 1), range(width - count + 1)):
        square = values[top : top + count, left : left + count]
        diagonal = np.diag(square)
        is_peak = (diagonal >= square.max(axis=1)) & (diagonal > 0)
        if not np.isnan(square).any() and is_peak.sum() >= count - 2:
            best = max(best or (0, 0, 0), (float(diagonal.sum() / square.sum()), top, left))
    if not best or best[0] < 0.5:
        return None
    _, top, left = best
    rows = cells[top : top + count]
    beside = [list(column) for column in zip(*rows, strict=True)][left + count :]
    under = [row[left : left + count] for row in cells[top + count :]]
    return [row[left : left + count] for row in rows], beside + under


def _values(square: Sequence[Sequence[Printed | None]]) -> Floats:
    return np.array([[cell.value if cell else 0 for cell in row] for row in square])


def diagonal_of_shares(square: Square, caption: str, context: Context) -> Column | None:
    """A matrix of shares says of each class what a column of accuracies would."""
    values = _values(square)
    whole = 1 if values.max() <= 1 else 100
    is_shares = [
        np.isclose(values.sum(axis=axis), whole, rtol=0.04).mean() > 0.7 for axis in (0, 1)
    ]
    if not any(is_shares):
        return None
    return as_column([row[at] for at, row in enumerate(square)], caption, context)


def as_column(numbers: Sequence[Printed | None], caption: str, context: Context) -> Column:
    """One number for each class, in their order."""
    classes = context.answers.problem.classes.tolist()
    entries = [
        Entry(number, 0, (number,), ("", 0), "", "", label)
        for label, number in zip(classes, numbers, strict=True)
        if number
    ]
    return Column(entries, [], "", caption)


def placed_matrix(square: Square, title: str, caption: str, context: Context) -> Placed | None:
    """It is turned, and its zeros put first, so that its rows best add up to the classes' sizes."""
    problem = context.answers.problem
    if (_values(square) % 1).any():
        return None
    ways = [
        [[*row[-shift:], *row[:-shift]] for row in [*rows[-shift:], *rows[:-shift]]]
        for rows in (square, [list(column) for column in zip(*square, strict=True)])
        for shift in (0, 1)
    ]
    rows = max(ways, key=lambda way: (_values(way).sum(axis=1) == problem.test_sizes).sum())
    if 2 * (_values(rows).sum(axis=1) == problem.test_sizes).sum() < len(rows):
        return None
    return _placed(dict(zip(problem.classes.tolist(), rows, strict=True)), title, caption, context)


def placed_row(column: Column, title: str, context: Context) -> Placed | None:
    """What the samples of one class were taken for."""
    answers = context.answers
    classes = answers.problem.classes.tolist()
    numbers = {entry.label: entry.number for entry in column.entries}
    if set(numbers) != set(classes) or not all(number.is_whole for number in numbers.values()):
        return None
    label = max(classes, key=lambda one: numbers[one].value)
    total, size = sum(number.value for number in numbers.values()), size_of(label, answers)
    text = f"{column.words} {column.caption}"
    named = {found.what for found in language.classes_in(language.plain(text), answers.dataset)}
    is_its_size = total == size or (named == {label} and abs(total - size) < size / 10)
    if not is_its_size or 2 * numbers[label].value < size:
        return None
    own = column.words if methods_in(column.words) else text
    return _placed({label: [numbers[one] for one in classes]}, title, own, context)


def _placed(
    rows: dict[int, list[Printed | None]], title: str, caption: str, context: Context
) -> Placed | None:
    answers, text = context.answers, language.plain(caption)
    classes = answers.problem.classes.tolist()
    cells = {
        (label, given): number
        for label, row in rows.items()
        for given, number in zip(classes, row, strict=True)
        if number
    }
    if context.is_variant(text) or (context.is_foreign(text) and not cues.OWN.search(text)):
        return None
    methods = methods_in(text)
    dims = {found.what for found in language.dims_in(text, answers.dataset)}
    reading = Confusion(np.array(list(rows)), _values(list(rows.values())).astype(np.int64))
    first = next(iter(cells.values()))
    claim = Claim(
        context.source(first.passage, title),
        (reading,),
        Confidence.STATED,
        methods[0] if len(methods) == 1 else None,
        dims.pop() if len(dims) == 1 else None,
        method_hints=context.methods,
        dim_hints=context.dims,
    )
    run = None
    diagonal = [figure_of(cells[key], "right", key[0]) for key in cells if key[0] == key[1]]
    if len(diagonal) > 3:
        fit = best_fit(diagonal, answers, context.runs(methods or context.methods))
        run = fit.run if 2 * fit.hits >= len(diagonal) else None
    is_named = bool(claim.method) and not cues.COMPARES.search(text)
    return Placed(claim, tuple(cells.values()), run, cells, method_is_stated=is_named)

"""Confusion matrices, either way round, with or without labels and sums at their edges."""

import itertools
from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence
from grader.claims.meaning import Meaning
from grader.claims.provenance import Provenance
from grader.claims.tables.keys import KeyedCell
from grader.claims.tables.series import series_claims
from grader.claims.tables.sheets import Position, Sheet
from grader.reference.problem import Floats, Ints

# Labels, sums and shares may stand beside the counts.
MOST_MARGIN = 4
LOST_SHARE = 0.15


def confusion_claims(sheet: Sheet, provenance: Provenance) -> list[Claim]:
    """The matrix, and any shares for each class beside it or under it."""
    count = len(provenance.problem.classes)
    spare = [length - count for length in sheet.values.shape]
    if min(spare) < 0 or max(spare) > MOST_MARGIN:
        return []
    values = np.nan_to_num(sheet.values)
    corners = list(itertools.product(*(range(min(room, 1) + 1) for room in spare)))
    squares = {(top, left): values[top : top + count, left : left + count] for top, left in corners}
    counts = {corner: square for corner, square in squares.items() if _are_counts(square)}
    if counts:
        corner = max(counts, key=lambda corner: _fit(counts[corner], provenance))
        if claim := _matrix_claim(sheet, corner, counts[corner], provenance):
            return [claim, *_margins(sheet, corner, provenance)]
    for (top, left), square in squares.items():
        if _are_shares(square):
            is_named = sheet.meaning.within(sheet.title).subject == "confusion"
            named = replace(sheet, columns=("%" * is_named,) * len(sheet.columns))
            diagonal = [(top + at, left + at) for at in range(count)]
            return _per_class(named, diagonal, provenance)
    return []


def _orders(count: int) -> list[Ints]:
    """The cells of a square, turned either way. MATLAB has no index 0, so zeros may come last."""
    cells = np.arange(count * count).reshape(count, count)
    return [np.roll(turned, shift, (0, 1)) for shift in (0, 1) for turned in (cells, cells.T)]


def _rows_that_add_up(matrix: Floats, provenance: Provenance) -> float:
    """The share of the rows in use that add up to the size of their class."""
    sums, problem = matrix.sum(axis=1), provenance.problem
    fitting = (
        ((sums == sizes) & (sums > 0)).sum() for sizes in (problem.test_sizes, problem.train_sizes)
    )
    return float(max(fitting) / max(np.count_nonzero(sums), 1))


def _fit(square: Floats, provenance: Provenance) -> tuple[float, float]:
    rows = max(_rows_that_add_up(square.flat[order], provenance) for order in _orders(len(square)))
    return rows, -abs(square.sum() - len(provenance.key))


def _matrix_claim(
    sheet: Sheet, corner: Position, square: Floats, provenance: Provenance
) -> Claim | None:
    classes = provenance.problem.classes.tolist()
    best, _ = _fit(square, provenance)
    is_whole = abs(square.sum() / len(provenance.key) - 1) <= LOST_SHARE
    if best < 1 and not is_whole:
        return None

    def cell(at: int, label: int, taken_for: int) -> Accuracy:
        row, column = divmod(at, len(classes))
        spot = sheet.spots[corner[0] + row, corner[1] + column]
        return Accuracy(float(square.flat[at]), 1, "right", label, taken_for=taken_for, spot=spot)

    readings = [
        Accuracies(
            tuple(
                cell(at, label, taken_for)
                for label, row in zip(classes, order.tolist(), strict=True)
                if square.flat[row].any()
                for at, taken_for in zip(row, classes, strict=True)
            )
        )
        for order in _orders(len(classes))
        if _rows_that_add_up(square.flat[order], provenance) == best
    ]
    meaning = sheet.meaning.within(sheet.title)
    confidence = Confidence.LIKELY if best > 0.5 else Confidence.POSSIBLE
    if meaning.subject == "confusion" or (provenance.is_report and best > 0.5):
        confidence = Confidence.STATED
    if provenance.interrupted or not (is_whole or provenance.is_curated):
        confidence = Confidence.POSSIBLE
    name = replace(sheet.meaning, measure=None)
    return provenance.claim(sheet.name, readings, confidence, name, sheet.title)


def _margins(sheet: Sheet, corner: Position, provenance: Provenance) -> list[Claim]:
    count, claims = len(provenance.problem.classes), []
    for view, (top, left) in ((sheet, corner), (sheet.turned, corner[::-1])):
        for column in range(left + count, len(view.columns)):
            if (np.nan_to_num(view.values[top : top + count, column]) % 1).any():
                claims += _per_class(view, [(top + at, column) for at in range(count)], provenance)
    return claims


def _per_class(sheet: Sheet, positions: list[Position], provenance: Provenance) -> list[Claim]:
    return series_claims(sheet, [KeyedCell(at, Meaning(), ("", 0)) for at in positions], provenance)


def _are_counts(square: Floats) -> bool:
    return bool(((square >= 0) & (square < 1e9) & (square == np.round(square))).all())


def _are_shares(square: Floats) -> bool:
    """Whether most rows, or most columns, add up to the whole, with most of it on the diagonal."""
    return bool(np.ptp(np.diag(square))) and any(
        np.trace(square) > whole * len(square) / 2
        and np.isclose(square.sum(axis=axis), whole, rtol=0.04).mean() > 0.7
        for whole, axis in itertools.product((1, 100), (0, 1))
    )

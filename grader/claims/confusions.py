"""Confusion matrices, either way round, with or without labels and sums at their edges."""

import itertools

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence, Confusion, Reading, Unit
from grader.claims.provenance import Provenance
from grader.claims.sheets import Sheet
from grader.reference.problem import Floats, Problem

LOST_SHARE = 0.15


def confusion_claim(sheet: Sheet, provenance: Provenance) -> Claim | None:
    count = len(provenance.problem.classes)
    rows, columns = sheet.values.shape
    if not (count <= rows <= count + 2 and count <= columns <= count + 3):
        return None
    corners = list(
        itertools.product(range(min(rows - count, 1) + 1), range(min(columns - count, 1) + 1))
    )
    squares = [sheet.values[top : top + count, left : left + count] for top, left in corners]
    is_named = sheet.meaning.subject == "confusion" and not provenance.interrupted
    for square in squares:
        if readings := confusion_readings(square, provenance.problem):
            is_whole = square.sum() == len(provenance.key)
            confidence = Confidence.LIKELY if is_whole else Confidence.POSSIBLE
            confidence = Confidence.STATED if is_named and is_whole else confidence
            return provenance.claim(sheet.name, readings, confidence, sheet.meaning, sheet.line)
    for (top, left), square in zip(corners, squares, strict=True):
        if unit := _unit_of_shares(square):
            steps = [sheet.precision([top + at], left + at)[0] for at in range(count)]
            figures = tuple(
                Accuracy(float(square[at, at]), steps[at], unit, int(label))
                for at, label in enumerate(provenance.problem.classes)
            )
            confidence = Confidence.LIKELY if is_named else Confidence.POSSIBLE
            return provenance.claim(
                sheet.name, [Accuracies(figures)], confidence, sheet.meaning, sheet.line
            )
    square = np.nan_to_num(squares[-1])
    if not _are_counts(square) or abs(square.sum() / len(provenance.key) - 1) > LOST_SHARE:
        return None
    # A cell is wrong, or some predictions fell outside the matrix.
    turned = sorted(
        (square, square.T),
        key=lambda m: np.abs(m.sum(axis=1) - provenance.problem.test_sizes).sum(),
    )
    readings = [Confusion(provenance.problem.classes, matrix.astype(np.int64)) for matrix in turned]
    confidence = Confidence.STATED if is_named else Confidence.POSSIBLE
    return provenance.claim(sheet.name, readings, confidence, sheet.meaning, sheet.line)


def confusion_readings(square: Floats, problem: Problem) -> list[Reading]:
    """Each way to turn a matrix so that its rows add up to the sizes of the classes."""
    square = np.nan_to_num(square)
    if not _are_counts(square):
        return []
    counts = square.astype(np.int64)
    readings: list[Reading] = []
    # MATLAB has no index 0, so the zeros are often kept last.
    for rows, columns in ((0, 0), (1, 1)):
        for matrix in (np.roll(turned, (rows, columns), (0, 1)) for turned in (counts, counts.T)):
            sums = matrix.sum(axis=1)
            tested = sums > 0
            for sizes in (problem.test_sizes, problem.train_sizes):
                if tested.any() and (sums == sizes)[tested].all():
                    readings.append(Confusion(problem.classes[tested], matrix[tested]))
                    break
    return readings


def _are_counts(square: Floats) -> bool:
    return bool(((square >= 0) & (square < 1e9) & (square == np.round(square))).all())


def _unit_of_shares(square: Floats) -> Unit | None:
    units: dict[Unit, int] = {"fraction": 1, "percent": 100}
    for (unit, whole), axis in itertools.product(units.items(), (1, 0)):
        is_diagonal = np.trace(square) > whole * len(square) / 2
        if (
            is_diagonal
            and np.allclose(square.sum(axis=axis), whole, rtol=0.03)
            and np.ptp(np.diag(square))
        ):
            return unit
    return None

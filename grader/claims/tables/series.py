"""Some numbers of one column as a claim, with each way in which they can be read."""

from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence, Unit
from grader.claims.confidence import confidence_in, possible_units
from grader.claims.meaning import Meaning
from grader.claims.provenance import Provenance
from grader.claims.tables.keys import Entry
from grader.claims.tables.sheets import Sheet

# The class and the d of each number, and whether they are a guess.
Layout = tuple[list[tuple[int | None, int | None]], bool]
# Where a vector of accuracies does not give its values of d: the first, and the step.
USUAL_SWEEPS = ((1, 1), (5, 1), (2, 1), (3, 1), (4, 1), (2, 2), (1, 2), (5, 5), (10, 10))
# A column with this share of the classes' sizes in it is a column of sizes.
NEARLY_ALL = 0.8


def series_claims(sheet: Sheet, entries: list[Entry], provenance: Provenance) -> list[Claim]:
    """One claim, and another for a total that is not counted as the rows above it are."""
    *rows, last = entries
    if rows and rows[0].row.label is not None and last.row.label is None:
        above = sheet.values[tuple(np.transpose([row.position for row in rows]))]
        step = np.nan_to_num(sheet.steps[rows[0].position], nan=0.0)
        value, are_counts = sheet.values[last.position], not (above % 1).any()
        is_mean = abs(value - above.mean()) <= step / 2 + np.nan_to_num(sheet.steps[last.position])
        is_share = sheet.percent[last.position] or value % 1 or last.row.is_rate
        if is_mean or (are_counts and is_share and not sheet.percent[rows[0].position]):
            last = replace(last, row=replace(last.row, is_total=True))
            total = [] if is_mean and above.max() > 100 else _claim(sheet, [last], provenance)
            leeway = (step, step) if is_mean else (0, 0)
            return [*_claim(sheet, rows, provenance), *(_with_leeway(c, leeway) for c in total)]
    return _claim(sheet, entries, provenance)


def _with_leeway(claim: Claim, leeway: tuple[float, float]) -> Claim:
    """A mean of rounded figures is off by as much as they are."""
    readings = [
        Accuracies(tuple(replace(figure, leeway=leeway) for figure in reading.figures))
        for reading in claim.readings
        if isinstance(reading, Accuracies)
    ]
    return replace(claim, readings=tuple(readings))


def _claim(sheet: Sheet, entries: list[Entry], provenance: Provenance) -> list[Claim]:
    (row, column), is_alone = entries[0].position, len(entries) == 1
    header = provenance.meaning(sheet.columns[column])
    own = header.within(_shared([entry.row for entry in entries]))
    name = own.within(sheet.meaning)
    meaning = name.within(sheet.title)
    # Only its own words say whether a number counts the right answers or the wrong ones.
    measure = "both" if sheet.part else name.measure if len(sheet.columns) == 1 else own.measure
    present = [at for at, entry in enumerate(entries) if sheet.has_figure(entry.position)]
    if not present or (own.subject in ("dim", "index") and not own.measure and not own.dim):
        return []

    positions = [entries[at].position for at in present]
    figures = sheet.figures(positions, "right", provenance.is_report)
    place = sheet.place(column, provenance.source.first_index)
    place = ", ".join(filter(None, [place, sheet.rows[row][:60] * is_alone]))
    layouts = [
        ([keys[at] for at in present], is_guess)
        for keys, is_guess in _layouts([entry.row for entry in entries], meaning, provenance)
    ]
    if not layouts or all(
        abs(figure.value) < 1e-9
        for figure in figures[is_alone:]
        or [figures[0]] * (not meaning.measure)
        or [Accuracy(1, 1, "right")]
    ):
        return []
    by_class = _laid_out(figures, layouts[0], "right")
    if (sizes := _as_sizes(by_class, provenance)) and (sheet.part or not own.measure):
        is_slipped = any(
            one.value != provenance.problem.size_of(one.unit, one.label) for one in sizes.figures
        )
        return [provenance.claim(place, [sizes], Confidence.LIKELY, Meaning())] * is_slipped

    has_sign = 2 * sum(sheet.percent[position] for position in positions) > len(positions)
    units = possible_units(
        [f.value for f in figures], replace(meaning, measure=measure), has_sign, provenance
    )
    readings = [_laid_out(figures, layout, unit) for layout in layouts for unit in units]
    readings = _without_unfilled(readings, meaning) + readings
    if not readings:
        return []
    confidence = confidence_in(readings[0], meaning, provenance)
    if taken_for := _as_confusion_row(by_class, meaning, provenance):
        readings, confidence = (
            [taken_for],
            Confidence.LIKELY if provenance.is_curated else Confidence.POSSIBLE,
        )
        measure = None
    if readings[0].is_sweep:
        name = replace(name, dim=None, k=None)
    title = replace(sheet.title, dim=None, k=None) if readings[0].is_sweep else sheet.title
    return [provenance.claim(place, readings, confidence, replace(name, measure=measure), title)]


def _shared(meanings: list[Meaning]) -> Meaning:
    agreed = {
        key: value
        for key, value in vars(meanings[0]).items()
        if all(getattr(other, key) == value for other in meanings)
    }
    return Meaning(**agreed)


def _layouts(rows: list[Meaning], meaning: Meaning, provenance: Provenance) -> list[Layout]:
    classes: list[int | None] = provenance.problem.classes.tolist()
    if len({row.label for row in rows}) > 1:
        return [([(row.label, None) for row in rows], False)]
    own = None if len(rows) == 1 and rows[0].is_total and rows[0].label is None else meaning.label
    # Some groups test one class in each run, and do not say which.
    guesses = [None] if own is not None else [] if meaning.is_total else classes
    dims = [row.dim or row.k for row in rows] if len(rows) > 1 else [None]
    if len(rows) == 1 or all(dims):
        return [([(label, dim) for dim in dims], label != own) for label in [own, *guesses]]

    layouts: list[Layout] = []
    if len(rows) - len(classes) in (0, 1):
        # MATLAB has no index 0, so the zeros are often kept last. A total may follow.
        orders = [classes, [*classes[1:], 0]] if classes[0] == 0 else [classes]
        layouts += [
            ([(one, None) for one in [*order, None][: len(rows)]], False) for order in orders
        ]
    if meaning.method in (None, "subspace") and not meaning.dim:
        listed = [dims for dims in provenance.dim_lists if len(dims) == len(rows)]
        usual = [[first + step * at for at in range(len(rows))] for first, step in USUAL_SWEEPS]
        layouts += [
            ([(own, dim) for dim in sweep], not listed)
            for sweep in listed or usual
            if sweep[-1] <= provenance.problem.features
        ]
    return layouts


def _laid_out(figures: list[Accuracy], layout: Layout, unit: Unit) -> Accuracies:
    keys, is_guess = layout
    placed = (
        Accuracy(figure.value, figure.step, unit, label, dim, spot=figure.spot)
        for figure, (label, dim) in zip(figures, keys, strict=True)
    )
    return Accuracies(tuple(placed), is_guess)


def _as_sizes(reading: Accuracies, provenance: Provenance) -> Accuracies | None:
    """The figures as the sizes of the classes, in the test set or the training set."""
    units: tuple[Unit, ...] = ("tested", "trained")
    for unit in units:
        hits = sum(f.value == provenance.problem.size_of(unit, f.label) for f in reading.figures)
        if hits >= NEARLY_ALL * len(reading.figures):
            return Accuracies(tuple(replace(figure, unit=unit) for figure in reading.figures))
    return None


def _as_confusion_row(
    reading: Accuracies, meaning: Meaning, provenance: Provenance
) -> Accuracies | None:
    """What the samples of one class were taken for. The right ones may be left out."""
    cells = [figure for figure in reading.figures if figure.label is not None]
    if len(cells) < 3 or reading.is_sweep or any(cell.value % 1 for cell in cells):
        return None
    peak, total = max(cells, key=lambda cell: cell.value), sum(cell.value for cell in cells)
    label, size = peak.label, provenance.size(peak.label)
    is_whole_row = (
        abs(total - size) <= size / 5 * (label == meaning.label) and total < 2 * peak.value
    )
    if not is_whole_row:
        label = meaning.label
        cells = [cell for cell in cells if cell.label != label or cell.value]
        if label is None or total > provenance.size(label) / 2:
            return None
    return Accuracies(tuple(replace(cell, label=label, taken_for=cell.label) for cell in cells))


def _without_unfilled(readings: list[Accuracies], meaning: Meaning) -> list[Accuracies]:
    """The places that a loop did not reach are still zero. Among low values, zero is a result."""
    values = [figure.value for reading in readings[:1] for figure in reading.figures]
    highest = max(values, default=0)
    if meaning.measure == "wrong" or all(values) or highest < 0.2 or 1 < highest < 20:
        return []
    return [
        replace(reading, figures=tuple(figure for figure in reading.figures if figure.value))
        for reading in readings
        if reading.figures[0].unit in ("right", "fraction", "percent") and meaning.measure != "both"
    ]

"""Some numbers of one column as a claim, with each way in which they can be read."""

import statistics
from dataclasses import dataclass, replace

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence, Measure, Unit
from grader.claims.confidence import OVERSHOOT, confidence_in, possible_units, shares_of_a_method
from grader.claims.meaning import Meaning
from grader.claims.provenance import Provenance
from grader.claims.tables.keys import KeyedCell
from grader.claims.tables.sheets import Sheet

# The class and the d of each number, and whether they are a guess.
Layout = tuple[list[tuple[int | None, int | None]], bool]
# Where a vector of accuracies does not give its values of d: the first, and the step.
USUAL_SWEEPS = ((1, 1), (5, 1), (2, 1), (3, 1), (4, 1), (2, 2), (1, 2), (5, 5), (10, 10))
# A report's column of the classes' sizes may have this share of misprints.
MISPRINTS = 0.2


@dataclass(frozen=True)
class _Series:
    """The numbers, the ways in which they may be keyed, and what their own words say."""

    figures: list[Accuracy]
    layouts: list[Layout]
    has_percent_sign: bool
    place: str
    name: Meaning
    measure: Measure | None


def series_claims(sheet: Sheet, entries: list[KeyedCell], provenance: Provenance) -> list[Claim]:
    """One claim, and another for a total that is not counted as the rows above it are."""
    *rows, last = entries
    if not rows or rows[0].row.label is None or last.row.label is not None:
        return _claims(sheet, entries, provenance)
    first, total = rows[0].position, last.position
    above = sheet.values[tuple(np.transpose([row.position for row in rows]))]
    step, own_step = np.nan_to_num([sheet.steps[first], sheet.steps[total]]).tolist()
    are_counts = not (above % 1).any() and not sheet.percent[first]
    is_mean = abs(sheet.values[total] - above.mean()) <= step / 2 + own_step
    is_share = sheet.percent[total] or sheet.values[total] % 1 or last.row.is_rate
    if not is_mean and not (are_counts and is_share):
        return _claims(sheet, entries, provenance)
    if is_mean and are_counts:
        return _claims(sheet, rows, provenance)
    # A mean of rounded figures is off by as much as they are.
    alone = [replace(last, row=replace(last.row, is_total=True))]
    return _claims(sheet, rows, provenance) + _claims(sheet, alone, provenance, step / 2 * is_mean)


def _claims(
    sheet: Sheet, entries: list[KeyedCell], provenance: Provenance, leeway: float = 0
) -> list[Claim]:
    """Empty if they can be no result."""
    row, column = entries[0].position
    keys, header = _shared([e.row for e in entries]), provenance.meaning(sheet.columns[column])
    # A row of run times is that, whatever heads its columns.
    own = keys.within(header) if keys.is_other else header.within(keys)
    name = own.within(sheet.meaning)
    present = [at for at, entry in enumerate(entries) if sheet.has_figure(entry.position)]
    layouts = [
        ([layout[at] for at in present], is_guess)
        for layout, is_guess in _layouts(
            [e.row for e in entries], name.within(sheet.title), provenance
        )
    ]
    if not present or not layouts or _names_a_key(own):
        return []
    place = sheet.place(column, provenance.source.first_index)
    place = ", ".join(filter(None, [place, sheet.rows[row][:60] * (len(entries) == 1)]))
    # Only its own words say whether a number counts the right answers or the wrong ones.
    measure = "both" if sheet.part else name.measure if len(sheet.columns) == 1 else own.measure
    positions = [entries[at].position for at in present]
    series = _Series(
        sheet.figures(positions, (leeway, leeway), provenance.is_report),
        layouts,
        2 * sum(sheet.percent[at] for at in positions) > len(positions),
        place,
        name,
        measure,
    )
    by_class = _laid_out(series.figures, layouts[0], "right")
    if measure in (None, "both") and _lists_the_data(by_class, provenance):
        return (
            _misprinted_sizes(by_class, place, provenance)
            if sheet.part or own.subject == "size"
            else []
        )
    return _confusion_row(by_class, series, sheet.title, provenance) or _scores(
        series, sheet.title, provenance
    )


def _names_a_key(own: Meaning) -> bool:
    """Whether it is called a d or an index, and is not the results for one."""
    return own.subject in ("dim", "index") and not (own.measure or own.dim or own.k)


def _scores(series: _Series, title: Meaning, provenance: Provenance) -> list[Claim]:
    meaning, name = series.name.within(title), replace(series.name, measure=series.measure)
    values = [figure.value for figure in series.figures]
    units = possible_units(
        values, replace(meaning, measure=series.measure), series.has_percent_sign, provenance
    )
    readings = [
        _laid_out(series.figures, layout, unit) for layout in series.layouts for unit in units
    ]
    if not readings or max(map(abs, values)) < 1e-9:
        return []
    whole, readings = readings, _without_unfilled(readings, meaning) + readings
    confidence = confidence_in(readings[0], meaning, provenance)
    if not confidence and (shares := shares_of_a_method(whole, meaning, provenance)):
        readings, confidence = shares, Confidence.LIKELY
    if (
        title.says_more
        and provenance.is_report
        and not (name.measure or name.is_rate or name.method)
    ):
        confidence = min(confidence, Confidence.LIKELY)
    if readings[0].is_sweep:
        name, title = (replace(words, dim=None, k=None) for words in (name, title))
    return [provenance.claim(series.place, readings, confidence, name, title)]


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

    return _layouts_by_length(len(rows), meaning, provenance)


def _layouts_by_length(length: int, meaning: Meaning, provenance: Provenance) -> list[Layout]:
    """A vector with no keys has a number for each class, or for each d."""
    classes: list[int | None] = provenance.problem.classes.tolist()
    layouts: list[Layout] = []
    if length - len(classes) in (0, 1):
        # MATLAB has no index 0, so the zeros are often kept last. A total may follow.
        orders = [classes, [*classes[1:], 0]] if classes[0] == 0 else [classes]
        layouts += [([(one, None) for one in [*order, None][:length]], False) for order in orders]
    if meaning.method in (None, "subspace") and not meaning.dim:
        listed = [dims for dims in provenance.dim_lists if len(dims) == length]
        usual = [[first + step * at for at in range(length)] for first, step in USUAL_SWEEPS]
        layouts += [
            ([(meaning.label, dim) for dim in sweep], sweep not in listed)
            for sweep in listed + usual
            if sweep[-1] <= provenance.problem.features
        ]
    return layouts


def _laid_out(figures: list[Accuracy], layout: Layout, unit: Unit) -> Accuracies:
    keys, is_guess = layout
    placed = (
        Accuracy(figure.value, figure.step, unit, label, dim, None, figure.leeway, figure.spot)
        for figure, (label, dim) in zip(figures, keys, strict=True)
    )
    return Accuracies(tuple(placed), is_guess)


def _lists_the_data(reading: Accuracies, provenance: Provenance) -> bool:
    """Whether the figures are the classes themselves, or their sizes in either set."""
    are_labels = len(reading.figures) > 2 and all(f.value == f.label for f in reading.figures)
    misprints = sum(not _is_its_size(f, provenance) for f in _as_sizes(reading, provenance).figures)
    return are_labels or misprints <= MISPRINTS * len(reading.figures) * provenance.is_report


def _misprinted_sizes(reading: Accuracies, place: str, provenance: Provenance) -> list[Claim]:
    sizes = _as_sizes(reading, provenance)
    if len({_is_its_size(figure, provenance) for figure in sizes.figures}) == 1:
        return []
    return [provenance.claim(place, [sizes], Confidence.STATED, Meaning())]


def _as_sizes(reading: Accuracies, provenance: Provenance) -> Accuracies:
    units: tuple[Unit, ...] = ("tested", "trained")
    ways = [tuple(replace(figure, unit=unit) for figure in reading.figures) for unit in units]
    return Accuracies(max(ways, key=lambda way: sum(_is_its_size(f, provenance) for f in way)))


def _is_its_size(figure: Accuracy, provenance: Provenance) -> bool:
    return figure.value == provenance.problem.size_of(figure.unit, figure.label)


def _confusion_row(
    reading: Accuracies, series: _Series, title: Meaning, provenance: Provenance
) -> list[Claim]:
    """What the samples of one class were taken for. The right ones may be left out."""
    cells = [figure for figure in reading.figures if figure.label is not None]
    if (
        len(cells) < 3
        or not any(c.value for c in cells)
        or reading.is_sweep
        or series.has_percent_sign
        or any(c.value % 1 for c in cells)
    ):
        return []
    named = series.name.within(title).label
    peak, total = max(cells, key=lambda cell: cell.value), sum(cell.value for cell in cells)
    label, size = peak.label, provenance.size(peak.label)
    if abs(total - size) > size / 5 * (label == named) or total > 2 * peak.value:
        label, cells = named, [cell for cell in cells if cell.label != named or cell.value]
        if label is None or total > provenance.size(label) / 2:
            return []
    row = Accuracies(tuple(replace(cell, label=label, taken_for=cell.label) for cell in cells))
    confidence = Confidence.LIKELY if provenance.is_curated else Confidence.POSSIBLE
    return [
        provenance.claim(series.place, [row], confidence, replace(series.name, measure=None), title)
    ]


def _without_unfilled(readings: list[Accuracies], meaning: Meaning) -> list[Accuracies]:
    """The places that a loop did not reach are still zero. Among low values, zero is a result."""
    values = [figure.value for reading in readings[:1] for figure in reading.figures]
    usual = statistics.median_high(list(filter(None, values)) or [0])
    is_low = usual < (0.2 if max(values, default=0) <= OVERSHOOT else 20)
    if meaning.measure == "wrong" or all(values) or is_low:
        return []
    return [
        replace(reading, figures=tuple(figure for figure in reading.figures if figure.value))
        for reading in readings
        if reading.figures[0].unit in ("right", "fraction", "percent") and meaning.measure != "both"
    ]

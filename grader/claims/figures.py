"""Some cells of one column as a claim, with each way in which they can be read."""

from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Claim, Confidence, Confusion
from grader.claims.confidence import confidence_in, is_plausible
from grader.claims.keys import Keyed
from grader.claims.lexicon import Meaning, meaning_of
from grader.claims.provenance import Provenance
from grader.claims.units import possible_units
from grader.reference.problem import Floats

# The class and the d of each cell, or None for a cell that is left out.
Layout = list[tuple[int | None, int | None] | None]
# Where a vector of accuracies does not give its values of d: the first, and the step.
USUAL_SWEEPS = ((1, 1), (5, 1), (2, 1), (3, 1), (4, 1), (2, 2), (1, 2), (5, 5), (10, 10))


def figure_claim(view: Keyed, rows: list[int], column: int, provenance: Provenance) -> Claim | None:
    sheet = view.sheet
    meanings = [view.rows[row] for row in rows]
    header = meaning_of(sheet.columns[column])
    meaning = header.within(_shared(meanings), sheet.meaning)
    if header.subject == "size" and (not header.is_total or view.has_classes):
        meaning = replace(meaning, subject="size")
    values = sheet.values[rows, column]
    present = [row for row, value in zip(rows, values, strict=True) if not np.isnan(value)]
    known = sheet.values[present, column].tolist()
    if all(abs(value) < 1e-9 for value in known) or _is_no_figure(known, meaning, provenance):
        return None
    place = sheet.place(column, provenance.source.first_index)
    if len(rows) == 1:
        place = ", ".join(filter(None, [place, sheet.rows[rows[0]]]))
    if taken_for := _row_of_confusion(values, provenance):
        return provenance.claim(place, [taken_for], Confidence.POSSIBLE, meaning, sheet.line)

    largest = max(len(provenance.key), len(provenance.problem.train_labels))
    units = possible_units(known, meaning, bool(sheet.percent[rows, column].any()), largest)
    steps = dict(zip(present, sheet.precision(present, column), strict=True))
    layouts = _layouts(meanings, meaning, provenance)
    readings = [
        Accuracies(figures)
        for layout in _without_unfilled(layouts, values, meaning) + layouts
        for unit in units
        if (
            figures := tuple(
                Accuracy(float(value), steps[row], unit, *where)
                for row, value, where in zip(rows, values, layout, strict=True)
                if row in steps and where
            )
        )
    ]
    if not readings:
        return None
    if meaning.subject not in ("right", "wrong"):
        readings.sort(key=lambda reading: not is_plausible(reading, provenance))
    is_curve = readings[0].figures[0].dim is not None
    has_dims = any(row.dim or (row.k and meaning.method == "subspace") for row in meanings)
    is_placed = not is_curve or has_dims or len(rows) in map(len, provenance.dim_lists)
    confidence = (
        confidence_in(readings[0], meaning, provenance) if is_placed else Confidence.POSSIBLE
    )
    if is_curve:
        meaning = replace(meaning, dim=None, k=None)
    return provenance.claim(place, readings, confidence, meaning, sheet.line)


def _shared(meanings: list[Meaning]) -> Meaning:
    if len(meanings) == 1:
        return meanings[0]
    agreed = {
        key: value
        for key, value in vars(meanings[0]).items()
        if key != "subject" and all(getattr(other, key) == value for other in meanings)
    }
    return Meaning(**agreed)


def _is_no_figure(known: list[float], meaning: Meaning, provenance: Provenance) -> bool:
    problem = provenance.problem
    could_be_labels = max(known) <= problem.classes[-1] + 1
    if meaning.subject in ("other", "dim", "index"):
        return True
    if meaning.subject == "answer" or (meaning.subject == "class" and len(known) == 1):
        # "rätt svar" is a label when it is 7, and a count when it is 1876.
        return could_be_labels or meaning.subject == "class"
    if len(known) == 1:
        is_size = known[0] in (len(provenance.key), len(problem.train_labels))
        is_flag_or_label = could_be_labels and known[0] == round(known[0])
        return (is_size or is_flag_or_label) and not (meaning.is_rate and known[0] <= 100)
    sizes = [problem.test_sizes.tolist(), problem.train_sizes.tolist()]
    return known[: len(problem.classes)] in sizes and meaning.subject not in ("right", "wrong")


def _row_of_confusion(values: Floats, provenance: Provenance) -> Confusion | None:
    """What the samples of one class were taken for."""
    classes = provenance.problem.classes
    if len(values) != len(classes) or len(classes) < 3 or (values != np.round(values)).any():
        return None
    label = classes[[values.argmax()]]
    is_row = values.sum() == provenance.size(int(label[0])) < 2 * values.max() < 2 * values.sum()
    return Confusion(label, values[None].astype(np.int64)) if is_row else None


def _layouts(rows: list[Meaning], meaning: Meaning, provenance: Provenance) -> list[Layout]:
    classes: list[int | None] = provenance.problem.classes.tolist()
    own = meaning.label if meaning.label in classes else None
    # Some groups test one class in each run, and do not say which.
    labels = [own] if own is not None or meaning.is_total else [None, *classes]
    if len(rows) == 1:
        return [[(label, None)] for label in labels]
    if len({row.label for row in rows}) > 1:
        return [[(row.label, None) for row in rows]]
    if any(dims := [row.dim or row.k for row in rows]):
        return [[(label, dim) if dim else None for dim in dims] for label in labels]

    layouts: list[Layout] = []
    if len(rows) - len(classes) in (0, 1):
        # MATLAB has no index 0, so the zeros are often kept last. A total may follow.
        orders = [classes, [*classes[1:], 0]] if classes[0] == 0 else [classes]
        layouts += [[(label, None) for label in [*order, None][: len(rows)]] for order in orders]
    if meaning.method in (None, "subspace") and not meaning.dim:
        usual = [[first + step * at for at in range(len(rows))] for first, step in USUAL_SWEEPS]
        sweeps = [dims for dims in provenance.dim_lists if len(dims) == len(rows)] or usual
        layouts += [
            [(own, dim) for dim in dims]
            for dims in sweeps
            if dims[-1] <= provenance.problem.features
        ]
    return layouts


def _without_unfilled(layouts: list[Layout], values: Floats, meaning: Meaning) -> list[Layout]:
    """The places that a loop did not reach are still zero. Among low values, zero is a result."""
    filled = np.nan_to_num(values) != 0
    highest = values[filled].max()
    if meaning.subject == "wrong" or filled.all() or highest < 0.2 or 1 < highest < 20:
        return []
    return [[at if used else None for at, used in zip(one, filled, strict=True)] for one in layouts]

"""One column of figures as a claim: its readings, and how sure it is to be a result."""

from dataclasses import dataclass, replace

import numpy as np

from grader.claims import Claim, Confidence, Confusion, Figure, Figures, Reading
from grader.extraction.scene import Scene
from grader.extraction.sheets import Sheet
from grader.extraction.units import possible_units
from grader.extraction.vocabulary import Meaning, meaning_of
from grader.judge.precision import count_range, is_count, is_sharp, share_of
from grader.reference.problem import Floats

# The class and the d of each figure.
Layout = list[tuple[int | None, int | None]]
# Where a vector of accuracies does not give its values of d: the first, and the step.
USUAL_SWEEPS = ((1, 1), (5, 1), (2, 1), (3, 1), (4, 1), (2, 2), (1, 2), (5, 5), (10, 10))
_NO_FIGURES = ("other", "answer", "dim", "class", "index")


@dataclass(frozen=True)
class Cell:
    row: int
    meaning: Meaning


def figure_claim(
    sheet: Sheet, cells: list[Cell], column: int, scene: Scene, dim_lists: list[list[int]]
) -> Claim | None:
    shared = _shared_meaning(cells)
    header = meaning_of(sheet.columns[column])
    meaning = header.within(shared, sheet.meaning)
    if header.subject == "size" and not header.is_total:
        meaning = replace(meaning, subject="size")
    values = sheet.values[[cell.row for cell in cells], column]
    known = values[~np.isnan(values)].tolist()
    if not known or not any(known) or _is_no_figure(known, meaning, scene):
        return None
    place = sheet.place(column, scene.source.first_index)
    if len(cells) == 1 and sheet.rows[cells[0].row]:
        place = ", ".join(filter(None, [place, sheet.rows[cells[0].row]]))
    if row := _row_of_confusion(values, scene):
        return scene.claim(place, [row], Confidence.POSSIBLE, meaning, sheet.line)

    rows = [cell.row for cell in cells]
    has_sign = bool(sheet.percent[rows, column].any())
    largest = max(len(scene.key), len(scene.problem.train_labels))
    units = possible_units(known, meaning, has_sign, largest)
    present = [row for row, value in zip(rows, values, strict=True) if not np.isnan(value)]
    steps = dict(zip(present, sheet.precision(present, column), strict=True))
    readings = [
        Figures(figures)
        for layout in _layouts(cells, values, meaning, scene, dim_lists)
        for unit in units
        if (
            figures := tuple(
                Figure(float(value), steps[row], unit, *place_of)
                for row, value, place_of in zip(rows, values, layout, strict=True)
                if row in steps and place_of != _SKIPPED
            )
        )
    ]
    if not readings:
        return None
    if not meaning.subject or meaning.subject not in ("right", "wrong"):
        readings.sort(key=lambda reading: not _is_plausible(reading, scene))
    confidence = _confidence(readings[0], meaning, cells, scene)
    if readings[0].figures[0].dim:
        meaning = replace(meaning, dim=None, k=None)
    if meaning.method == "nearest" and len({cell.meaning.k for cell in cells}) > 1:
        return None
    return scene.claim(place, list[Reading](readings), confidence, meaning, sheet.line)


_SKIPPED = (None, -1)


def _shared_meaning(cells: list[Cell]) -> Meaning:
    if len(cells) == 1:
        return cells[0].meaning
    agreed = {
        key: value
        for key, value in vars(cells[0].meaning).items()
        if key != "subject" and all(getattr(cell.meaning, key) == value for cell in cells)
    }
    return Meaning(**agreed)


def _is_no_figure(known: list[float], meaning: Meaning, scene: Scene) -> bool:
    problem = scene.problem
    if meaning.subject in _NO_FIGURES and (meaning.subject != "class" or len(known) == 1):
        return not (meaning.subject == "answer" and max(known) > problem.classes[-1] + 1)
    if len(known) == 1:
        is_small = known[0] == round(known[0]) and known[0] <= problem.classes[-1] + 1
        is_size = known[0] in (len(scene.key), len(problem.train_labels))
        return (is_small or is_size) and not meaning.is_rate
    sizes = [problem.test_sizes.tolist(), problem.train_sizes.tolist()]
    return known[: len(problem.classes)] in sizes and meaning.subject != "right"


def _row_of_confusion(values: Floats, scene: Scene) -> Confusion | None:
    """What the samples of one class were taken for."""
    classes = scene.problem.classes
    if len(values) != len(classes) or len(classes) < 3 or (values != np.round(values)).any():
        return None
    label = classes[[values.argmax()]]
    is_row = values.sum() == scene.size(int(label[0])) < 2 * values.max() < 2 * values.sum()
    return Confusion(label, values[None].astype(np.int64)) if is_row else None


def _layouts(
    cells: list[Cell],
    values: Floats,
    meaning: Meaning,
    scene: Scene,
    dim_lists: list[list[int]],
) -> list[Layout]:
    classes: list[int | None] = scene.problem.classes.tolist()
    own_label = meaning.label if meaning.label in classes else None
    # Some groups test one class in each run, and do not say which.
    labels = [own_label] if own_label is not None or meaning.is_total else [None, *classes]
    if len(cells) == 1:
        return [[(label, None)] for label in labels]
    if len({cell.meaning.label for cell in cells}) > 1:
        return [[(cell.meaning.label, None) for cell in cells]]
    dims = [cell.meaning.dim or cell.meaning.k for cell in cells]
    if any(dims):
        return [[(label, dim) if dim else _SKIPPED for dim in dims] for label in labels]

    layouts: list[Layout] = []
    count = len(cells)
    if count - len(classes) in (0, 1):
        orders = [classes, [*classes[1:], classes[0]]] if classes[0] == 0 else [classes]
        layouts += [[(label, None) for label in [*order, None][:count]] for order in orders]
    if meaning.method in (None, "subspace") and not meaning.dim:
        sweeps = [dims for dims in dim_lists if len(dims) == count]
        sweeps += [[first + step * at for at in range(count)] for first, step in USUAL_SWEEPS]
        layouts += [
            [(own_label, dim) for dim in sweep]
            for sweep in sweeps
            if sweep[-1] <= scene.problem.features
        ]
    filled = np.nan_to_num(values) != 0
    if meaning.subject != "wrong" and not filled.all():
        # The places that a loop did not reach are still zero.
        partly = [
            [key if used else _SKIPPED for key, used in zip(layout, filled, strict=True)]
            for layout in layouts
        ]
        is_low = values[filled].max() < 0.2 or 1 < values[filled].max() < 20
        layouts = layouts if is_low else partly + layouts
    return layouts


def _is_plausible(reading: Figures, scene: Scene) -> bool:
    """A working classifier gets most right, and no more than all."""
    shares = [share_of(figure, scene.size(figure.label)) for figure in reading.figures]
    return max(shares) <= 1 and sum(shares) > len(shares) / 2


def _confidence(reading: Figures, meaning: Meaning, cells: list[Cell], scene: Scene) -> Confidence:
    figures = reading.figures
    sizes = [scene.size(figure.label) for figure in figures]
    are_counts = is_count(figures[0])
    is_plausible = _is_plausible(reading, scene)
    is_exported = scene.source.origin == "export"
    if scene.interrupted or (
        are_counts and len(figures) == 1 and not is_plausible and not is_exported
    ):
        return Confidence.POSSIBLE
    if are_counts and sum(figure.value for figure in figures if figure.label is not None) == len(
        scene.key
    ):
        # How many were taken for each class, which looks much like how many were right.
        return Confidence.STATED if meaning.subject == "right" else Confidence.POSSIBLE
    is_named = meaning.subject == "right" or (
        meaning.subject == "wrong" and (meaning.is_rate or are_counts)
    )
    # Without its class or its d, a number among many is only a step in some loop.
    is_placed = (
        len(cells) == 1
        or figures[0].dim is None
        or any(cell.meaning.dim for cell in cells)
        or meaning.method == "subspace"
    )
    if is_named and not meaning.is_derived:
        is_leftover = scene.source.origin == "workspace" and are_counts
        return Confidence.STATED if is_placed and not is_leftover else Confidence.LIKELY
    fits_counts = all(count_range(f, size) for f, size in zip(figures, sizes, strict=True))
    is_telling = (
        len(figures) >= len(scene.problem.classes) > 2
        and figures[0].unit == "right"
        and figures[0].dim is None
    ) or any(
        is_sharp(f, 20 * size) and f.value % 0.125 for f, size in zip(figures, sizes, strict=True)
    )
    if is_plausible and (
        (fits_counts and is_telling) or (meaning.subject == "rate" and not meaning.is_derived)
    ):
        return Confidence.LIKELY
    return Confidence.POSSIBLE

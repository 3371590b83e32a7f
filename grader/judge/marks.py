"""A mark points at one number: what it is, what the run gives, and where it stands."""

from collections.abc import Sequence
from typing import Any

from grader.claims.claim import Accuracy
from grader.claims.precision import count_range, decimals_of, in_unit, is_count
from grader.data.dataset import Dataset
from grader.judge.diagnosis import Diagnosis
from grader.judge.procedures import Match

Mark = dict[str, Any]
MOST_DECIMALS = 4


def marks_of(one: Diagnosis, others: Sequence[Diagnosis], dataset: Dataset) -> list[Mark]:
    """For each figure that the reference does not give. `others` are the claims of its table."""
    table = [figure for other in others if other.run == one.run for figure in other.figures]
    wrong = [one.figures[at] for at in one.misses] if one.figures else []
    return [
        mark(one, figure, one.reference, dataset) | _arithmetic(figure, table, dataset)
        for figure in wrong
    ]


def mark(one: Diagnosis, figure: Accuracy, run: Match | None, dataset: Dataset) -> Mark:
    source, spot, size = (
        one.claim.source,
        figure.spot,
        dataset.problem.size_of(figure.unit, figure.label),
    )
    decimals = 0 if is_count(figure) else min(decimals_of(figure.step), MOST_DECIMALS)
    printed = spot.text if spot else f"{figure.value:.{decimals}f}"
    if not one.is_telling and not is_count(figure):
        # Rounded as coarsely as "about 90%", the right value would say nothing.
        decimals = max(decimals, 1 if figure.unit.endswith("percent") else 3)
    right = (
        in_unit(run.procedure.outcome.count(run.run, figure), size, figure.unit) if run else None
    )
    found: Mark = {
        "file": source.file,
        "page": spot.page if spot else None,
        "line": spot.line if spot and source.line else None,
        "boxes": [list(box) for box in spot.boxes] if spot else [],
        "printed": printed,
        "value": figure.value,
        "right": right,
        "decimals": decimals,
        "percent": printed.endswith(("%", "nt")),
        "unit": figure.unit,
        "label": None if figure.label is None else dataset.names[figure.label],
        "dim": figure.dim,
        "size": size,
    }
    if figure.unit in ("tested", "trained"):
        found |= {"right": size, "is_size": True}
    if figure.taken_for is not None and figure.taken_for != figure.label:
        found["taken_for"] = dataset.names[figure.taken_for]
    return found


def _arithmetic(figure: Accuracy, table: Sequence[Accuracy], dataset: Dataset) -> Mark:
    """What shows that a number is wrong, with no reference to compare with."""
    size = dataset.problem.test_size(figure.label)
    if not is_count(figure):
        return {} if count_range(figure, size) else {"no_count": True}
    found: Mark = {}
    table = [other for other in table if other.taken_for is None and other.dim == figure.dim]
    pair = {other.unit: other.value for other in table if other.label == figure.label}
    if "right" in pair and "wrong" in pair and pair["right"] + pair["wrong"] != size:
        found["pair"] = [int(pair["right"]), int(pair["wrong"])]
    rows = {f.label: f.value for f in table if f.unit == figure.unit and f.label is not None}
    lacking = sum(rows.values()) - figure.value
    if figure.label is None and len(rows) == len(dataset.names) and lacking:
        found["sum"] = int(sum(rows.values()))
        found["left_out"] = [
            dataset.names[label] for label, value in rows.items() if value == lacking
        ]
    return found

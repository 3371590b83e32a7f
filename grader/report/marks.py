"""Findings that point at printed numbers: what each is, what it should be, and where it stands."""

from collections.abc import Sequence
from typing import Any

from grader.claims.claim import Accuracy
from grader.claims.precision import count_range, decimals_of, in_unit, is_count
from grader.findings import Finding, Source
from grader.read.documents.old_printed import Printed
from grader.reference.problem import Ints
from grader.report.columns import Column
from grader.report.old_context import Context
from grader.report.placing import Placed, size_of
from grader.results import Mismatch, Result

Mark = dict[str, Any]


def wrong_numbers(
    one: Placed, result: Result, code: Sequence[Result], context: Context
) -> Finding | None:
    if result.verdict != "incorrect":
        return None
    own = _same_run(result, code)
    marks = []
    for mismatch in sorted(result.mismatches, key=_reading_order):
        figure = mismatch.figure
        if mismatch.taken_for is None:
            mark = _mark(one.numbers[figure.anchor or 0], figure, mismatch.expected, context)
            mark |= _arithmetic(figure, result, context)
            mark["code_is_right"] = any(other.verdict == "correct" for other in own)
        else:
            mark = _cell_mark(mismatch, one, context)
        marks.append(mark)
    if not marks and len(result.figures) == 1:
        # With no d there is no one right value, and no d gives this one.
        figure = result.figures[0]
        marks = [
            _mark(one.numbers[0], figure, None, context) | _arithmetic(figure, result, context)
        ]
    boxes = [] if marks else [box for n in one.numbers for box in n.passage.boxes(n.start, n.end)]
    return _numbers_finding(result.source, marks, boxes, result)


def _numbers_finding(
    source: Source, marks: list[Mark], boxes: list[list[float]], result: Result | None
) -> Finding:
    values = {
        "method": result and result.method,
        "dim": result and (result.stated_dim or result.dim),
        "dim_is_stated": bool(result and result.stated_dim is not None),
        "cause": result and result.cause,
        "marks": marks,
        "boxes": boxes,
    }
    return Finding("report-numbers", "error", values, source)


def _reading_order(mismatch: Mismatch) -> tuple[bool, int, bool]:
    figure = mismatch.figure
    return figure.label is None, figure.label or 0, figure.unit != "right"


def wrong_sizes(column: Column, title: str, context: Context) -> Finding | None:
    """A column of the classes' sizes, with a slip in it."""
    problem = context.answers.problem
    totals = column.totals if len(column.entries) == len(problem.classes) else []

    def misprints(counts: Ints) -> list[Mark]:
        sizes: dict[int | None, int] = {None: int(counts.sum())}
        sizes.update(zip(problem.classes.tolist(), counts.tolist(), strict=True))
        marks = []
        for entry in (*column.entries, *totals):
            number, size = entry.number, sizes[entry.label]
            if number.is_whole and number.value != size:
                figure = Accuracy(number.value, 1, "right", entry.label)
                marks.append(_mark(number, figure, size, context) | {"is_size": True})
        return marks

    marks = min(misprints(problem.test_sizes), misprints(problem.train_sizes), key=len)
    if not marks:
        return None
    source = context.source(column.entries[0].number.passage, column.place(title))
    return _numbers_finding(source, marks, [], None)


def differs_from_code(
    one: Placed, result: Result, code: Sequence[Result], context: Context
) -> Finding | None:
    """The report's figures are not those of the code, which gives other, wrong ones."""
    own = _same_run(result, code)
    if not own or any(other.verdict in ("correct", "partial") for other in own):
        return None
    differing = [_differing(one, result, other, context) for other in own]
    if not all(differing):
        return None
    values = {"marks": differing[0], "other": str(own[0].source), "method": result.method}
    return Finding("report-differs-from-code", "warning", values, result.source)


def _differing(one: Placed, result: Result, other: Result, context: Context) -> list[Mark]:
    answers = context.answers
    counts = dict(zip(answers.problem.classes.tolist(), other.per_class, strict=False))
    if other.total == size_of(None, answers):
        counts[None] = other.correct
    printed = [(one.numbers[figure.anchor or 0], figure) for figure in result.figures] or [
        (number, Accuracy(number.value, 1, "right", label))
        for (label, given), number in one.cells.items()
        if label == given
    ]
    return [
        _mark(number, figure, in_unit(count, size, figure.unit), context)
        for number, figure in printed
        for count, size in [(counts.get(figure.label), size_of(figure.label, answers))]
        if count is not None and count not in count_range(figure, size)
    ]


def _same_run(result: Result, code: Sequence[Result]) -> list[Result]:
    dim = result.stated_dim or result.dim
    return [
        other
        for other in code
        if other.method
        and (other.method, other.dim) == (result.method, dim)
        and not other.set_aside
    ]


def _name(label: int | None, context: Context) -> str | None:
    return None if label is None else context.answers.dataset.names[label]


def _mark(number: Printed, figure: Accuracy, right: float | None, context: Context) -> Mark:
    return {
        "page": number.page,
        "line": number.passage.line,
        "printed": number.text,
        "right": right,
        "decimals": 0 if is_count(figure) else decimals_of(figure.step),
        "percent": number.text.endswith(("%", "nt")),
        "unit": figure.unit,
        "label": _name(figure.label, context),
        "size": size_of(figure.label, context.answers),
        "boxes": number.passage.boxes(number.start, number.end),
    }


def _cell_mark(mismatch: Mismatch, one: Placed, context: Context) -> Mark:
    label, given = mismatch.figure.label or 0, mismatch.taken_for or 0
    number = one.cells.get((label, given))
    mark = _mark(number or one.numbers[0], mismatch.figure, mismatch.expected, context)
    if not number:
        mark |= {"printed": "0", "boxes": []}
    return mark | ({} if given == label else {"taken_for": _name(given, context)})


def _arithmetic(figure: Accuracy, result: Result, context: Context) -> Mark:
    """What shows that a number is wrong, with no reference to compare with."""
    size = size_of(figure.label, context.answers)
    if not is_count(figure):
        return {} if count_range(figure, size) else {"no_count": True}
    found: Mark = {}
    pair = {other.unit: other.value for other in result.figures if other.label == figure.label}
    if "right" in pair and "wrong" in pair and pair["right"] + pair["wrong"] != size:
        found["pair"] = [int(pair["right"]), int(pair["wrong"])]
    rows = [row for row in result.figures if row.unit == figure.unit and row.label is not None]
    total = sum(row.value for row in rows)
    if (
        figure.label is None
        and len(rows) == len(context.answers.problem.classes)
        and total != figure.value
    ):
        found["sum"] = int(total)
        found["left_out"] = [
            _name(r.label, context) for r in rows if r.value == total - figure.value
        ]
    return found

"""Which of a group's own figures the check doubts. It tells nothing of what they should be."""

from collections.abc import Sequence

from grader.findings import Finding
from grader.results import Result
from grader.write.draft.score_table import MethodScores


def doubted_cells(
    column: MethodScores, findings: Sequence[Finding], class_names: Sequence[str]
) -> frozenset[int]:
    """Positions among the classes, with the total last. None whose error has been set aside.

    Where the errors point at single figures, it is those. Otherwise the whole result is wrong.
    """
    result = column.result
    errors = [one for one in findings if one.severity == "error" and _is_about(one, result)]
    if result.verdict != "incorrect" or not errors:
        return frozenset()
    known = {at for at, cell in enumerate((*column.cells, column.total)) if cell}
    labels = {label for error in errors for label in _labels(error, result)}
    if labels and not any(figure.label is None for figure in result.figures):
        # They gave no total, so it is the sum of these.
        labels.add(None)
    marked = {at for at, name in enumerate((*class_names, None)) if name in labels}
    return frozenset(known & marked or known)


def _is_about(error: Finding, result: Result) -> bool:
    is_of_method = "evidence" in error.values and error.values.get("method") == result.method
    return is_of_method or error.code == result.cause or error.source == result.source


def _labels(error: Finding, result: Result) -> list[str | None]:
    """The classes whose figures it points at, with None for the total."""
    values = error.values
    if result.evidence == "predictions" or values.get("method") != result.method:
        return []
    marks = [mark for mark in values.get("marks", []) if mark.get("file") == result.source.file]
    listed = values.get("mismatches", [])
    if error.source == result.source and len(listed) == values.get("mismatch_count"):
        marks += listed
    return [mark["label"] for mark in marks if mark.get("dim") in (None, result.dim)]

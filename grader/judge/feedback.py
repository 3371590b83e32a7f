"""The findings that tell a group what each result shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grader.claims.precision import decimals_of, is_count
from grader.data.dataset import Dataset
from grader.findings import Finding, Severity
from grader.reference.catalogue import OFF_BY_ONE
from grader.results import Mismatch, Result

SHOWN = 5


def findings_about(results: Sequence[Result], dataset: Dataset) -> list[Finding]:
    """One finding for each fault. The same fault in many results is told once, from the richest."""
    richness = ("predictions", "confusion", "per-class", "total")
    findings: list[Finding] = []
    told: set[object] = set()
    for result in sorted(results, key=lambda result: richness.index(result.evidence)):
        if result.verdict == "correct" and result.stated_method not in (None, result.method):
            methods = {"method": result.method, "stated": result.stated_method}
            findings.append(Finding("other-method", "warning", methods, result.source))
        if result.verdict not in ("incorrect", "variation"):
            continue
        # The report check names each wrong number where it stands, so only a cause is added.
        is_in_report = result.source.origin == "report"
        if is_in_report and result.verdict == "incorrect" and not result.cause:
            continue
        fault = (result.source.file, result.method, result.cause or (result.dim, result.correct))
        if fault in told:
            continue
        told.add(fault)
        severity: Severity = "warning" if result.set_aside else "error"
        if result.verdict == "variation":
            severity = "note"
        code = result.cause or ("possible-causes" if result.candidates else "unknown-cause")
        values = _values(
            replace(result, mismatches=()) if is_in_report else result, results, dataset
        )
        findings.append(Finding(code, severity, values, result.source))
        if result.also_off_by_one:
            findings.append(Finding(OFF_BY_ONE, severity, {**values, "also": True}, result.source))
    return findings


def _values(result: Result, results: Sequence[Result], dataset: Dataset) -> dict[str, Any]:
    problem = dataset.problem
    names = dataset.names
    classes = Counter(names[int(problem.test_labels[sample])] for sample in result.differing)
    is_whole = bool(result.predictions) and None not in result.predictions
    has_right_predictions = result.evidence in ("per-class", "total") and any(
        other.verdict == "correct"
        and other.evidence == "predictions"
        and result.method in (None, other.method)
        and result.dim in (None, other.dim)
        for other in results
    )
    return {
        "evidence": result.evidence,
        "method": result.method,
        "dim": result.dim,
        "stated_dim": result.stated_dim,
        "correct": result.correct,
        "total": result.total,
        "variation": result.verdict == "variation",
        "approximate": result.approximate,
        "also": False,
        "candidates": list(result.candidates),
        "classifier_is_right": has_right_predictions,
        "differing": len(result.differing),
        "first": [sample + result.source.first_index for sample in result.differing[:SHOWN]],
        "first_index": result.source.first_index,
        "never": [
            name for label, name in names.items() if is_whole and label not in result.predictions
        ],
        "classes": [list(pair) for pair in classes.most_common()],
        "mismatches": [_mismatch(one, names) for one in result.mismatches[: 2 * SHOWN + 1]],
        "mismatch_count": len(result.mismatches),
    }


def _mismatch(mismatch: Mismatch, names: dict[int, str]) -> dict[str, Any]:
    figure = mismatch.figure
    return {
        "label": None if figure.label is None else names[figure.label],
        "taken_for": None if mismatch.taken_for is None else names[mismatch.taken_for],
        "value": figure.value,
        "expected": mismatch.expected,
        "decimals": 0 if is_count(figure) else min(decimals_of(figure.step), 4),
        "unit": figure.unit,
    }

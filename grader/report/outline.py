"""What a finished assessment says about the report, for those who show it."""

from collections.abc import Iterable
from typing import Any

from grader.findings import Finding

ITEMS = ("data", "sizes", "vectorisation", "methods", "dim", "decision", "per-class")


def report_file(findings: Iterable[Finding]) -> str | None:
    """The name, within the hand-in, of the file that was taken as the report."""
    return next((f.source.file for f in findings if f.code == "report-taken" and f.source), None)


def marks_in(finding: Finding, file: str | None) -> list[dict[str, Any]]:
    """The finding's marks that stand in this file. One that names no file is in the finding's."""
    own = finding.source.file if finding.source else None
    marks = finding.values.get("marks", [])
    return [mark for mark in marks if file and (mark.get("file") or own) == file]


def items(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """What a reader needs to repeat the work: each item found, with page and quotation, or not."""
    found = [
        {
            "item": finding.values["item"],
            "found": finding.code == "report-item-found",
            "page": finding.source.page if finding.source else None,
            "quote": finding.values.get("quote", ""),
        }
        for finding in findings
        if finding.code in ("report-item-found", "report-item-missing")
    ]
    return sorted(found, key=lambda item: ITEMS.index(item["item"]))

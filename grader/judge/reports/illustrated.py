"""What follows from a report's pictures: notes and questions, and never an error."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.claims.claim import Evidence
from grader.findings import Finding
from grader.judge.case import Case
from grader.judge.diagnosis import Ruling
from grader.judge.reports import pictured_digits
from grader.judge.reports.charted import about_chart
from grader.judge.reports.described import described_runs


def about_illustrations(evidence: Evidence, rulings: Sequence[Ruling], case: Case) -> list[Finding]:
    pictures, dataset, group = evidence.illustrations, case.answers.dataset, case.settings.group
    report = next((one.source for one in evidence.findings if one.code == "report-taken"), None)
    findings = [finding for picture in pictures for finding in about_chart(picture, case)]
    if not report or not dataset.problem.image_shape:
        return findings
    label = None if group is None else dataset.own_label(group)
    if label is not None and not pictures:
        values = {"label": dataset.names[label], "pictures": 0}
        return [Finding("own-class", "warning", values, report, question=True)]
    findings += pictured_digits.examples_shown(pictures, dataset)
    if label is not None or any(one.called_wrong for p in pictures for one in p.specimens):
        charted = [(f.values["method"], f.values["dim"]) for f in findings if "dim" in f.values]
        runs = described_runs(pictures, rulings, charted, case)
        if any(one.code == "chart-unexplained" for one in findings):
            runs = replace(runs, is_complete=False)
        findings += pictured_digits.mislabelled(pictures, runs)
        if label is not None:
            findings.append(pictured_digits.own_class(pictures, runs, label, dataset))
    return findings


def with_charts_counted(findings: Sequence[Finding]) -> Iterator[Finding]:
    """A chart that fits a run is results for each class, and points to a d as numbers do."""
    charts = [finding for finding in findings if finding.code == "chart-fits"]
    for finding in findings:
        item = finding.values["item"] if charts and finding.code == "report-item-missing" else None
        if item == "per-class":
            place = {key: charts[0].values[key] for key in ("quote", "boxes", "is_framed")}
            yield Finding("report-item-found", "note", {"item": item, **place}, charts[0].source)
        elif item == "dim" and not finding.values["dims"]:
            dims = sorted({chart.values["dim"] for chart in charts} - {None})
            yield replace(finding, values={**finding.values, "dims": dims})
        elif finding.code in ("incomplete", "method-missing") and _has_chart(finding, charts):
            yield replace(finding, values={**finding.values, "has_chart": True})
        else:
            yield finding


def _has_chart(lacking: Finding, charts: Sequence[Finding]) -> bool:
    return any(lacking.values["method"] in (None, chart.values["method"]) for chart in charts)

"""An assessment as it counts once the teacher has set findings aside."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from grader.course.gradebook.records import finding_key
from grader.course.layout import Slot
from grader.findings import Finding
from grader.report.outline import marks_in, report_file
from grader.results import Assessment, Result
from grader.settings import Settings
from grader.telling import is_located_by

OVERRULED = "overruled"


def without_set_aside(
    assessment: Assessment, aside: Collection[str], settings: Settings, slot: Slot
) -> Assessment:
    """`aside` has the findings' keys. The results and the counts that they were about go too."""
    gone = [finding for finding in assessment.findings if finding_key(finding) in aside]
    if not gone:
        return assessment
    kept = _remaining(assessment.findings, gone)
    errors = [finding for finding in kept if finding.severity == "error"]
    results = tuple(
        replace(result, set_aside=True) if _is_overruled(result, gone, errors) else result
        for result in assessment.results
    )
    verdict = assessment.verdict
    may_change = verdict == "incorrect" or (verdict == "unchecked" and slot == "report")
    if may_change and not errors:
        from grader.judge.verdict import verdict_of

        verdict = verdict_of(results, kept, settings) if slot == "report" else "correct"
        kept = [Finding(OVERRULED, "warning")] * (
            verdict == "unchecked" != assessment.verdict
        ) + kept
    return replace(assessment, verdict=verdict, results=results, findings=tuple(kept))


def _remaining(findings: Sequence[Finding], gone: Sequence[Finding]) -> list[Finding]:
    """Without the notes that count those findings' numbers, or that say where their fault lies."""
    has_counted = any(marks_in(finding, report_file(findings)) for finding in gone)
    return [
        finding
        for finding in findings
        if finding not in gone and not (has_counted and finding.code == "report-summary")
        if not any(is_located_by(error, finding) for error in gone)
    ]


def _is_overruled(result: Result, gone: Sequence[Finding], errors: Sequence[Finding]) -> bool:
    if result.verdict != "incorrect" or any(_is_about(error, result) for error in errors):
        return False
    return not errors or any(_is_about(finding, result) for finding in gone)


def _is_about(finding: Finding, result: Result) -> bool:
    places = (str(finding.source), *finding.values.get("places", ()))
    files = {
        finding.source and finding.source.file,
        *(m.get("file") for m in finding.values.get("marks", ())),
    }
    is_same_run = result.source.file in files and finding.values.get("method") == result.method
    return str(result.source) in places or finding.code == result.cause or is_same_run

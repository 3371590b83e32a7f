"""An assessment as the JSON of the public contract."""

from typing import Any

from grader.findings import Finding
from grader.levels import by_level
from grader.results import Assessment, Result
from grader.wording import Wording


def as_json(assessment: Assessment, wording: Wording) -> dict[str, Any]:
    return {
        "verdict": assessment.verdict,
        "proof": assessment.proof,
        "results": [_result(result) for result in assessment.results],
        "findings": [finding_as_json(one, wording) for one in by_level(assessment.findings)],
    }


def _result(result: Result) -> dict[str, Any]:
    return {
        "source": str(result.source),
        "evidence": result.evidence,
        "method": result.method,
        "dim": result.dim,
        "correct": result.correct,
        "total": result.total,
        "verdict": result.verdict,
        "cause": result.cause,
        "candidates": result.candidates,
        "per_class": result.per_class or None,
        "set_aside": result.set_aside,
        "small_problem": result.small_problem
        and dict(zip(("training", "test"), result.small_problem, strict=True)),
    }


def finding_as_json(finding: Finding, wording: Wording) -> dict[str, Any]:
    source = finding.source
    return {
        "code": finding.code,
        "severity": finding.severity,
        "question": finding.question,
        "message": wording.located(finding),
        "file": source and source.file,
        "line": source and source.line,
        "page": source and source.page,
    }

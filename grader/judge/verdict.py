"""From all of a hand-in's evidence to its verdict."""

from collections.abc import Sequence
from dataclasses import replace

from grader.findings import Finding
from grader.judge.answers import Answers
from grader.judge.feedback import findings_about
from grader.reference import Method
from grader.reference.catalogue import ANSWERS_COPIED, WRONG_DIMENSION
from grader.results import Assessment, Evidence, Result, Verdict
from grader.settings import Settings

_SEVERITIES = ("error", "warning", "note")


def conclude(evidence: Evidence, answers: Answers, settings: Settings) -> Assessment:
    results = _held_to_dim(_without_spare_keys(evidence.results), settings.dim)
    findings = [*findings_about(results, answers.dataset), *evidence.findings]
    findings += _outside_allowed_dims(results, settings)
    verdict = verdict_of(results, findings, settings)
    if verdict == "unchecked":
        findings += _what_is_missing(results, answers, settings)
    findings.sort(key=lambda finding: _SEVERITIES.index(finding.severity))
    distinct = [finding for at, finding in enumerate(findings) if finding not in findings[:at]]
    return Assessment(verdict, tuple(results), tuple(distinct))


def verdict_of(
    results: Sequence[Result], findings: Sequence[Finding], settings: Settings
) -> Verdict:
    if any(finding.severity == "error" for finding in findings):
        return "incorrect"
    proven = _proven(results)
    return "correct" if proven and proven >= _required(settings) else "unchecked"


def _required(settings: Settings) -> set[Method]:
    return set(settings.methods or (("subspace",) if settings.dim else ()))


def _proven(results: Sequence[Result]) -> set[Method]:
    return {r.method for r in results if r.method and r.verdict == "correct" and not r.set_aside}


def _without_spare_keys(results: Sequence[Result]) -> list[Result]:
    """Beside real predictions in another file, a copy of the answer key is only that."""
    is_all = all(result.cause == ANSWERS_COPIED or not result.predictions for result in results)
    # One that is labelled with a method is that method's result.
    spare = [r for r in results if r.cause == ANSWERS_COPIED and not r.method and not is_all]
    return [replace(result, set_aside=True) if result in spare else result for result in results]


def _held_to_dim(results: Sequence[Result], dim: int | None) -> list[Result]:
    """Other values of d are welcome beside the required one, and not in its place."""
    subspace = [r for r in results if r.method == "subspace" and not r.set_aside]
    if dim is None or any(r.dim == dim and r.verdict == "correct" for r in subspace):
        return list(results)
    if any(r.dim == dim for r in subspace):
        return [
            replace(r, verdict="partial") if r in subspace and r.verdict == "correct" else r
            for r in results
        ]

    def held(result: Result) -> Result:
        was_stated = result.stated_dim is not None
        result = replace(result, verdict="incorrect", stated_dim=dim)
        if result.evidence == "total" and not was_stated:
            return replace(result, candidates=(WRONG_DIMENSION,))
        return replace(result, cause=WRONG_DIMENSION)

    return [
        held(r)
        if r in subspace
        and (r.verdict == "correct" or (r.verdict, r.evidence) == ("partial", "total"))
        else r
        for r in results
    ]


def _outside_allowed_dims(results: Sequence[Result], settings: Settings) -> list[Finding]:
    right = [r for r in results if r.dim and r.verdict == "correct" and not r.set_aside]
    if not settings.allowed_dims or not right:
        return []
    low, high = settings.allowed_dims
    if any(low <= (result.dim or 0) <= high for result in right):
        return []
    values = {"dim": right[0].dim, "low": low, "high": high}
    return [Finding("dimension-not-allowed", "warning", values, right[0].source)]


def _what_is_missing(
    results: Sequence[Result], answers: Answers, settings: Settings
) -> list[Finding]:
    dataset = answers.dataset
    values = {
        "data": dataset.name,
        "size": len(dataset.problem.test_labels),
        "assumed": dataset.assumed,
    }
    counted = [result for result in results if not result.set_aside]
    if not counted:
        return [Finding("no-results", "warning", values)]
    findings = []
    missing: list[Method | None] = [*sorted(_required(settings) - _proven(results))]
    for method in missing or [None]:
        partial = [
            r
            for r in counted
            if r.verdict == "partial" and (method is None or r.method in (None, method))
        ]
        if partial:
            best = max(partial, key=lambda result: (result.evidence != "total", result.total))
            details = {"evidence": best.evidence, "total": best.total, "method": best.method}
            findings.append(Finding("incomplete", "warning", values | details, best.source))
        else:
            findings.append(Finding("method-missing", "warning", values | {"method": method}))
    return findings

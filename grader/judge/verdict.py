"""The one judge: from all of a hand-in's claims to its results, its findings and its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from grader.claims.claim import Evidence
from grader.findings import Finding, Origin, Source
from grader.judge.answers import Answers
from grader.judge.case import Case, is_draft
from grader.judge.data_sets.other_data import owners_of, without_judgement
from grader.judge.diagnosis import Diagnosis, Ruling
from grader.judge.faults import findings_about
from grader.judge.reports.coverage import methods_covered
from grader.judge.reports.illustrated import about_illustrations, with_charts_counted
from grader.judge.reports.stated import about_facts, is_wrong_count
from grader.judge.rows import rows_of
from grader.judge.rules import rule_on
from grader.judge.shrunk import diagnose_all
from grader.judge.stages import locate_fault
from grader.levels import by_level
from grader.reference import METHODS, Method
from grader.results import RUN_ORIGINS, Assessment, Proof, Result, Verdict
from grader.settings import Settings

RUN_REQUIRED = "run-required"
# Strongest first.
_PROOFS: dict[Origin, Proof] = {
    **dict.fromkeys(RUN_ORIGINS, "run"),
    "export": "export",
    "saved": "export",
    "report": "report",
}


def judge(evidence: Evidence, answers: Answers, settings: Settings) -> Assessment:
    """Called once for a hand-in. Nothing changes its outcome afterwards but the teacher."""
    diagnoses = diagnose_all(evidence.claims, answers, settings)
    settings = _with_track(settings, diagnoses)
    case = Case(diagnoses, answers, settings)
    rulings = [rule_on(one, case) for one in case.diagnoses]
    results = rows_of(_without_spoilt_tables(rulings), answers.problem)
    findings = findings_about([r for r in rulings if not is_wrong_count(r)], case)
    findings += [_softened(f, case) for f in _about_the_report(evidence.findings, rulings)]
    findings += about_illustrations(evidence, rulings, case)
    findings += about_facts(evidence, rulings, case)
    findings += locate_fault(evidence.intermediates, rulings, answers)
    findings += _outside_allowed_dims(results, settings)
    findings = list(with_charts_counted([*findings, *_what_is_missing(results, findings, case)]))
    proof = _proof(results, rulings)
    findings += _stored_answers(rulings, proof)
    findings += owners_of(rulings, case)
    findings += _runs_lacking(proof, settings)
    if settings.data_is_unknown:
        results, findings = without_judgement(results, findings, rulings)
    distinct = {msgspec.json.encode(finding): finding for finding in findings}
    verdict = verdict_of(results, findings, settings)
    return Assessment(verdict, tuple(results), tuple(by_level(distinct.values())), proof)


def verdict_of(
    results: Sequence[Result], findings: Sequence[Finding], settings: Settings
) -> Verdict:
    if any(finding.severity == "error" for finding in findings):
        return "incorrect"
    # By the finding, so that the teacher can excuse a group by setting it aside.
    if any(finding.code == RUN_REQUIRED for finding in findings):
        return "unchecked"
    proven = _proven(results)
    return "correct" if proven and proven >= set(settings.required_methods) else "unchecked"


def _with_track(settings: Settings, diagnoses: Sequence[Diagnosis]) -> Settings:
    """With the methods of the only track that has all of the group's."""
    shown = {
        one.method for one in diagnoses if one.method and one.is_telling and one.status != "unknown"
    }
    fitting = [methods for methods in settings.tracks if shown and shown <= set(methods)]
    is_told = len(fitting) == 1 and not settings.required_methods
    return replace(settings, methods=fitting[0]) if is_told else settings


def _without_spoilt_tables(rulings: Sequence[Ruling]) -> list[Ruling]:
    """A table with a wrong cell gets one row, though another of its columns may be right."""

    def table(ruling: Ruling) -> object:
        return ruling.diagnosis.file, ruling.diagnosis.claim.group, ruling.diagnosis.run

    spoilt = {table(r) for r in rulings if r.decision == "error" and r.diagnosis.origin == "report"}
    return [r for r in rulings if r.decision == "error" or table(r) not in spoilt]


def _proven(results: Sequence[Result]) -> set[Method]:
    return {r.method for r in results if r.method and r.verdict == "correct" and not r.set_aside}


def _proof(results: Sequence[Result], rulings: Sequence[Ruling]) -> dict[Method, Proof]:
    right = [r.diagnosis for r in rulings if r.decision == "correct"]
    # Single figures that add up to a complete row have no such ruling.
    parts = [r.diagnosis for r in rulings if r.decision == "partial"]
    rows = {(r.method, r.source) for r in results if r.verdict == "correct" and not r.set_aside}
    right += [one for one in parts if (one.method, one.claim.source) in rows]
    sources = {
        (one.method, "export" if one.claim.is_stored else _PROOFS[one.origin]) for one in right
    }
    return {
        method: next((proof for proof in _PROOFS.values() if (method, proof) in sources), "report")
        for method in METHODS
        if method in _proven(results)
    }


def _stored_answers(rulings: Sequence[Ruling], proof: dict[Method, Proof]) -> list[Finding]:
    """Beside a run that proves the method, a script may well show results that it has saved."""
    stored = (
        r.diagnosis for r in rulings if r.decision == "correct" and r.diagnosis.claim.is_stored
    )
    first = {
        one.file: one
        for one in reversed(list(stored))
        if one.method and proof.get(one.method) != "run"
    }
    return [
        Finding(
            "stored-answers", "warning", {"method": one.method}, one.claim.source, question=True
        )
        for one in first.values()
    ]


def _runs_lacking(proof: dict[Method, Proof], settings: Settings) -> list[Finding]:
    """Where the course requires code, about the methods that are right but were never run."""
    required = settings.required_methods
    lacking = [m for m, by in proof.items() if by != "run" and (m in required or not required)]
    if not settings.require_code or not lacking or (not required and "run" in proof.values()):
        return []
    values = {"methods": lacking, "is_run_here": settings.code != "never"}
    return [Finding(RUN_REQUIRED, "warning", values)]


def _softened(finding: Finding, case: Case) -> Finding:
    """A module that fails is an error only where the hand-in lacks a right result (proof 2)."""
    source = finding.source
    if not source or not _is_failed_module(finding):
        return finding
    right = {
        o.method
        for o in case.right
        if o.is_telling and o.file != source.file and not is_draft(o.file)
    }
    if right and right >= case.required:
        return replace(finding, severity="warning", question=not is_draft(source.file))
    return finding


def _outside_allowed_dims(results: Sequence[Result], settings: Settings) -> Iterator[Finding]:
    right = [r for r in results if r.dim and r.verdict == "correct" and not r.set_aside]
    if settings.allowed_dims and right:
        low, high = settings.allowed_dims
        if not any(low <= (result.dim or 0) <= high for result in right):
            values = {"dim": right[0].dim, "low": low, "high": high}
            yield Finding("dimension-not-allowed", "warning", values, right[0].source)


def _what_is_missing(
    results: Sequence[Result], findings: Sequence[Finding], case: Case
) -> Iterator[Finding]:
    """Also beside an error, for the methods that the error is not about."""
    dataset, size = case.answers.dataset, case.answers.problem.test_size(None)
    values = {"data": dataset.name, "size": size, "assumed": dataset.assumed}
    counted = [result for result in results if not result.set_aside]
    settled = {r.method for r in counted if r.verdict in ("correct", "incorrect")}
    # A module that fails, or a number that is asked about, shows that there was something.
    has_tried = counted or any("evidence" in f.values or _is_failed_module(f) for f in findings)
    if not has_tried:
        yield Finding("no-results", "warning", values)
    for method in sorted(case.required - settled):
        yield _lacking(method, counted, values)
    if has_tried and not (case.required or settled or any(map(_is_failed_module, findings))):
        yield _lacking(None, counted, values)


def _lacking(method: Method | None, counted: Sequence[Result], values: dict[str, Any]) -> Finding:
    partial = [
        r for r in counted if r.verdict == "partial" and method in (None, r.method or method)
    ]
    if best := max(partial, key=lambda r: (r.evidence != "total", r.total), default=None):
        details = {"evidence": best.evidence, "total": best.total, "method": best.method}
        return Finding("incomplete", "warning", values | details, best.source)
    return Finding("method-missing", "warning", values | {"method": method})


def _is_failed_module(finding: Finding) -> bool:
    return finding.severity == "error" and bool(
        finding.source and finding.source.origin == "module"
    )


def _about_the_report(findings: Sequence[Finding], rulings: Sequence[Ruling]) -> Iterator[Finding]:
    """What only the rulings can add: a summary, and the d of a report that does not give it."""
    own = [r for r in rulings if r.diagnosis.origin == "report" and r.diagnosis.is_telling]
    dims = sorted(
        {r.diagnosis.dim for r in own if r.diagnosis.dim and r.decision in ("correct", "error")}
    )
    unread = {f.source.file for f in findings if f.code == "unreadable" and f.source}
    for finding in findings:
        if finding.code == "report-taken" and finding.source and finding.source.file not in unread:
            yield _report_summary(finding.source, rulings)
        if finding.code != "report-item-missing" or finding.values["item"] != "dim":
            yield finding
        elif dims or finding.values["is_named"]:
            yield replace(finding, values={"item": "dim", "dims": dims})


def _report_summary(report: Source, rulings: Sequence[Ruling]) -> Finding:
    own = [r for r in rulings if r.diagnosis.file == report.file and r.decision != "ignored"]
    asked = [r.diagnosis for r in own if r.decision in ("question", "unchecked")]
    left = sum(len(one.misses) for one in asked)
    values = {
        "checked": sum(len(r.diagnosis.figures) for r in own) - left,
        "wrong": sum(len(r.diagnosis.misses) for r in own if r.decision == "error"),
        "left": left,
    }
    return Finding("report-summary", "note", values | methods_covered(own), report)

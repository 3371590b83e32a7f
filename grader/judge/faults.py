"""From rulings to findings. One mistake is one finding, with every place where it shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.claims.claim import Accuracies, Predictions
from grader.claims.precision import counts_errors, share_of
from grader.findings import Finding, Severity, Source
from grader.judge.case import Case
from grader.judge.data_sets.dealing import DealtAnswers
from grader.judge.diagnosis import Diagnosis, Ruling
from grader.judge.marks import Mark, mark, marks_of
from grader.judge.rows import row_for
from grader.reference.catalogue import OFF_BY_ONE
from grader.results import WRONG_DATA, Result, richness

SHOWN = 5
MOST_PLACES = 20
MOST_MARKS = 300
_DIFFERS = "report-differs-from-code"
_SEVERITIES: dict[str, Severity] = {
    "error": "error",
    "question": "warning",
    "set-aside": "warning",
    "variation": "note",
}


def findings_about(rulings: Sequence[Ruling], case: Case) -> list[Finding]:
    told = [r for r in rulings if r.decision in _SEVERITIES and r.rule != "stale-output"]
    errors = [r for r in told if r.decision == "error"]
    faults: dict[object, list[Ruling]] = defaultdict(list)
    asked: dict[object, object] = {}
    for ruling in told:
        lead = _lead(ruling, errors, told)
        fault = _fault(lead)
        if lead.decision == "question":
            # The same numbers, printed and saved and reported, are one question.
            fault = asked.setdefault(_numbers(lead.diagnosis), fault)
        faults[fault].append(ruling)
    findings = [finding for same in faults.values() for finding in _findings(same, case)]
    return findings + _once_per_column([f for ruling in rulings for f in _remarks(ruling, case)])


def _once_per_column(remarks: list[Finding]) -> list[Finding]:
    """A column of counts with their shares differs from the code once, and not twice."""
    kept: dict[object, Finding] = {}
    for at, one in enumerate(remarks):
        kept.setdefault((one.source, one.values["method"]) if one.code == _DIFFERS else at, one)
    return list(kept.values())


def _lead(ruling: Ruling, errors: Sequence[Ruling], told: Sequence[Ruling]) -> Ruling:
    """The ruling on the result that this one is only another view of."""
    one = ruling.diagnosis
    if one.follows:
        parents = (r for r in told if r.diagnosis.claim is one.follows.claim)
        return next((r for r in parents if r.decision == ruling.decision), ruling)
    if ruling.decision == "question" and one.cause:
        return next((error for error in errors if error.diagnosis.cause == one.cause), ruling)
    is_stray = one.figures and one.status == "unknown" and one.origin != "report"
    if is_stray and ruling.decision in ("error", "question"):
        return next((error for error in errors if _follows_from(ruling, error.diagnosis)), ruling)
    return ruling


def _follows_from(ruling: Ruling, wrong: Diagnosis) -> bool:
    """A wrong classifier makes every figure that its own file gives wrong too."""
    one = ruling.diagnosis
    if wrong.file != one.file or one.claim.method not in (None, wrong.method):
        return False
    if wrong.is_telling:
        return not one.is_telling or not wrong.figures
    is_rounded = len(one.figures) == len(wrong.figures) and all(
        abs(shown.value - exact.value) <= shown.step / 2
        for shown, exact in zip(one.figures, wrong.figures, strict=True)
    )
    return ruling.decision == "question" and is_rounded


def _numbers(one: Diagnosis) -> object:
    if isinstance(one.reading, Predictions):
        return one.reading.labels.tobytes()
    return tuple(round(share_of(figure, 1), 3) for figure in one.figures) or one


def _fault(ruling: Ruling) -> object:
    """What the rulings that make one finding have in common."""
    one, decision = ruling.diagnosis, ruling.decision
    if one.cause:
        return decision, one.cause, one.file * (decision == "set-aside")
    if decision in ("question", "set-aside") and one.figures:
        # A report is asked about table by table and sentence by sentence, and any other file once.
        return decision, one.file, one.claim.group if one.origin == "report" else None
    return decision, one.method if decision != "variation" else None, one.origin == "report"


def _findings(same: list[Ruling], case: Case) -> Iterator[Finding]:
    rows = {ruling: row_for(ruling.diagnosis, case.answers.problem) for ruling in same}

    def weight(ruling: Ruling) -> tuple[object, ...]:
        one = ruling.diagnosis
        return (
            ruling.decision == "error",
            not one.follows,
            not one.claim.small,
            one.origin != "report",
            richness(rows[ruling]),
        )

    lead = max(same, key=weight)
    one, row, code = lead.diagnosis, rows[lead], _code(lead)
    marks = {
        other: []
        if other.claim.small
        else marks_of(other, case.table_of(other), case.answers.dataset)
        for other in (ruling.diagnosis for ruling in same)
    }
    # An error in code is told in its own words, and its marks are only those in the report.
    pointed = [other for other in marks if other.origin == "report" or code == "unexplained-number"]
    elsewhere = [
        o
        for o in marks
        if o.claim.source != row.source and not (o.figures and o.claim.group == one.claim.group)
    ]
    values = _values(one, row, marks[one], case) | {
        "variation": lead.decision == "variation",
        "admitted": one.cause in one.claim.admits,
        "places": list(dict.fromkeys(str(other.claim.source) for other in elsewhere))[:MOST_PLACES],
        "marks": [m for o in pointed for m in marks[o] if lead.decision != "variation"][
            :MOST_MARKS
        ],
    }
    values |= _about_the_data(code, lead, marks, case)
    finding = Finding(
        code, _SEVERITIES[lead.decision], values, row.source, lead.decision == "question"
    )
    yield finding
    if row.also_off_by_one:
        yield replace(finding, code=OFF_BY_ONE, values={**values, "also": True, "marks": []})


def _about_the_data(
    code: str, lead: Ruling, marks: dict[Diagnosis, list[Mark]], case: Case
) -> dict[str, Any]:
    """The values of a finding about a result that is, or may be, from another data set."""
    if code in WRONG_DATA:
        # Every figure differs for one reason, and the right ones would be there to copy.
        reported = [one for one in marks if one.origin == "report"]
        shown = [mark for one in reported if one.file == reported[0].file for mark in marks[one]]
        return {
            "is_error": lead.decision == "error",
            "marks": [],
            "mismatches": [],
            "boxes": [box for mark in shown for box in mark["boxes"]],
            "shown_in": reported[0].file if reported else None,
        }
    # Without the course's other sets, a result from one of them cannot be traced.
    is_untraced = case.settings.data_is_drawn and not isinstance(case.answers, DealtAnswers)
    return {"may_be_other_data": True} if is_untraced and code == "unknown-cause" else {}


def _code(ruling: Ruling) -> str:
    one = ruling.diagnosis
    if one.cause:
        return one.cause
    if ruling.rule == "second-problem":
        return ruling.rule
    if ruling.decision == "variation":
        return "extra-work"
    if one.claim.small:
        return "small-problem-differs"
    if one.figures and ruling.decision == "question" and not one.candidates:
        return "unexplained-number"
    if one.figures and one.origin == "report":
        return "report-numbers"
    return "possible-causes" if one.candidates else "unknown-cause"


def _values(one: Diagnosis, row: Result, marks: list[Mark], case: Case) -> dict[str, Any]:
    dataset = case.answers.dataset
    classes = Counter(dataset.names[int(dataset.problem.test_labels[at])] for at in row.differing)
    is_whole = bool(row.predictions) and None not in row.predictions
    has_right_predictions = bool(one.figures) and any(
        not other.figures and one.method in (None, other.method) and one.dim in (None, other.dim)
        for other in case.right
    )
    mismatches = [
        m | {"expected": m["right"], "taken_for": m.get("taken_for")}
        for m in marks
        if m["right"] is not None and row.source.origin != "report"
    ]
    return {
        "evidence": row.evidence,
        "method": row.method,
        "dim": row.dim,
        "stated_dim": row.stated_dim,
        "dim_is_stated": row.dim in (row.stated_dim, *one.claim.dim_hints),
        "correct": row.correct,
        "total": row.total,
        "cause": row.cause,
        "approximate": row.approximate,
        "also": False,
        "small": bool(one.claim.small),
        "candidates": list(row.candidates),
        "classifier_is_right": has_right_predictions
        and (one.status == "unknown" or bool(one.match.procedure.miscount)),
        "is_own": _has_given_them(one, marks, case),
        "differing": len(row.differing),
        "first": [sample + row.source.first_index for sample in row.differing[:SHOWN]],
        "first_index": row.source.first_index,
        "never": [
            name
            for label, name in dataset.names.items()
            if is_whole and label not in row.predictions
        ],
        "classes": [list(pair) for pair in classes.most_common()],
        "mismatches": mismatches[: 2 * SHOWN + 1],
        "mismatch_count": len(mismatches),
    }


def _has_given_them(one: Diagnosis, marks: list[Mark], case: Case) -> bool:
    """Whether the group's own code or results hold the right value of each of these marks."""
    is_by_class = not any("taken_for" in mark for mark in marks)
    return all(mark["dim"] in (None, one.dim) for mark in marks) and any(
        other.run == one.run and other.is_complete and (is_by_class or not other.figures)
        for other in case.right
        if other.is_telling and not other.is_sweep and other.origin != "report"
        # A run on a small problem gave none of these figures.
        if not other.claim.small
    )


def _remarks(ruling: Ruling, case: Case) -> Iterator[Finding]:
    """What is said about a claim beside any fault in it."""
    one, claim = ruling.diagnosis, ruling.diagnosis.claim
    whole_file = Source(one.file)
    if ruling.rule == "stale-output":
        yield Finding("stale-output", "warning", {}, whole_file)
    elif ruling.rule == "abandoned-draft":
        yield Finding("draft-set-aside", "note", {}, whole_file)
    elif ruling.rule == "unknown-data":
        yield Finding("data-assumed", "warning", {}, whole_file, question=True)
    elif ruling.rule == "no-unique-answer":
        severity: Severity = "note" if case.right_for(one) else "warning"
        yield Finding("no-unique-answer", severity, {"dim": claim.dim or one.match.dim}, whole_file)
    elif one.status == "right" and one.is_telling and ruling.decision != "ignored":
        if claim.method not in (None, one.method) and one.method:
            methods = {"method": one.method, "stated": claim.method}
            yield Finding("other-method", "warning", methods, claim.source, question=True)
        if one.figures and claim.measure == (
            "right" if counts_errors(one.figures[0].unit) else "wrong"
        ):
            yield Finding(
                "other-measure", "warning", {"stated": claim.measure}, claim.source, question=True
            )
        if claim.source.origin == "report" and not one.is_sweep:
            yield from _against_own_code(one, case)


def _against_own_code(one: Diagnosis, case: Case) -> Iterator[Finding]:
    """The report is right, but the group's code gives other figures for that run."""
    assert isinstance(one.reading, Accuracies)
    own = [
        other
        for other in case.diagnoses
        if (other.method, other.dim) == (one.method, one.dim) and not other.figures
        if other.status == "right"
        or (not other.claim.small and (other.cause or other.claim.confidence))
    ]
    run = own[0].own_run if own and all(other.status != "right" for other in own) else None
    if run and len(run.procedure.outcome.truth) == case.answers.problem.test_size(None):
        gaps = run.procedure.outcome.gaps(one.reading)[run.run]
        marks = [
            mark(one, f, run, case.answers.dataset)
            for f, gap in zip(one.figures, gaps, strict=True)
            if gap
        ]
        values = {"marks": marks, "other": str(own[0].claim.source), "method": one.method}
        yield from [Finding(_DIFFERS, "warning", values, one.claim.source)] * bool(marks)

"""The rules and findings for results that are not about the data that the judge holds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.claims.claim import Confidence
from grader.findings import Finding
from grader.judge.case import Case
from grader.judge.data_sets.tracing import is_unexplained, trace
from grader.judge.diagnosis import Diagnosis, Ruling
from grader.results import ORIGINAL_DATA, OTHER_DATA, RUN_ORIGINS, WRONG_DATA, Result

OWNER = "other-data-owner"
NOT_AT_HAND = "data-not-at-hand"
# These hold the hand-in against the test samples, or tell how well its results agree.
_ABOUT_THE_SET = ("incomplete", "report-summary", "example-mislabelled", "residuals-wrong")
# A fit that is likelier than this to be an accident is not worth the teacher's time.
MOST_LUCK_TOLD = 0.5


def wrong_data(one: Diagnosis, case: Case) -> Ruling | None:
    """It is right for other data, and stands in the place of the group's own result.

    Beside the group's own, or for a method that is not theirs, it may be quoted to compare with.
    """
    if one.cause not in WRONG_DATA:
        return None
    right = [other for other in case.right if other.is_telling]
    vouching = case.right_for(one, right)
    # A file of results may be older than a report that is right for the group's own data.
    is_beside_own = any(other.origin in (one.origin, "report") for other in vouching)
    if case.required:
        is_optional = one.method is not None and one.method not in case.required
    else:
        is_optional = bool(right) and not vouching
    may_be_published = one.cause == ORIGINAL_DATA and vouching and not one.claim.is_plain
    return Ruling(one, "question" if is_beside_own or is_optional or may_be_published else "error")


def data_not_at_hand(one: Diagnosis, case: Case) -> Ruling | None:
    """The group has a set that the judge lacks. Its results are shown as stated, and not judged."""
    claim = one.claim
    if not case.settings.data_is_unknown or (one.origin in RUN_ORIGINS and not claim.is_stored):
        return None
    methods, dims = claim.method_hints, claim.dim_hints
    hinted = methods[0] if len(methods) == 1 else None
    method = claim.method or ("subspace" if claim.dim or one.is_sweep else hinted)
    is_named = claim.confidence == Confidence.STATED and method and not one.is_guess
    if one.status == "key" or not (one.is_telling or is_named):
        return Ruling(one, "ignored")
    dim = claim.dim or (dims[0] if len(dims) == 1 and not one.is_sweep else None)
    as_stated = Diagnosis(
        claim,
        "unknown",
        one.match,
        one.is_telling,
        one.is_complete,
        method,
        dim if method == "subspace" else None,
    )
    return Ruling(as_stated, "partial")


def without_judgement(
    results: Sequence[Result], findings: Sequence[Finding], rulings: Sequence[Ruling]
) -> tuple[list[Result], list[Finding]]:
    """The rows and findings that hold although the group's set is not at hand."""
    shown = {
        r.diagnosis.claim.source
        for r in rulings
        if r.rule == NOT_AT_HAND and r.decision == "partial"
    }
    proven = {r.diagnosis.method for r in rulings if r.decision == "correct"}
    # Single figures that add up to a whole row prove nothing here.
    rows = [
        replace(row, verdict="partial") if row.source in shown and row.method not in proven else row
        for row in results
    ]
    kept = [finding for finding in findings if finding.code not in _ABOUT_THE_SET]
    return rows, kept + [Finding(NOT_AT_HAND, "warning", question=True)] * bool(shown)


def owners_of(rulings: Sequence[Ruling], case: Case) -> Iterator[Finding]:
    """Whose data each result fits. These name other groups, so they are for the teacher alone."""
    told: dict[tuple[str, ...], Finding] = {}
    for ruling in rulings if not case.settings.data_is_unknown else ():
        one = ruling.diagnosis
        is_sure = one.cause == OTHER_DATA
        is_doubted = ruling.decision in ("error", "question") and is_unexplained(one)
        traced = trace(one, case.answers) if (is_sure and not one.follows) or is_doubted else None
        if traced and traced.owners and traced.luck < MOST_LUCK_TOLD:
            values = {"groups": list(traced.owners), "is_sure": is_sure, "slips": traced.slips}
            finding = Finding(OWNER, "warning", values, one.claim.source, question=True)
            if traced.owners not in told or is_sure > told[traced.owners].values["is_sure"]:
                told[traced.owners] = finding
    yield from told.values()

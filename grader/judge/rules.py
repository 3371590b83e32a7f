"""The rules of judgement. For each claim, the first rule that applies decides.

docs/causes.md lists them in the same order. Those that can find an error are in proofs.py,
but for the one about other data, in data_sets/.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from grader.claims.claim import Confidence
from grader.claims.meaning import meaning_of
from grader.claims.precision import count_range
from grader.judge import proofs
from grader.judge.case import FAR, Case, is_draft
from grader.judge.data_sets import other_data
from grader.judge.diagnosis import Diagnosis, Ruling
from grader.judge.lone_numbers import possible_causes
from grader.reference.catalogue import (
    OFF_BY_ONE,
    SLASH_DIVISION,
    TESTED_ON_TRAINING,
    VARIATIONS,
    WRONG_DIMENSION,
)

# A sweep proves the method if none of its points leaves more counts open than this.
MOST_OPEN_COUNTS = 4


def rule_on(one: Diagnosis, case: Case) -> Ruling:
    for name, rule in RULES.items():
        if ruling := rule(one, case):
            # What nothing explains on a small problem may be the doing of that problem.
            is_unsure = one.claim.small and one.status == "unknown" and ruling.decision == "error"
            decision = "question" if is_unsure else ruling.decision
            return replace(ruling, decision=decision, rule=ruling.rule or name)
    return Ruling(one, "question", "question")


def _scratch_work(one: Diagnosis, case: Case) -> Ruling | None:
    """What is not meant as a result counts only if it is right, or if a known cause gives it."""
    claim = one.claim
    if one.status == "right":
        is_scratch = not (one.is_telling or one.figures or claim.confidence)
    elif _is_only_an_index(one, case):
        is_scratch = True
    elif not claim.confidence or (claim.is_doubtful and one.origin != "printed"):
        is_scratch = not _gives_itself_away(one, case)
    elif one.status == "key":
        is_scratch = claim.confidence < Confidence.STATED
    elif one.figures:
        is_counter = not one.is_telling and claim.confidence < Confidence.STATED
        is_scratch = is_counter and one.status == "unknown" and one.origin != "report"
    else:
        is_excerpt = not one.is_complete and one.status == "unknown" and bool(case.right_for(one))
        is_scratch = is_excerpt or not one.is_telling
    return Ruling(one, "ignored") if is_scratch else None


def _is_only_an_index(one: Diagnosis, case: Case) -> bool:
    """The index that `min` returns is often kept beside the label made from it."""
    if one.figures or not one.match.procedure.shifted:
        return False
    if one.cause != OFF_BY_ONE:
        return any(o.cause == one.cause and not o.match.procedure.shifted for o in case.diagnoses)
    # A file with another such index beside its labels is a whole workspace, and no chosen results.
    is_workspace = any(
        other.file == one.file and other.cause == OFF_BY_ONE and case.right_for(other)
        for other in case.diagnoses
    )
    is_chosen = one.origin == "export" and not is_workspace
    is_given = one.claim.confidence == Confidence.STATED or is_chosen
    is_counted = any(other.follows is one for other in case.diagnoses)
    return bool(case.right_for(one)) or not (is_given or is_counted)


def _gives_itself_away(one: Diagnosis, case: Case) -> bool:
    """Whether its values alone show that it is a result."""
    if one.figures and one.is_telling:
        if one.origin in ("report", "export") and one.agreement >= proofs.NEARLY_ALL:
            return True
        # Nearly no right answers, or the same figure over and over, fit many mistakes by chance.
        if one.match.procedure.shifted or len({figure.value for figure in one.figures}) < 3:
            return False
    is_diagnosed = one.status == "caused" and one.cause
    return bool(is_diagnosed) and (one.cause == SLASH_DIVISION or not case.right_for(one))


def _unknown_data(one: Diagnosis, case: Case) -> Ruling | None:
    """Where nobody chose the data, what does not fit it may be right for the group's own."""
    if not case.answers.dataset.assumed or any(other.is_complete for other in case.right):
        return None
    if one.status == "right":
        fits = one.origin != "report" or any(other.is_telling for other in case.right)
    elif one.figures:
        fits = one.is_telling and one.status != "unknown" and not one.match.procedure.shifted
    else:
        fits = one.status == "caused" or (one.is_complete and one.origin == "export")
    return None if fits else Ruling(one, "unchecked")


def _no_unique_answer(one: Diagnosis, case: Case) -> Ruling | None:
    return Ruling(one, "unchecked") if one.status == "open" else None


def _stale_output(one: Diagnosis, case: Case) -> Ruling | None:
    return Ruling(one, "set-aside") if case.is_stale(one) else None


def _abandoned_draft(one: Diagnosis, case: Case) -> Ruling | None:
    """A file that is named as a draft does not count beside another that is right."""
    if one.status == "right" or one.origin == "report":
        return None
    others = [o for o in case.right if o.is_telling and o.file != one.file and not is_draft(o.file)]
    # test.m is as often the real thing, so there the other file must have the same method.
    is_trial = re.fullmatch(r"test\w{0,3}", PurePosixPath(one.file).stem.lower())
    is_spare = others if is_draft(one.file) else is_trial and case.right_for(one, others)
    return Ruling(one, "set-aside") if is_spare else None


def _derived(one: Diagnosis, case: Case) -> Ruling | None:
    """Figures share the fate of the result that they were counted from."""
    if not one.follows:
        return None
    parent = rule_on(one.follows, case)
    if parent.decision not in ("partial", "variation", "ignored"):
        return replace(parent, diagnosis=one)
    has_right_figures = any(other.figures and other.file == one.file for other in case.right)
    is_innocent = parent.decision == "partial" or one.may_be_variation or has_right_figures
    return Ruling(one, "question" if one.claim.is_plain and not is_innocent else "ignored")


def _agrees(one: Diagnosis, case: Case) -> Ruling | None:
    """Complete evidence proves a method. So does a total that no known mistake gives too."""
    if one.status != "right":
        return None
    are_totals = one.figures and not any(f.label is not None or any(f.leeway) for f in one.figures)
    is_proof = _totals_prove(one, case) if are_totals else one.is_complete
    return Ruling(one, "correct" if is_proof else "partial")


def _totals_prove(one: Diagnosis, case: Case) -> bool:
    if one.is_telling:
        size = case.answers.problem.test_size(None)
        return all(len(count_range(figure, size)) <= MOST_OPEN_COUNTS for figure in one.figures)
    is_pinned = one.dim or one.method in ("centroid", "nearest")
    # Trying every cause takes seconds, and a run that is proven already needs no more.
    is_needed = not any(other.is_complete and other.run == one.run for other in case.right)
    if not (is_pinned and is_needed):
        return False
    return set(possible_causes(one, case.answers)) <= {*VARIATIONS, WRONG_DIMENSION}


def _variation(one: Diagnosis, case: Case) -> Ruling | None:
    """A sound method other than the assigned one, or a cause that the group's own words name."""
    if one.claim.neighbours and not one.cause:
        # A vote can be drawn or weighted in more ways than the catalogue knows.
        return Ruling(one, "question" if one.figures else "variation")
    if not one.may_be_variation:
        return None
    return Ruling(one, "variation" if one.cause or case.right else "question")


def _extra_work(one: Diagnosis, case: Case) -> Ruling | None:
    """A further classifier beside a proven one is welcome, as is a score on the training set."""
    vouching = case.right_for(one)
    if vouching and one.cause == TESTED_ON_TRAINING:
        return Ruling(
            replace(one, claim=replace(one.claim, admits=frozenset([one.cause]))), "variation"
        )
    if one.figures or not vouching or one.cause == WRONG_DIMENSION:
        return None
    # A faulty centroid method is nearest to lines through the origin.
    may_be_centroids = one.dim == 1 and one.agreement > FAR and all(o.dim != 1 for o in vouching)
    is_garbled = one.status == "unknown" and one.agreement < FAR
    if may_be_centroids or is_garbled or _poses_as_the_result(one, vouching):
        return None
    return Ruling(replace(one, cause=None, candidates=()), "variation")


def _poses_as_the_result(one: Diagnosis, vouching: list[Diagnosis]) -> bool:
    claim = one.claim
    beside = [other for other in vouching if other.file == one.file]
    if not beside:
        # By itself in a file, it is that file's result, unless some name sets it apart.
        is_plain = claim.is_plain and not meaning_of(PurePosixPath(one.file).stem).says_more
        return is_plain or bool(one.cause)
    has_named_peer = any(other.claim.confidence == Confidence.STATED for other in beside)
    is_named = claim.confidence == Confidence.STATED and claim.is_plain
    return is_named and bool(claim.method or claim.dim or not has_named_peer)


# What no rule decides is a question.
RULES: dict[str, Callable[[Diagnosis, Case], Ruling | None]] = {
    "scratch-work": _scratch_work,
    other_data.NOT_AT_HAND: other_data.data_not_at_hand,
    "unknown-data": _unknown_data,
    "no-unique-answer": _no_unique_answer,
    "stale-output": _stale_output,
    "abandoned-draft": _abandoned_draft,
    "derived": _derived,
    "not-as-required": proofs.not_as_required,
    "agrees": _agrees,
    "wrong-data": other_data.wrong_data,
    "variation": _variation,
    "known-mistake": proofs.known_mistake,
    "wrong-figures": proofs.wrong_figures,
    "impossible": proofs.impossible,
    "no-right-result": proofs.no_right_result,
    "extra-work": _extra_work,
}

"""The rules of judgement. For each claim, the first rule that applies decides.

docs/causes.md lists the same rules in the same order. Only those that return `ERROR` accuse.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

import numpy as np

from grader.claims.claim import Accuracy, Confidence
from grader.claims.meaning import meaning_of
from grader.claims.precision import count_range, is_count, is_round, is_sharp
from grader.judge.case import FRESH, MOSTLY, Case, is_draft
from grader.judge.diagnosis import Diagnosis, is_complete
from grader.judge.lone_numbers import fitting_runs, possible_causes
from grader.judge.matching import CHANCE_AGREEMENT
from grader.reference import solve
from grader.reference.catalogue import OFF_BY_ONE, SLASH_DIVISION, VARIATIONS, WRONG_DIMENSION

Decision = Literal[
    "correct", "partial", "variation", "error", "question", "set-aside", "unchecked", "ignored"
]
# With words in its name that may set it apart, this much of a table must be one run's.
NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Ruling:
    """A rule may know more than the diagnosis did, and then gives it back amended."""

    diagnosis: Diagnosis
    decision: Decision
    rule: str = ""


Rule = Callable[[Diagnosis, Case], Ruling | None]


def rule_on(one: Diagnosis, case: Case) -> Ruling:
    for name, rule in RULES.items():
        if ruling := rule(one, case):
            return replace(ruling, rule=ruling.rule or name)
    raise AssertionError("the last rule applies to every claim")


def _scratch_work(one: Diagnosis, case: Case) -> Ruling | None:
    """What nothing calls a result counts only if it is right, or if a known cause gives it."""
    claim, procedure = one.claim, one.match.procedure
    if one.status == "right":
        return None if one in case.right or case.is_stale(one) else Ruling(one, "ignored")
    is_vouched_for = bool(case.right_for(one))
    if procedure.shifted and not one.figures and one.status == "caused":
        # The index that min returns is often kept beside the label made from it.
        is_used = (
            claim.confidence == Confidence.STATED
            or claim.source.origin == "export"
            or any(o.follows is one for o in case.diagnoses)
        )
        is_twin = procedure.cause and any(
            o.cause == one.cause and not o.match.procedure.shifted for o in case.diagnoses
        )
        if is_twin or (one.cause == OFF_BY_ONE and (is_vouched_for or not is_used)):
            return Ruling(one, "ignored")
    # Nearly no right answers, or the same figure over and over, fit many mistakes by chance.
    is_chance = (
        one.figures
        and one.is_telling
        and (procedure.shifted or len({f.value for f in one.figures}) < 3)
    )
    is_diagnosed = one.cause and one.status == "caused" and not is_chance
    if claim.confidence == Confidence.POSSIBLE or (
        claim.is_doubtful and claim.source.origin != "printed"
    ):
        is_slash = procedure.miscount and not one.is_telling and not one.may_be_variation
        is_set_out = claim.source.origin in ("report", "export") and one.is_telling and one.figures
        if is_set_out and one.agreement >= NEARLY_ALL:
            return None
        is_scratch = not is_diagnosed or (is_vouched_for and not is_slash)
    elif one.status == "key":
        is_scratch = claim.confidence < Confidence.STATED
    elif one.figures:
        is_counter = (
            not one.is_telling
            and claim.confidence == Confidence.LIKELY
            and claim.source.origin != "report"
        )
        is_scratch = is_counter and one.status == "unknown"
    else:
        is_part = not is_complete(one.reading, case.answers.problem)
        is_scratch = not one.is_telling or (is_part and is_vouched_for and one.status == "unknown")
    return Ruling(one, "ignored") if is_scratch else None


def _unknown_data(one: Diagnosis, case: Case) -> Ruling | None:
    """Where nobody chose the data, what does not fit it may be right for the group's own."""
    if not case.answers.dataset.assumed:
        return None
    is_reproduced = (
        one.is_telling
        and one.status in ("right", "caused", "derived")
        and not (one.figures and one.match.procedure.shifted)
    )
    has_its_length = (
        not one.figures
        and one.claim.source.origin == "export"
        and is_complete(one.reading, case.answers.problem)
    )
    is_right_figure = one.status == "right" and (
        one.claim.source.origin != "report" or any(o.is_telling for o in case.right)
    )
    return None if is_reproduced or has_its_length or is_right_figure else Ruling(one, "unchecked")


def _no_unique_answer(one: Diagnosis, case: Case) -> Ruling | None:
    return Ruling(one, "unchecked") if one.status == "open" else None


def _derived(one: Diagnosis, case: Case) -> Ruling | None:
    """Figures share the fate of the result that they were counted from."""
    if not one.follows:
        return None
    parent = rule_on(one.follows, case)
    if parent.decision in ("error", "question", "set-aside", "unchecked"):
        return replace(parent, diagnosis=one)
    is_given_as_the_result = (
        one.claim.is_plain
        and parent.decision != "partial"
        and not parent.diagnosis.may_be_variation
        and not any(o.figures and o.file == one.file for o in case.right)
    )
    return Ruling(one, "question" if is_given_as_the_result else "ignored")


def _stale_output(one: Diagnosis, case: Case) -> Ruling | None:
    return Ruling(one, "set-aside") if case.is_stale(one) else None


def _second_problem(one: Diagnosis, case: Case) -> Ruling | None:
    """A module is right only once it has also solved a problem that it cannot have seen."""
    retest = one.claim.retest
    if not retest or one.status != "right" or not one.method:
        return None
    if (labels := retest.labels) is None:
        return Ruling(one, "partial")

    def is_solved(dim: int | None) -> bool:
        decisions = solve(retest.problem, one.match.method, dim or 1)
        return bool(
            decisions.accepts(np.arange(len(labels)), labels)[-1].all() or not decisions.unique[-1]
        )

    follows_dim = one.claim.dim and one.method == "subspace"
    if is_solved(retest.dim if follows_dim else one.dim):
        return None
    if follows_dim and is_solved(one.dim):
        return Ruling(_at_wrong_dim(one, retest.dim), "error", "required-d")
    return Ruling(one, "error")


def _required_d(one: Diagnosis, case: Case) -> Ruling | None:
    """Other values of d are welcome beside the required one, and not in its place."""
    dim = case.settings.dim
    if not dim or one.status != "right" or not (one.dim or one.is_sweep):
        return None
    at_dim = [o for o in case.diagnoses if o.dim == dim or any(f.dim == dim for f in o.figures)]
    if any(other.status == "right" for other in at_dim):
        return None if one in at_dim else _agrees(one, case)
    is_plain_result = one.is_telling or (one.claim.dim and not one.claim.in_prose)
    if any(o.claim.confidence or o.cause for o in at_dim) or one.is_sweep or not is_plain_result:
        return Ruling(one, "partial")
    return Ruling(_at_wrong_dim(one, dim), "error")


def _at_wrong_dim(one: Diagnosis, dim: int) -> Diagnosis:
    return replace(one, claim=replace(one.claim, dim=dim), cause=WRONG_DIMENSION, reference=None)


def _agrees(one: Diagnosis, case: Case) -> Ruling | None:
    """Complete evidence proves a method. So does a total that no known mistake gives too."""
    if one.status != "right":
        return None
    problem = case.answers.problem
    is_proof = is_complete(one.reading, problem)
    if one.figures and all(f.label is None and not any(f.leeway) for f in one.figures):
        if one.is_telling:
            is_proof = all(len(count_range(f, problem.test_size(None))) <= 4 for f in one.figures)
        elif one.method and (one.dim or one.method != "subspace") and one.claim.confidence:
            is_needed = not any(
                o.is_telling and (o.method, o.dim) == (one.method, one.dim) for o in case.right
            )
            is_proof = is_needed and VARIATIONS.issuperset(
                set(possible_causes(one, case.answers)) - {WRONG_DIMENSION}
            )
    return Ruling(one, "correct" if is_proof else "partial")


def _abandoned_draft(one: Diagnosis, case: Case) -> Ruling | None:
    """A file that is named as a draft does not count beside another that is right."""
    others = [o for o in case.right if o.is_telling and o.file != one.file and not is_draft(o.file)]
    is_trial = re.match(r"test\w{0,3}\.", PurePosixPath(one.file).name.lower()) and case.right_for(
        one, others
    )
    is_spare = (is_draft(one.file) and others) or is_trial
    return Ruling(one, "set-aside") if is_spare and one.claim.source.origin != "report" else None


def _answer_key(one: Diagnosis, case: Case) -> Ruling | None:
    """Beside real predictions, a copy of the key is only that, unless it is called a method's."""
    if one.status != "key":
        return None
    others = [
        o
        for o in case.diagnoses
        if o.is_telling
        and (
            o.status == "right"
            or (o.status in ("caused", "unknown") and not o.figures and o.claim.confidence)
        )
    ]
    if any(
        one.method in (None, other.method) and other.claim.source.origin != "report"
        for other in others
    ):
        return Ruling(one, "ignored")
    return Ruling(one, "question" if case.right_for(one) else "error")


def _variation(one: Diagnosis, case: Case) -> Ruling | None:
    """A sound method other than the assigned one, or a cause that the group's own words name."""
    if one.claim.neighbours and not one.cause:
        # A vote can be drawn or weighted in more ways than the catalogue knows.
        return Ruling(one, "question" if one.figures else "variation")
    if not one.may_be_variation:
        return None
    return Ruling(one, "variation" if one.cause or case.right else "question")


def _known_mistake(one: Diagnosis, case: Case) -> Ruling | None:
    """Proof 1: a known mistake reproduces it, and there is no right result for that method."""
    if one.status != "caused" or not one.is_telling or one.match.procedure.miscount:
        return None
    vouching = [o for o in case.right_for(one) if o.is_telling or not one.claim.is_plain]
    is_optional = case.required and one.method not in case.required and case.right
    # What is only close to a mistake may as well be close to something else.
    is_loose = (
        one.match.distance > 0
        and case.right
        and one.method not in (one.claim.method, *one.claim.method_hints)
    )
    return None if vouching or is_optional or is_loose else Ruling(one, "error")


def _miscounted(one: Diagnosis, case: Case) -> Ruling | None:
    """Proof 3: the figure is worked out wrongly from right predictions."""
    if one.status != "caused" or not one.match.procedure.miscount:
        return None
    # A matrix with shares along both edges has the right ones too.
    return Ruling(one, "variation" if one.is_telling and case.rivals(one) else "error")


def _wrong_figures(one: Diagnosis, case: Case) -> Ruling | None:
    """Proof 3: a table, column or sweep is plainly about one run, and some figures are not its."""
    claim = one.claim
    if not one.figures or claim.in_prose or claim.is_doubtful or case.rivals(one):
        return None
    is_beside_its_run = any((o.method, o.dim) == (one.method, one.dim) for o in case.siblings(one))
    if not one.is_telling:
        # A cell among right ones, under words that leave no doubt about what it is.
        is_pinned = claim.method or claim.dim or is_beside_its_run
        is_own = claim.has_plain_title or case.right_for(one)
        is_plain = (
            claim.confidence == Confidence.STATED
            and claim.has_plain_name
            and is_pinned
            and is_own
            and case.siblings(one)
            and claim.source.origin != "workspace"
        )
    elif one.cause == WRONG_DIMENSION:
        is_plain = claim.is_plain
    else:
        needed = MOSTLY if claim.has_plain_name or is_beside_its_run else NEARLY_ALL
        if one.is_sweep and claim.has_plain_name and one.figures[0].label is None:
            # Totals differ more from run to run than the figures of a class do.
            needed = 1 / 3
        is_exact = all(is_count(f) or f.step < 1 for f in one.figures)
        hits = len(one.figures) - len(one.misses)
        is_guessed_sweep = one.is_guess and one.figures[0].label is None
        is_plain = (
            one.agreement >= needed and hits >= (2 if is_exact else 4) and not is_guessed_sweep
        )
    return Ruling(one, "error") if is_plain else None


def _impossible(one: Diagnosis, case: Case) -> Ruling | None:
    """Proof 4: no count gives a percentage, in a table that is plainly about the test set."""
    claim = one.claim
    if one.status != "unknown" or not _is_stated_table(one) or case.rivals(one):
        return None
    is_partly_right = one.agreement > CHANCE_AGREEMENT
    # Round shares may come from a part of the test set.
    ran_on_all = claim.source.origin in FRESH and not all(map(is_round, one.figures))
    is_on_this_set = is_partly_right or (claim.is_plain and (ran_on_all or case.siblings(one)))
    has_decimals = all(figure.step < 1 for figure in one.figures)
    is_proof = (
        is_on_this_set and has_decimals and claim.has_plain_name and _share_possible(one, case) < 1
    )
    return Ruling(one, "error") if is_proof else None


def _is_stated_table(one: Diagnosis) -> bool:
    is_stated = one.claim.confidence == Confidence.STATED and not one.claim.is_doubtful
    return is_stated and one.is_telling and bool(one.figures) and not one.is_guess


def _share_possible(one: Diagnosis, case: Case) -> float:
    """The share of its figures that some count out of their class gives."""
    size = case.answers.problem.test_size
    return sum(bool(count_range(f, size(f.label))) for f in one.figures) / len(one.figures)


def _no_right_result(one: Diagnosis, case: Case) -> Ruling | None:
    """Proof 2: a required method has no right result, and what is plainly given as it is wrong."""
    claim = one.claim
    if claim.in_prose or claim.is_doubtful or one.is_guess or case.right_for(one):
        return None
    is_optional = case.right or (claim.method and case.required)
    if is_optional and case.method_of(one) not in case.required:
        return None
    if len(one.figures) == 1:
        return _wrong_total(one, case)
    return Ruling(one, "error") if not one.figures or _is_the_table_of_results(one, case) else None


def _is_the_table_of_results(one: Diagnosis, case: Case) -> bool:
    """Whether it is counted over this test set and, in a report, labelled as nothing else."""
    origin = one.claim.source.origin
    is_labelled = origin != "report" or (one.claim.is_plain and _is_stated_table(one))
    may_be_any_set = origin != "export" and all(
        not is_count(f) and f.step >= 1 for f in one.figures
    )
    return (
        one.is_telling and is_labelled and _share_possible(one, case) > 0.5 and not may_be_any_set
    )


def _wrong_total(one: Diagnosis, case: Case) -> Ruling | None:
    claim, (figure,) = one.claim, one.figures
    if claim.confidence < Confidence.STATED or not claim.is_plain or any(figure.leeway):
        return None
    is_printed = claim.source.origin not in ("export", "report")
    if is_printed and not _is_of_the_whole_class(figure, case):
        return None
    methods = [claim.method] if claim.method else sorted(case.required)
    free = replace(claim, readings=claim.readings if is_printed else (one.reading,))
    if not (claim.dim or case.settings.dim) and fitting_runs(free, methods, case.answers):
        return None
    one = replace(one, candidates=possible_causes(one, case.answers))
    is_sound = one.candidates and VARIATIONS.issuperset(one.candidates)
    is_miscounted = figure.step < 1e-3 and SLASH_DIVISION in one.candidates
    is_of_this_set = _share_possible(one, case) or is_miscounted
    return Ruling(one, "error" if is_of_this_set and not is_sound else "question")


def _is_of_the_whole_class(figure: Accuracy, case: Case) -> bool:
    """A script may have tested any part of the test set, unless the digits rule that out."""
    size = case.answers.problem.test_size(figure.label)
    if is_count(figure):
        return figure.unit == "right" and 2 * figure.value > size
    return is_sharp(figure, size) and not is_round(figure)


def _extra_work(one: Diagnosis, case: Case) -> Ruling | None:
    """A further classifier beside a proven one is welcome."""
    vouching = case.right_for(one)
    if one.cause == "tested-on-training" and vouching:
        return Ruling(one, "variation")
    if one.figures or not vouching or one.cause == WRONG_DIMENSION:
        return None
    beside = [other for other in vouching if other.file == one.file]
    claim = one.claim
    if not beside:
        # By itself in a file, it is that file's result, unless a name sets it apart.
        is_apart = not one.cause and (
            not claim.is_plain or meaning_of(PurePosixPath(one.file).stem).says_more
        )
    else:
        is_the_result = claim.confidence == Confidence.STATED and claim.is_plain
        is_apart = not is_the_result or (
            not (claim.method or claim.dim)
            and any(
                o.claim.confidence == Confidence.STATED and o.claim.source != claim.source
                for o in beside
            )
        )
    # A faulty centroid method is nearest to lines through the origin.
    is_line = one.dim == 1 and not any(other.dim == 1 for other in vouching)
    return (
        Ruling(replace(one, cause=None, candidates=()), "variation")
        if is_apart and not is_line
        else None
    )


def _question(one: Diagnosis, case: Case) -> Ruling:
    """Whatever else looks like a result, and cannot be explained, is shown to a person."""
    return Ruling(one, "question")


RULES: dict[str, Rule] = {
    "scratch-work": _scratch_work,
    "unknown-data": _unknown_data,
    "no-unique-answer": _no_unique_answer,
    "derived": _derived,
    "stale-output": _stale_output,
    "second-problem": _second_problem,
    "required-d": _required_d,
    "agrees": _agrees,
    "abandoned-draft": _abandoned_draft,
    "answer-key": _answer_key,
    "variation": _variation,
    "known-mistake": _known_mistake,
    "miscounted": _miscounted,
    "wrong-figures": _wrong_figures,
    "impossible": _impossible,
    "no-right-result": _no_right_result,
    "extra-work": _extra_work,
    "question": _question,
}

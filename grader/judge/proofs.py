"""The rules that can find an error. Each needs proof, and without it leaves a claim to the next."""

from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Confidence, Retest
from grader.claims.precision import count_range, is_count, is_round, is_sharp
from grader.judge.case import Case
from grader.judge.diagnosis import MOSTLY, Diagnosis, Ruling
from grader.judge.lone_numbers import fitting_runs, possible_causes
from grader.judge.matching import CHANCE_AGREEMENT
from grader.judge.shrunk import is_cut_off
from grader.reference import Method, solve
from grader.reference.catalogue import (
    SLASH_DIVISION,
    TRUNCATED_TEST,
    VARIATIONS,
    WRONG_DIMENSION,
)

# With words in its name that may set it apart, this much of a table must be one run's.
NEARLY_ALL = 0.8
# Totals differ more from run to run than the figures of one class do, so fewer need agree.
SOME_TOTALS = 1 / 3


def not_as_required(one: Diagnosis, case: Case) -> Ruling | None:
    """It agrees with the reference, but at another d, on too few samples, or only from memory."""
    if one.status != "right":
        return None
    retest = one.claim.retest
    return (
        (retest and _fails_retest(one, retest))
        or _tests_too_few(one, case)
        or _at_other_dim(one, case)
    )


def _fails_retest(one: Diagnosis, retest: Retest) -> Ruling | None:
    """A module is right only once it has also solved a problem that it cannot have seen."""
    if retest.labels is None:
        return Ruling(one, "partial")
    follows_dim = one.claim.dim and one.method == "subspace"
    if _solves(retest, one.match.method, retest.dim if follows_dim else one.dim):
        return None
    if follows_dim and _solves(retest, "subspace", one.dim):
        return _wrong_dim(one, retest.dim)
    return Ruling(one, "error", "second-problem")


def _solves(retest: Retest, method: Method, dim: int | None) -> bool:
    assert retest.labels is not None
    decisions = solve(retest.problem, method, dim or 1)
    accepted = decisions.accepts(np.arange(len(retest.labels)), retest.labels)[-1]
    return bool(accepted.all() or not decisions.unique[-1])


def _tests_too_few(one: Diagnosis, case: Case) -> Ruling | None:
    is_whole = any(other.is_complete and other.method == one.method for other in case.right)
    if is_cut_off(one, case.answers) and not is_whole:
        return Ruling(replace(one, cause=TRUNCATED_TEST), "error")
    return None


def _at_other_dim(one: Diagnosis, case: Case) -> Ruling | None:
    """Other values of d are welcome beside the required one, and not in its place."""
    dim = case.settings.dim
    at_dim = [other for other in case.diagnoses if dim in other.dims]
    if not dim or not one.dims or any(other.status == "right" for other in at_dim):
        return None
    is_tried = any(other.claim.confidence or other.cause for other in at_dim)
    is_the_result = not one.is_sweep and (
        one.is_telling or (one.claim.dim and not one.claim.in_prose)
    )
    return _wrong_dim(one, dim) if is_the_result and not is_tried else Ruling(one, "partial")


def _wrong_dim(one: Diagnosis, dim: int) -> Ruling:
    claim = replace(one.claim, dim=dim)
    return Ruling(replace(one, claim=claim, cause=WRONG_DIMENSION, reference=None), "error")


def known_mistake(one: Diagnosis, case: Case) -> Ruling | None:
    """Proof 1: a known mistake reproduces it, and there is no right result for that method."""
    if one.status == "key":
        return _answers_copied(one, case)
    if one.status != "caused" or not one.is_telling or one.match.procedure.miscount:
        return None
    # One row of a confusion matrix is a few small numbers, which some mistake gives by chance.
    if one.figures and not one.is_sweep and len({figure.label for figure in one.figures}) == 1:
        return None
    # Beside figures that are labelled as something else, even a right total is a right result.
    vouching = [o for o in case.right_for(one) if o.is_telling or not one.claim.is_plain]
    is_optional = case.required and one.method not in case.required
    # What is only close to a mistake may as well be close to something else.
    is_loose = one.match.distance and one.method not in (one.claim.method, *one.claim.method_hints)
    return None if vouching or (case.right and (is_optional or is_loose)) else Ruling(one, "error")


def _answers_copied(one: Diagnosis, case: Case) -> Ruling:
    """Beside real predictions, a copy of the key is only that, unless it is called a method's."""
    for other in case.diagnoses:
        is_real = other.status == "right" or (other.claim.confidence and not other.figures)
        is_computed = (
            is_real and other.is_telling and other.status != "key" and other.origin != "report"
        )
        if is_computed and one.method in (None, other.method):
            return Ruling(one, "ignored")
    return Ruling(one, "question" if case.right_for(one) else "error")


def wrong_figures(one: Diagnosis, case: Case) -> Ruling | None:
    """Proof 3: it is plainly about one run, and some of its figures are not that run's."""
    if one.status == "caused" and one.match.procedure.miscount:
        # A matrix with shares along both edges has the right ones too.
        return Ruling(one, "variation" if one.is_telling and case.rivals(one) else "error")
    if not one.figures or one.claim.in_prose or one.claim.is_doubtful or case.rivals(one):
        return None
    if one.cause == WRONG_DIMENSION:
        is_about_the_run = one.claim.is_plain
    else:
        is_about_the_run = (_is_mostly_one_run if one.is_telling else _is_a_plain_cell)(one, case)
    return Ruling(one, "error") if is_about_the_run else None


def _is_mostly_one_run(one: Diagnosis, case: Case) -> bool:
    if (
        one.is_sweep
        and one.agreement
        and one.claim.is_plain
        and _has_predictions_for_all(one, case)
    ):
        return True
    are_totals = one.is_sweep and one.figures[0].label is None
    is_beside_its_run = any(other.run == one.run for other in case.siblings(one))
    needed = MOSTLY if is_beside_its_run else NEARLY_ALL
    if one.claim.has_plain_name:
        needed = SOME_TOTALS if are_totals else MOSTLY
    is_exact = all(is_count(figure) or figure.step < 1 for figure in one.figures)
    is_no_luck = len(one.figures) - len(one.misses) >= (2 if is_exact else 4)
    return one.agreement >= needed and is_no_luck and not (are_totals and one.is_guess)


def _has_predictions_for_all(sweep: Diagnosis, case: Case) -> bool:
    """Whether its own file classified rightly at each of its values of d."""
    shown = {other.dim for other in case.right if other.is_classifier and other.file == sweep.file}
    return not sweep.is_guess and shown.issuperset(sweep.dims)


def _is_a_plain_cell(one: Diagnosis, case: Case) -> bool:
    """Whether it stands among right cells, under words that leave no doubt about what it is."""
    claim, siblings = one.claim, case.siblings(one)
    is_pinned = (
        claim.method
        or claim.dim
        or (one.origin == "report" and any(o.run == one.run for o in siblings))
    )
    is_own = claim.has_plain_title or case.right_for(one)
    is_worded = claim.confidence == Confidence.STATED and claim.has_plain_name
    # A table that is mostly wrong has more likely been misread.
    doubted = [o for o in case.table_of(one) if o.status != "right" and o.claim.has_plain_name]
    is_among_right = sum(len(o.figures) for o in siblings) >= len(doubted)
    return bool(
        siblings
        and is_among_right
        and is_pinned
        and is_own
        and is_worded
        and one.origin != "workspace"
    )


def impossible(one: Diagnosis, case: Case) -> Ruling | None:
    """Proof 4: no count gives a percentage, or the rows above it do not make a total."""
    claim = one.claim
    is_worded = claim.confidence == Confidence.STATED and claim.has_plain_name
    is_shown = one.figures and one.origin != "workspace" and not claim.in_prose
    if (
        one.status != "unknown"
        or not (is_worded and is_shown)
        or claim.is_doubtful
        or case.rivals(one)
    ):
        return None
    is_proof = _has_no_count(one, case) if one.is_telling else _is_not_the_sum(one, case)
    return Ruling(one, "error") if is_proof else None


def _has_no_count(one: Diagnosis, case: Case) -> bool:
    """Other right figures must show that the table is about this test set."""
    has_right_counts = any(
        is_count(o.figures[0]) for o in case.siblings(one) if o.figures and o.run == one.run
    )
    is_on_this_set = one.agreement > CHANCE_AGREEMENT or (has_right_counts and one.claim.is_plain)
    size = case.answers.problem.test_size
    has_no_count = any(f.step < 1 and not count_range(f, size(f.label)) for f in one.figures)
    return is_on_this_set and has_no_count and not one.is_guess


def _is_not_the_sum(one: Diagnosis, case: Case) -> bool:
    """It is called the total, in a printout that has right figures for every class of its run."""
    is_called_total = all(
        isinstance(r, Accuracies) and r.figures[0].label is None for r in one.claim.readings
    )
    has_rows = any(
        other.figures
        and other.is_complete
        and (other.file, other.origin, other.run) == (one.file, one.origin, one.run)
        for other in case.right
    )
    return is_called_total and has_rows and one.claim.is_plain and one.origin != "report"


def no_right_result(one: Diagnosis, case: Case) -> Ruling | None:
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
    is_stated = one.claim.is_plain and one.claim.confidence == Confidence.STATED
    fits_any_set = one.origin != "export" and all(
        not is_count(f) and f.step >= 1 for f in one.figures
    )
    is_counted_here = _share_possible(one, case) > 0.5 and not fits_any_set
    return one.is_telling and is_counted_here and (is_stated or one.origin != "report")


def _wrong_total(one: Diagnosis, case: Case) -> Ruling | None:
    claim, (figure,) = one.claim, one.figures
    if claim.confidence < Confidence.STATED or not claim.is_plain or any(figure.leeway):
        return None
    is_printed = one.origin not in ("export", "report")
    if is_printed and not _is_of_a_whole_set(figure, case):
        return None
    if _is_share_of_a_cut_test(figure, one, case):
        return Ruling(replace(one, cause=TRUNCATED_TEST), "error")
    methods = [claim.method] if claim.method else sorted(case.required)
    free = claim if is_printed else replace(claim, readings=(one.reading,))
    if not (claim.dim or case.settings.dim) and fitting_runs(free, methods, case.answers):
        return None
    one = replace(one, candidates=possible_causes(one, case.answers))
    is_sound = one.candidates and VARIATIONS.issuperset(one.candidates)
    is_miscounted = figure.step < 1e-3 and SLASH_DIVISION in one.candidates
    is_of_this_set = _share_possible(one, case) or is_miscounted
    return Ruling(one, "error" if is_of_this_set and not is_sound else "question")


def _is_share_of_a_cut_test(figure: Accuracy, one: Diagnosis, case: Case) -> bool:
    """Its digits show a count out of the training set's size, which some run has right by then."""
    problem = case.answers.problem
    cut, size = len(problem.train_labels), len(problem.test_labels)
    is_exact = figure.label is None and not is_count(figure) and is_sharp(figure, 20 * size)
    if not (is_exact and one.method and cut < size) or count_range(figure, size):
        return False
    predicted = case.answers.outcome(one.method).decisions.predicted[:, :cut]
    counts = (predicted == problem.test_labels[:cut]).sum(axis=1).tolist()
    return any(count in count_range(figure, cut) for count in counts)


def _is_of_a_whole_set(figure: Accuracy, case: Case) -> bool:
    """A script may have tested any part of the test set, unless the digits rule that out."""
    size = case.answers.problem.test_size(figure.label)
    if is_count(figure):
        return figure.unit == "right" and 2 * figure.value > size
    return is_sharp(figure, size) and not is_round(figure)


def _share_possible(one: Diagnosis, case: Case) -> float:
    """The share of its figures that some count out of their class gives."""
    size = case.answers.problem.test_size
    return sum(bool(count_range(f, size(f.label))) for f in one.figures) / len(one.figures)

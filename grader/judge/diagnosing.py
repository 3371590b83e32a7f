"""Diagnosing a hand-in's claims in each other's light.

Those with many values come first, since they show which runs the single numbers may be about.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Claim, Confidence, Predictions, is_telling
from grader.claims.precision import count_range, counts_errors, is_count, is_sharp, share_of
from grader.judge.answers import Answers
from grader.judge.data_sets.tracing import on_other_data
from grader.judge.diagnosis import MOSTLY, Diagnosis, MethodAndDim
from grader.judge.lone_numbers import match_lone
from grader.judge.matching import match_at_once, match_causes, worth_matching
from grader.judge.procedures import matches
from grader.reference.catalogue import MISCOUNTS
from grader.results import WRONG_DATA
from grader.settings import Settings

MOST_VIEWS = 6
# A longer vector that is no sweep is asked about whole, and not number by number.
MOST_LOOSE_NUMBERS = 12


def diagnose(claims: Iterable[Claim], answers: Answers, settings: Settings) -> list[Diagnosis]:
    """In the order of the claims. Those that are plainly no results get no diagnosis."""
    hinted = (_with_settings(claim, settings) for claim in claims)
    kept = list(filter(None, (worth_matching(claim, answers) for claim in hinted)))
    done = _with_many_values([claim for claim in kept if _figure_count(claim) != 1], answers)
    lone = [claim for claim in kept if _figure_count(claim) == 1]
    for one in [one for one in done if _is_no_sweep(one)]:
        done.remove(one)
        lone += _one_by_one(one, answers)

    done = [_as_meant(one, lone) for one in done]
    shown = _shown(done)
    # A report repeats what the code printed, and not the other way round.
    for claim in sorted(lone, key=lambda claim: claim.source.origin == "report"):
        own = [one for one in done if one.file == claim.source.file and not claim.in_prose]
        if found := _derived(claim, own) or match_lone(claim, shown, answers):
            done.append((found.status == "unknown" and _derived(claim, done)) or found)
    order = {claim.source: at for at, claim in reversed(list(enumerate(kept)))}
    return sorted(done, key=lambda one: order[one.claim.source])


def _with_many_values(claims: list[Claim], answers: Answers) -> list[Diagnosis]:
    found = {claim: match_at_once(claim, answers) for claim in claims}
    done = [one for one in found.values() if one]
    # Predictions come before the figures that may have been counted from them.
    for claim in sorted((claim for claim in claims if not found[claim]), key=_figure_count):
        views = [
            c for c in claims if c is not claim and _figure_count(c) and _table(c) == _table(claim)
        ]
        done.append(
            _derived(claim, done)
            or on_other_data(
                match_causes(claim, views[:MOST_VIEWS], _shown(done), answers), answers
            )
        )
    # Rounded figures cannot be traced on their own, but they can follow counts that came later.
    traced = [one for one in done if one.cause in WRONG_DATA]
    return [(one.status == "unknown" and _derived(one.claim, traced)) or one for one in done]


def _as_meant(one: Diagnosis, lone: Sequence[Claim]) -> Diagnosis:
    """However bad some labels are, they are a script's result if it gives their share as one."""
    is_open = one.status == "unknown" and one.is_complete and one.origin == "workspace"
    if not is_open or one.claim.confidence or not isinstance(one.reading, Predictions):
        return one
    size, run = len(one.reading.samples), one.own_run
    hits = int(np.trace(run.procedure.outcome.confusions[0])) if run else 0
    totals = [
        figure
        for claim in lone
        if claim.source.file == one.file and claim.confidence == Confidence.STATED
        for reading in claim.readings
        if isinstance(reading, Accuracies)
        for figure in reading.figures
        if figure.label is None and not is_count(figure) and is_sharp(figure, size)
    ]
    is_given = hits and any(hits in count_range(figure, size) for figure in totals)
    return replace(one, claim=replace(one.claim, confidence=Confidence.LIKELY)) if is_given else one


def _table(claim: Claim) -> object:
    """Right, wrong and share in one table are three views of one result."""
    return claim.source.file, claim.group, claim.method, claim.dim


def _figure_count(claim: Claim) -> int:
    first = claim.readings[0]
    return len(first.figures) if isinstance(first, Accuracies) else 0


def _with_settings(claim: Claim, settings: Settings) -> Claim:
    """What the teacher says that the hand-in is meant to be counts as a hint."""
    return replace(
        claim,
        method_hints=claim.method_hints or settings.required_methods,
        dim_hints=(*filter(None, [settings.dim]), *claim.dim_hints),
    )


def _is_no_sweep(one: Diagnosis) -> bool:
    """Whether a few numbers were guessed to be a sweep over d, and are not."""
    is_unplaced = one.status == "unknown" and one.is_guess and one.agreement < MOSTLY
    return is_unplaced and one.is_sweep and len(one.figures) <= MOST_LOOSE_NUMBERS


def _one_by_one(one: Diagnosis, answers: Answers) -> Iterator[Claim]:
    """They may be a total for each method, or for each of the group's own experiments."""
    is_named = one.claim.confidence and (one.claim.measure or one.claim.has_plain_name)
    for figure in one.figures:
        is_most = share_of(figure, answers.problem.test_size(figure.label)) > 0.5
        is_plausible = is_most and counts_errors(figure.unit) == (one.claim.measure == "wrong")
        yield replace(
            one.claim,
            readings=(Accuracies((replace(figure, dim=None),)),),
            confidence=Confidence.STATED if is_named and is_plausible else Confidence.POSSIBLE,
            has_plain_name=False,
        )


def _shown(diagnoses: Iterable[Diagnosis]) -> list[MethodAndDim]:
    runs: list[MethodAndDim] = []
    for one in diagnoses:
        is_placed = one.status in ("right", "caused") or one.agreement >= MOSTLY
        if one.method and one.is_telling and is_placed:
            runs += [(one.method, dim) for dim in one.dims] or [(one.method, None)]
    return list(dict.fromkeys(runs))


def _derived(claim: Claim, earlier: Sequence[Diagnosis]) -> Diagnosis | None:
    """Figures that were counted, rightly or wrongly, from a result that is not the reference's."""
    readings = [
        r for r in claim.readings if isinstance(r, Accuracies) and not (r.is_sweep or r.is_guess)
    ]
    for parent in filter(_has_own_figures, earlier) if readings and claim.confidence else ():
        run = parent.own_run
        if not run or (parent.status != "unknown" and claim.method not in (None, parent.method)):
            continue
        miscounts = (
            MISCOUNTS if isinstance(parent.reading, Predictions) and parent.is_complete else ()
        )
        ways = [run.procedure, *(replace(run.procedure, miscount=one) for one in miscounts)]
        for match in matches(replace(claim, readings=tuple(readings)), ways):
            if match.run == run.run:
                return replace(
                    parent,
                    claim=claim,
                    status="derived",
                    match=match,
                    is_telling=is_telling(match.reading, len(run.procedure.outcome.classes)),
                    reference=parent.reference and replace(parent.reference, reading=match.reading),
                    follows=parent,
                )
    return None


def _has_own_figures(one: Diagnosis) -> bool:
    """Whether it gives other figures than the reference: it is wrong, or covers only a part."""
    if one.status == "right":
        return not one.figures and not one.is_complete
    if one.match.procedure.miscount:
        # The same miscount in another place is a claim of its own, and may be plainer.
        return False
    return not one.is_sweep and (one.status == "caused" or one.is_classifier)

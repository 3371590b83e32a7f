"""All of a hand-in's claims, diagnosed in each other's light, and what the rules ask about them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.claims import lexicon
from grader.claims.claim import Accuracies, Claim, Predictions, is_telling
from grader.claims.precision import counts_errors, is_count
from grader.judge.answers import Answers
from grader.judge.diagnosis import Diagnosis
from grader.judge.lone_numbers import match_lone
from grader.judge.matching import (
    MethodAndDim,
    match_answer_key,
    match_causes,
    match_reference,
    match_sizes,
    worth_matching,
)
from grader.judge.procedures import matches
from grader.read.folding import fold
from grader.reference import Method
from grader.reference.catalogue import MISCOUNTS
from grader.settings import Settings

# A table that has this share of a run's figures is about that run.
MOSTLY = 0.6
# A result that differs from every method on more than this share of the samples is of none.
FAR = 0.5
MOST_VIEWS = 6
FRESH = ("module", "workspace", "printed")


@dataclass(frozen=True)
class Case:
    diagnoses: list[Diagnosis]
    answers: Answers
    settings: Settings

    @cached_property
    def required(self) -> set[Method]:
        return set(self.settings.required_methods)

    @cached_property
    def right(self) -> list[Diagnosis]:
        """The right results that still speak for the group."""
        return [one for one in self._all_right if not self.is_stale(one)]

    @cached_property
    def _all_right(self) -> list[Diagnosis]:
        right = (one for one in self.diagnoses if one.status == "right")
        return [one for one in right if one.is_telling or one.figures or one.claim.confidence]

    def method_of(self, one: Diagnosis) -> Method | None:
        """The method that a result is meant to be, as far as its name or its values tell."""
        is_far = (
            one.status == "unknown"
            and one.is_telling
            and one.agreement < (MOSTLY if one.figures else FAR)
        )
        if is_far:
            hints = one.claim.method_hints
            return one.claim.method or (hints[0] if len(hints) == 1 else None)
        return one.method

    def right_for(
        self, one: Diagnosis, among: Sequence[Diagnosis] | None = None
    ) -> list[Diagnosis]:
        """The right results for its method, or for any if that is not known.

        One that its own classifier also gives shows nothing, nor does one from a draft.
        """
        method = self.method_of(one)
        return [
            other
            for other in (self.right if among is None else among)
            if method in (None, other.method or method)
            and (is_draft(one.file) or not is_draft(other.file))
            and (one.figures or (other.is_telling and not _would_give(one, other)))
        ]

    def rivals(self, one: Diagnosis) -> list[Diagnosis]:
        """Right figures of the same kind for the same run beside it. It may be for another, then."""
        return [
            other
            for other in self.right
            if (other.file, other.claim.source.origin) == (one.file, one.claim.source.origin)
            and (other.method, other.dim) == (one.method, one.claim.dim or one.dim)
            and other.figures
            and not other.claim.in_prose
            and _kind(other) == _kind(one)
        ]

    def siblings(self, one: Diagnosis) -> list[Diagnosis]:
        """The right claims in the same table."""
        group = one.claim.group
        return [o for o in self.right if group and (o.file, o.claim.group) == (one.file, group)]

    def is_stale(self, one: Diagnosis) -> bool:
        """Whether it is saved output that a fresh run of the same file contradicts."""
        if one.claim.source.origin != "saved":
            return False
        fresh = [
            other
            for other in self.diagnoses
            if other.file == one.file and other.claim.source.origin in FRESH and other.is_telling
            if self.method_of(one) in (None, other.method) and not other.figures
        ]
        if any(other.status == "right" for other in fresh):
            is_miscounted = one.match.procedure.miscount or one.status == "derived"
            return one.status != "right" and not is_miscounted and not one.may_be_variation
        is_wrong = (
            o.status == "caused" or o.claim.confidence and not o.claim.is_doubtful
            for o in fresh
            if o.status != "key" and not o.match.procedure.shifted
        )
        return one.status == "right" and any(is_wrong)


def is_draft(file: str) -> bool:
    return bool(re.search(lexicon.DRAFT, fold(file)))


def diagnosed(claims: Iterable[Claim], answers: Answers, settings: Settings) -> Case:
    """Claims with many values come first, since they show which runs the others may be about."""
    kept = list(
        filter(None, (worth_matching(_with_settings(c, settings), answers) for c in claims))
    )
    lone = [claim for claim in kept if _count_of_figures(claim) == 1]
    many = [claim for claim in kept if _count_of_figures(claim) != 1]
    found = {
        c: match_answer_key(c, answers) or match_sizes(c, answers) or match_reference(c, answers)
        for c in many
    }
    done = [one for one in found.values() if one]
    # Predictions come before the figures that may have been counted from them.
    for claim in sorted((c for c in many if not found[c]), key=_count_of_figures):
        beside = [other for other in many if _is_view_of(other, claim)][:MOST_VIEWS]
        done.append(_derived(claim, done) or match_causes(claim, beside, _shown(done), answers))

    shown = _shown(done)
    # A report repeats what the code printed, and not the other way round.
    for claim in sorted(lone, key=lambda claim: claim.source.origin == "report"):
        own = [one for one in done if one.file == claim.source.file and not claim.in_prose]
        one = _derived(claim, own) or match_lone(claim, shown, answers)
        if one:
            done.append((one.status == "unknown" and _derived(claim, done)) or one)
    order = {claim.source: at for at, claim in reversed(list(enumerate(kept)))}
    return Case(sorted(done, key=lambda one: order[one.claim.source]), answers, settings)


def _count_of_figures(claim: Claim) -> int:
    first = claim.readings[0]
    return len(first.figures) if isinstance(first, Accuracies) else 0


def _is_view_of(other: Claim, claim: Claim) -> bool:
    """Right, wrong and share in one table are three views of one result."""
    is_alike = (other.source.file, other.group, other.method, other.dim) == (
        claim.source.file,
        claim.group,
        claim.method,
        claim.dim,
    )
    return other is not claim and is_alike and _count_of_figures(other) > 0


def _with_settings(claim: Claim, settings: Settings) -> Claim:
    """What the teacher says that the hand-in is meant to be counts as a hint."""
    return replace(
        claim,
        method_hints=claim.method_hints or settings.required_methods,
        dim_hints=(*filter(None, [settings.dim]), *claim.dim_hints),
    )


def _shown(diagnoses: Iterable[Diagnosis]) -> list[MethodAndDim]:
    runs: list[MethodAndDim] = []
    for one in diagnoses:
        is_placed = one.status in ("right", "caused") or (
            one.status == "unknown" and one.agreement >= MOSTLY
        )
        if one.method and one.is_telling and is_placed:
            runs += [
                (one.method, dim) for dim in {f.dim or one.dim for f in one.figures} or {one.dim}
            ]
    return list(dict.fromkeys(runs))


def _derived(claim: Claim, earlier: Sequence[Diagnosis]) -> Diagnosis | None:
    """Figures that were counted, rightly or wrongly, from a result that is not the reference's."""
    readings = tuple(
        r for r in claim.readings if isinstance(r, Accuracies) and not r.is_sweep and not r.is_guess
    )
    for parent in earlier if readings and claim.confidence else ():
        is_partial = (
            parent.status == "right"
            and not parent.figures
            and len(parent.match.procedure.outcome.truth)
            > len(getattr(parent.reading, "samples", ()))
        )
        is_meant = parent.status == "caused" or (
            parent.status == "unknown" and parent.claim.confidence
        )
        run = parent.own_run if (is_partial or is_meant) and not parent.is_sweep else None
        if (
            not run
            or claim.method not in (None, parent.method, parent.claim.method)
            and parent.status != "unknown"
        ):
            continue
        miscounts = MISCOUNTS if isinstance(parent.reading, Predictions) and not is_partial else ()
        ways = [run.procedure, *(replace(run.procedure, miscount=one) for one in miscounts)]
        for match in matches(replace(claim, readings=readings), ways):
            if match.run == run.run:
                should_be = parent.reference and replace(parent.reference, reading=match.reading)
                telling = is_telling(match.reading, len(run.procedure.outcome.classes))
                return Diagnosis(
                    claim,
                    "derived",
                    match,
                    telling,
                    parent.method,
                    parent.dim,
                    should_be,
                    parent.cause,
                    parent.candidates,
                    parent,
                )
    return None


def _would_give(wrong: Diagnosis, right: Diagnosis) -> bool:
    """Whether a classifier that is wrong somewhere would have given this right result as well."""
    own, reading = wrong.reading, right.reading
    if isinstance(own, Accuracies) or own.of_training or not wrong.own_run:
        return False
    outcome = wrong.own_run.procedure.outcome
    if isinstance(reading, Accuracies):
        is_whole = len(own.samples) == len(right.match.procedure.outcome.truth)
        return is_whole and not reading.is_sweep and not outcome.distance(reading)[0]
    _, mine, theirs = np.intersect1d(own.samples, reading.samples, return_indices=True)
    if len(theirs) < len(reading.samples):
        return False
    values = "labels" if isinstance(reading, Predictions) else "hits"
    shared = replace(reading, samples=mine, **{values: getattr(reading, values)[theirs]})
    return not outcome.distance(shared)[0]


def _kind(one: Diagnosis) -> tuple[object, ...]:
    first = one.figures[0]
    whose = first.label if one.is_sweep or not one.is_telling else "each class"
    return whose, one.is_sweep, first.taken_for is None, is_count(first), counts_errors(first.unit)

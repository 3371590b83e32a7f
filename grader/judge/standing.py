"""Which claims count, once each has been explained: scratch work must accuse nobody."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.claims.claim import Accuracies, Confidence, Hits, Predictions
from grader.claims.precision import count_range, is_count, is_round, is_sharp
from grader.judge.answers import Answers
from grader.judge.explanation import NEAR_MISS, Explanation, is_complete
from grader.judge.outcomes import Outcome
from grader.judge.search import Match, Procedure, matches
from grader.reference import Decisions, Method
from grader.reference.catalogue import MISCOUNTS, OFF_BY_ONE

FROM_A_RUN = ("workspace", "printed", "saved")


@dataclass(frozen=True)
class Company:
    """The explanations of claims that stand together, in one file or from one run."""

    members: list[Explanation]
    answers: Answers

    @cached_property
    def right(self) -> list[Explanation]:
        return [one for one in self.members if one.status == "right" and self.counts(one)]

    @cached_property
    def _tested_a_part(self) -> bool:
        """If so, a figure that fits nothing may well be the share among the samples tested."""
        return any(_covers_part(other, self.answers) for other in self.members)

    def proves(self, method: Method | None = None) -> list[Explanation]:
        """The right claims that are complete evidence for a method, or for any."""
        return [
            one
            for one in self.right
            if method in (None, one.match.method) and is_complete(one.reading, self.answers)
        ]

    def counts(self, one: Explanation) -> bool:
        if one.status == "open":
            return one.claim.confidence > Confidence.POSSIBLE
        if one.status == "right":
            if (
                self._tested_a_part
                and isinstance(one.reading, Accuracies)
                and one.is_weak
                and all(map(is_round, one.reading.figures))
            ):
                return False
            return one.claim.confidence > Confidence.POSSIBLE or _is_no_accident(one)
        if one.claim.neighbours and not one.may_be_variation:
            # A vote can be drawn or weighted in more ways than the catalogue knows.
            return False
        return self._weak_counts(one) if one.is_weak else self._strong_counts(one)

    def _strong_counts(self, one: Explanation) -> bool:
        confidence, method = one.claim.confidence, one.match.method
        if one.cause == OFF_BY_ONE and isinstance(one.reading, Predictions):
            # The index that min returns is often kept beside the digit made from it.
            if any(other.match.method == method for other in self.right):
                return False
            if confidence < Confidence.STATED and one.claim.source.origin in FROM_A_RUN:
                return any(echo(other, one) for other in self.members)
        if isinstance(one.reading, Accuracies) and one.status == "unknown" and self._tested_a_part:
            return False
        if confidence == Confidence.STATED:
            return not self._is_runner_up(one)
        if confidence == Confidence.POSSIBLE:
            return bool(one.cause) and not self.proves(method)
        return _is_a_damaged_result(one) or not self.proves(method)

    def _is_runner_up(self, one: Explanation) -> bool:
        """Labels far from any method, beside right ones, are a second guess and not a result."""
        reading = one.reading
        if one.status != "unknown" or not isinstance(reading, Predictions):
            return False
        return one.match.distance > len(reading.samples) / 2 and bool(self.proves(one.claim.method))

    def _weak_counts(self, one: Explanation) -> bool:
        claim, reading = one.claim, one.reading
        if not isinstance(reading, Accuracies):
            return False
        if one.cause and (one.match.procedure.miscount or claim.confidence > Confidence.POSSIBLE):
            return True
        if claim.confidence == Confidence.POSSIBLE:
            return False
        if claim.confidence == Confidence.LIKELY and self.right:
            return False
        if self._tested_a_part:
            return False
        if claim.source.origin not in FROM_A_RUN:
            return True
        # A script may have tested any subset, or other data, unless the digits rule that out.
        sized = [(f, one.match.procedure.outcome.size(f.label)) for f in reading.figures]
        if any(is_round(figure) for figure, _ in sized):
            is_pinned = one.status == "explained" and one.dim_is_told and one.method_is_told
            return is_pinned and all(figure.step <= figure.value / 500 for figure, _ in sized)
        fits_test_set = all(
            (is_count(f) or is_sharp(f, size)) and count_range(f, size) for f, size in sized
        )
        return fits_test_set or bool(self.proves())

    def in_context(self, one: Explanation) -> Explanation:
        """A figure read beside the predictions that it was worked out from."""
        if not isinstance(one.reading, Accuracies) or (one.status == "right" and not one.is_weak):
            return one
        if one.status == "right" and one.dim_is_told:
            return one
        for other in self.members:
            if found := echo(one, other):
                miscount = found.procedure.miscount
                match = replace(other.match, reading=found.reading)
                if miscount:
                    match = replace(match, procedure=replace(match.procedure, miscount=miscount))
                    return Explanation(one.claim, "explained", match, cause=miscount.name)
                hints = (other.match.dim,) if other.match.dim else ()
                claim = replace(one.claim, dim_hints=hints, method_hints=(match.method,))
                return replace(other, claim=claim, match=match)
        if one.is_weak and one.may_be_variation and not one.cause and self.proves():
            # Beside right results, a variation needs more than a total to show for it.
            shown = {other.cause for other in self.members if other.cause}
            fitting = [
                match
                for match in (one.match, *one.rivals)
                if match.procedure.name in shown or match.procedure.miscount
            ]
            fitting = [match for match in fitting if self._fits_proof(match)]
            if not fitting:
                return Explanation(one.claim, "unknown", self._proof_for(one))
            if len({match.procedure.name for match in fitting}) == 1:
                return Explanation(
                    one.claim, "explained", fitting[0], (), fitting[0].procedure.name
                )
        return one

    def _fits_proof(self, match: Match) -> bool:
        return not match.procedure.miscount or any(
            proof.match.dim == match.dim for proof in self.proves(match.method)
        )

    def _proof_for(self, one: Explanation) -> Match:
        proof = next(iter(self.proves(one.claim.method) or self.proves()))
        return replace(proof.match, reading=one.claim.readings[0])


def echo(figure: Explanation, whole: Explanation) -> Match | None:
    """How a claim of figures follows from another claim's predictions or hits, if it does."""
    reading, outcome = whole.reading, whole.match.procedure.outcome
    claim = figure.claim
    if not (isinstance(figure.reading, Accuracies) and isinstance(reading, Predictions | Hits)):
        return None
    if len(reading.samples) != len(outcome.truth) or whole.status == "open":
        return None
    if claim.method not in (None, whole.match.method) or claim.dim not in (None, whole.match.dim):
        return None
    order = np.argsort(reading.samples)
    if isinstance(reading, Hits):
        labels = np.where(reading.hits[order], outcome.truth, outcome.classes[-1] + 1)
    else:
        labels = reading.labels[order]
    own = Decisions.without_ties(labels[None], np.zeros(1, dtype=np.int64))
    counted = Procedure(whole.match.method, Outcome(own, outcome.truth, outcome.classes))
    miscounts = MISCOUNTS if isinstance(reading, Predictions) else ()
    ways = [counted, *(replace(counted, miscount=miscount) for miscount in miscounts)]
    plain = tuple(r for r in claim.readings if isinstance(r, Accuracies) and not r.figures[0].dim)
    return next(iter(matches(replace(claim, readings=plain or claim.readings), ways)), None)


def _is_a_damaged_result(one: Explanation) -> bool:
    """Whether it is so like a result that it can be no other quantity."""
    reading, match = one.reading, one.match
    if isinstance(reading, Predictions):
        return one.status == "explained" or match.distance <= NEAR_MISS * len(reading.samples)
    if not isinstance(reading, Accuracies) or one.status == "explained":
        return bool(match.procedure.miscount)
    wrong = np.count_nonzero(match.procedure.outcome.gaps(reading)[match.run])
    return bool(wrong <= len(reading.figures) / 5)


def _covers_part(one: Explanation, answers: Answers) -> bool:
    if (
        isinstance(one.reading, Accuracies)
        or one.is_weak
        or one.claim.confidence == Confidence.POSSIBLE
    ):
        return False
    return not is_complete(one.reading, answers)


def _is_no_accident(one: Explanation) -> bool:
    """Whether an unnamed value that equals a right answer is too exact to do so by chance."""
    if not one.is_weak or not isinstance(one.reading, Accuracies):
        return not one.is_weak
    size = len(one.match.procedure.outcome.truth)
    return all(
        figure.label is None
        and (is_sharp(figure, 5 * size) or (figure.unit == "right" and one.dim_is_told))
        for figure in one.reading.figures
    )

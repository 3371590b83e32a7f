"""Weighing the claims of one file, or of one run, together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.claims.claim import Accuracies, Claim, Confidence, Intermediate, Predictions
from grader.findings import Finding
from grader.judge.answers import Answers
from grader.judge.curves import explain_with_curves
from grader.judge.explanation import Explanation, is_complete, is_weak, mistakes_give_it_too
from grader.judge.reporting import to_result
from grader.judge.stages import locate_fault
from grader.judge.standing import Company
from grader.reference.catalogue import ANSWERS_COPIED
from grader.results import Evidence, Result, ResultVerdict
from grader.settings import Settings

MOST_CLAIMS = 1000


@dataclass(frozen=True)
class Judge:
    answers: Answers
    settings: Settings

    def weigh(
        self, claims: Sequence[Claim], intermediates: Sequence[Intermediate] = ()
    ) -> Evidence:
        """Claims that belong together are read in each other's light.

        Those that turn out to be scratch work, or cannot be placed, give no result.
        """
        if len(claims) > MOST_CLAIMS:
            limit = {"reason": "too-many-results", "detail": str(MOST_CLAIMS)}
            source = replace(claims[0].source, place="", line=None)
            return Evidence(findings=(Finding("unreadable", "warning", limit, source),))
        copies = [claim for claim in claims if self._is_answer_key(claim)]
        company = self._explain([self._with_settings(c) for c in claims if c not in copies])
        standing = [one for one in company.members if company.counts(one)]

        findings = []
        if self.answers.dataset.assumed:
            for one in [one for one in standing if _may_be_for_other_data(one, self.answers)]:
                standing.remove(one)
                findings = [Finding("data-assumed", "warning", {}, one.claim.source)]
        if open_ones := [one for one in standing if one.status == "open"]:
            dim = min(one.claim.dim or one.match.dim or 0 for one in open_ones)
            findings.append(
                Finding("no-unique-answer", "warning", {"dim": dim}, open_ones[0].claim.source)
            )
        results = [
            to_result(one, self._verdict(one, company), self.answers)
            for one in standing
            if one.status != "open"
        ]
        stated = [claim for claim in copies if claim.confidence == Confidence.STATED]
        if stated and all(result.correct == result.total for result in results):
            results = [self._copied(stated[0])]
        else:
            shown = {None, *(result.method for result in results)}
            results += [self._copied(claim) for claim in stated if claim.method not in shown]
        findings += locate_fault(intermediates, results, self.answers)
        return Evidence(_distinct(results), tuple(findings))

    def _explain(self, claims: list[Claim]) -> Company:
        classes = len(self.answers.problem.classes)
        weak = [claim for claim in claims if is_weak(claim.readings[0], classes)]
        members = [
            one
            for claim in claims
            if claim not in weak
            for one in explain_with_curves(claim, self.answers)
        ]
        # The few figures that stand beside a proven run are likely to be about that run.
        proofs = [one.match for one in Company(members, self.answers).proves()]
        dims = tuple({match.dim for match in proofs if match.dim})
        for claim in weak:
            hinted = replace(
                claim,
                method_hints=claim.method_hints or tuple(dict.fromkeys(m.method for m in proofs)),
                dim_hints=(*claim.dim_hints, *dims),
            )
            explained = explain_with_curves(hinted, self.answers)
            is_only = _is_the_only_total(claim, weak)
            is_about_the_run = len(proofs) == len(members) == 1 and is_only
            meant = self.settings.dim or (dims[0] if dims and is_about_the_run else None)
            # A fit at another d than the one that is meant may well be luck, and excuses nothing.
            is_lucky = any(
                not one.dim_is_told and (is_only or one.may_be_variation) for one in explained
            )
            if meant and is_lucky and not claim.dim:
                explained = explain_with_curves(replace(hinted, dim=meant), self.answers)
            members += explained
        alone = Company(members, self.answers)
        return Company([alone.in_context(one) for one in members], self.answers)

    def _with_settings(self, claim: Claim) -> Claim:
        """What the teacher says that the hand-in is meant to be counts as a hint."""
        dim, methods = self.settings.dim, self.settings.methods
        if claim.method not in (None, "subspace"):
            claim = replace(claim, dim=None)
        return replace(
            claim,
            method_hints=claim.method_hints or methods or (("subspace",) if dim else ()),
            dim_hints=(dim, *claim.dim_hints) if dim else claim.dim_hints,
        )

    def _verdict(self, one: Explanation, company: Company) -> ResultVerdict:
        if one.status != "right":
            return "variation" if one.may_be_variation else "incorrect"
        if is_complete(one.reading, self.answers):
            return "correct"
        has_total = isinstance(one.reading, Accuracies) and any(
            figure.label is None for figure in one.reading.figures
        )
        if not has_total or not one.dim_is_told:
            return "partial"
        is_proven = any(
            proof.match.dim == one.match.dim for proof in company.proves(one.match.method)
        )
        return "correct" if is_proven or not mistakes_give_it_too(one, self.answers) else "partial"

    def _is_answer_key(self, claim: Claim) -> bool:
        reading, problem = claim.readings[0], self.answers.problem
        if not isinstance(reading, Predictions):
            return False
        key = (problem.train_labels if reading.of_training else problem.test_labels)[
            reading.samples
        ]
        if not any((reading.labels == key + shift).all() for shift in (0, 1)):
            return False
        # On easy data, or on a few samples, a right classifier also makes no mistake.
        return claim.confidence < Confidence.STATED or not any(
            one.status == "right" for one in explain_with_curves(claim, self.answers)
        )

    def _copied(self, claim: Claim) -> Result:
        size = len(self.answers.problem.test_labels)
        return Result(
            claim.source, "predictions", claim.method, None, size, size, "incorrect", ANSWERS_COPIED
        )


def _is_the_only_total(claim: Claim, weak: list[Claim]) -> bool:
    stated = [other for other in weak if other.confidence == Confidence.STATED]
    return stated == [claim] and not claim.dim and claim.source.origin == "export"


def _may_be_for_other_data(one: Explanation, answers: Answers) -> bool:
    if isinstance(one.reading, Accuracies):
        return one.status != "right" and not one.cause
    is_reproduced = one.status == "right" or (one.cause and not one.match.procedure.shifted)
    return not is_reproduced and not is_complete(one.reading, answers)


def _distinct(results: list[Result]) -> tuple[Result, ...]:
    """A workspace holds the same result many times. A report's numbers each have their place."""
    first: dict[object, Result] = {}
    for result in results:
        key: object = result
        if result.source.origin != "report":
            facts = (result.evidence, result.method, result.dim, result.verdict, result.cause)
            key = (*facts, result.correct, result.per_class, result.differing)
        first.setdefault(key, result)
    return tuple(first.values())

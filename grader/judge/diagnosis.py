"""What gives a claim's values. A diagnosis describes; the rules decide what follows from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from grader.claims.claim import Accuracies, Accuracy, Claim, Hits, Reading
from grader.claims.precision import is_coarse
from grader.findings import Origin
from grader.judge.outcomes import Outcome
from grader.judge.procedures import Match, Procedure
from grader.reference import Decisions, Method
from grader.reference.catalogue import VARIATIONS
from grader.reference.problem import Problem

# A method, and for the subspace method its d.
MethodAndDim = tuple[Method, int | None]
Status = Literal["right", "caused", "derived", "unknown", "open", "key"]
Decision = Literal[
    "correct", "partial", "variation", "error", "question", "set-aside", "unchecked", "ignored"
]
# A table that has this share of a run's figures is about that run.
MOSTLY = 0.6


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """
    right:   the reference gives it.
    caused:  known causes give it: the `candidates`. `cause` is set if it singles one out.
    derived: it was worked out from another of the group's results, which it `follows`.
    unknown: nothing gives it.
    open:    it is for a d that has no unique answer.
    key:     it is the answer key.

    `match` is the run that gives it, or else the nearest. `reference` is the run that it should
    have been, where that is known. `method` and `dim` are None where several fit.
    """

    claim: Claim
    status: Status
    match: Match
    is_telling: bool = False
    # It covers the whole test set, sample by sample or class by class.
    is_complete: bool = False
    method: Method | None = None
    dim: int | None = None
    reference: Match | None = None
    cause: str | None = None
    candidates: tuple[str, ...] = ()
    follows: "Diagnosis | None" = None

    @property
    def reading(self) -> Reading:
        return self.match.reading

    @property
    def file(self) -> str:
        return self.claim.source.file

    @property
    def origin(self) -> Origin:
        return self.claim.source.origin

    @property
    def run(self) -> tuple[Method | None, int | None]:
        return self.method, self.dim

    @property
    def dims(self) -> list[int]:
        """Its d, or those of its sweep."""
        return [dim for dim in (self.dim, *(figure.dim for figure in self.figures)) if dim]

    @property
    def is_classifier(self) -> bool:
        """Whether it is some classifier's answers, sample by sample."""
        is_meant = self.status == "unknown" and self.claim.confidence and not self.claim.is_doubtful
        is_known = self.status in ("right", "caused")
        return self.is_telling and not self.figures and bool(is_known or is_meant)

    @property
    def figures(self) -> tuple[Accuracy, ...]:
        """Empty for predictions and hits."""
        return self.reading.figures if isinstance(self.reading, Accuracies) else ()

    @property
    def is_sweep(self) -> bool:
        return isinstance(self.reading, Accuracies) and self.reading.is_sweep

    @property
    def is_guess(self) -> bool:
        return isinstance(self.reading, Accuracies) and self.reading.is_guess

    @property
    def may_be_variation(self) -> bool:
        is_sound = VARIATIONS.intersection(self.candidates) and not self.match.procedure.shifted
        return bool(is_sound or self.claim.admits.intersection(self.candidates))

    @cached_property
    def misses(self) -> list[int]:
        """The indices of its figures, or of its samples, that the reference does not give."""
        if not self.reference:
            return list(range(len(self.figures)))
        outcome, run = self.reference.procedure.outcome, self.reference.run
        if isinstance(self.reading, Accuracies):
            return np.flatnonzero(outcome.gaps(self.reading)[run]).tolist()
        return np.flatnonzero(~outcome.agreement(self.reading)[run]).tolist()

    @cached_property
    def agreement(self) -> float:
        """The share of it that the reference gives. A confusion matrix counts by whole rows."""
        if not isinstance(self.reading, Accuracies):
            return 1 - len(self.misses) / len(self.reading.samples) if self.reference else 0
        rows = {figure.label for figure in self.figures}
        if self.reading.is_confusion and len(rows) > 1:
            return 1 - len({self.figures[at].label for at in self.misses}) / len(rows)
        return 1 - len(self.misses) / len(self.figures)

    @cached_property
    def own_run(self) -> Match | None:
        """The group's classifier as a procedure, so that other claims can be held against it."""
        reading, outcome = self.reading, self.match.procedure.outcome
        if isinstance(reading, Accuracies) or reading.of_training:
            return self.match if self.status in ("right", "caused") else None
        truth = outcome.truth[reading.samples]
        no_class = outcome.classes[-1] + 2
        labels = (
            np.where(reading.hits, truth, no_class) if isinstance(reading, Hits) else reading.labels
        )
        decisions = Decisions.without_ties(labels[None], np.zeros(1, dtype=np.int64))
        own = Procedure(self.match.method, Outcome(decisions, truth, outcome.classes))
        return Match(own, reading, 0)


@dataclass(frozen=True)
class Ruling:
    """What a rule decided. It may know more than the diagnosis did, and then amends it."""

    diagnosis: Diagnosis
    decision: Decision
    rule: str = ""


def is_complete(reading: Reading, problem: Problem) -> bool:
    """Whether it covers the whole test set, sample by sample or class by class."""
    if not isinstance(reading, Accuracies):
        return len(reading.samples) >= len(problem.test_labels)
    tested = set(problem.classes[problem.test_sizes > 0].tolist())
    return tested <= {figure.label for figure in reading.figures if not is_coarse(figure)}

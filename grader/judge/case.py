"""All of a hand-in's diagnoses together, and what the rules ask about them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.claims import lexicon
from grader.claims.claim import Accuracies, Predictions
from grader.claims.precision import counts_errors, is_count
from grader.judge.answers import Answers
from grader.judge.diagnosis import MOSTLY, Diagnosis
from grader.read.folding import fold
from grader.reference import Method
from grader.settings import Settings

# Predictions that agree with no method on this share of the samples are of none.
FAR = 0.5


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
        right = (one for one in self.diagnoses if one.status == "right" and not self.is_stale(one))
        # A wrong classifier is still right on some classes, and a report may quote one of those.
        in_wrong_tables = {
            (figure.label, figure.value)
            for one in self.diagnoses
            if one.status != "right" and one.is_telling and not one.is_sweep
            for figure in one.figures
            if figure.label is not None
        }
        return [
            one
            for one in right
            if one.is_telling or one.figures or one.claim.confidence
            if one.is_telling or not any((f.label, f.value) in in_wrong_tables for f in one.figures)
        ]

    def method_of(self, one: Diagnosis) -> Method | None:
        """The method that a result is meant to be, as far as its values or its words tell."""
        is_far = one.is_telling and one.agreement < (MOSTLY if one.figures else FAR)
        if one.status != "unknown" or not is_far:
            return one.method
        hints = one.claim.method_hints
        return one.claim.method or (hints[0] if len(hints) == 1 else None)

    def right_for(
        self, one: Diagnosis, among: Sequence[Diagnosis] | None = None
    ) -> list[Diagnosis]:
        """The right results for its method, or for any if that is not known.

        One that its own classifier also gives shows nothing, and nor does one from a draft.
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
        """Right figures of the same kind for the same run, beside it. It may be for another."""
        run = (one.method, one.claim.dim if one.claim.dim and one.dim else one.dim)
        return [
            other
            for other in self.right
            if (other.file, other.origin, other.run) == (one.file, one.origin, run)
            and other.figures
            and not other.claim.in_prose
            and _kind(other) == _kind(one)
        ]

    def table_of(self, one: Diagnosis) -> list[Diagnosis]:
        """All the claims of the table that it stands in."""
        return self._tables[one.file, one.claim.group]

    def siblings(self, one: Diagnosis) -> list[Diagnosis]:
        """The right ones among those."""
        return [other for other in self.table_of(one) if other.status == "right"]

    @cached_property
    def _tables(self) -> dict[object, list[Diagnosis]]:
        tables: dict[object, list[Diagnosis]] = defaultdict(list)
        for one in self.diagnoses:
            tables[one.file, one.claim.group].append(one)
        return tables

    def is_stale(self, one: Diagnosis) -> bool:
        """Whether it is saved output that a fresh run of the same file contradicts."""
        fresh = [
            other
            for other in (self.diagnoses if one.origin == "saved" else ())
            if (other.file, other.origin) == (one.file, "workspace") and other.is_classifier
            if self.method_of(one) in (None, other.method)
        ]
        if not any(other.status == "right" for other in fresh):
            return one.status == "right" and any(not o.match.procedure.shifted for o in fresh)
        # The run prints these again, if they still hold.
        printed = [o.figures for o in self.diagnoses if (o.file, o.origin) == (one.file, "printed")]
        return one.status != "right" and one.figures not in printed and not one.may_be_variation


def is_draft(file: str) -> bool:
    return bool(re.search(lexicon.DRAFT, fold(file)))


def _would_give(wrong: Diagnosis, right: Diagnosis) -> bool:
    """Whether a classifier that is wrong somewhere would have given this right result as well."""
    own, reading = wrong.reading, right.reading
    if isinstance(own, Accuracies) or own.of_training or not wrong.own_run:
        return False
    if bool(wrong.claim.small) != bool(right.claim.small):
        return False
    outcome = wrong.own_run.procedure.outcome
    if isinstance(reading, Accuracies):
        return wrong.is_complete and not reading.is_sweep and not outcome.distance(reading)[0]
    _, mine, theirs = np.intersect1d(own.samples, reading.samples, return_indices=True)
    if len(theirs) < len(reading.samples):
        return False
    values = "labels" if isinstance(reading, Predictions) else "hits"
    shared = replace(reading, samples=mine, **{values: getattr(reading, values)[theirs]})
    return not outcome.distance(shared)[0]


def _kind(one: Diagnosis) -> tuple[object, ...]:
    first = one.figures[0]
    whose = first.label if one.is_sweep or not one.is_telling else "each class"
    form = is_count(first), counts_errors(first.unit)
    return whose, one.is_sweep, first.taken_for is None, *form

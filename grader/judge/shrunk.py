"""What counts of a run on a small problem, where a script was too slow for the course's data."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Claim
from grader.judge.answers import Answers
from grader.judge.diagnosing import diagnose
from grader.judge.diagnosis import Diagnosis
from grader.judge.outcomes import Outcome
from grader.reference.problem import Ints
from grader.settings import Settings


def diagnose_all(claims: Sequence[Claim], answers: Answers, settings: Settings) -> list[Diagnosis]:
    """Each claim is held against the problem that it is about."""
    at_full_size = diagnose([claim for claim in claims if not claim.small], answers, settings)
    found = list(at_full_size)
    for file, small in {c.source.file: c.small for c in claims if c.small}.items():
        own = [claim for claim in claims if claim.small and claim.source.file == file]
        found += admitted(diagnose(own, Answers(small), settings), at_full_size, answers)
    return found


def admitted(
    on_small: Sequence[Diagnosis], at_full_size: Sequence[Diagnosis], answers: Answers
) -> list[Diagnosis]:
    """Evidence sample by sample, and figures that fail to follow from it. Full size goes first."""
    done = [one for one in at_full_size if one.status == "right" or not one.claim.is_doubtful]
    finished = {(one.claim.source, one.method) for one in done if one.is_complete}
    by_sample = [
        _as_at_full_size(one, answers)
        for one in on_small
        if one.is_classifier and (one.claim.source, one.method) not in finished
    ]
    return by_sample + _wrong_figures(on_small, by_sample, done)


def _wrong_figures(
    on_small: Sequence[Diagnosis], by_sample: list[Diagnosis], done: list[Diagnosis]
) -> list[Diagnosis]:
    """Those about a run whose labels are right, from places that the full size did not reach."""
    right = {one.run for one in by_sample if one.status == "right"}
    places = {one.claim.source for one in done}
    # Beside a classifier that is wrong, a figure may as well have been counted from that one.
    unsure = {
        one.file for one in (*by_sample, *done) if one.is_classifier and one.status != "right"
    }
    return [
        one
        for one in on_small
        if one.figures and one.run in right and one.claim.source not in places
        if one.match.procedure.miscount or (one.status == "unknown" and one.file not in unsure)
    ]


def is_refuted(begun: Claim, found: Sequence[Diagnosis], order: Ints, answers: Answers) -> bool:
    """Whether a variable did otherwise at full size, on the first few samples in `order`.

    `found` is what counts of the small run. Only a loop that takes the samples as they come
    shows which ones those were.
    """
    first = begun.readings[0]
    if isinstance(first, Accuracies) or set(first.samples) - set(order[: len(first.samples) + 1]):
        return False
    runs = [
        (outcome, one.match.run)
        for one in found
        if one.claim.source == begun.source and one.is_complete and one.status != "unknown"
        if isinstance(one.reading, type(first)) and (np.diff(one.reading.samples) == 1).all()
        if (outcome := _outcome_on(first.samples, one, answers))
    ]
    first = replace(first, samples=np.arange(len(first.samples)))
    # The index that min gives may only be made a label after the loop.
    distances = [way.distance(first)[run] for one, run in runs for way in (one, one.off_by_one)]
    return bool(distances) and all(distances)


def is_cut_off(one: Diagnosis, answers: Answers) -> bool:
    """The loop over the test set ended, by itself, at the size of a smaller training set."""
    if isinstance(one.reading, Accuracies) or one.claim.is_doubtful or one.is_complete:
        return False
    full = answers.problem
    trained = (one.claim.small.problem if one.claim.small else full).train_labels
    is_smaller = len(full.train_labels) < len(full.test_labels)
    return is_smaller and len(one.reading.samples) == len(trained)


def _outcome_on(samples: Ints, one: Diagnosis, answers: Answers) -> Outcome | None:
    """What its procedure gives on these samples of the course's data, where that is known."""
    procedure = one.match.procedure
    cause = next((c for c in answers.causes(procedure.method) if c.name == procedure.cause), None)
    if procedure.cause and (not cause or cause.approximate or cause.scores_training):
        return None
    return answers.outcome_on(samples, procedure.method, one.match.dim, cause)


def _as_at_full_size(one: Diagnosis, answers: Answers) -> Diagnosis:
    """A mistake that changes no answer on the course's data is none there."""
    procedure, run = one.match.procedure, one.match.run
    if not procedure.cause or procedure.shifted:
        return one
    # Nearly every mistake shows on the few hard samples, which spares the rest.
    for samples in (answers.hard_samples, np.arange(answers.problem.test_size(None))):
        if not (outcome := _outcome_on(samples, one, answers)):
            return one
        right = answers.predictions(procedure.method, one.match.dim)[samples]
        if (outcome.decisions.predicted[run] != right).any():
            return one
    match = replace(one.match, procedure=replace(procedure, cause=None))
    return replace(one, status="right", match=match, reference=match, cause=None, candidates=())

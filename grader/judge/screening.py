"""Trying a procedure on a few samples before it is computed on them all."""

from dataclasses import replace

import numpy as np

from grader.claims.claim import Accuracies, Claim, Hits, Predictions, Reading
from grader.judge.answers import Answers
from grader.judge.outcomes import Outcome
from grader.reference import Method
from grader.reference.catalogue import Cause
from grader.reference.problem import Ints

# Fewer hard samples than this do not tell which method a result is nearest to.
FEWEST_TELLING = 50


def is_ruled_out(
    claim: Claim, answers: Answers, method: Method, dim: int | None, cause: Cause
) -> bool:
    """Whether it is certain that no run of the cause gives any reading, shifted or not.

    Labels are tried on the hard samples, and figures on the smallest class.
    """
    if cause.approximate or answers.has_outcome(method, dim, cause):
        return False

    def may_give_figures(reading: Accuracies) -> bool:
        problem = answers.problem
        truth = problem.train_labels if cause.scores_training else problem.test_labels
        labels, sizes = np.unique(truth, return_counts=True)
        smallest = int(labels[sizes.argmin()])
        figures = tuple(figure for figure in reading.figures if figure.label == smallest)
        if not figures:
            return True
        outcome = answers.outcome_on(np.flatnonzero(truth == smallest), method, dim, cause)
        return not _distance(outcome, replace(reading, figures=figures))

    def may_give(reading: Reading) -> bool:
        if isinstance(reading, Accuracies):
            return may_give_figures(reading)
        if reading.of_training or cause.scores_training:
            return reading.of_training == cause.scores_training
        hard = answers.hard_samples
        return not _distance(answers.outcome_on(hard, method, dim, cause), _part(reading, hard))

    return not any(map(may_give, claim.readings))


def is_unlike_neighbours(claim: Claim, answers: Answers) -> bool:
    """Whether on the hard samples every reading is far from nearest neighbour, or nearer another.

    That is never so for a reading that nearest neighbour gives.
    """
    hard = answers.hard_samples

    def is_unlike(reading: Reading) -> bool:
        if isinstance(reading, Accuracies) or reading.of_training:
            return True
        part = _part(reading, hard)
        if len(part.samples) < FEWEST_TELLING:
            return False
        away = _distance(answers.outcome_on(hard, "nearest"), part)
        others: tuple[Method, ...] = ("subspace", "centroid")
        nearest_other = min(_distance(answers.outcome_on(hard, m), part) for m in others)
        return away > min(nearest_other, len(part.samples) / 2)

    return all(map(is_unlike, claim.readings))


def _part(reading: Predictions | Hits, samples: Ints) -> Predictions | Hits:
    """What a reading says of these samples, which it then numbers from 0."""
    kept = np.isin(reading.samples, samples)
    places = np.searchsorted(samples, reading.samples[kept])
    if isinstance(reading, Predictions):
        return replace(reading, samples=places, labels=reading.labels[kept])
    return replace(reading, samples=places, hits=reading.hits[kept])


def _distance(outcome: Outcome, reading: Reading) -> float:
    """To the nearest run, with the labels as they are or one too high."""
    return min(float(one.distance(reading).min()) for one in (outcome, outcome.off_by_one))

"""The order in which a script gets the test set: shuffled, with the most telling samples early."""

from collections.abc import Iterable

import numpy as np

from grader.judge.answers import Answers
from grader.reference.catalogue import Cause
from grader.reference.problem import Ints

SAMPLES_PER_CAUSE = 8
# The telling samples are hard ones. Among easier ones, a group's labels still look like labels.
SPACING = 3


def telling_order(answers: Answers, causes: Iterable[Cause], random: np.random.Generator) -> Ints:
    """Early on, samples where each cause parts from nearest neighbour, the slow method."""
    truth = answers.problem.test_labels
    shuffled = _with_telling_ends(random.permutation(len(truth)), answers)
    choices = []
    for cause in (cause for cause in causes if not cause.scores_training):
        right = answers.predictions("nearest")
        for labels in answers.outcome("nearest", None, cause).decisions.predicted[:1]:
            # A script that only counts its hits shows a difference only where one of them hits.
            shows = (labels != right) * (1 + ((labels == truth) != (right == truth)))
            shows[shuffled[[0, -1]]] = 0
            best = shuffled[np.argsort(-shows[shuffled], kind="stable")][:SAMPLES_PER_CAUSE]
            choices += [(rank, int(at)) for rank, at in enumerate(best) if shows[at]]
    telling = list(dict.fromkeys(at for _, at in sorted(choices)))
    others = shuffled[~np.isin(shuffled, telling)]
    places = np.minimum((SPACING - 1) * np.arange(1, len(telling) + 1), len(others) - 1)
    return np.insert(others, places, telling).astype(np.int64)


def _with_telling_ends(order: Ints, answers: Answers) -> Ints:
    """A loop that skips an end leaves a 0 or a 1 there, which must not be right by luck."""
    labels = answers.problem.test_labels[order]
    is_plain = (labels > 1) & (answers.predictions("centroid")[order] == labels)
    ends = np.flatnonzero(is_plain)[:2]
    if len(ends) < 2:
        return order
    return np.concatenate([order[ends[:1]], np.delete(order, ends), order[ends[1:]]])

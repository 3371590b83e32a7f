"""An order of the test set in which the first few hundred samples tell the most."""

import numpy as np

from grader.judge.answers import Answers
from grader.reference.problem import Ints

SAMPLES_PER_CAUSE = 8
# The telling samples are hard ones. Among easier ones, a group's labels still look like labels.
SPACING = 3


def telling_order(answers: Answers, random: np.random.Generator) -> Ints:
    """Early on, samples where each known cause parts from nearest neighbour, the slow method."""
    truth, right = answers.problem.test_labels, answers.predictions("nearest")
    shuffled = random.permutation(len(truth))
    choices = []
    for cause in answers.causes("nearest"):
        if cause.scores_training:
            continue
        for labels in answers.outcome("nearest", None, cause).decisions.predicted[:1]:
            # A script that only counts its hits shows a difference only where one of them hits.
            shows = (labels != right) * (1 + ((labels == truth) != (right == truth)))
            best = shuffled[np.argsort(-shows[shuffled], kind="stable")][:SAMPLES_PER_CAUSE]
            choices += [(rank, int(at)) for rank, at in enumerate(best) if shows[at]]
    telling = list(dict.fromkeys(at for _, at in sorted(choices)))
    others = shuffled[~np.isin(shuffled, telling)]
    places = np.minimum((SPACING - 1) * np.arange(1, len(telling) + 1), len(others))
    return np.insert(others, places, telling).astype(np.int64)

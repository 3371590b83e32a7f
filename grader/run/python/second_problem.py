"""A small problem that no module can have seen. It finds out stored answers and a fixed d."""

import numpy as np

from grader.reference import Problem

TRAINING_PER_CLASS = 40
TEST_SAMPLES = 120


def second_problem(problem: Problem, random: np.random.Generator) -> Problem:
    """Some of the training set, tested on more of it, with the classes' labels swapped around."""
    train: list[int] = []
    rest: list[int] = []
    for label in problem.classes:
        members = random.permutation(np.flatnonzero(problem.train_labels == label)).tolist()
        count = min(TRAINING_PER_CLASS, (len(members) + 1) // 2)
        train += members[:count]
        rest += members[count : count + TEST_SAMPLES] or members
    kept, tested = random.permutation(train), random.permutation(rest)[:TEST_SAMPLES]
    swapped = np.roll(problem.classes, random.integers(1, len(problem.classes)))
    labels = swapped[np.searchsorted(problem.classes, problem.train_labels)]
    return Problem(problem.train[:, kept], labels[kept], problem.train[:, tested], labels[tested])


def other_dim(dim: int, features: int) -> int:
    """Far enough from `dim` to change some predictions."""
    return 2 if dim > 4 else min(dim + 5, features - 1) if dim < features - 1 else 1

"""The three methods behind one call."""

from collections.abc import Callable
from functools import partial

from .centroid import centroids_of
from .decisions import Decisions
from .nearest import nearest_neighbour
from .problem import Method, Problem, Samples
from .subspace import subspaces_of
from .training import training_of

Classifier = Callable[[Samples], Decisions]


def train(problem: Problem, method: Method, dim: int = 1) -> Classifier:
    """The subspace method's classifier gives a run for each d up to `dim`."""
    if method == "subspace":
        return subspaces_of(training_of(problem), dim).sweep
    if method == "centroid":
        return centroids_of(training_of(problem)).decide
    return partial(nearest_neighbour, problem.train, problem.train_labels)


def solve(problem: Problem, method: Method, dim: int = 1) -> Decisions:
    """Train, then classify the test set."""
    return train(problem, method, dim)(problem.test)

"""The three methods behind one call."""

from .centroid import fit_centroids
from .decisions import Decisions
from .nearest import nearest_neighbour
from .problem import Method, Problem
from .subspace import fit_subspaces


def solve(problem: Problem, method: Method, dim: int = 1) -> Decisions:
    """Train, then classify the test set. The subspace method gives a run for each d up to `dim`."""
    train, labels = problem.train, problem.train_labels
    if method == "subspace":
        return fit_subspaces(train, labels, dim).sweep(problem.test)
    if method == "centroid":
        return fit_centroids(train, labels).decide(problem.test)
    return nearest_neighbour(train, labels, problem.test)

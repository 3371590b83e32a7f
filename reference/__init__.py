"""The mathematics of the project, in numpy alone. Samples are always columns."""

from .centroid import Centroids, fit_centroids
from .decisions import Decisions
from .methods import solve
from .nearest import nearest_neighbour
from .problem import METHODS, Method, Problem
from .scores import Score, score
from .subspace import Subspaces, fit_subspaces

__all__ = [
    "METHODS",
    "Centroids",
    "Decisions",
    "Method",
    "Problem",
    "Score",
    "Subspaces",
    "fit_centroids",
    "fit_subspaces",
    "nearest_neighbour",
    "score",
    "solve",
]

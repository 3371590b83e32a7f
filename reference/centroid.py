"""The centroid method: the nearest class mean wins."""

from dataclasses import dataclass

import numpy as np

from .decisions import Decisions, decide
from .norms import EUCLIDEAN
from .problem import Floats, Ints, Samples, doubles
from .training import Training, by_class, labels_of


@dataclass(frozen=True, eq=False)
class Centroids:
    """A trained centroid classifier: `means` has shape (features, classes).

    >>> model = fit_centroids(np.array([[0.0, 2.0, 10.0]]), np.array([3, 3, 7]))
    >>> model.classify(np.array([[4.0, 6.0]])).tolist()
    [3, 7]
    """

    classes: Ints
    means: Floats

    def distances(self, samples: Samples) -> Floats:
        """From each mean to each sample: (classes, 1, samples)."""
        rows = doubles(samples).T
        return np.stack([EUCLIDEAN.measure(rows - mean, np.inf)[None] for mean in self.means.T])

    def decide(self, samples: Samples) -> Decisions:
        return decide(self.distances, samples, self.classes)

    def classify(self, samples: Samples) -> Ints:
        return np.asarray(self.decide(samples).predicted[0])


def fit_centroids(samples: Samples, labels: Ints) -> Centroids:
    return centroids_of(by_class(samples, labels))


def centroids_of(training: Training) -> Centroids:
    return Centroids(labels_of(training), np.column_stack([one.mean for one in training]))

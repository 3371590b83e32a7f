"""The centroid method: the nearest class mean wins."""

from dataclasses import dataclass

import numpy as np

from .decisions import Decisions, decide
from .norms import EUCLIDEAN, Norm
from .problem import Floats, Ints, Samples, doubles


@dataclass(frozen=True, eq=False)
class Centroids:
    """A trained centroid classifier: `means` has shape (features, classes).

    >>> model = fit_centroids(np.array([[0.0, 2.0, 10.0]]), np.array([3, 3, 7]))
    >>> model.classify(np.array([[4.0, 6.0]])).tolist()
    [3, 7]
    """

    classes: Ints
    means: Floats

    def distances(self, samples: Samples, norm: Norm = EUCLIDEAN) -> Floats:
        """From each mean to each sample: (classes, 1, samples)."""
        rows = doubles(samples).T
        return np.stack([norm.measure(rows - mean, np.inf)[None] for mean in self.means.T])

    def decide(self, samples: Samples, norm: Norm = EUCLIDEAN) -> Decisions:
        return decide(lambda vectors: self.distances(vectors, norm), samples, self.classes)

    def classify(self, samples: Samples) -> Ints:
        return np.asarray(self.decide(samples).predicted[0])


def fit_centroids(samples: Samples, labels: Ints) -> Centroids:
    classes = np.unique(labels)
    means = [samples[:, labels == label].mean(axis=1, dtype=np.float64) for label in classes]
    return Centroids(classes, np.column_stack(means))

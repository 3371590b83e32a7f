"""Nearest neighbour: the class of the closest training sample wins."""

import numpy as np

from .decisions import Decisions, decide, tie_ceiling
from .norms import EUCLIDEAN, Norm
from .problem import Floats, Ints, Samples, blocks, doubles, squared_norms


def nearest_neighbour(
    train: Samples, labels: Ints, samples: Samples, norm: Norm = EUCLIDEAN
) -> Decisions:
    """Classify samples in columns. The search is exact, and its memory is bounded.

    >>> train, labels = np.array([[0.0, 2.0, 10.0]]), np.array([3, 5, 7])
    >>> nearest_neighbour(train, labels, np.array([[1.5, 9.0]])).predicted.tolist()
    [[5, 7]]
    """
    classes, class_of = np.unique(labels, return_inverse=True)

    def distances(vectors: Floats) -> Floats:
        """Exact for every class that wins or ties; larger for the others."""
        tests = np.ascontiguousarray(vectors.T)
        lengths = np.sqrt(squared_norms(vectors))
        to_classes = np.full((len(classes), len(tests)), np.inf)
        best = np.full(len(tests), np.inf)
        for block in blocks(train.shape[1], 4096):
            trains = np.ascontiguousarray(train[:, block].T)
            floors = norm.floors(tests, trains)
            likeliest = floors.argmin(axis=1)
            lowest = floors[np.arange(len(tests)), likeliest]
            hopeful = np.flatnonzero(~(lowest > tie_ceiling(best, lengths) ** 2))
            first_try = norm.measure(tests[hopeful] - trains[likeliest[hopeful]], np.inf)
            best[hopeful] = np.minimum(best[hopeful], first_try)
            ceilings = (tie_ceiling(best, lengths)[hopeful, None] ** 2).astype(np.float32)
            pairs = np.flatnonzero(~(floors[hopeful] > np.nextafter(ceilings, np.inf)))
            for piece in blocks(len(pairs), 1024):
                row, neighbour = np.divmod(pairs[piece], len(trains))
                test = hopeful[row]
                found = norm.measure(
                    tests[test] - trains[neighbour], tie_ceiling(best[test], lengths[test])
                )
                np.minimum.at(best, test, found)
                np.minimum.at(to_classes, (class_of[block][neighbour], test), found)
        return to_classes[:, None]

    return decide(distances, samples, classes, block_size=2048)


def ranked_neighbours(train: Samples, samples: Samples, count: int, farthest: bool = False) -> Ints:
    """The indices of each sample's `count` nearest training samples, in order: (samples, count)."""
    trains = doubles(train)
    lengths = squared_norms(trains)
    ranked = []
    for block in blocks(samples.shape[1], 256):
        distances = (lengths - 2 * doubles(samples[:, block]).T @ trains) * (-1 if farthest else 1)
        closest = np.argpartition(distances, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(distances, closest, axis=1).argsort(axis=1)
        ranked.append(np.take_along_axis(closest, order, axis=1))
    return np.concatenate(ranked)

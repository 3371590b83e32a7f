"""The decision rule that all methods share: the smallest distance wins, and some samples tie."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .problem import Flags, Floats, Ints, Samples, blocks, doubles, squared_norms

# Distances closer than this share of the sample's length tie. It is a few rounding errors in
# single precision, so that a right answer computed in `single` is still right.
TIE_TOLERANCE = 5e-7


@dataclass(frozen=True, eq=False)
class Decisions:
    """The labels that one procedure gives, in one run for each value of its parameter.

    predicted:  (runs, samples)
    ties:       (n, 3), rows of (run, sample, label) for each other label that is as good
    parameters: (runs,), d for the subspace method, k for k neighbours, otherwise 0
    unique:     (runs,), false where the mathematics leaves the answer open
    """

    predicted: Ints
    ties: Ints
    parameters: Ints
    unique: Flags

    @classmethod
    def without_ties(cls, predicted: Ints, parameters: Ints) -> "Decisions":
        no_ties = np.empty((0, 3), dtype=np.int64)
        return cls(predicted, no_ties, parameters, np.ones(len(parameters), dtype=bool))

    def tied_samples(self, run: int) -> Ints:
        return np.unique(self.ties[self.ties[:, 0] == run, 1])

    def accepts(self, samples: Ints, labels: Ints) -> Flags:
        """Whether each run allows these labels for these samples: (runs, len(samples))."""
        accepted: Flags = self.predicted[:, samples] == labels
        position = np.full(self.predicted.shape[1], -1)
        position[samples] = np.arange(len(samples))
        run, sample, label = self.ties[position[self.ties[:, 1]] >= 0].T
        chosen = labels[position[sample]] == label
        accepted[run[chosen], position[sample[chosen]]] = True
        return accepted


def tie_ceiling(best: Floats, lengths: Floats) -> Floats:
    """The largest distance that ties with `best`, for samples of these lengths."""
    return best + TIE_TOLERANCE * (lengths + np.abs(best))


def decide(
    distances: Callable[[Floats], Floats],
    samples: Samples,
    classes: Ints,
    parameters: Ints | None = None,
    unique: Flags | None = None,
    block_size: int = 1024,
) -> Decisions:
    """Give each sample its closest class.

    `distances` maps a block of samples (features, n) to an array (classes, runs, n).
    """
    parameters = np.zeros(1, dtype=np.int64) if parameters is None else parameters
    unique = np.ones(len(parameters), dtype=bool) if unique is None else unique
    predicted = np.empty((len(parameters), samples.shape[1]), dtype=np.int64)
    ties = [np.empty((0, 3), dtype=np.int64)]
    for block in blocks(samples.shape[1], block_size):
        vectors = doubles(samples[:, block])
        to_classes = distances(vectors)
        close = to_classes <= tie_ceiling(to_classes.min(axis=0), np.sqrt(squared_norms(vectors)))
        winners = close.argmax(axis=0)
        predicted[:, block] = classes[winners]
        np.put_along_axis(close, winners[None], False, axis=0)
        close[:, ~unique] = False
        rival, run, sample = np.unravel_index(np.flatnonzero(close), close.shape)
        ties.append(np.column_stack([run, sample + block.start, classes[rival]]))
    return Decisions(predicted, np.concatenate(ties), parameters, unique)

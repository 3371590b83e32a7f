"""Norms, each with a cheap lower bound that lets a neighbour search skip most pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .problem import Floats, Ints, Problem, Samples, doubles

Singles = NDArray[np.float32]


@dataclass(frozen=True)
class Norm:
    """
    measure: (differences in rows, ceiling) → their norms. Where a norm is above its ceiling,
             any value above the ceiling will do.
    floors:  (samples in rows, samples in rows) → a lower bound on each pair's squared norm.
    """

    measure: Callable[[Floats, Floats | float], Floats]
    floors: Callable[[Samples, Samples], Singles]


def _euclidean_floors(tests: Samples, trains: Samples) -> Singles:
    """‖a‖² − 2aᵀb + ‖b‖² as one product in single precision, less its worst rounding error."""
    features = tests.shape[1]
    keep = 1 - 2 * (features + 8) * np.finfo(np.float32).eps
    left = np.ones((len(tests), features + 2), dtype=np.float32)
    right = np.ones((len(trains), features + 2), dtype=np.float32)
    left[:, :-2], right[:, :-2] = tests, trains
    left[:, -2] = keep * np.einsum("ij,ij->i", left[:, :-2], left[:, :-2])
    right[:, -1] = keep * np.einsum("ij,ij->i", right[:, :-2], right[:, :-2])
    left[:, :-2] *= -2
    return left @ right.T


EUCLIDEAN = Norm(lambda rows, _: np.sqrt(np.einsum("ij,ij->i", rows, rows)), _euclidean_floors)


def _one_norm_floors(tests: Samples, trains: Samples) -> Singles:
    """No difference exceeds the span of the values, so Σ|x| ≥ Σx² / span."""
    span = float(max(tests.max(), trains.max())) - float(min(tests.min(), trains.min()))
    return np.square(np.maximum(_euclidean_floors(tests, trains), 0) / np.float32(span or 1))


ONE_NORM = Norm(lambda rows, _: np.abs(rows) @ np.ones(rows.shape[1]), _one_norm_floors)


def matrix_norm(problem: Problem) -> Norm:
    """The largest singular value of the difference between two images."""
    some = problem.images(doubles(problem.train[:, :2000]))
    some = some - some.mean(axis=0)
    # ‖D‖ ≥ ‖Dv‖ for every unit v. The directions in which the images vary most bound it best.
    across = np.linalg.eigh(np.tensordot(some, some, ((0, 1), (0, 1))))[1][:, -8:]
    down = np.linalg.eigh(np.tensordot(some, some, ((0, 2), (0, 2))))[1][:, -8:]

    def views(rows: Samples) -> list[Floats]:
        images = problem.images(doubles(rows).T)
        return [*np.moveaxis(images @ across, 2, 0), *np.moveaxis(down.T @ images, 1, 0)]

    def floors(tests: Samples, trains: Samples) -> Singles:
        largest = np.zeros((len(tests), len(trains)), dtype=np.float32)
        for test_view, train_view in zip(views(tests), views(trains), strict=True):
            np.maximum(largest, _euclidean_floors(test_view, train_view), out=largest)
        return largest

    def measure(rows: Floats, ceiling: Floats | float) -> Floats:
        images = problem.images(rows.T)
        grams = images @ np.ascontiguousarray(images.transpose(0, 2, 1))
        kept = _may_be_within(grams, np.broadcast_to(np.minimum(ceiling, 1e100) ** 2, len(rows)))
        norms = np.full(len(rows), np.inf)
        norms[kept] = np.sqrt(np.maximum(np.linalg.eigvalsh(grams[kept])[:, -1], 0))
        return norms

    return Norm(measure, floors)


def _may_be_within(grams: Floats, ceilings: Floats) -> Ints:
    """The indices of the matrices whose largest eigenvalue may be at most its ceiling.

    It is at least Σλ² / Σλ. Squaring the matrix sharpens that, at a tenth of an eigenvalue's cost.
    """
    kept = np.arange(len(grams))
    for squarings in range(3):
        grams = grams @ grams if squarings else grams
        traces = np.einsum("nii->n", grams)
        is_open = np.einsum("nij,nij->n", grams, grams) <= ceilings * traces * (1 + 1e-9)
        # With a trace of 1, no power overflows. No eigenvalue is then above 1.
        scales = np.where(traces > 0, traces, 1)[is_open]
        grams, kept = grams[is_open] / scales[:, None, None], kept[is_open]
        ceilings = (np.minimum(ceilings[is_open], scales) / scales) ** 2
    return kept

"""The procedures that students write in place of the reference, as runnable code."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .centroid import fit_centroids
from .decisions import Decisions, decide
from .methods import solve
from .nearest import nearest_neighbour, ranked_neighbours
from .norms import ONE_NORM, Norm, matrix_norm
from .problem import Floats, Method, Problem, Samples, doubles
from .subspace import Subspaces, fit_subspaces, left_singular

Variant = Callable[[Problem, Method, int], Decisions]
MOST_NEIGHBOURS = 25


def on_changed(change: Callable[[Problem], Problem]) -> Variant:
    """The right method on other data than it should have had."""
    return lambda problem, method, dim: solve(change(problem), method, dim)


def truncated_training(problem: Problem) -> Problem:
    return problem.with_training(slice(len(problem.test_labels)))


def test_as_training(problem: Problem) -> Problem:
    return replace(problem, train=problem.test, train_labels=problem.test_labels)


def training_as_test(problem: Problem) -> Problem:
    return replace(problem, test=problem.train, test_labels=problem.train_labels)


def both_as_training(problem: Problem) -> Problem:
    labels = np.concatenate([problem.train_labels, problem.test_labels])
    return replace(problem, train=np.hstack([problem.train, problem.test]), train_labels=labels)


def with_blank_images(problem: Problem) -> Problem:
    blanks = np.zeros((problem.features, len(problem.classes)), dtype=problem.train.dtype)
    labels = np.concatenate([problem.train_labels, problem.classes])
    return replace(problem, train=np.hstack([problem.train, blanks]), train_labels=labels)


def transposed_test(problem: Problem) -> Problem:
    images = problem.images(problem.test)
    flattened = images.transpose(0, 2, 1) if problem.stacking == "rows" else images
    return replace(problem, test=flattened.reshape(len(images), -1).T)


def rescaled(problem: Problem, _: Method, dim: int) -> Decisions:
    # Moving the pixels to −1..1 is a shift and a scale, and no subspace minds the scale.
    middle = (float(problem.train.min()) + float(problem.train.max())) / 2
    model = _fit(problem, dim, lambda matrix, dim: left_singular(matrix - middle, dim))
    return model.sweep(problem.test, lambda vectors: model.residuals(vectors - middle))


def in_matrix_norm(problem: Problem, method: Method, dim: int) -> Decisions:
    return _in_norm(matrix_norm(problem), problem, method, dim)


def in_one_norm(problem: Problem, method: Method, dim: int) -> Decisions:
    return _in_norm(ONE_NORM, problem, method, dim)


def _in_norm(norm: Norm, problem: Problem, method: Method, dim: int) -> Decisions:
    if method == "nearest":
        return nearest_neighbour(problem.train, problem.train_labels, problem.test, norm)
    if method == "centroid":
        return fit_centroids(problem.train, problem.train_labels).decide(problem.test, norm)
    model = _fit(problem, dim)

    def residuals(vectors: Floats) -> Floats:
        coordinates = model.coordinates(vectors)
        measured = np.empty_like(coordinates)
        for index, basis in enumerate(model.bases):
            left = vectors.T.copy()
            for column in range(dim):
                left -= np.outer(coordinates[index, column], basis[:, column])
                measured[index, column] = norm.measure(left, np.inf)
        return measured

    return model.sweep(problem.test, residuals)


def largest_residual(problem: Problem, method: Method, dim: int) -> Decisions:
    if method == "nearest":
        farthest = ranked_neighbours(problem.train, problem.test, 1, farthest=True)
        return Decisions.without_ties(problem.train_labels[farthest.T], np.zeros(1, dtype=np.int64))
    if method == "centroid":
        means = fit_centroids(problem.train, problem.train_labels)
        return decide(lambda vectors: -means.distances(vectors), problem.test, means.classes)
    model = _fit(problem, dim)
    return model.sweep(problem.test, lambda vectors: -model.residuals(vectors))


def first_vector_skipped(problem: Problem, _: Method, dim: int) -> Decisions:
    model = _fit(problem, min(dim + 1, problem.features))
    rest = Subspaces(model.classes, model.bases[:, :, 1:], model.singular_values[:, 1:])
    return rest.sweep(problem.test)


def single_vector(problem: Problem, _: Method, dim: int) -> Decisions:
    model = _fit(problem, dim)
    # The longest projection on one vector leaves the shortest residual.
    return model.sweep(problem.test, lambda vectors: -np.abs(model.coordinates(vectors)))


def first_images_as_basis(problem: Problem, _: Method, dim: int) -> Decisions:
    def orthonormalise(matrix: Samples, dim: int) -> tuple[Floats, Floats]:
        return _in_given_order(np.linalg.qr(doubles(matrix[:, :dim]))[0])

    return _fit(problem, dim, orthonormalise).sweep(problem.test)


def svd_of_mean(problem: Problem, _: Method, dim: int) -> Decisions:
    def of_mean(matrix: Samples, _: int) -> tuple[Floats, Floats]:
        return _in_given_order(np.linalg.svd(doubles(matrix).mean(axis=1, keepdims=True))[0])

    return _fit(problem, dim, of_mean).sweep(problem.test)


def half_centred(problem: Problem, _: Method, dim: int) -> Decisions:
    return _fit(problem, dim, _centred_singular).sweep(problem.test)


def centred(problem: Problem, _: Method, dim: int) -> Decisions:
    model = _fit(problem, dim, _centred_singular)
    means = fit_centroids(problem.train, problem.train_labels).means

    def residuals(vectors: Floats) -> Floats:
        alone = [replace(model, bases=basis[None]) for basis in model.bases]
        return np.concatenate(
            [one.residuals(vectors - means[:, [index]]) for index, one in enumerate(alone)]
        )

    return model.sweep(problem.test, residuals)


def by_angle(problem: Problem, _: Method, __: int) -> Decisions:
    """The centroid at the smallest angle wins: the longest projection on a unit mean."""
    model = fit_centroids(problem.train, problem.train_labels)
    units = model.means / np.maximum(np.linalg.norm(model.means, axis=0), np.finfo(float).tiny)
    return decide(lambda vectors: -(units.T @ vectors)[:, None], problem.test, model.classes)


def k_neighbours(problem: Problem, _: Method, __: int) -> Decisions:
    """A vote among k neighbours, with a draw going to the lowest label or to the closest."""
    most = min(MOST_NEIGHBOURS, len(problem.train_labels))
    labels = problem.train_labels[ranked_neighbours(problem.train, problem.test, most)]
    voted_for = labels[:, :, None] == problem.classes
    votes = voted_for.cumsum(axis=1)[:, 1:]
    closeness = np.where(voted_for.any(axis=1), 1 / (2 + voted_for.argmax(axis=1)), 0)
    winners = np.hstack([votes.argmax(axis=2), (votes + closeness[:, None]).argmax(axis=2)])
    return Decisions.without_ties(problem.classes[winners.T], np.tile(np.arange(2, most + 1), 2))


def _fit(
    problem: Problem,
    dim: int,
    factorise: Callable[[Samples, int], tuple[Floats, Floats]] | None = None,
) -> Subspaces:
    return fit_subspaces(problem.train, problem.train_labels, dim, factorise)


def _centred_singular(matrix: Samples, dim: int) -> tuple[Floats, Floats]:
    return left_singular(matrix - matrix.mean(axis=1, keepdims=True, dtype=np.float64), dim)


def _in_given_order(basis: Floats) -> tuple[Floats, Floats]:
    """A basis with falling weights in place of singular values, so that every d is decided."""
    return basis, np.arange(basis.shape[1], 0.0, -1)

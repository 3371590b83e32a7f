"""The procedures that students write in place of the reference, as runnable code.

Each trains a classifier, so that it can be tried on a few samples before it is given them all.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .centroid import centroids_of
from .decisions import Decisions, decide
from .methods import Classifier, train
from .nearest import nearest_neighbour, ranked_neighbours
from .norms import ONE_NORM, Norm, matrix_norm
from .problem import Floats, Method, Problem, Samples, blocks
from .subspace import Factorise, Subspaces, subspaces_of
from .training import TrainingClass, training_of, with_more_training

Variant = Callable[[Problem, Method, int], Classifier]
MOST_NEIGHBOURS = 25
# So many doubles stay in the processor's cache from one d to the next.
CACHED_VALUES = 2**15


def on_changed(change: Callable[[Problem], Problem]) -> Variant:
    """The right method on other data than it should have had."""
    return lambda problem, method, dim: train(change(problem), method, dim)


def truncated_training(problem: Problem) -> Problem:
    return problem.with_training(slice(len(problem.test_labels)))


def test_as_training(problem: Problem) -> Problem:
    return replace(problem, train=problem.test, train_labels=problem.test_labels)


def both_as_training(problem: Problem) -> Problem:
    return with_more_training(problem, problem.test, problem.test_labels)


def with_blank_images(problem: Problem) -> Problem:
    blanks = np.zeros((problem.features, len(problem.classes)), dtype=problem.train.dtype)
    return with_more_training(problem, blanks, problem.classes)


def transposed_test(problem: Problem, method: Method, dim: int) -> Classifier:
    classify = train(problem, method, dim)

    def transposed(samples: Samples) -> Samples:
        images = problem.images(samples)
        flattened = images.transpose(0, 2, 1) if problem.stacking == "rows" else images
        return flattened.reshape(len(images), -1).T

    return lambda samples: classify(transposed(samples))


def rescaled(problem: Problem, _: Method, dim: int) -> Classifier:
    # Moving the pixels to −1..1 is a shift and a scale, and no subspace minds the scale.
    middle = (float(problem.train.min()) + float(problem.train.max())) / 2
    model = _fit(problem, dim, lambda one, dim: one.left_singular(dim, middle))
    return partial(model.sweep, residuals=lambda vectors: model.residuals(vectors - middle))


def in_matrix_norm(problem: Problem, method: Method, _: int) -> Classifier:
    return _by_distance(matrix_norm(problem), problem, method)


def in_one_norm(problem: Problem, method: Method, dim: int) -> Classifier:
    if method != "subspace":
        return _by_distance(ONE_NORM, problem, method)
    model = _fit(problem, dim)
    bases = np.ascontiguousarray(model.bases.transpose(0, 2, 1))

    def residuals(vectors: Floats) -> Floats:
        coordinates = model.coordinates(vectors)
        measured = np.empty_like(coordinates)
        for few in blocks(vectors.shape[1], max(1, CACHED_VALUES // len(vectors))):
            for index, basis in enumerate(bases):
                left = vectors[:, few].T.copy()
                for column, vector in enumerate(basis):
                    left -= np.einsum("i,j->ij", coordinates[index, column, few], vector)
                    measured[index, column, few] = ONE_NORM.measure(left, np.inf)
        return measured

    return partial(model.sweep, residuals=residuals)


def _by_distance(norm: Norm, problem: Problem, method: Method) -> Classifier:
    if method == "nearest":
        return partial(nearest_neighbour, problem.train, problem.train_labels, norm=norm)
    # As a search among the means, most of them need not be measured.
    model = centroids_of(training_of(problem))
    return partial(nearest_neighbour, model.means, model.classes, norm=norm)


def largest_residual(problem: Problem, method: Method, dim: int) -> Classifier:
    def by_farthest(samples: Samples) -> Decisions:
        farthest = ranked_neighbours(problem.train, samples, 1, farthest=True)
        return Decisions.without_ties(problem.train_labels[farthest.T], np.zeros(1, dtype=np.int64))

    if method == "nearest":
        return by_farthest
    if method == "centroid":
        means = centroids_of(training_of(problem))
        return partial(decide, lambda vectors: -means.distances(vectors), classes=means.classes)
    model = _fit(problem, dim)
    return partial(model.sweep, residuals=lambda vectors: -model.residuals(vectors))


def first_vector_skipped(problem: Problem, _: Method, dim: int) -> Classifier:
    model = _fit(problem, min(dim + 1, problem.features))
    return Subspaces(model.classes, model.bases[:, :, 1:], model.singular_values[:, 1:]).sweep


def single_vector(problem: Problem, _: Method, dim: int) -> Classifier:
    model = _fit(problem, dim)
    # The longest projection on one vector leaves the shortest residual.
    return partial(model.sweep, residuals=lambda vectors: -np.abs(model.coordinates(vectors)))


def first_images_as_basis(problem: Problem, _: Method, dim: int) -> Classifier:
    def orthonormalise(one: TrainingClass, dim: int) -> tuple[Floats, Floats]:
        return _in_given_order(np.linalg.qr(one.matrix(slice(dim)))[0])

    return _fit(problem, dim, orthonormalise).sweep


def svd_of_mean(problem: Problem, _: Method, dim: int) -> Classifier:
    def of_mean(one: TrainingClass, _: int) -> tuple[Floats, Floats]:
        return _in_given_order(np.linalg.svd(one.mean[:, None])[0])

    return _fit(problem, dim, of_mean).sweep


def half_centred(problem: Problem, _: Method, dim: int) -> Classifier:
    return _fit(problem, dim, _centred_singular).sweep


def centred(problem: Problem, _: Method, dim: int) -> Classifier:
    model = _fit(problem, dim, _centred_singular)
    alone = [replace(model, bases=basis[None]) for basis in model.bases]
    means = [one.mean[:, None] for one in training_of(problem)]

    def residuals(vectors: Floats) -> Floats:
        return np.concatenate(
            [one.residuals(vectors - mean) for one, mean in zip(alone, means, strict=True)]
        )

    return partial(model.sweep, residuals=residuals)


def by_angle(problem: Problem, _: Method, __: int) -> Classifier:
    """The centroid at the smallest angle wins: the longest projection on a unit mean."""
    model = centroids_of(training_of(problem))
    units = model.means / np.maximum(np.linalg.norm(model.means, axis=0), np.finfo(float).tiny)
    return partial(decide, lambda vectors: -(units.T @ vectors)[:, None], classes=model.classes)


def k_neighbours(problem: Problem, _: Method, __: int) -> Classifier:
    """A vote among k neighbours, with a draw going to the lowest label or to the closest."""
    most = min(MOST_NEIGHBOURS, len(problem.train_labels))
    counts = np.tile(np.arange(2, most + 1), 2)

    def vote(samples: Samples) -> Decisions:
        labels = problem.train_labels[ranked_neighbours(problem.train, samples, most)]
        voted_for = labels[:, :, None] == problem.classes
        votes = voted_for.cumsum(axis=1)[:, 1:]
        closeness = np.where(voted_for.any(axis=1), 1 / (2 + voted_for.argmax(axis=1)), 0)
        winners = np.hstack([votes.argmax(axis=2), (votes + closeness[:, None]).argmax(axis=2)])
        return Decisions.without_ties(problem.classes[winners.T], counts)

    return vote


def _fit(
    problem: Problem, dim: int, factorise: Factorise = TrainingClass.left_singular
) -> Subspaces:
    return subspaces_of(training_of(problem), dim, factorise)


def _centred_singular(one: TrainingClass, dim: int) -> tuple[Floats, Floats]:
    return one.left_singular(dim, one.mean)


def _in_given_order(basis: Floats) -> tuple[Floats, Floats]:
    """A basis with falling weights in place of singular values, so that every d is decided."""
    return basis, np.arange(basis.shape[1], 0.0, -1)

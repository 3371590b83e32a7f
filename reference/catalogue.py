"""The known causes of a result that differs from the reference.

To add one, write its variant, list it here, and word it in templates/wording/*/causes.toml.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from . import variants
from .decisions import Decisions
from .methods import train
from .problem import METHODS, Floats, Ints, Method, Problem, Samples
from .variants import Variant, on_changed

SUBSPACE: tuple[Method, ...] = ("subspace",)
BY_DISTANCE: tuple[Method, ...] = ("centroid", "nearest")
COSINE = "cosine"
NEIGHBOURS_VOTE = "k-neighbours"
SLASH_DIVISION = "slash-division"
TESTED_ON_TRAINING = "tested-on-training"
TRUNCATED_TRAINING = "truncated-training"


@dataclass(frozen=True)
class Cause:
    """Another way to classify. A variation is a sound method, though not the one assigned."""

    name: str
    train: Variant
    methods: tuple[Method, ...] = METHODS
    variation: bool = False
    applies: Callable[[Problem], bool] = lambda _: True
    # The procedure has arbitrary parts, so two programs that follow it differ on a few samples.
    approximate: bool = False
    # The predictions are for the training set.
    scores_training: bool = False
    # Its training reads the test samples, so no other test set can share its decisions.
    trains_on_test: bool = False

    def run(self, problem: Problem, method: Method, dim: int) -> Decisions:
        return self.train(problem, method, dim)(self.samples(problem))

    def samples(self, problem: Problem) -> Samples:
        """Those that it classifies."""
        return problem.train if self.scores_training else problem.test


@dataclass(frozen=True)
class Miscount:
    """Another way to turn predictions into a share correct, for each class or in total.

    `share` maps (confusion matrices (runs, classes, classes), classes, their sizes in training) to
    the shares of each run: (runs, classes + 1), with the total last, and NaN where it gives none.
    """

    name: str
    share: Callable[[Ints, Ints, Ints], Floats]
    variation: bool = False


def _are_images(problem: Problem) -> bool:
    return problem.image_shape is not None


def _can_be_truncated(problem: Problem) -> bool:
    return len(problem.test_labels) < len(problem.train_labels)


CAUSES = (
    Cause("matrix-norm", variants.in_matrix_norm, BY_DISTANCE, applies=_are_images),
    Cause(TRUNCATED_TRAINING, on_changed(variants.truncated_training), applies=_can_be_truncated),
    Cause("trained-on-test", on_changed(variants.test_as_training), trains_on_test=True),
    Cause("trained-on-both", on_changed(variants.both_as_training), trains_on_test=True),
    Cause("extra-zero-image", on_changed(variants.with_blank_images), BY_DISTANCE),
    Cause(TESTED_ON_TRAINING, train, scores_training=True),
    Cause("transposed-images", variants.transposed_test, applies=_are_images),
    Cause("largest-residual", variants.largest_residual),
    Cause("one-norm", variants.in_one_norm),
    Cause("svd-of-mean", variants.svd_of_mean, SUBSPACE, approximate=True),
    Cause("first-vector-skipped", variants.first_vector_skipped, SUBSPACE),
    Cause("single-vector", variants.single_vector, SUBSPACE),
    Cause("no-svd", variants.first_images_as_basis, SUBSPACE),
    Cause("half-centred", variants.half_centred, SUBSPACE),
    Cause("centred", variants.centred, SUBSPACE, variation=True),
    Cause("rescaled", variants.rescaled, SUBSPACE, variation=True),
    Cause(COSINE, variants.by_angle, ("centroid",), variation=True),
    Cause(NEIGHBOURS_VOTE, variants.k_neighbours, ("nearest",), variation=True),
    Cause(
        "first-400-per-class",
        on_changed(lambda problem: problem.first_per_class(400)),
        variation=True,
        applies=lambda problem: bool(problem.train_sizes.max() > 400),
    ),
)


def _share_of(confusions: Ints, axis: int) -> Floats:
    right = np.diagonal(confusions, axis1=1, axis2=2)
    return np.asarray(right / np.maximum(confusions.sum(axis=axis), 1))


def _least_squares_ratio(confusions: Ints, classes: Ints, _: Ints) -> Floats:
    """MATLAB's predicted / answers for two rows, Σ p·a / Σ a², over one class or over all."""
    sums = (classes * (confusions @ classes), confusions.sum(axis=2) * classes**2)
    products, squares = (np.column_stack([each, each.sum(axis=1)]) for each in sums)
    return np.asarray(products / np.where(squares, squares, np.nan))


def _by_column_sums(confusions: Ints, _: Ints, __: Ints) -> Floats:
    return np.column_stack([_share_of(confusions, 1), np.full(len(confusions), np.nan)])


def _with_zero_as_ten(confusions: Ints, classes: Ints, _: Ints) -> Floats:
    """MATLAB has no index 0, so the zeros get the label 10, and then never equal their answer."""
    right, sizes = (
        np.diagonal(confusions, axis1=1, axis2=2) * (classes != 0),
        confusions.sum(axis=2),
    )
    shares = np.column_stack([right / np.maximum(sizes, 1), right.sum(axis=1) / sizes.sum(axis=1)])
    return shares if classes.tolist() == list(range(10)) else np.nan * shares


def _by_training_sizes(confusions: Ints, _: Ints, trained: Ints) -> Floats:
    right = np.diagonal(confusions, axis1=1, axis2=2)
    sizes = np.append(trained, trained.sum())
    return np.column_stack([right, right.sum(axis=1)]) / np.where(sizes, sizes, np.nan)


def _mean_of_classes(confusions: Ints, _: Ints, __: Ints) -> Floats:
    shares = _share_of(confusions, 2)
    return np.column_stack([np.nan * shares, shares.mean(axis=1)])


MISCOUNTS = (
    Miscount(SLASH_DIVISION, _least_squares_ratio),
    Miscount("column-sums", _by_column_sums),
    Miscount("training-size", _by_training_sizes),
    Miscount("zero-as-ten", _with_zero_as_ten),
    Miscount("mean-of-classes", _mean_of_classes, variation=True),
)

# Causes that need no classifier of their own.
ANSWERS_COPIED = "answers-copied"
OFF_BY_ONE = "labels-off-by-one"
TRUNCATED_TEST = "truncated-test"
WRONG_DIMENSION = "wrong-dimension"

VARIATIONS = frozenset(
    [cause.name for cause in CAUSES if cause.variation]
    + [miscount.name for miscount in MISCOUNTS if miscount.variation]
)

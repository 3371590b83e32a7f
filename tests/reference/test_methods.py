import doctest
import subprocess

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from grader.data.loading import load_dataset
from grader.reference import (
    METHODS,
    Problem,
    centroid,
    fit_subspaces,
    nearest,
    nearest_neighbour,
    score,
    scores,
    solve,
    subspace,
)
from grader.reference.norms import ONE_NORM, matrix_norm
from tests import textbook

seeds = st.integers(0, 10**6)


def random_problem(seed, features=None):
    random = np.random.default_rng(seed)
    features = features or random.integers(4, 12)
    classes = np.sort(random.choice(50, random.integers(2, 6), replace=False))
    labels = random.permutation(np.repeat(classes, random.integers(4, 30, len(classes))))
    train, test = (random.normal(1, 1, (features, n)) for n in (len(labels), 25))
    return Problem(train, labels, test, random.choice(classes, 25))


def counts(problem, predicted):
    result = score(problem.test_labels, predicted, problem.classes)
    return {"correct": result.correct, "per_class": result.per_class.tolist()}


def test_every_expected_value_on_the_course_data(usps, expected):
    problem, wanted = usps.problem, expected["usps"]
    assert problem.train_sizes.tolist() == wanted["train_sizes"]
    assert problem.test_sizes.tolist() == wanted["test_sizes"]
    for method in ("centroid", "nearest"):
        assert counts(problem, solve(problem, method).predicted[0]) == wanted[method]
    sweep = solve(problem, "subspace", 100).predicted
    assert {d: counts(problem, sweep[int(d) - 1]) for d in wanted["subspace"]} == wanted["subspace"]


def test_expected_values_on_eldens_data(course_data, expected):
    problem = load_dataset(course_data / "elden").problem
    sweep, wanted = solve(problem, "subspace", 10).predicted, expected["elden_subspace_correct"]
    assert {d: counts(problem, sweep[int(d) - 1])["correct"] for d in wanted} == wanted


def test_expected_values_on_the_vegetables(course_data, expected):
    dataset = load_dataset(course_data / "potatisMorotter.mat")
    sweep = solve(dataset.problem, "subspace", 2).predicted
    for dim, wanted in expected["vegetables_subspace_correct_of_20"].items():
        right = counts(dataset.problem, sweep[int(dim) - 1])["per_class"]
        assert dict(zip(dataset.class_names, right, strict=True)) == wanted


@pytest.mark.parametrize(
    ("data", "dim"), [("digits", 1), ("digits", 20), ("usps", 10), ("usps", 126)]
)
def test_agrees_with_svd_and_least_squares(data, dim, request):
    problem = request.getfixturevalue(data).problem
    model = fit_subspaces(problem.train, problem.train_labels, dim)
    plain = textbook.subspace_residuals(*textbook.parts(problem), dim)
    assert (model.classify(problem.test) == plain.argmin(axis=0)).all()
    assert np.allclose(model.residuals(problem.test)[:, -1], plain, atol=1e-6)


@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
@pytest.mark.parametrize("data", ["digits", "usps"])
def test_agrees_with_scikit_learn(data, request):
    problem = request.getfixturevalue(data).problem
    every = np.arange(len(problem.test_labels))
    for method, peer in (("centroid", NearestCentroid()), ("nearest", KNeighborsClassifier(1))):
        theirs = peer.fit(problem.train.T, problem.train_labels).predict(problem.test.T)
        assert solve(problem, method).accepts(every, theirs).all()


@pytest.mark.parametrize("data", ["digits", "usps"])
def test_agrees_with_octave(data, request, tmp_path):
    problem = request.getfixturevalue(data).problem
    scipy.io.savemat(tmp_path / "in.mat", dict(zip("AyB", textbook.parts(problem), strict=True)))
    script = """load in.mat
    for c = 0:9
      [U, ~, ~] = svd(A(:, y == c), 'econ'); U = U(:, 1:10);
      R(c + 1, :) = vecnorm(B - U * (U \\ B));
    end
    [~, p] = min(R); save -v7 out.mat p"""
    subprocess.run(["octave-cli", "--norc", "--eval", script], cwd=tmp_path, check=True)
    theirs = scipy.io.loadmat(tmp_path / "out.mat")["p"].ravel() - 1
    assert (solve(problem, "subspace", 10).predicted[-1] == theirs).all()


@given(seeds, st.sampled_from(METHODS))
def test_rotation_scale_and_order_change_nothing(seed, method):
    problem, random = random_problem(seed), np.random.default_rng(seed)
    turn = 1000 * np.linalg.qr(random.normal(size=(problem.features,) * 2))[0]
    trained, tested = random.permutation(len(problem.train_labels)), random.permutation(25)
    moved = Problem(
        turn @ problem.train[:, trained],
        problem.train_labels[trained],
        turn @ problem.test[:, tested],
        problem.test_labels[tested],
    )
    before = solve(problem, method, 3).predicted[:, tested]
    assert (solve(moved, method, 3).predicted == before).all()


@given(seeds)
def test_pruned_searches_are_exact(seed):
    problem = random_problem(seed, features=12)
    train, labels, test = textbook.parts(problem)
    assert (
        nearest_neighbour(train, labels, test).predicted == textbook.nearest(train, labels, test)
    ).all()
    far = (train + 1e6, labels, test + 1e6)
    assert nearest_neighbour(*far).accepts(np.arange(25), textbook.nearest(*far)).all()
    in_one_norm = nearest_neighbour(train, labels, test, ONE_NORM).predicted
    assert (in_one_norm == textbook.nearest(train, labels, test, order=1)).all()
    images = Problem(train, labels, test, problem.test_labels, (3, 4))
    differences = images.images(test)[:, None] - images.images(train)
    plain = labels[np.linalg.norm(differences, 2, axis=(2, 3)).argmin(axis=1)]
    assert (nearest_neighbour(train, labels, test, matrix_norm(images)).predicted == plain).all()


def test_bytes_do_not_wrap_around():
    problem = random_problem(3)
    train, test = (np.uint8(np.clip(x * 60, 0, 255)) for x in (problem.train, problem.test))
    small = Problem(train, problem.train_labels, test, problem.test_labels)
    large = Problem(train * 1.0, problem.train_labels, test * 1.0, problem.test_labels)
    for method in METHODS:
        assert (solve(small, method, 2).predicted == solve(large, method, 2).predicted).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_sample_midway_ties(method):
    train = np.array([[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]])
    test = np.array([[1.0, 1.0], [1.0, 0.999], [0.5, 0.5]])
    decisions = solve(Problem(train, np.array([4, 7]), test, np.array([4, 4])), method)
    assert decisions.tied_samples(0).tolist() == [0]
    assert decisions.accepts(np.arange(2), np.array([7, 7])).tolist() == [[True, False]]


def test_no_unique_answer_past_the_rank_of_the_ones(usps):
    unique = fit_subspaces(usps.problem.train, usps.problem.train_labels, 256).unique
    assert unique.tolist() == [True] * 126 + [False] * 130


def test_small_singular_values_are_kept():
    random = np.random.default_rng(0)
    left, right = (np.linalg.qr(random.normal(size=(n, 6)))[0] for n in (6, 40))
    values = np.array([1, 1e-3, 1e-6, 1e-9, 0, 0])
    model = fit_subspaces(left * values @ right.T, np.zeros(40, dtype=int), 5)
    assert np.allclose(model.singular_values[0, :4], values[:4], rtol=1e-5, atol=0)
    assert model.unique.tolist() == [True, True, True, True, False]


@pytest.mark.parametrize("module", [centroid, nearest, scores, subspace])
def test_docstring_examples(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted > 0
    assert outcome.failed == 0

import numpy as np
import pytest
import scipy.io

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from grader.reference import METHODS, score
from grader.reference.catalogue import CAUSES, MISCOUNTS, VARIATIONS
from grader.wording import LANGUAGES, Wording
from tests import textbook
from tests.support import assess, codes, questions, variant


@pytest.fixture
def saved(tmp_path):
    def check(answers, settings=None, /, **variables):
        scipy.io.savemat(tmp_path / "grupp.mat", variables)
        assessment = assess(tmp_path / "grupp.mat", answers, **(settings or {}))
        for language in LANGUAGES:
            assert all(Wording(language).message(finding) for finding in assessment.findings)
        return assessment

    return check


def test_every_expected_cause_is_reproduced_and_diagnosed(usps, expected, saved):
    problem = usps.problem
    for key, method in (("subspace_d10", "subspace"), ("centroid",) * 2, ("nearest",) * 2):
        for name, wanted in expected["usps_causes"][key].items():
            # Only the first vector of an SVD of the mean is decided, and it is the angle's too.
            is_of_mean = name == "svd-of-mean"
            predicted = variant(usps, name, method, 1 if is_of_mean else 10)
            truth = problem.train_labels if name == "tested-on-training" else problem.test_labels
            assert (
                score(truth, predicted, problem.classes).per_class.tolist() == wanted["per_class"]
            )
            for export in ({"gissning": predicted}, {"antalRatt": wanted["per_class"]}):
                assessment = saved(usps, {"methods": (method,) * is_of_mean}, **export)
                (result,) = assessment.results
                assert (result.method, result.cause) == (method, name), (name, list(export))
                assert result.correct == wanted["correct"]
                assert assessment.verdict == ("unchecked" if name in VARIATIONS else "incorrect")


def test_expected_miscounts_are_diagnosed(usps, expected, saved):
    wanted = expected["usps_causes"]
    slash = saved(usps, procent=wanted["slash-division_percent_subspace_d12"], d=12)
    assert [(r.cause, r.dim) for r in slash.results] == [("slash-division", 12)]
    columns = saved(usps, accuracy=wanted["column-sums_percent_subspace_d10"])
    assert [(r.cause, r.dim) for r in columns.results] == [("column-sums", 10)]


def test_a_total_alone_lists_both_causes_of_1632(usps, saved):
    (result,) = saved(usps, correct=1632).results
    assert result.cause is None
    assert {"svd-of-mean", "truncated-training"} <= set(result.candidates)


@pytest.mark.parametrize(
    ("variables", "verdict"),
    [
        ({"correct_centroid": 1634}, "correct"),
        ({"accuracy": 1876 / 2007, "d": 10}, "correct"),
        ({"accuracy": 1876 / 2007}, "unchecked"),
        ({"correct_svd": 1896, "d": 16}, "correct"),
        ({"correct_svd": 1896, "d": 10}, "incorrect"),
        ({"accuracy_centroid": 81}, "unchecked"),
        ({"accuracy_nn": 94.37}, "correct"),
        ({"accuracy_nn": 92.2}, "incorrect"),
    ],
)
def test_when_a_total_is_enough(usps, saved, variables, verdict):
    assert saved(usps, **variables).verdict == verdict


def test_one_changed_prediction_is_found(digits, saved):
    predicted = digits.predictions("subspace", 10)
    assert saved(digits, p=predicted).verdict == "correct"
    for sample in (0, 300, 596):
        changed = predicted.copy()
        changed[sample] = 0 if predicted[sample] else 1
        assessment = saved(digits, p=changed)
        (result,) = assessment.results
        assert (assessment.verdict, result.cause, result.dim) == ("incorrect", None, 10)
        assert assessment.findings[0].values["first"] == [sample + 1]


@pytest.mark.parametrize("seed", range(3))
def test_any_completion_of_the_mean_is_recognised(usps, saved, seed):
    """How close counts as close is set by the course's data."""
    random = np.random.default_rng(seed)
    predicted = textbook.subspace(
        *textbook.parts(usps.problem),
        10,
        basis=lambda matrix: np.c_[matrix.mean(axis=1), random.normal(size=(256, 9))],
    )
    assert saved(usps, pred=predicted).results[0].cause == "svd-of-mean"


def test_a_mistake_with_labels_off_by_one_names_both(digits, saved):
    assessment = saved(digits, pred=variant(digits, "no-svd", "subspace", 6) + 1)
    assert codes(assessment, "error") == ["no-svd", "labels-off-by-one"]


def test_the_answer_key_is_never_a_pass(digits, saved):
    key, right = digits.problem.test_labels, digits.predictions("centroid")
    assert codes(saved(digits, x=key), "error") == ["answers-copied"]
    assert codes(saved(digits, pred=key, facit=key, i=597), "error") == ["answers-copied"]
    assert saved(digits, facit=key, i=597).verdict == "unchecked"
    assert saved(digits, pred=key, final=right).verdict == "correct"


def test_a_file_with_the_labels_accuses_nobody(digits, tmp_path):
    np.savetxt(tmp_path / "labels.csv", digits.problem.test_labels)
    assert assess(tmp_path, digits).verdict == "unchecked"
    np.savetxt(tmp_path / "y.csv", digits.problem.test_labels)
    assert assess(tmp_path, digits).verdict == "incorrect"
    np.savetxt(tmp_path / "p.csv", digits.predictions("nearest"))
    assert assess(tmp_path, digits).verdict == "correct"


def test_scratch_work_accuses_nobody(digits, saved):
    problem, random = digits.problem, np.random.default_rng(1)
    right = digits.predictions("subspace", 7)
    residuals = textbook.subspace_residuals(*textbook.parts(problem), 7)
    assessment = saved(
        digits,
        svar=right,
        idx=right + 1,
        secondBest=residuals.argsort(axis=0)[1],
        labels=problem.test_labels,
        trainAns=problem.train_labels,
        unused=np.zeros(597),
        noise=random.integers(0, 10, 597),
        r=residuals[:, -1],
        err=3.217,
        tid=91.3,
        antal=problem.test_sizes,
        gissade=np.bincount(right),
        k=10,
        d=3.71,
        correct=1,
    )
    assert assessment.verdict == "correct"
    assert [(r.source.place, r.dim) for r in assessment.results] == [("svar", 7)]


def test_an_unfinished_vector_is_partial(digits, saved):
    predicted = digits.predictions("nearest")
    predicted[300:] = 0
    assessment = saved(digits, pred=predicted)
    assert assessment.verdict == "unchecked"
    assert [(r.verdict, r.method) for r in assessment.results] == [("partial", "nearest")]


def test_the_stated_dimension_is_held_to(digits, saved):
    at = {dim: digits.predictions("subspace", dim) for dim in (6, 10)}
    assert codes(saved(digits, {"dim": 10}, x=at[6]), "error") == ["wrong-dimension"]
    assert codes(saved(digits, pred=at[6], d=10), "error") == ["wrong-dimension"]
    assert saved(digits, {"dim": 10}, x=np.c_[at[6], at[10]]).verdict == "correct"
    assert "dimension-not-allowed" in codes(saved(digits, {"allowed_dims": (7, 9)}, x=at[6]))


def test_each_required_method_needs_evidence(digits, saved):
    required = {"methods": ("centroid", "nearest")}
    centroid, nearest = digits.predictions("centroid"), digits.predictions("nearest")
    assessment = saved(digits, required, a=centroid)
    assert (assessment.verdict, codes(assessment)) == ("unchecked", ["method-missing"])
    assert saved(digits, required, a=centroid, b=nearest).verdict == "correct"


def test_a_variation_does_not_spoil_the_assigned_method(digits, saved):
    assessment = saved(
        digits, a=digits.predictions("subspace", 5), b=variant(digits, "centred", "subspace", 5)
    )
    assert (assessment.verdict, codes(assessment, "note")) == ("correct", ["centred"])


def test_a_dimension_past_the_rank_is_unchecked(digits, saved):
    predicted = textbook.subspace(*textbook.parts(digits.problem), 48)
    for export in ({"pred": predicted, "d": 48}, {"pred_d48": predicted}):
        assessment = saved(digits, **export)
        assert assessment.verdict == "unchecked"
        assert "no-unique-answer" in codes(assessment)


def test_the_courses_data_shows_a_dimension_past_the_rank_unasked(usps, saved):
    predicted = textbook.subspace(*textbook.parts(usps.problem), 130)
    assert saved(usps, pred=predicted).verdict == "unchecked"


def test_right_predictions_with_a_wrong_percentage_are_told_as_that(digits, saved):
    right, key = digits.predictions("subspace", 10), digits.problem.test_labels
    slash = saved(digits, pred=right, accuracy=right @ key / (key @ key))
    assert codes(slash, "error") == ["slash-division"]
    assert slash.findings[0].values["classifier_is_right"]
    # 97.65 is right for d = 11, and 97.32 is what a variation gives.
    for typed in (97.65, 97.32, 91.0001):
        assert questions(saved(digits, pred=right, accuracy=typed)) == ["unexplained-number"]


def test_bases_tell_training_from_testing(digits, saved):
    train, labels, _ = textbook.parts(digits.problem)
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 5)))[0]
    vectors = np.stack([np.linalg.svd(train[:, labels == c])[0] for c in range(10)], axis=2)
    rotated = np.einsum("fdc,de->fec", vectors[:, :5], turn)
    largest = variant(digits, "largest-residual", "subspace", 5)
    assert "bases-right" in codes(saved(digits, pred=largest, U=rotated))
    skipped = variant(digits, "first-vector-skipped", "subspace", 5)
    assert "bases-wrong" in codes(saved(digits, pred=skipped, U=vectors[:, 1:6]))
    residuals = textbook.subspace_residuals(*textbook.parts(digits.problem), 5)
    assert "residuals-right" in codes(saved(digits, pred=largest, R=residuals))
    means = np.stack([train[:, labels == c].mean(axis=1) for c in range(10)], axis=1)
    by_matrix_norm = variant(digits, "matrix-norm", "centroid")
    images = means.reshape(8, 8, 10, order="F")
    assert "centroids-right" in codes(saved(digits, pred=by_matrix_norm, M=images))
    assert "centroids-wrong" in codes(saved(digits, pred=by_matrix_norm, centroids=1.1 * means))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_cause_is_worded(language):
    wording = Wording(language)
    for cause in (*CAUSES, *MISCOUNTS):
        assert wording.say(f"cause.{cause.name}.what")
        assert bool(wording.say(f"cause.{cause.name}.look")) != cause.variation


def test_languages_have_the_same_keys():
    keys = [set(Wording(language).texts) for language in LANGUAGES]
    assert set.union(*keys) - set.intersection(*keys) == set()


def test_on_large_data_every_method_is_still_told(digits, saved, monkeypatch):
    monkeypatch.setattr(digits, "is_large", True)
    for method in ("subspace", "centroid", "nearest"):
        (result,) = saved(digits, x=digits.predictions(method, 9)).results
        assert (result.method, result.verdict) == (method, "correct")


def test_on_large_data_a_wrong_result_is_still_put_beside_its_method(digits, saved, monkeypatch):
    monkeypatch.setattr(digits, "is_large", True)
    # Enough of them to tell the methods apart, as on large data.
    monkeypatch.setattr(digits, "hard_samples", np.arange(0, digits.problem.test_size(None), 2))
    for method in ("subspace", "centroid", "nearest"):
        predicted = digits.predictions(method, 9)
        predicted[::50] = (predicted[::50] + 3) % 10
        (result,) = saved(digits, x=predicted).results
        assert (result.method, result.verdict) == (method, "incorrect")


@pytest.mark.parametrize("method", METHODS)
def test_the_first_diagnosis_is_the_same_as_a_later_one(method, digits, saved):
    """At first a cause is only tried on a few samples, and later its whole outcome is at hand."""
    problem = digits.problem
    for turn, name in enumerate(cause.name for cause in digits.causes(method)):
        predicted = variant(digits, name, method)
        truth = problem.train_labels if name == "tested-on-training" else problem.test_labels
        counts = score(truth, predicted, problem.classes).per_class
        exports = (
            {"pred": predicted},
            {"pred": predicted + 1},
            {"is_correct": predicted == truth},
            {"correct": counts},
        )
        export = exports[turn % len(exports)]
        first = saved(Answers(digits.dataset), **export)
        assert first.results == saved(digits, **export).results, name


@pytest.mark.parametrize(
    "left_over", [{"d": 20, "bestD": 10}, {"d": 9, "k": 10}, {"dim": 8}, {"dim": 64}]
)
def test_a_left_over_d_is_no_claim(left_over, digits, saved):
    assert saved(digits, pred=digits.predictions("subspace", 10), **left_over).verdict == "correct"


def test_wrong_shares_beside_right_results_count(digits, saved):
    right, result = digits.predictions("subspace", 10), digits.score("subspace", 10)
    scratch = {f"v{at}": np.ones((2, 2)) for at in range(20)}
    one_off = 100 * (result.per_class + (np.arange(10) == 3) * 3) / result.sizes
    by_columns = result.per_class / result.confusion.sum(axis=0)
    for others in ({}, scratch):
        assert saved(digits, pred=right, procent=one_off, **others).verdict == "incorrect"
        assert codes(saved(digits, pred=right, andel=by_columns, **others)) == ["column-sums"]
        assert saved(digits, pred=right, precision=by_columns, **others).verdict == "correct"


def test_what_is_said_of_odd_predictions(digits, saved):
    key, centroid = digits.problem.test_labels, digits.predictions("centroid")
    assert codes(saved(digits, pred_nn=centroid)) == ["other-method"]
    assert codes(saved(digits, pred_svd=key, pred_centroid=centroid), "error") == ["answers-copied"]
    assert codes(saved(digits, gissning=0 * key)) == ["never-filled", "no-results"]
    assert saved(digits, pred=centroid, pred2=(centroid + 3) % 10).verdict == "correct"
    assert saved(digits, pred=2 * np.eye(10)[:, centroid] - 1).verdict == "correct"
    without_nines = saved(digits, pred=np.where(centroid == 9, 3, centroid))
    assert without_nines.findings[0].values["never"] == ["9"]


def test_two_classes_are_not_swapped_to_fit(saved):
    vegetables = Answers(load_dataset("vegetables"))
    key, right = vegetables.problem.test_labels, vegetables.predictions("subspace", 1)
    assert saved(vegetables, pred=right - 1).verdict == "correct"
    assert saved(vegetables, pred=3 - right, facit=3 - key).verdict == "correct"
    assert saved(vegetables, pred=3 - right, facit=key).verdict == "incorrect"
    assert codes(saved(vegetables, pred=3 - right)) == ["numbering-unknown", "no-results"]


def test_a_wrong_total_is_held_to_the_required_method_and_d(digits, saved):
    for settings, method in (({"dim": 10}, "subspace"), ({"methods": ("centroid",)}, "centroid")):
        for name in ("truncated-training", "trained-on-both"):
            assessment = saved(
                digits,
                settings,
                correct=(variant(digits, name, method) == digits.problem.test_labels).sum(),
            )
            assert assessment.verdict == "incorrect"
            assert name in assessment.results[0].candidates

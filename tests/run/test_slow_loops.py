"""A loop that is too slow for the data is finished on a small problem."""

import json
import re

import numpy as np
import pytest
from scipy.io import savemat

from grader.data.drawing import Stock
from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from grader.judge.data_sets.dealing import Deal, DealtAnswers, Seat
from grader.run.supply.ordering import telling_order
from grader.run.supply.small_problem import small_problem
from grader.settings import Limits
from grader.wording import Wording
from tests.run.hand_ins import (
    CENTROID,
    CENTROIDS,
    DOUBLE_LOOP,
    PYTHON_CENTROIDS,
    assess_files,
    counted,
)
from tests.support import codes, grader

NEAREST = ("nearest", "correct", None)
VECTORS = "load uspsDigits\nX = reshape(trainDigits, 64, 2400); T = reshape(testDigits, 64, 597);\n"
LOOP = f"""{VECTORS}gissning = zeros(597, 1);
for i = 1:597
    for j = 1:2400, a(j) = norm(X(:,j) - T(:,i)); end
    [~, j] = min(a); gissning(i) = trainAns(j);
end
"""


@pytest.fixture(scope="module")
def data_file(digits, tmp_path_factory):
    """The embedded digits with the training set doubled, so that a double loop is slow."""
    problem, path = digits.problem, tmp_path_factory.mktemp("data") / "uspsDigits.mat"
    noise = np.random.default_rng(1).random((64, 2400))
    variables = {
        "trainDigits": (np.tile(problem.train, 2) + noise).reshape(8, 8, -1, order="F"),
        "trainAns": np.tile(problem.train_labels, 2)[:, None],
        "testDigits": problem.test.reshape(8, 8, -1, order="F"),
        "testAns": problem.test_labels[:, None],
    }
    savemat(path, {name: values.astype(float) for name, values in variables.items()})
    return path


@pytest.fixture(scope="module")
def many(data_file):
    return Answers(load_dataset(data_file))


def told(assessment):
    return [f.code for f in assessment.findings if f.severity != "note"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.m": LOOP + "procent = 100 * mean(gissning == testAns)"},
        {"a.m": DOUBLE_LOOP},
        {"a.m": DOUBLE_LOOP.replace("1:length(testAns)", "597:-1:1").replace("ratt", "antal.ratt")},
        {
            "a.m": DOUBLE_LOOP.replace(
                "for i = 1:length(testAns)", "i = 0; while i < 597, i = i + 1;"
            )
        },
        {
            "a.m": f"""{VECTORS}for s = 0:9
                B = T(:, testAns == s); ratt = 0;
                for i = 1:size(B, 2), ratt = ratt + (granne(X, trainAns, B(:,i)) == s); end
                fprintf('Siffra %d: %.1f %%\\n', s, 100 * ratt / size(B, 2));
            end""",
            "granne.m": """function svar = granne(X, y, b)
            for j = 1:2400, a(j) = norm(X(:,j) - b); end
            svar = y(find(a == min(a), 1));""",
        },
    ],
)
def test_a_double_loop_is_proven_and_its_small_figures_are_not_shown(files, tmp_path, many):
    found = assess_files(tmp_path, files, many, methods=("nearest",))
    assert (found.verdict, found.proof, told(found)) == ("correct", {"nearest": "run"}, [])
    (result,) = found.results
    assert (result.correct, result.per_class, result.predictions) == (None, (), ())
    assert result.small_problem[1] == result.total == 597 and "small-problem" in codes(found)


def test_arrayfun_over_the_samples_in_a_loop_over_the_methods(tmp_path, many):
    script = f"""{CENTROIDS}X = reshape(trainDigits, 64, []);
    for metod = ["centroid", "granne"]
        if metod == "granne", A = X; y = trainAns; else, A = M; y = 0:9; end
        gissning = arrayfun(@(i) narmast(A, y, T(:,i)), 1:597);
    end
    function svar = narmast(A, y, b)
        for j = 1:numel(y), a(j) = norm(A(:,j) - b); end
        [~, j] = min(a); svar = y(j);
    end"""
    found = assess_files(tmp_path, {"a.m": script}, many)
    assert (counted(found), told(found)) == ({NEAREST, ("centroid", "correct", None)}, [])
    assert "small-problem" in codes(found)


@pytest.mark.parametrize("is_drawn", [False, True])
def test_a_slow_loop_over_the_first_of_each_class(tmp_path, many, is_drawn):
    answers = Answers(many.dataset.first_per_class(170))
    if is_drawn:
        answers = DealtAnswers(Deal(Stock(many.dataset, "1", 170), {}), Seat())
    first = """urval = [];
    for s = 0:9, at = find(trainAns == s); urval = [urval; at(1:170)]; end
    X = X(:, urval); trainAns = trainAns(urval); gissning = zeros"""
    script = LOOP.replace("gissning = zeros", first).replace("j = 1:2400", "j = 1:1700")
    found = assess_files(tmp_path, {"a.m": script}, answers)
    assert (counted(found), told(found)) == ({NEAREST}, [])
    assert "small-problem" in codes(found)


def test_stored_labels_beside_a_slow_loop(tmp_path, many):
    stored = f"gissningCentroid = {many.predictions('centroid').tolist()};\n"
    found = assess_files(tmp_path, {"a.m": stored + LOOP}, many)
    assert (found.proof, told(found)) == (
        {"centroid": "export", "nearest": "run"},
        ["stored-answers"],
    )


def test_what_is_quick_keeps_its_figures(tmp_path, many):
    found = assess_files(tmp_path, {"a.m": LOOP + CENTROID}, many)
    counts = {result.method: result.correct for result in found.results}
    assert counts == {"nearest": None, "centroid": many.score("centroid").correct}
    assert found.verdict == "correct"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("X(:,j) - T(:,i)", "trainDigits(:,:,j) - testDigits(:,:,i)", "matrix-norm"),
        ("for j = 1:2400", "for j = 1:597", "truncated-training"),
        ("(j);\nend", "(j);\nend\nandel = 100 * sum(gissning == testAns) / 2400", "training-size"),
        # On the small problem this loop is right.
        ("for j = 1:2400", "for j = 1:min(597, size(X, 2))", "truncated-training"),
        (
            "trainAns(j);\nend",
            "trainAns(j);\nend\nprocent = gissning' / testAns' * 100",
            "slash-division",
        ),
    ],
)
def test_mistakes_in_and_after_a_slow_loop(old, new, cause, tmp_path, many):
    found = assess_files(tmp_path, {"granne.m": LOOP.replace(old, new)}, many)
    assert (found.verdict, codes(found, "error")) == ("incorrect", [cause])


def test_an_unknown_mistake_in_a_loop_that_cannot_finish(tmp_path, many):
    script = LOOP.replace("X(:,j) - T(:,i)", "X(9:56,j) - T(9:56,i)")
    found = assess_files(tmp_path, {"granne.m": script}, many, limits=Limits(seconds=6))
    assert codes(found, "error") == ["unknown-cause"]


def test_a_script_that_the_small_problem_breaks_is_not_accused(tmp_path, many):
    script = LOOP.replace("1:2400", "1:2000 + 400")
    found = assess_files(tmp_path, {"a.m": script}, many, limits=Limits(seconds=120))
    assert (counted(found), told(found)) == ({NEAREST}, [])
    assert found.results[0].correct == many.score("nearest").correct


def test_a_slow_step_that_the_small_problem_breaks_is_not_passed_with_another(tmp_path, many):
    broken = LOOP.replace("gissning", "svar").replace("1:2400", "1:2000 + 400")
    found = assess_files(tmp_path, {"a.m": LOOP + broken}, many, limits=Limits(seconds=6))
    assert (found.verdict, told(found)) == ("correct", ["script-stopped"])


def test_loops_over_the_pixels_get_fewer_test_samples_too(tmp_path, many):
    by_pixel = "a(j) = 0; for p = 1:64, a(j) = a(j) + (X(p,j) - T(p,i))^2; end;"
    script = LOOP.replace("a(j) = norm(X(:,j) - T(:,i));", by_pixel).replace("1:597", "1:size(T,2)")
    found = assess_files(tmp_path, {"a.m": script}, many)
    assert (counted(found), told(found)) == ({NEAREST}, [])
    assert found.results[0].small_problem[1] < 597 == found.results[0].total


def test_a_variable_that_a_stopped_loop_lost_is_not_taken_from_another_file(tmp_path, many):
    wrong = CENTROID.replace("min(", "max(")
    files = {"granne.m": LOOP + "andel = mean(gissning == testAns)", "centroid.m": wrong}
    found = assess_files(tmp_path, files, many)
    assert {(r.source.file, r.verdict) for r in found.results} == {
        ("granne.m", "correct"),
        ("centroid.m", "incorrect"),
    }
    (error,) = (finding for finding in found.findings if finding.severity == "error")
    assert "granne.m" not in json.dumps(error.values)


def test_an_earlier_scripts_results_stay_its_own(tmp_path, digits):
    later = "load uspsDigits\nsize(M)\nn = numel(testAns)"
    found = assess_files(
        tmp_path, {"forst.m": CENTROID.replace("min(", "max("), "sedan.m": later}, digits
    )
    (error,) = (finding for finding in found.findings if finding.severity == "error")
    assert error.source.file == "forst.m" and "sedan.m" not in json.dumps(error.values)


def test_a_double_loop_in_python(tmp_path, many):
    script = f"""{PYTHON_CENTROIDS}def nearest(b):
    return y[np.argmin([np.linalg.norm(X[:, j] - b) for _ in range(4) for j in range(2400)])]
pred = [nearest(T[:, i]) for i in range(597)]"""
    found = assess_files(tmp_path, {"a.py": script}, many)
    assert (counted(found), told(found)) == ({NEAREST}, []) and found.results[0].small_problem


def test_a_draft_waits_for_the_full_results(tmp_path, many, data_file):
    (tmp_path / "granne.m").write_text(LOOP)
    done = grader("draft", tmp_path / "granne.m", "--out", tmp_path / "out", "--data", data_file)
    assert done.returncode == 0
    assert re.search(
        rf"\b{many.score('nearest').correct}\b", (tmp_path / "out/report.md").read_text()
    )


def test_a_loop_that_never_ends_costs_no_result(tmp_path, digits):
    script = f"{CENTROIDS}while true, end\n{CENTROID}"
    found = assess_files(tmp_path, {"a.m": script}, digits, limits=Limits(seconds=4))
    assert (found.verdict, told(found)) == ("correct", ["script-stopped"])


@pytest.mark.parametrize(("dim", "methods"), [(0, ["nearest", "centroid"]), (10, ["subspace"])])
def test_every_cause_parts_from_the_reference_on_the_small_problem(dim, methods, usps):
    small = Answers(small_problem(usps.dataset, dim, shrinks_test=False).dataset)
    for method in methods:
        right = small.predictions(method, dim)
        assert (small.score(method, dim).per_class > small.problem.test_sizes / 2).all()
        for cause in (cause for cause in small.causes(method) if not cause.scores_training):
            assert (
                small.outcome(method, dim, cause).decisions.predicted[max(dim - 1, 0)] != right
            ).sum() >= 10


def test_a_slow_test_loop_that_ends_with_a_smaller_training_set(tmp_path, course_data):
    script = """load azip; load dzip; load testzip; load dtest
    for i = 1:1707
        for j = 1:1707, a(j) = norm(azip(:,j) - testzip(:,i)); end
        [~, j] = min(a); guess(i) = dzip(j);
    end"""
    found = assess_files(tmp_path, {"a.m": script}, Answers(load_dataset(course_data / "elden")))
    assert codes(found, "error") == ["truncated-test"]


def test_only_the_sizes_are_rewritten(usps):
    small = small_problem(usps.dataset, 0, shrinks_test=False)
    code = "1:7291, 1194, 2007, 198, 256, 17291, 0.7291, x7291, 7291.5"
    assert small.resized(code) == "1:85, 13, 2007, 198, 256, 17291, 0.7291, x7291, 7291.5"


@pytest.mark.parametrize("seed", range(3))
def test_the_order_puts_telling_samples_first_and_at_the_ends(seed, digits):
    causes = digits.causes("nearest")
    order = telling_order(digits, causes, np.random.default_rng(seed))
    assert sorted(order) == list(range(len(order)))
    assert digits.predictions("centroid")[order[[0, -1]]].min() > 1
    right = digits.predictions("nearest")
    for cause in (cause for cause in causes if not cause.scores_training):
        differs = digits.outcome("nearest", None, cause).decisions.predicted[0] != right
        assert differs[order[:40]].any() == differs.any()


def test_a_small_run_gives_the_group_no_right_figures(tmp_path, many):
    counts = many.score("nearest").per_class + (np.arange(10) == 3) * -7
    rows = "".join(f"|{at}|{count}|\n" for at, count in enumerate(counts))
    report = f"# Results\n\nTable 1: Nearest neighbour.\n\n|Digit|Correct|\n|-|-|\n{rows}"
    found = assess_files(tmp_path, {"a.m": DOUBLE_LOOP, "report.md": report}, many)
    (error,) = (one for one in found.findings if one.severity == "error")
    assert "should be" not in Wording("en", answers=False).message(error)


def test_what_goes_on_from_the_ans_of_a_stopped_loop_is_no_fault(tmp_path, digits):
    script = f"{CENTROID}n = 0;\nwhile true, n = n + 1; end\nn / 597;\nandel = ans' * 100"
    found = assess_files(tmp_path, {"a.m": script}, digits, limits=Limits(seconds=4))
    assert (found.verdict, told(found)) == ("correct", ["script-stopped"])

import socket
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.judge.answers import Answers
from grader.run.matlab.syntax import parse
from grader.run.matlab.translation import Translator
from grader.run.ordering import telling_order
from grader.settings import Limits
from tests.run.hand_ins import CENTROID, CENTROIDS, assess_files, counted
from tests.support import ROOT, assess, codes

RIGHT = {("centroid", "correct", None)}
EXAMPLES = {
    "11-matlab-folder": ("correct", []),
    "12-matlab-matrix-norm": ("incorrect", ["matrix-norm"]),
    "13-matlab-two-methods": ("correct", []),
    "14-matlab-slash": ("incorrect", ["slash-division"]),
    "15-python-script": ("correct", []),
    "16-live-script": ("correct", []),
    "17-notebook": ("incorrect", ["largest-residual"]),
}


def verdict_and_causes(assessment):
    return assessment.verdict, sorted({cause for *_, cause in counted(assessment) if cause})


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name, digits):
    found = assess(ROOT / "submissions" / f"example-{name}", digits)
    assert verdict_and_causes(found) == EXAMPLES[name]


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name[:2] not in ("13", "16")])
def test_examples_on_the_course_data(name, usps):
    found = assess(ROOT / "submissions" / f"example-{name}", usps)
    assert verdict_and_causes(found) == EXAMPLES[name]


def test_a_slow_loop_is_partial_evidence_and_the_next_method_still_runs(tmp_path, digits):
    slow = f"""{CENTROIDS}X = reshape(trainDigits, [], length(trainAns));
    for i = 1:length(testAns)
        t = tic; while toc(t) < 0.03, end
        [~, j] = min(sum((X - T(:,i)).^2));
        svar = trainAns(j);
    end
    """
    found = assess_files(tmp_path, {"a.m": slow + CENTROID}, digits, limits=Limits(seconds=17))
    assert counted(found) == {("nearest", "partial", None), *RIGHT}
    assert codes(found, "warning") == ["script-stopped"]
    expected = digits.predictions("nearest")
    labelled = [r.predictions for r in found.results if r.method == "nearest" and r.predictions]
    assert labelled and all(label in (None, expected[at]) for at, label in enumerate(labelled[0]))


@pytest.mark.parametrize(
    "ending",
    [
        "clear all\nx = 1;",
        "disp(gisning)",
        "%% Nästa\nx = [1 2;\nfor i = 1:2, end",
        "accuracy = zeros(1,10); gissning = zeros(size(gissning));\nexit",
        "while true, end",
        "if true, return, end\ngissning(1:50) = 3;",
    ],
)
def test_what_follows_the_results_does_not_spoil_them(ending, tmp_path, digits):
    text = f"% Gör så här\n{CENTROID}{ending}".replace("\n", "\r\n").encode("latin-1")
    found = assess_files(tmp_path, {"min fil (2).m": text}, digits, limits=Limits(seconds=5))
    assert (found.verdict, counted(found)) == ("correct", RIGHT)


def test_a_script_that_needs_another_to_be_run_first(tmp_path, digits):
    files = {"forst.m": CENTROIDS.rsplit("T =", 1)[0], "sedan.m": "T =" + CENTROID.split("T =")[1]}
    assert counted(assess_files(tmp_path, files, digits)) == RIGHT


def test_own_copy_of_the_answers_is_not_turned_wrong_by_the_order(tmp_path, digits):
    own = f"facit = {digits.problem.test_labels.tolist()};\naccuracy = mean(gissning == facit)"
    found = assess_files(tmp_path, {"centroid.m": CENTROID + own}, digits)
    assert (found.verdict, counted(found)) == ("correct", RIGHT)


def test_one_class_for_each_run(tmp_path, digits):
    script = f"""siffra = 8;\n{CENTROIDS}T = T(:, testAns == siffra); ratt = 0;
    for i = 1:size(T,2)
        [~, j] = min(vecnorm(M - T(:,i)));
        ratt = ratt + (j - 1 == siffra);
    end
    fprintf('Siffra %d: %.2f%% rätt\\n', siffra, 100*ratt/size(T,2))"""
    found = assess_files(tmp_path, {"centroid.m": script}, digits)
    assert found.verdict == "correct" and "script-each-class" in codes(found)


@pytest.mark.parametrize(
    ("right", "wrong", "verdict"),
    [("main.m", "test.m", "correct"), ("a.m", "b.m", "correct"), ("old/a.m", "a.m", "incorrect")],
)
def test_drafts(right, wrong, verdict, tmp_path, digits):
    files = {right: CENTROID, wrong: CENTROID.replace("min(", "max(")}
    assert assess_files(tmp_path, files, digits).verdict == verdict


def test_what_octave_lacks_is_unchecked_and_the_line_is_told(tmp_path, digits):
    script = "load uspsDigits\n\nmodel = fitcknn(trainDigits, trainAns);\np = model(testDigits);"
    found = assess_files(tmp_path, {"a.m": script}, digits)
    assert found.verdict == "unchecked"
    assert [str(f.source) for f in found.findings if f.code == "script-error"] == ["a.m:3"]


def test_a_script_for_other_data_is_not_accused(tmp_path, digits):
    assumed = Answers(replace(digits.dataset, assumed=True))
    script = CENTROID.replace("M - T(:,i)", "M(17:48,:) - T(17:48,i)")
    assert assess_files(tmp_path, {"a.m": script}, assumed).verdict == "unchecked"
    assert assess(tmp_path, digits).verdict == "incorrect"


def test_without_octave(tmp_path, digits, monkeypatch):
    monkeypatch.setenv("PATH", "")
    found = assess_files(tmp_path, {"a.m": CENTROID}, digits, code="trust")
    assert found.verdict == "unchecked" and "no-octave" in codes(found)


def test_supplied_functions_do_as_matlab_documents(tmp_path, digits):
    checks = """
    [v, i] = mink([3 NaN 1 1], 3); assert(v, [1 1 3]); assert(i, [3 4 1]);
    [v, i] = maxk([1 5; NaN 2; 4 9], 2); assert(v, [4 9; 1 5]); assert(i, [3 3; 1 1]);
    assert(confusionmat([1 1 3], [1 3 3]), [1 1; 0 1]);
    assert(rmse([1 2; 3 4], [1 0; 3 2]), [0 2]);
    assert(sum([1 2; 3 4], "all") + max(abs([1 -7; 3 4]), [], 'all'), 17);
    assert(round(12.345, 1), 12.3); assert(round(1234, 2, 'significant'), 1200);
    assert(char("a" + 1 + "b"), 'a1b'); assert(length("a\\n"), 3);
    assert(knnsearch([0 0; 5 5], [4 4; 1 0]), [2; 1]);
    assert(histcounts([0 1 1 2], 0:2), [1 3]); assert(svds(diag([1 3 2]), 2), [3; 2], 1e-12);
    try, error('a:b', 'c'); catch ME, assert(ME.identifier, 'a:b'); end
    """
    found = assess_files(tmp_path, {"a.m": CENTROID + checks}, digits)
    assert [f.values for f in found.findings if f.severity == "warning"] == []


def test_the_sandbox_holds(tmp_path, digits):
    secret, folder = tmp_path / "secret.txt", tmp_path / "group"
    secret.write_text("kept")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        attempts = f"""
        assert(fopen('{secret}', 'r') < 0); assert(fopen('{folder}/a.m', 'w') < 0);
        assert(system('true') == 0); assert(system('echo lost > {secret}') ~= 0);
        assert(system('bash -c "echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"') ~= 0);
        """
        found = assess_files(folder, {"a.m": CENTROID + attempts}, digits)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (found.verdict, codes(found, "warning"), secret.read_text()) == ("correct", [], "kept")
    assert [path.name for path in folder.iterdir()] == ["a.m"]


def test_the_order_puts_telling_samples_first(digits):
    order = telling_order(digits, np.random.default_rng(1))
    assert sorted(order) == list(range(len(order)))
    right = digits.predictions("nearest")
    for cause in digits.causes("nearest"):
        if not cause.scores_training:
            differs = digits.outcome("nearest", None, cause).decisions.predicted[0] != right
            assert differs[order[:40]].any() == differs.any()


@given(st.lists(st.sampled_from([*"'\"%[](){};,=\n x1", "for ", "end", "if ", "...", "function "])))
def test_any_text_can_be_translated(pieces):
    text = "".join(pieces)
    assert Translator(set()).source(parse(text)).count("\n") <= text.count("\n") + 2

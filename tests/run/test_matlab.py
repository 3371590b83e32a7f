import socket
from dataclasses import replace

import pytest

from grader.judge.answers import Answers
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


@pytest.mark.parametrize(
    "ending",
    [
        "clear all\nx = 1;",
        "disp(gisning)",
        "%% Nästa\nx = [1 2;\nfor i = 1:2, end",
        "accuracy = zeros(1,10); gissning = zeros(size(gissning));\nexit",
        "if true, return, end\ngissning(1:50) = 3;",
    ],
)
def test_what_follows_the_results_does_not_spoil_them(ending, tmp_path, digits):
    text = f"% Gör så här\n{CENTROID}{ending}".replace("\n", "\r\n").encode("latin-1")
    found = assess_files(tmp_path, {"min fil (2).m": text}, digits)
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


def test_the_kits_function_need_not_be_handed_in(digits, tmp_path):
    script = CENTROID + "export_results('centroid', gissning)"
    found = assess_files(tmp_path, {"main.m": script}, digits)
    assert counted(found) == RIGHT and codes(found, "warning") == []


def test_ans_is_the_scripts_own(tmp_path, digits):
    script = f"""{CENTROID}procent = 100 * sum(gissning(:) == testAns) / 597;
    mean(gissning' == testAns);
    procent = 100 * ans;
    clear gissning"""
    found = assess_files(tmp_path, {"a.m": script}, digits)
    assert (found.verdict, [f.code for f in found.findings]) == ("correct", ["scripts-run"])


def test_a_pause_is_no_guess(tmp_path, digits):
    script = "input('Tryck enter');\n" + CENTROID.replace("M - T(:,i)", "M / 2 - T(:,i) / 5")
    found = assess_files(tmp_path, {"a.m": script}, digits)
    assert (found.verdict, codes(found, "warning")) == ("incorrect", [])


@pytest.mark.parametrize(
    ("name", "step", "run"),
    [
        ("granne.m", "[~, j] = min(abs(sum(X - b))); svar = trainAns(j);", ("nearest", None)),
        ("svdklass.m", "k = 7; [~, j] = max(b(20:29) * k); svar = j - 1;", ("subspace", 7)),
    ],
)
def test_a_result_far_from_every_run_is_for_the_one_it_names(name, step, run, tmp_path, digits):
    script = f"""load uspsDigits
    X = reshape(trainDigits, 64, []); T = reshape(testDigits, 64, []);
    for i = 1:597, b = T(:,i); {step} gissning(i) = svar; end"""
    found = assess_files(tmp_path, {name: script}, digits)
    assert {(one.method, one.dim, one.verdict) for one in found.results} == {(*run, "incorrect")}

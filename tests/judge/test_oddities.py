"""Whole hand-ins with the kinds of oddity, and of quiet fault, that real ones have."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.io

from grader.judge.answers import Answers
from grader.summary import as_json
from grader.wording import Wording
from tests.run.hand_ins import (
    CENTROID,
    CENTROIDS,
    PYTHON_CENTROIDS,
    assess_files,
    counted,
    notebook,
)
from tests.support import assess, codes, questions

PYTHON = (
    PYTHON_CENTROIDS
    + """U = [np.linalg.svd(X[:, y == k])[0] for k in range(10)]
def label(samples, dims):
    return np.argmax([((u[:, :d].T @ samples) ** 2).sum(0) for u, d in zip(U, dims)], axis=0)
pred = label(T, [8] * 10)
"""
)
MATLAB = f"""{CENTROIDS}A = reshape(trainDigits, [], length(trainAns));
for k = 1:10
    [U, ~] = svd(A(:, trainAns == k-1));
    langd(k,:) = sum((U(:,1:6)' * T).^2);
end
[~, j] = max(langd); svar = j - 1;
"""
SUBSPACE, CENTROID_RIGHT = ("subspace", "correct", None), ("centroid", "correct", None)

# The files, and the results that they give.
INNOCENT = {
    "a d for each class": (
        {"a.py": PYTHON + """tuned = label(T, range(3, 13))
print('Tuned:', np.mean(tuned == answers))"""},
        {SUBSPACE, ("subspace", "variation", None)},
    ),
    "a sweep on the training set": (
        {"a.py": PYTHON + """for d in (1, 2, 3, 4):
    print(f'd = {d}: accuracy {np.mean(label(X, [d] * 10) == y):.4f}')"""},
        {SUBSPACE, ("subspace", "variation", "tested-on-training")},
    ),
    "a sweep up to the whole space": (
        {"a.py": PYTHON + """for d in (2, 4, 6, 64):
    print(f'd = {d}: accuracy {np.mean(label(T, [d] * 10) == answers):.4f}')"""},
        {SUBSPACE},
    ),
    "right, wrong and share under one name": (
        {
            "a.m": CENTROID + """for k = 0:9
                r = sum(gissning(testAns == k) == k); n = sum(testAns == k);
                procent(k+1,:) = [r, n - r, 100 * r / n];
            end
            correctIndex = find(gissning' == testAns, 10) + 40;"""
        },
        {CENTROID_RIGHT},
    ),
    "two matrices with nothing between them": (
        {"a.m": MATLAB + CENTROID + """disp(confusionmat(testAns, svar));
            disp(confusionmat(testAns, gissning)); clear"""},
        {SUBSPACE, CENTROID_RIGHT},
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", INNOCENT)
def test_sound_work_raises_nothing(name, tmp_path, digits):
    files, results = INNOCENT[name]
    found = assess_files(tmp_path, files, digits)
    assert (found.verdict, counted(found), codes(found, "warning")) == ("correct", results, [])
    runs = [(r.method, r.dim, r.verdict) for r in found.results]
    assert len(runs) == len(set(runs))


def test_the_angle_beside_the_distance(tmp_path, uneven_digits):
    script = CENTROID + "[~, j] = max((M ./ vecnorm(M))' * T); centroid2 = j - 1;"
    found = assess_files(tmp_path, {"a.m": script}, uneven_digits)
    assert counted(found) == {CENTROID_RIGHT, ("centroid", "variation", "cosine")}
    assert (found.verdict, codes(found, "warning")) == ("correct", [])


def test_figures_from_elsewhere_are_one_question(tmp_path, digits):
    found = assess_files(tmp_path, {"a.m": MATLAB + "accuracy_paper = 91.2\nacc = 12;"}, digits)
    (asked,) = [f for f in as_json(found, Wording())["findings"] if f["question"]]
    assert (found.verdict, counted(found)) == ("correct", {SUBSPACE})
    assert "accuracy_paper" in asked["message"] and "91.2" in asked["message"]


def test_placeholders_for_figures_are_no_results(tmp_path, digits):
    saved = notebook(["x = 1"], "<Figure size 432x288 with 1 Axes>\n" * 15)
    found = assess_files(tmp_path, {"a.ipynb": saved}, digits)
    assert (found.verdict, found.results) == ("unchecked", ())


@pytest.mark.parametrize(
    ("dim", "code"), [("min(d, 4)", "unknown-cause"), ("d - 1", "wrong-dimension")]
)
def test_a_printed_sweep_with_wrong_lines(dim, code, tmp_path, digits):
    line = f"f'd = {{d}}: {{100 * np.mean(label(T, [{dim}] * 10) == answers):.2f}}% correct'"
    found = assess_files(
        tmp_path, {"a.py": f"{PYTHON}for d in (2, 4, 9):\n    print({line})"}, digits
    )
    assert codes(found, "error") == [code]


@pytest.mark.parametrize("header", ["facit;underrum", "facit;vår"])
def test_exported_labels_that_have_slipped_a_row(header, tmp_path, digits):
    pairs = zip(
        digits.problem.test_labels, np.roll(digits.predictions("subspace", 6), 1), strict=True
    )
    table = "\n".join([header, *(f"{key};{given}" for key, given in pairs)])
    found = assess_files(tmp_path, {"a.m": MATLAB, "ut.csv": table}, digits)
    assert [f.source.file for f in found.findings if f.question] == ["ut.csv"]


def test_a_class_that_a_wrong_table_has_right_excuses_nothing(tmp_path, digits):
    counts = digits.score("centroid").per_class - [0, 3, 1, 0, 2, 5, 1, 2, 4, 6]
    table = "siffra,antal rätt\n" + "\n".join(f"{k},{n}" for k, n in enumerate(counts))
    report = f"# Resultat\n\nMed centroidmetoden blev {counts[0]} nollor rätt."
    found = assess_files(tmp_path, {"centroid.csv": table, "rapport.md": report}, digits)
    assert found.verdict == "incorrect"


def test_a_slash_for_one_class(tmp_path, digits):
    script = MATLAB + "tre = testAns' == 3; andel = svar(tre) / testAns(tre)'"
    found = assess_files(tmp_path, {"a.m": script}, digits)
    assert counted(found) == {SUBSPACE, ("subspace", "incorrect", "slash-division")}
    # The residuals are right too, but no note may send the group back to its classifier.
    assert codes(found) == ["slash-division", "scripts-run"]


def test_slips_in_prose_are_asked_about_whatever_the_words_around_them(tmp_path, digits):
    report = """# Resultat

Vi valde d = 6. Precis som väntat gav underrumsmetoden 98,9 % rätt.

Metoden från föreläsningen gav 92,1 % rätt, vilket är relativt bra.

Träffsäkerheten blev 41,3 %.
"""
    found = assess_files(tmp_path, {"a.m": MATLAB, "rapport.md": report}, digits)
    asked = [f.values["marks"][0]["printed"] for f in found.findings if f.question]
    assert (found.verdict, asked) == ("correct", ["98,9 %", "92,1 %", "41,3 %"])


@pytest.mark.parametrize(
    ("sentence", "right", "wrong"),
    [
        ("Av 61 ettor kändes {} igen.", "59", "52"),
        ("Siffran 3 blandades ihop med annat i {} % av fallen.", "9,7", "14,5"),
        ("Programmet läste {} bilder som det skulle.", "582", "549"),
        # 95.1% is the share of its fours, but they are neither its best class nor its worst.
        ("Närmaste granne var bäst av alla med {} %.", "96,5", "95,1"),
        ("It ranges from 90.3% for the threes to {}% for the ones.", "96.7", "93.4"),
    ],
)
def test_a_slip_needs_no_known_word_to_be_seen(sentence, right, wrong, tmp_path, digits):
    def asked(number):
        report = f"# Resultat\n\nUnderrum med d = 10.\n\n{sentence.format(number)}\n"
        found = assess_files(tmp_path, {"rapport.md": report}, digits)
        return [f.values["marks"][0]["printed"].rstrip(" %") for f in found.findings if f.question]

    assert (asked(right), asked(wrong)) == ([], [wrong])


@pytest.mark.parametrize("name", ["utskrift.txt", "rapport.md"])
def test_a_line_reads_the_same_in_every_kind_of_file(name, tmp_path, digits):
    problem = digits.problem
    twice = replace(
        problem, test=np.tile(problem.test, 2), test_labels=np.tile(problem.test_labels, 2)
    )
    answers = Answers(replace(digits.dataset, problem=twice))
    line = "Underrumsmetoden, d = 10\n\nAntal rätt: {} av 1 194\n"
    right = assess_files(tmp_path, {name: line.format("1 164")}, answers)
    assert ([row.correct for row in right.results], questions(right)) == ([1164], [])
    wrong = assess_files(tmp_path, {name: line.format("1 013")}, answers)
    assert codes(wrong, "error") + questions(wrong) in (["unknown-cause"], ["unexplained-number"])


def test_the_same_hand_in_gets_the_same_outcome(tmp_path, digits):
    script = CENTROID.replace("1:length", "2:length")
    outcomes = [
        as_json(assess_files(tmp_path, {"a.m": script}, digits), Wording()) for _ in range(3)
    ]
    assert outcomes[0] == outcomes[1] == outcomes[2]


@pytest.mark.parametrize("header", ["true,predicted", "True;Pred", "Sant;Gissning", "test,10"])
def test_a_header_that_could_be_values(header, tmp_path, digits):
    pairs = zip(digits.problem.test_labels, digits.predictions("centroid"), strict=True)
    table = "\n".join([header, *(f"{key}{header[4]}{given}" for key, given in pairs)])
    assert counted(assess_files(tmp_path, {"ut.csv": table}, digits)) == {CENTROID_RIGHT}


def test_an_index_left_in_a_saved_workspace_is_no_wrong_result(tmp_path, digits):
    labels, index = digits.predictions("subspace", 12), digits.predictions("centroid") + 1
    scipy.io.savemat(tmp_path / "all.mat", {"best": labels + 1, "predicted": labels, "a": index})
    assert assess(tmp_path / "all.mat", digits).verdict == "correct"
    scipy.io.savemat(tmp_path / "two.mat", {"predicted": labels, "a": index})
    assert assess(tmp_path / "two.mat", digits).verdict == "incorrect"

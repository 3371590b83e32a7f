"""What is said about the numbers in tables. At d = 10 the methods get 582, 526 and 576 of 597."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from grader.wording import LANGUAGES, Wording
from tests.report.samples import flagged
from tests.support import assess, codes, questions


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n" + "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines) + "\n\n"


def by_class(header, *columns, total=()):
    rows = [[label, *cells] for label, cells in enumerate(zip(*columns, strict=True))]
    return table(["Siffra", *header], rows + [["Totalt", *total]] * bool(total))


def percents(shares):
    return [f"{100 * share:.2f}" for share in shares]


def told(assessment, code="report-numbers", language="en"):
    return " ".join(Wording(language).message(f) for f in assessment.findings if f.code == code)


def pairs(answers, method, dim=None):
    score = answers.score(method, dim)
    return [f"{r}/{s - r}" for r, s in zip(score.per_class, score.sizes, strict=True)]


def test_the_method_and_d_are_worked_out(checked, digits):
    found = checked(
        by_class(["A", "B"], pairs(digits, "subspace", 8), pairs(digits, "nearest")), digits
    )
    assert found.verdict == "correct"
    assert [(r.method, r.dim, r.correct) for r in found.results] == [
        ("subspace", 8, 578),
        ("nearest", None, 576),
    ]
    assert "d = 8" in told(found, "report-item-missing")


def test_a_total_that_leaves_out_a_row(checked, digits):
    text = by_class(["Centroid rätt/fel"], pairs(digits, "centroid"), total=["485/71"])
    found = checked(text, digits)
    assert flagged(found) == ["485"]
    assert "should be 526" in told(found)
    assert "leaves out the row for class 8" in told(found)


@pytest.mark.parametrize("language", LANGUAGES)
def test_right_and_wrong_that_do_not_add_up(checked, digits, language):
    cells = pairs(digits, "subspace", 10)
    cells[3] = "56/16"
    found = checked(by_class(["SVD rätt/fel"], cells), digits)
    assert found.verdict == "incorrect"
    assert all(
        number in told(found, language=language)
        for number in ("be 6" if language == "en" else "är 6", "72", "62")
    )


def test_a_column_with_more_wrong_cells_than_right(checked, digits):
    cells = digits.score("subspace", 10).per_class.copy()
    cells[[1, 2, 4, 5, 7, 8]] -= [3, 5, 4, 2, 6, 7]
    found = checked(by_class(["Underrum, antal rätt"], cells, total=[500]), digits)
    assert flagged(found) == ["56", "55", "56", "56", "55", "45", "500"]


def test_a_percentage_that_no_count_gives(checked, digits):
    text = table(["Dim:", 5, 7, 9], [["Korrekt:", "87,5%", "90,91%", "92,73%"]])
    found = checked(text + "Tabell 1: Resultat för siffran åtta.", digits)
    assert flagged(found) == ["87,5"]
    assert "No count out of 55" in told(found)


def test_division_by_column_sums_is_named(checked, digits):
    matrix = digits.score("subspace", 10).confusion
    shares = percents(np.diag(matrix) / matrix.sum(axis=0))
    found = checked(by_class(["Accuracy"], shares), digits)
    assert [result.cause for result in found.results] == ["column-sums"]
    assert "95.16" in flagged(found)
    assert checked(by_class(["Precision"], shares), digits).verdict == "unchecked"


def test_a_known_mistake_is_named(checked, digits):
    cause = next(cause for cause in digits.causes("centroid") if cause.name == "matrix-norm")
    counts = np.diag(digits.outcome("centroid", cause=cause).confusions[0])
    found = checked(by_class(["Centroid, rätt"], counts, total=[counts.sum()]), digits)
    assert "matrix-norm" in codes(found, "error")
    assert "502" in flagged(found)


def test_a_table_for_another_d_than_the_chosen_one(checked, digits):
    text = by_class(["Underrum"], pairs(digits, "subspace", 7))
    assert "wrong-dimension" in codes(checked("Vi valde d = 10.\n" + text, digits), "error")
    beside = by_class(["Underrum"], pairs(digits, "subspace", 10))
    assert checked(f"Vi valde d = 10.\n{beside}Med färre:\n{text}", digits).verdict == "correct"


def test_the_mean_of_the_classes_is_a_variation(checked, digits):
    score = digits.score("centroid")
    shares = score.per_class / score.sizes
    found = checked(
        by_class(["Centroid"], percents(shares), total=percents([shares.mean()])), digits
    )
    assert found.verdict == "correct"
    assert [result.verdict for result in found.results] == ["correct", "variation"]


@pytest.mark.parametrize("header", ["Antal", "Result", "SVD"])
def test_counts_of_predicted_labels_are_no_accuracies(checked, digits, header):
    given_labels = digits.score("subspace", 10).confusion.sum(axis=0)
    assert codes(checked(by_class([header], given_labels), digits), "error") == []
    shares = percents(given_labels / digits.problem.test_sizes)
    assert codes(checked(by_class([header], shares), digits), "error") == []


def test_a_wrong_class_size(checked, digits):
    sizes = digits.problem.test_sizes.copy()
    sizes[2] = 66
    assert "the size of class 2 is printed as 66 and should be 60" in told(
        checked(by_class(["Antal"], sizes), digits)
    )


def test_a_report_on_other_data_is_not_accused(checked, digits):
    text = "We test on 10 000 test images from MNIST. The subspace method gets 98.9% correct.\n"
    found = checked(text + by_class(["Accuracy"], [f"{91.3 + n / 2}" for n in range(10)]), digits)
    assert found.verdict == "unchecked"
    assert questions(found) == ["unexplained-number"] * 2


def test_nothing_is_accused_when_nobody_chose_the_data(checked, digits):
    assumed = Answers(replace(digits.dataset, assumed=True))
    found = checked(
        by_class(["Centroid rätt/fel"], [f"{290 + n}/{9 * n}" for n in range(10)]), assumed
    )
    assert found.verdict == "unchecked"
    assert "--data" in told(found, "data-assumed")
    assert checked(by_class(["Centroid"], pairs(digits, "centroid")), assumed).verdict == "correct"


def test_the_report_is_held_against_the_groups_own_results(tmp_path, digits):
    cells = pairs(digits, "centroid")
    (tmp_path / "rapport.md").write_text(by_class(["Centroid"], cells))
    predictions = digits.predictions("centroid").copy()
    predictions[np.flatnonzero(predictions == digits.problem.test_labels)[:5]] += 1
    scipy.io.savemat(tmp_path / "resultat.mat", {"pred_centroid": predictions % 10})
    assert "resultat.mat" in told(assess(tmp_path, digits), "report-differs-from-code")

    scipy.io.savemat(tmp_path / "resultat.mat", {"pred_centroid": digits.predictions("centroid")})
    assert assess(tmp_path, digits).verdict == "correct"
    (tmp_path / "rapport.md").write_text(by_class(["Centroid"], ["49/1", *cells[1:]]))
    assert "Your own classification is right" in told(assess(tmp_path, digits))


def test_numbers_in_prompts_are_not_the_groups(checked, digits):
    found = checked("> TODO The centroid method got 79.9% correct. Why?\n\nOur own text.", digits)
    assert flagged(found) == []
    assert "report-prompt" in codes(found, "warning")


@given(
    dim=st.integers(1, 40),
    decimals=st.integers(0, 4),
    cut=st.booleans(),
    sign=st.sampled_from(["", "%", " %"]),
    comma=st.sampled_from(".,"),
)
def test_right_figures_pass_however_they_are_printed(
    tmp_path_factory, digits, dim, decimals, cut, sign, comma
):
    score = digits.score("subspace", dim)
    shares = 100 * np.append(score.per_class / score.sizes, score.correct / score.total)
    if cut:
        shares = np.floor(shares * 10**decimals + 1e-9) / 10**decimals
    *cells, total = (f"{share:.{decimals}f}{sign}".replace(".", comma) for share in shares)
    path = tmp_path_factory.mktemp("printed") / "report.md"
    path.write_text(by_class(["Andel rätt"], cells, total=[total]))
    assert assess(path, digits).verdict == "correct"


def test_classes_with_names_in_another_language(checked):
    answers = Answers(load_dataset("vegetables"))
    potatoes, carrots = answers.score("subspace", 2).per_class
    text = table(
        ["Klass", "Antal rätt"],
        [["potatis", potatoes], ["morot", carrots], ["Totalt", potatoes + carrots]],
    )
    assert checked(text + "Tabell 1: Underrumsmetoden med d = 2.", answers).verdict == "correct"


def test_a_column_of_ranks_is_no_column_of_d(checked, digits):
    score = digits.score("centroid")
    order = np.argsort(score.per_class / score.sizes)
    rows = [[rank, at, score.sizes[at] - score.per_class[at]] for rank, at in enumerate(order, 1)]
    found = checked(table(["Rank", "Digit", "Errors"], rows), digits)
    assert (found.verdict, questions(found)) == ("correct", [])


def test_the_columns_of_a_table_settle_which_run_has_a_slip(checked, digits):
    score = digits.score("subspace", 9)
    counts = score.per_class.copy()
    # With this slip alone, the counts are as near to d = 10 as to d = 9.
    counts[3] += 1
    text = by_class(["Rätt", "Andel"], counts, percents(score.per_class / score.sizes))
    (error,) = [f for f in checked(text, digits).findings if f.severity == "error"]
    assert (error.values["dim"], error.values["marks"][0]["label"]) == (9, "3")


def test_errors_that_are_called_right_answers_are_asked_about(checked, digits):
    score = digits.score("centroid")
    found = checked(by_class(["Andel rätt"], percents(1 - score.per_class / score.sizes)), digits)
    assert questions(found) == ["other-measure"]


def test_the_shares_beside_a_confusion_matrix(checked, digits):
    score = digits.score("centroid")
    shares = percents(score.per_class / score.sizes)
    shares[6] = "82.04"
    found = checked(by_class([*range(10), "Acc."], *score.confusion.T, shares), digits)
    assert flagged(found) == ["82.04"]


@pytest.mark.parametrize(
    ("header", "warnings"),
    [
        (["Närmaste granne", "Centroid"], 2),
        (["Centroid", "Närmaste granne"], 0),
        (["Rätt A", "Rätt B"], 0),
    ],
)
def test_swapped_headers_are_told_but_no_guessed_method(checked, digits, header, warnings):
    centroid = digits.score("centroid").per_class
    nearest = digits.score("nearest").per_class
    opening = "## Resultat\n\nTabell 1: Antal rätt, jämfört med centroidmetoden.\n"
    assessment = checked(opening + by_class(header, centroid, nearest), digits)
    assert [result.verdict for result in assessment.results] == ["correct", "correct"]
    assert codes(assessment, "warning").count("other-method") == warnings

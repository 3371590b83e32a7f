"""What is said about the numbers in tables, on the course's data."""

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
from tests.support import assess, codes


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


def test_the_method_and_d_are_worked_out(checked, usps):
    found = checked(by_class(["A", "B"], pairs(usps, "subspace", 8), pairs(usps, "nearest")), usps)
    assert found.verdict == "correct"
    assert [(r.method, r.dim, r.correct) for r in found.results] == [
        ("subspace", 8, 1872),
        ("nearest", None, 1894),
    ]
    assert "d = 8" in told(found, "report-item-missing")


def test_a_total_that_leaves_out_a_row(checked, usps):
    text = by_class(["Centroid rätt/fel"], pairs(usps, "centroid"), total=["1506/373"])
    found = checked(text, usps)
    assert flagged(found) == ["1506"]
    assert "should be 1634" in told(found)
    assert "leaves out the row for class 8" in told(found)


@pytest.mark.parametrize("language", LANGUAGES)
def test_right_and_wrong_that_do_not_add_up(checked, usps, language):
    cells = pairs(usps, "subspace", 10)
    cells[3] = "144/12"
    found = checked(by_class(["SVD rätt/fel"], cells), usps)
    assert found.verdict == "incorrect"
    assert all(number in told(found, language=language) for number in ("22", "156", "166"))


def test_a_column_with_more_wrong_cells_than_right(checked, usps):
    cells = usps.score("subspace", 10).per_class.copy()
    cells[[1, 2, 4, 5, 7, 8]] -= [3, 5, 4, 2, 6, 7]
    found = checked(by_class(["Underrum, antal rätt"], cells, total=[1700]), usps)
    assert flagged(found) == ["256", "171", "179", "143", "133", "142", "1700"]


def test_a_percentage_that_no_count_gives(checked, usps):
    text = table(["Dim:", 5, 7, 9], [["Korrekt:", "87,5%", "87,95%", "90,96%"]])
    found = checked(text + "Tabell 1: Resultat för siffran åtta.", usps)
    assert flagged(found) == ["87,5"]
    assert "No count out of 166" in told(found)


def test_division_by_column_sums_is_named(checked, usps):
    matrix = usps.score("subspace", 10).confusion
    shares = percents(np.diag(matrix) / matrix.sum(axis=0))
    found = checked(by_class(["Accuracy"], shares), usps)
    assert [result.cause for result in found.results] == ["column-sums"]
    assert len(flagged(found)) == 10
    assert checked(by_class(["Precision"], shares), usps).verdict == "unchecked"


def test_a_known_mistake_is_named(checked, usps):
    cause = next(cause for cause in usps.causes("centroid") if cause.name == "matrix-norm")
    counts = np.diag(usps.outcome("centroid", cause=cause).confusions[0])
    found = checked(by_class(["Centroid, rätt"], counts, total=[counts.sum()]), usps)
    assert "matrix-norm" in codes(found, "error")
    assert "1559" in flagged(found)


def test_a_table_for_another_d_than_the_chosen_one(checked, usps):
    text = by_class(["Underrum"], pairs(usps, "subspace", 7))
    assert "wrong-dimension" in codes(checked("Vi valde d = 10.\n" + text, usps), "error")
    assert (
        checked("Vi valde d = 10 och provade olika värden på d.\n" + text, usps).verdict
        == "correct"
    )


def test_the_mean_of_the_classes_is_a_variation(checked, usps):
    score = usps.score("centroid")
    shares = score.per_class / score.sizes
    found = checked(by_class(["Centroid"], percents(shares), total=percents([shares.mean()])), usps)
    assert found.verdict == "correct"
    assert [result.verdict for result in found.results] == ["correct", "variation"]


@pytest.mark.parametrize("header", ["Antal", "Result", "SVD"])
def test_counts_of_predicted_labels_are_no_accuracies(checked, usps, header):
    given_labels = usps.score("subspace", 10).confusion.sum(axis=0)
    assert codes(checked(by_class([header], given_labels), usps), "error") == []
    shares = percents(given_labels / usps.problem.test_sizes)
    assert codes(checked(by_class([header], shares), usps), "error") == []


def test_a_wrong_class_size(checked, usps):
    sizes = usps.problem.test_sizes.copy()
    sizes[2] = 189
    assert "the size of class 2 is printed as 189 and should be 198" in told(
        checked(by_class(["Antal"], sizes), usps)
    )


def test_a_report_on_other_data_is_not_accused(checked, usps):
    text = "We test on 10 000 test images from MNIST. The subspace method gets 94.9% correct.\n"
    found = checked(text + by_class(["Accuracy"], [f"{91.3 + n / 2}" for n in range(10)]), usps)
    assert found.verdict == "unchecked"
    assert "report-other-data" in codes(found)


def test_nothing_is_accused_when_nobody_chose_the_data(checked, usps, digits):
    assumed = Answers(replace(digits.dataset, assumed=True))
    found = checked(by_class(["Centroid rätt/fel"], pairs(usps, "centroid")), assumed)
    assert found.verdict == "unchecked"
    assert "--data" in told(found, "data-assumed")
    assert checked(by_class(["Centroid"], pairs(digits, "centroid")), assumed).verdict == "correct"


def test_the_report_is_held_against_the_groups_own_results(tmp_path, usps):
    cells = pairs(usps, "centroid")
    (tmp_path / "rapport.md").write_text(by_class(["Centroid"], cells))
    predictions = usps.predictions("centroid").copy()
    predictions[np.flatnonzero(predictions == usps.problem.test_labels)[:5]] += 1
    scipy.io.savemat(tmp_path / "resultat.mat", {"pred_centroid": predictions % 10})
    assert "resultat.mat" in told(assess(tmp_path, usps), "report-differs-from-code")

    scipy.io.savemat(tmp_path / "resultat.mat", {"pred_centroid": usps.predictions("centroid")})
    assert assess(tmp_path, usps).verdict == "correct"
    (tmp_path / "rapport.md").write_text(by_class(["Centroid"], ["279/62", *cells[1:]]))
    assert "Your own code gives the right result" in told(assess(tmp_path, usps))


def test_numbers_in_prompts_are_not_the_groups(checked, usps):
    found = checked("> TODO The centroid method got 79.9% correct. Why?\n\nOur own text.", usps)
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


def test_classes_with_names_in_another_language(checked, course_data):
    answers = Answers(load_dataset(course_data / "potatisMorotter.mat"))
    text = table(["Klass", "Antal rätt"], [["potatis", 12], ["morot", 12], ["Totalt", 24]])
    assert checked(text + "Tabell 1: Underrumsmetoden med d = 2.", answers).verdict == "correct"


def test_the_groups_own_number_is_not_another_group(checked, usps):
    text = by_class(["Centroid"], ["279/62", *pairs(usps, "centroid")[1:]])
    text = "# Siffror\n\nGrupp 8\n\n# Resultat\n\nSå här gick det.\n" + text
    assert flagged(checked(text + "Tabell 1: Resultat för grupp 8.", usps)) == ["279"]
    assert flagged(checked(text + "Tabell 1: Resultat för grupp 9.", usps)) == []


def test_the_shares_beside_a_confusion_matrix(checked, usps):
    score = usps.score("centroid")
    shares = percents(score.per_class / score.sizes)
    shares[6] = "82.04"
    found = checked(by_class([*range(10), "Acc."], *score.confusion.T, shares), usps)
    assert flagged(found) == ["82.04"]


def test_a_report_on_other_digits_is_told_by_its_words_or_its_sums(checked, usps, digits):
    sentence = "Av åttorna klassificerade centroidmetoden 75,4 % rätt.\n"
    assert flagged(checked(sentence, usps)) == ["75,4"]
    for sign in ("Vi har 597 testbilder [1].", by_class(["Rätt/fel"], pairs(digits, "centroid"))):
        found = checked(f"{sentence}\n{sign}", usps)
        assert (found.verdict, flagged(found)) == ("unchecked", [])
        assert "report-other-data" in codes(found)


@pytest.mark.parametrize(
    ("header", "warnings"),
    [
        (["Närmaste granne", "Centroid"], 2),
        (["Centroid", "Närmaste granne"], 0),
        (["Rätt A", "Rätt B"], 0),
    ],
)
def test_swapped_headers_are_told_but_no_guessed_method(checked, usps, header, warnings):
    centroid = [297, 259, 145, 131, 150, 123, 143, 117, 128, 141]
    nearest = [355, 255, 183, 154, 182, 145, 164, 139, 148, 169]
    opening = "## Resultat\n\nTabell 1: Antal rätt, jämfört med centroidmetoden.\n"
    assessment = checked(opening + by_class(header, centroid, nearest), usps)
    assert [result.verdict for result in assessment.results] == ["correct", "correct"]
    assert codes(assessment, "warning").count("other-method") == warnings

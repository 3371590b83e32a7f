"""What a report's sentences state about the data and the method, held against them."""

from dataclasses import replace

import pypdfium2
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from grader.judge.answers import Answers
from grader.report.outline import items
from grader.wording import LANGUAGES, Wording
from tests.report.producers import Heading, Report, docx_of, produce
from tests.report.student_sentences import ALSO_WRONG, INNOCENT, WRONG
from tests.support import assess, codes, questions, variant

OPENING = "## Method\n\nWe chose d = 10 for the subspace method.\n\n## Results\n\n"


def wrong_facts(assessment):
    return [finding for finding in assessment.findings if finding.code == "wrong-fact"]


def told(assessment):
    return [(f.values["fact"], f.values["marks"][0]["printed"]) for f in wrong_facts(assessment)]


def test_innocent_sentences_are_left_alone(checked, usps):
    """Each stands alone, so that no right size elsewhere in the report speaks for it."""
    assert [text for text in INNOCENT if wrong_facts(checked(OPENING + text, usps))] == []


@pytest.mark.parametrize(("fact", "printed", "text"), WRONG)
def test_a_wrong_fact_is_one_question(checked, usps, fact, printed, text):
    found = checked(OPENING + text, usps)
    assert told(found) == [(fact, printed)]
    assert "wrong-fact" in questions(found)
    assert codes(found, "error") == []
    for language in LANGUAGES:
        assert printed in Wording(language).message(wrong_facts(found)[0])


def test_other_ways_to_say_it(checked, usps):
    found = [([fact for fact, _ in told(checked(OPENING + t, usps))], t) for _, t in ALSO_WRONG]
    assert found == [([fact], text) for fact, text in ALSO_WRONG]


def test_the_facts_are_those_of_the_data_in_use(checked, digits):
    text = "The training set has {} images and the test set has 597. Each image is {} pixels."
    assert told(checked(text.format(1200, "8 × 8"), digits)) == []
    assert told(checked(text.format(7291, "16 × 16"), digits)) == [
        ("training", "7291"),
        ("image", "16 × 16"),
    ]


def test_data_that_nobody_chose_is_not_held_against_a_report(checked, digits):
    assumed = Answers(replace(digits.dataset, assumed=True))
    text = "The training set has 7291 images of 16 × 16 pixels. The largest residual wins."
    assert told(checked(text, assumed)) == [("rule", "largest residual")]


def test_beside_the_right_size_only_a_slip_is_asked_about(checked, usps):
    right = "There are 7291 training images and 2007 test images. "
    assert told(checked(right + "The new training set has 3645 images.", usps)) == []
    assert told(checked(right + "We sort the 7921 training images.", usps)) == [
        ("training", "7921")
    ]


def test_a_wrong_size_is_no_proof_that_the_sizes_are_given(checked, usps):
    def sizes(count):
        found = checked(f"We have {count} training digits and 2007 test digits.", usps)
        return next(item for item in items(found.findings) if item["item"] == "sizes")["found"]

    assert (sizes(7291), sizes("about 7000"), sizes(7921)) == (True, True, False)


def test_one_wrong_value_is_one_finding_with_each_place(checked, usps):
    text = "We have 7921 training digits.\n\nAll 7921 training digits are used."
    (finding,) = wrong_facts(checked(text, usps))
    assert [mark["line"] for mark in finding.values["marks"]] == [1, 3]


def test_a_count_is_held_against_each_run_of_the_report(checked, usps):
    count = int(usps.score("centroid").confusion[9, 7])
    text = f"{OPENING}{count} of the nines were taken for sevens."
    assert told(checked(text, usps)) == [("confusion", str(count))]
    assert "unexplained-number" not in codes(checked(text, usps))
    rows = "".join(f"| {at} | {n} |\n" for at, n in enumerate(usps.score("centroid").per_class))
    assert told(checked(f"{text}\n\n| Digit | Centroid |\n|-|-|\n{rows}", usps)) == []


def test_a_count_from_the_groups_own_faulty_run_is_no_second_mistake(tmp_path, digits):
    predicted, truth = (
        variant(digits, "first-vector-skipped", "subspace"),
        digits.problem.test_labels,
    )
    counts = [int(((truth == 9) & (predicted == label)).sum()) for label in range(9)]
    label = counts.index(max(counts))
    assert counts[label] > max(3, digits.score("subspace", 10).confusion[9, label])
    scipy.io.savemat(tmp_path / "result.mat", {"predicted": predicted})
    text = f"{OPENING}{counts[label]} of the nines were classified as {label}."
    (tmp_path / "report.md").write_text(text)
    found = assess(tmp_path, digits)
    assert (codes(found, "error"), told(found)) == (["first-vector-skipped"], [])


def test_the_references_count_is_kept_from_students(checked, usps):
    (finding,) = wrong_facts(checked(OPENING + "19 of the threes were taken for fives.", usps))
    right = str(usps.score("subspace", 10).confusion[3, 5])
    for language in LANGUAGES:
        assert right in Wording(language).message(finding)
        assert right not in Wording(language, answers=False).message(finding)


def test_a_raised_exponent_in_word(tmp_path, digits):
    raised = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>8</w:t></w:r>'
    body = f"<w:p><w:r><w:t>Varje bild blir en vektor i ℝ</w:t></w:r>{raised}</w:p>"
    (tmp_path / "rapport.docx").write_bytes(docx_of(body))
    assert told(assess(tmp_path / "rapport.docx", digits)) == [("vector", "8")]


def test_a_wrong_fact_has_its_place_in_a_pdf(tmp_path, digits):
    text = "The training set has 1020 images. A digit is given the class with the largest residual."
    path = produce([Report("report", [Heading("Method"), text])], tmp_path)["report"]
    page = pypdfium2.PdfDocument(path)[0].get_textpage()
    boxes = [f.values["marks"][0]["boxes"][0][1:] for f in wrong_facts(assess(path, digits))]
    under = [page.get_text_bounded(a + 1, b + 2, c - 1, d - 2).strip() for a, b, c, d in boxes]
    assert under == ["1020", "largest residual"]


@given(st.lists(st.sampled_from(" ".join(INNOCENT).split()), min_size=1, max_size=60))
def test_no_sentence_gives_an_error(tmp_path_factory, digits, words):
    path = tmp_path_factory.getbasetemp() / "shuffled-report.md"
    path.write_text(OPENING + " ".join(words), encoding="utf-8")
    found = assess(path, digits)
    assert codes(found, "error") == []
    assert all(Wording().message(finding) for finding in found.findings)

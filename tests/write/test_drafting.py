import re

import numpy as np
import pypdfium2
import pytest
import scipy.io
from PIL import Image

from grader.data.embedded import vegetables
from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from grader.reference import METHODS
from grader.settings import SECTIONS, Settings
from grader.wording import Wording
from grader.write.draft.drafting import Authors
from grader.write.draft.facts import Facts
from grader.write.draft.number_check import check_numbers
from tests.data.test_loading import course as data_file
from tests.support import assess, codes
from tests.write.reading_back import drafted, hand_in, pdf_text

GROUPS = {
    "A": {"methods": ("centroid", "nearest")},
    "B": {},
    "all": {"methods": METHODS, "sweep": range(1, 21)},
    "empty": {"methods": ()},
}
LONG_NAMES = ", ".join(["Maria-Kristina Eleonora af Exempelstierna-Långnamnsson"] * 6)


def assert_fills_two_pages(made):
    assert (made.rendered.pages, made.rendered.problems) == (2, ())
    with pypdfium2.PdfDocument(made.rendered.path) as document:
        assert [round(side) for side in document[1].get_size()] == [595, 842]
        last = np.asarray(document[1].render(scale=1, grayscale=True).to_pil())
    assert (last[400:780, 300:] < 250).any(), "the last column is at least half full"


@pytest.mark.parametrize("language", ["en", "sv"])
@pytest.mark.parametrize("group", GROUPS)
def test_a_draft_fills_two_pages_and_passes_the_check(tmp_path, digits, group, language):
    path = hand_in(tmp_path / "in", digits, **GROUPS[group])
    made = drafted(path, digits, language, Authors("13", LONG_NAMES if group == "all" else "Ada"))
    assert_fills_two_pages(made)
    text = pdf_text(made.rendered.path)
    for number, section in enumerate(SECTIONS, start=1):
        assert f"{number} {Wording(language).say(f'draft.section.{section}')}" in text
    assert text.count("TODO") == len(made.rendered.prompts) >= 7
    assert all(one.severity != "error" for one in check_numbers(made.markdown, digits, Settings()))
    for document in (made.markdown, made.rendered.path) if group != "empty" else ():
        assessment = assess(document, digits)
        told = {*codes(assessment, "error"), *codes(assessment, "warning")}
        assert told == {"report-prompt", "section-empty"}
        assert assessment.verdict == "correct"


@pytest.mark.parametrize(("language", "dim"), [("en", 1), ("sv", 2)])
def test_the_potatoes_get_the_lectures_plots(tmp_path, language, dim):
    answers = Answers(vegetables())
    made = drafted(hand_in(tmp_path / "in", answers, dim=dim), answers, language)
    assert_fills_two_pages(made)
    names = {path.stem for path in (tmp_path / "out/figures").iterdir()}
    assert names == {"confusion", f"subspaces-d{dim}", "residuals"}
    for document in (made.markdown, made.rendered.path):
        assessment = assess(document, answers)
        assert assessment.results
        assert codes(assessment, "error") == []


def test_the_shortest_skeleton_has_two_pages(tmp_path):
    answers = Answers(vegetables())
    made = drafted(hand_in(tmp_path / "in", answers, ()), answers, methods=("nearest",))
    assert made.rendered.pages == 2


def test_the_facts_of_the_results_and_the_data(tmp_path, digits):
    answers = Answers(load_dataset(data_file(digits.problem, tmp_path)))
    made = drafted(hand_in(tmp_path / "in", answers), answers, "sv")
    text = pdf_text(made.rendered.path)
    for fact in (
        "Grupp 13 · MT",
        "3 62 56 90,3 %",
        "Totalt 597 582 97,5 %",
        "d.mat, med alla 1200",
        "kolonnvis",
        "euklidisk norm",
        "d = 10",
        "Era treor togs oftast för",
    ):
        assert fact in text
    assert "entroid" not in text
    assert re.findall(r"Figur (\d)\.", text) == list("1234")


def test_the_facts_of_the_course_data(tmp_path, usps):
    made = drafted(hand_in(tmp_path / "in", usps), usps, "sv")
    assert_fills_two_pages(made)
    text = pdf_text(made.rendered.path)
    for fact in (
        "3 166 144 86,7 %",
        "Totalt 2007 1876 93,5 %",
        "uspsDigits.mat, med alla 7291",
        "Era treor togs oftast för femmor: varför?",
    ):
        assert fact in text


def test_wrong_results_are_shown_as_they_are(tmp_path, digits):
    predictions = digits.predictions("subspace", 10).copy()
    truth = digits.problem.test_labels
    predictions[np.flatnonzero((truth == 3) & (predictions == 3))[:15]] = 1
    (tmp_path / "in").mkdir()
    scipy.io.savemat(tmp_path / "in/results.mat", {"predictions": predictions})
    text = drafted(tmp_path / "in", digits).markdown.read_text()
    right = digits.score("subspace", 10).correct
    assert f"| 597 | {right - 15} |" in text
    assert str(right) not in text
    assert "Your 3s were most often taken for 1s" in text
    assert "> TODO Your results for the subspace method are not" in text
    assert "basis.png" not in text


def test_a_rounded_share_is_not_turned_into_the_references_count(tmp_path, digits):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/output.txt").write_text("Centroid accuracy: 88%\n")
    text = drafted(tmp_path / "in", digits).markdown.read_text()
    assert "| **Total** | 597 | – | 88% |" in text
    assert "| 0 | 59 | – | – |" in text
    assert "526" not in text


@pytest.mark.parametrize(
    ("group", "digit"),
    [("3", 3), ("20", 0), ("Grupp 18", 8), ("TNA005 grupp 7, 2026", 7), ("ED1-04", 4)],
)
def test_the_examples_are_of_the_own_class(tmp_path, digits, group, digit):
    results = assess(hand_in(tmp_path / "in", digits, ("centroid",)), digits).results
    (examples,) = Facts(digits.dataset, results, Settings(), group).examples
    truth, given = digits.problem.test_labels, digits.predictions("centroid")
    assert [(truth[at], given[at]) for at in examples.right] == [(digit, digit)] * 3
    assert len(examples.wrong) == min(3, (given[truth == digit] != digit).sum()) > 0
    assert all(truth[at] == digit != label == given[at] for at, label in examples.wrong)


def test_the_stated_d_goes_in_the_table(tmp_path, digits):
    (tmp_path / "in").mkdir()
    for dim in (2, 10):
        results = {"predictions": digits.predictions("subspace", dim)}
        scipy.io.savemat(tmp_path / f"in/d{dim}.mat", results)
    text = drafted(tmp_path / "in", digits, dim=2).markdown.read_text()
    assert f"| 597 | {digits.score('subspace', 2).correct} |" in text
    assert "figures/accuracy.png" in text


def test_drafting_again_refreshes_results_and_keeps_the_writing(tmp_path, digits):
    path = hand_in(tmp_path / "in", digits, ())
    report = drafted(path, digits).markdown
    own = "We think that *loops* matter."
    report.write_text(re.sub("> TODO Why is it useful.*", own, report.read_text()))

    drafted(hand_in(path, digits, dim=2), digits, authors=Authors())
    before = (tmp_path / "out/figures/confusion.png").read_bytes()
    report.write_text(report.read_text().replace("Table: Correctly", "Table: Our correctly"))
    made = drafted(hand_in(path, digits, dim=10), digits, authors=Authors())

    text = report.read_text()
    assert own in text
    assert "Table: Our correctly" in text
    assert "Why is it useful" not in text
    assert "empty places" not in text
    assert "members: Ada Example, Bo Example" in text
    assert f"| 597 | {digits.score('subspace', 10).correct} |" in text
    assert text.index("## Results") < text.index("confusion.png") < text.index("## Discussion")
    assert (tmp_path / "out/figures/confusion.png").read_bytes() != before
    assert [finding.code for finding in made.findings] == ["draft-left"]
    assert made.rendered.problems == ()


def test_files_of_their_own_are_not_lost(tmp_path, digits):
    (tmp_path / "out/figures").mkdir(parents=True)
    Image.new("L", (3, 3)).save(tmp_path / "out/figures/confusion.png")
    (tmp_path / "out/report.pdf").write_bytes(b"%PDF from Word")
    drafted(hand_in(tmp_path / "in", digits), digits)
    assert (tmp_path / "out/report.pdf.bak").read_bytes() == b"%PDF from Word"
    with Image.open(tmp_path / "out/figures/confusion.png.bak") as image:
        assert image.size == (3, 3)


def test_a_course_overrides_sections_words_and_templates(tmp_path, digits):
    own = tmp_path / "templates"
    (own / "wording/en").mkdir(parents=True)
    (own / "wording/en/own.toml").write_text('draft.section.results = "Findings"')
    (own / "documents/sections").mkdir(parents=True)
    (own / "documents/sections/ethics.md").write_text("> TODO Who is harmed by a mistake?")
    sections = ("results", "ethics", "Own work")
    path = hand_in(tmp_path / "in", digits)
    made = drafted(path, digits, overrides=own, sections=sections, page_limit=1)
    text = pdf_text(made.rendered.path)
    assert re.search("1 Findings.*2 Ethics TODO Who is harmed.*3 Own work TODO", text)
    assert "Introduction" not in text
    assert (made.rendered.pages, made.rendered.page_limit, made.rendered.problems) == (1, 1, ())

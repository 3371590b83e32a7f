import shutil

import numpy as np
import pytest
import scipy.io
from PIL import Image
from scipy.stats import binomtest

from grader.course.opposition import sides
from grader.course.opposition.comparison import mcnemar
from grader.course.opposition.opposing import oppose
from grader.data.dataset import Dataset
from grader.handin.files import open_hand_in
from grader.judge.answers import Answers
from grader.reference.problem import METHODS, Problem
from grader.settings import Settings
from grader.wording import Wording
from grader.write.draft.drafting import Authors
from grader.write.render.rendering import render
from tests.course.support import MODULE, pdf_pages, write, zipped
from tests.support import ROOT, grader
from tests.write.reading_back import docx_part, hand_in

SLIPS = ROOT / "submissions" / "example-22-report-with-slips" / "rapport.pdf"


def opposed(ours, theirs, answers, language="en", name="7", **settings):
    with open_hand_in(ours) as own, open_hand_in(theirs) as other:
        out, wording = ours.parent / "out", Wording(language)
        return oppose(own, other, answers, out, wording, Settings(**settings), Authors("3"), name)


def sheet_text(made):
    (page,) = pdf_pages(made.sheet.read_bytes())
    return page


@pytest.mark.parametrize(
    "counts", [(0, 0), (0, 1), (0, 6), (5, 5), (57, 39), (26, 268), (4000, 4100)]
)
def test_mcnemar_is_the_exact_binomial_test(counts):
    expected = binomtest(counts[0], sum(counts)).pvalue if sum(counts) else 1
    assert mcnemar(*counts) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("language", ["en", "sv"])
def test_a_against_b_shows_all_three_methods(tmp_path, digits, language):
    ours = hand_in(tmp_path / "a", digits, ("centroid", "nearest"))
    made = opposed(ours, hand_in(tmp_path / "b", digits), digits, language)
    text = sheet_text(made).replace(",", ".")
    truth, theirs = digits.problem.test_labels, digits.predictions("subspace", 10)
    assert all(figure in text for figure in ("88.1 526", "96.5 576", "97.5 582"))
    own = digits.predictions("nearest")
    only = [int(((a == truth) & (b != truth)).sum()) for a, b in ((own, theirs), (theirs, own))]
    p = binomtest(only[0], sum(only)).pvalue
    assert f"{(own != theirs).sum()} {only[0]} {only[1]} {p:.3f}" in text
    assert made.rendered.pages == 1
    assert len(made.rendered.prompts) == 4
    with Image.open(made.chart) as chart:
        colours = {colour for _, colour in chart.convert("RGB").getcolors(1 << 24)}
        assert chart.width > 2 * chart.height > 1000
    assert {(0x1F, 0x4E, 0x79), (0xC2, 0x57, 0x0C)} <= colours


def test_a_pdf_alone_gives_questions_and_no_invented_predictions(tmp_path, digits):
    made = opposed(hand_in(tmp_path / "b", digits), SLIPS, digits)
    text = sheet_text(made)
    assert "Tabell 1, page 1: the rows add up to 578, but the total says 524" in text
    assert "Where the predictions disagree Not known" in text
    assert "Centroid (report)" in text
    assert "the rows add up to" in made.markdown.read_text()
    assert "Is the mathematics right?" in docx_part(render(made.markdown, "docx").path)


def test_an_unreadable_pdf_is_shown_as_not_known(tmp_path, digits):
    theirs = write(tmp_path, {"report.pdf": b"%PDF-1.4 cut short"}) / "report.pdf"
    made = opposed(hand_in(tmp_path / "b", digits), theirs, digits)
    assert "Results not known" + " ?" * 12 in sheet_text(made)
    assert {"unreadable", "oppose-no-results"} <= {finding.code for finding in made.findings}


@pytest.mark.parametrize("language", ["en", "sv"])
def test_the_fullest_sheet_is_one_page_and_names_stay_text(tmp_path, digits, language):
    theirs = hand_in(tmp_path / "theirs", digits, METHODS, dim=5)
    shutil.copy(SLIPS, theirs)
    name = "<i>$x$ {{ 1 }} *" + "W" * 200
    made = opposed(hand_in(tmp_path / "ours", digits, METHODS), theirs, digits, language, name)
    assert "<i>$x$ {{ 1 }} *W" in sheet_text(made)
    assert [len(duel.disagreements) > 0 for duel in made.comparison.duels].count(True) == 1
    assert (made.rendered.pages, made.rendered.problems) == (1, ())


@pytest.mark.parametrize("example", ["04-matrix-norm", "06-answer-key", "07-total-only"])
@pytest.mark.parametrize("language", ["en", "sv"])
def test_mistakes_become_questions(tmp_path, digits, example, language):
    theirs = ROOT / "submissions" / f"example-{example}"
    text = sheet_text(opposed(hand_in(tmp_path / "b", digits), theirs, digits, language))
    expected = {
        "04": ("with a matrix norm", "med en matrisnorm"),
        "06": ("Which variable was saved?", "Vilken variabel har sparats?"),
        "07": (" ?" * 10,) * 2,
    }
    assert expected[example[:2]][language == "sv"] in text


def test_many_classes_without_pictures_fit(tmp_path):
    rng = np.random.default_rng(0)
    labels, centres = np.arange(600) % 30 + 1, rng.normal(size=(20, 31))
    train, test = (centres[:, labels] + 1.5 * rng.normal(size=(20, 600)) for _ in range(2))
    names = tuple(map(str, range(1, 31)))
    answers = Answers(Dataset("clouds", Problem(train, labels, test, labels), names))
    ours, theirs = (hand_in(tmp_path / m, answers, (m,)) for m in ("centroid", "nearest"))
    text = sheet_text(opposed(ours, theirs, answers))
    assert "Of its 30 classes, the 12" in text
    assert "True class" not in text


def test_what_the_students_wrote_is_kept(tmp_path, digits):
    ours = hand_in(tmp_path / "b", digits)
    path = opposed(ours, SLIPS, digits).markdown
    lines = path.read_text().splitlines()
    first = next(at for at, line in enumerate(lines) if line.startswith("> TODO"))
    lines[first] = "Their second formula lacks a transpose."
    path.write_text("\n".join(lines))
    assert len(opposed(ours, SLIPS, digits).rendered.prompts) == 3
    assert "lacks a transpose" in path.read_text()


def telltale(path):
    """A right module that leaves a file behind, if it can."""
    return f"{MODULE}\ntry:\n    open({str(path)!r}, 'w').close()\nexcept OSError:\n    pass\n"


@pytest.mark.parametrize("place", ["theirs", "ours/theirs", "ours/theirs.zip"])
def test_their_code_is_never_trusted(tmp_path, place):
    code = telltale(tmp_path / "they-ran")
    files = {place: zipped({"c.py": code})} if place.endswith(".zip") else {f"{place}/c.py": code}
    write(tmp_path, {"ours/mine.py": telltale(tmp_path / "we-ran"), **files})
    done = grader("oppose", "ours", place, "--out", "out", "--trust", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "we-ran").exists()
    assert not (tmp_path / "they-ran").exists()
    assert pdf_pages((tmp_path / "out" / "comparison.pdf").read_bytes())[0].count("(code)") == 2


def test_a_copy_of_their_code_is_not_trusted_either(tmp_path, digits):
    write(tmp_path, dict.fromkeys(("ours/old/c.py", "theirs/c.py"), telltale(tmp_path / "ran")))
    made = opposed(tmp_path / "ours", tmp_path / "theirs", digits, code="trust")
    assert not (tmp_path / "ran").exists()
    assert made.findings[0].code == "oppose-not-trusted"


def save_data(path, answers, count):
    problem = answers.problem
    path.parent.mkdir(exist_ok=True)
    variables = {
        "trainDigits": problem.train,
        "trainAns": problem.train_labels,
        "testDigits": problem.test[:, :count],
        "testAns": problem.test_labels[:count],
    }
    scipy.io.savemat(path, variables)


def test_their_data_is_the_last_resort(tmp_path, digits):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs.mat"
    save_data(theirs, digits, 300)
    write(ours, {"c.py": MODULE})

    def chosen():
        with open_hand_in(ours) as own, open_hand_in(theirs) as other:
            dataset = sides.our_data(own, ours, theirs)
            borrowed = dataset.assumed and sides.their_data(own, other, theirs, dataset)
        return len((borrowed or dataset).problem.test_labels)

    assert chosen() == 300
    hand_in(ours, digits)
    assert chosen() == len(digits.problem.test_labels)
    save_data(tmp_path / "course.mat", digits, 400)
    assert chosen() == 400
    save_data(ours / "data.mat", digits, 500)
    assert chosen() == 500


def test_a_course_file_of_theirs_decides_nothing(tmp_path, digits):
    ours, theirs = hand_in(tmp_path / "ours", digits), tmp_path / "theirs"
    write(theirs, {"course.toml": 'data = "vegetables"', "submissions/notes.txt": "none"})
    assert grader("oppose", ours, ".", "--out", tmp_path / "out", cwd=theirs).returncode == 0
    assert "optdigits" in pdf_pages((tmp_path / "out" / "comparison.pdf").read_bytes())[0]

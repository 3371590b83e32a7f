import json
import signal
import subprocess
import sys

import numpy as np
import pytest
import scipy.io
from PIL import Image

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from grader.wording import Wording
from grader.write.figures.pictures import greys
from tests.data.test_loading import course as data_file
from tests.support import ROOT, grader
from tests.write.reading_back import FILLER, docx_part, hand_in, pdf_text

# As on a laptop where the library is not installed.
WITHOUT_PANGO = """
import cffi
def missing(*arguments): raise OSError("cannot load library")
cffi.FFI.dlopen = missing
from grader.cli import main
main()
"""


def said(done):
    return " ".join((done.stdout + done.stderr).split())


def test_from_draft_to_a_checked_report(tmp_path, tmp_path_factory, digits):
    # Other data than the built-in, which would be assumed if the draft forgot its data.
    data = data_file(digits.problem.with_training(slice(600)), tmp_path_factory.mktemp("data"))
    answers = Answers(load_dataset(data))
    hand_in(tmp_path, answers)
    done = grader("draft", ".", "--out", "report", "--data", data, "--group", 3, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    report = tmp_path / "report/report.md"
    text = report.read_text()

    threes = answers.score("subspace", 10).per_class[3]
    right, wrong = (f"| 3 | 62 | {count} | {count / 62:.1%} |" for count in (threes, threes - 9))
    report.write_text(text.replace(right, wrong))
    done = grader("render", report)
    line = text[: text.index(right)].count("\n") + 1
    assert done.returncode == 0
    assert f"On line {line}" in said(done)
    assert str(threes) in said(done)
    assert f"{text.count('> TODO')} TODO prompts remain" in said(done)

    report.write_text(text.replace("## Conclusions", FILLER * 150 + "The end.\n\n## Conclusions"))
    done = grader("render", report)
    assert done.returncode == 1
    assert "lines over the limit of 2 pages" in said(done)
    assert "The end." in pdf_text(report.with_suffix(".pdf"))

    # The old report lies inside the hand-in, and the data is remembered.
    report.write_text(text)
    hand_in(tmp_path, answers, ("centroid",))
    assert grader("draft", ".", "--out", "report", cwd=tmp_path).returncode == 0
    assert f"| 597 | {answers.score('centroid').correct} |" in report.read_text()
    assert str(answers.score("subspace", 10).correct) not in report.read_text()


def test_a_wrong_result_is_told_with_its_cause(tmp_path):
    example = ROOT / "submissions/example-04-matrix-norm"
    done = grader("draft", example, "--out", tmp_path, "--data", "optdigits")
    assert done.returncode == 0
    assert "matrix norm" in said(done)
    assert "not correct" in said(done)


def test_results_on_the_built_in_data_are_remembered_as_such(tmp_path, digits):
    done = grader("draft", hand_in(tmp_path / "in", digits), "--out", "our report", cwd=tmp_path)
    assert 'grader render "our report/report.md"' in done.stdout
    assert "data: optdigits\n" in (tmp_path / "our report/report.md").read_text()


def test_a_draft_in_a_course_has_its_roster_and_limit(tmp_path, digits):
    assert grader("init", tmp_path, "--data", "optdigits").returncode == 0
    (tmp_path / "roster.csv").write_text(
        "group,name,programme\n7,Ada Example,MT\n7,Bo Example,MT\n"
    )
    path = hand_in(tmp_path / "submissions/7", digits)
    assert grader("draft", path, "--out", tmp_path / "out", "--lang", "en").returncode == 0
    assert "Ada Example and Bo Example Group 7 · MT" in pdf_text(tmp_path / "out/report.pdf")
    (tmp_path / "long.md").write_text(f"---\npage-limit: 9\n---\n{FILLER * 200}")
    assert grader("render", tmp_path / "long.md").returncode == 1


def test_data_that_has_moved_accuses_nobody(tmp_path):
    (tmp_path / "a.md").write_text("---\ndata: gone.mat\n---\nThe centroid method gave 81.4%.")
    done = grader("render", tmp_path / "a.md", cwd=tmp_path)
    assert done.returncode == 0
    assert "gone.mat was not found" in said(done)


def test_watch_follows_the_text_and_its_images_past_an_error(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("First ![x](a.png)")
    command = [
        "timeout",
        "-s",
        "INT",
        "90",
        sys.executable,
        "-m",
        "grader",
        "render",
        "--watch",
        path,
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:

        def output_until(words):
            lines = []
            for line in watcher.stdout:
                lines.append(line)
                if words in line:
                    return "".join(lines)
            raise AssertionError(lines)

        try:
            assert "no such file" in output_until("Waiting")
            Image.new("L", (9, 9)).save(tmp_path / "a.png")
            assert "no such file" not in output_until("Waiting")
            path.write_text("---\nlanguage: xx\n---\n")
            output_until("Error")
            path.write_text("Second")
            output_until("Waiting")
        finally:
            watcher.send_signal(signal.SIGINT)
    assert "Second" in pdf_text(tmp_path / "a.pdf")


def without_pango(*arguments, also=""):
    command = [sys.executable, "-c", also + WITHOUT_PANGO, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_without_pango_a_draft_is_for_word(tmp_path, digits):
    done = without_pango("draft", hand_in(tmp_path / "in", digits), "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "There is no PDF, since this computer lacks Pango" in said(done)
    assert "install libpango" in said(done)
    assert "report.md --to docx" in said(done)
    assert str(digits.score("subspace", 10).correct) in docx_part(tmp_path / "report.docx")
    assert (tmp_path / "figures/confusion.png").exists()
    done = without_pango("render", tmp_path / "report.md")
    assert (done.returncode, "install libpango" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("lacking", "written"),
    [("", "opposition.docx"), ("import sys; sys.modules['pypandoc'] = None", "opposition.tex")],
)
def test_without_pango_the_sheet_is_a_page(tmp_path, digits, lacking, written):
    theirs, out = ROOT / "submissions/example-22-report-with-slips", tmp_path / "out"
    ours = hand_in(tmp_path / "in", digits)
    done = without_pango("oppose", ours, theirs, "--out", out, "--lang", "sv", also=lacking)
    assert done.returncode == 0, done.stderr
    assert "Det blev ingen PDF" in said(done)
    assert ("Pandoc" in said(done)) == bool(lacking)
    names = {"opposition.md", written, "comparison.html", "comparison.png"}
    assert {path.name for path in out.iterdir()} == names
    assert "radernas summa är 578" in (out / "comparison.html").read_text()
    with Image.open(out / "comparison.png") as chart:
        colours = {colour for _, colour in chart.convert("RGB").getcolors(1 << 24)}
    assert {(0x1F, 0x4E, 0x79), (0xC2, 0x57, 0x0C), (0xB0, 0x00, 0x20)} <= colours


@pytest.mark.parametrize(
    ("data", "names"),
    [
        ("optdigits", "confusion-subspace-d2 basis-images"),
        ("vegetables", "confusion-subspace-d2 subspaces-d1 subspaces-d2 residuals-d1 residuals-d2"),
    ],
)
def test_the_references_figures(tmp_path, data, names):
    done = grader("reference", "--data", data, "--dim", 2, "--json", "--out", tmp_path / "f")
    assert json.loads(done.stdout)["results"][0]["dim"] == 2
    written = list((tmp_path / "f").iterdir())
    assert {path.stem for path in written} == {"accuracy", "singular-values", *names.split()}
    for path in written:
        with Image.open(path) as image:
            assert image.convert("L").getextrema() == (0, 255)


def test_digits_are_upright_and_black_on_white(digits, tmp_path):
    path = data_file(digits.problem, tmp_path)
    stored, problem = scipy.io.loadmat(path)["testDigits"][:, :, 0], load_dataset(path).problem
    shown = greys(problem, problem.test[:, :1])[0]
    assert np.abs(shown - 255 * (1 - stored)).max() <= 0.5


def test_both_languages_have_every_text():
    def keys(language):
        areas = ("draft.", "document.", "render.", "plot.", "finding.markdown-")
        return {key for key in Wording(language).texts if key.startswith(areas)}

    assert keys("en") == keys("sv")

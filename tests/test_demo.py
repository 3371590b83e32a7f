import json
import os
import zipfile

from grader.example_course import CORRECTED, EXAMPLES, OPPOSED
from tests.course.support import pdf_pages
from tests.support import grader


def test_the_demo_plays_a_course_with_every_kind_of_document(tmp_path):
    done = grader("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "matrix-norm" in done.stdout and "check-failed" not in done.stdout
    home = tmp_path / "demo"
    groups = json.loads(grader("status", "--json", cwd=home).stdout)["groups"]
    assert len(groups) == len(list(EXAMPLES.glob("example-*")))
    assert [group["name"] for group in groups if group["passed"]] == [CORRECTED]
    assert {g["moments"]["report"]["status"] for g in groups} == {"passed", "returned", "waiting"}
    assert len(pdf_pages((home / "draft" / "report.pdf").read_bytes())) == 2
    feedback = {path.stem: pdf_pages(path.read_bytes()) for path in home.glob("export/feedback/*")}
    assert [len(pages) for pages in feedback.values()] == [1] * len(groups)
    assert "Mended" in feedback[CORRECTED][0]
    assert "report-numbers" in done.stdout
    assert any(b"/Highlight" in path.read_bytes() for path in home.glob("export/reports/*"))
    assert len(list(home.glob("export/**/comparison.pdf"))) == len(groups)
    assert "[mending] Says how to mend what is unclear or wrong: met (suggested)" in done.stdout
    sent = zipfile.ZipFile(home / "export/upload.zip").namelist()
    assert [name.partition("_")[0] for name in sent if "opposition" in name] == [OPPOSED]
    assert CORRECTED in (home / "export" / "overview.html").read_text()


def test_with_no_sandbox_it_runs_trusted_and_an_earlier_demo_is_kept(tmp_path):
    (tmp_path / ".demo").mkdir()
    (tmp_path / "notes.txt").write_text("mine")
    done = grader("demo", tmp_path, "--lang", "sv", env={**os.environ, "PATH": ""})
    assert done.returncode == 0, done.stderr
    assert "first-vector-skipped" in done.stdout and "no-sandbox" not in done.stdout
    assert [path.read_text() for path in tmp_path.glob(".demo/*/notes.txt")] == ["mine"]


def test_another_folder_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert grader("demo", tmp_path).returncode == 2
    assert os.listdir(tmp_path) == ["notes.txt"]  # noqa: PTH208

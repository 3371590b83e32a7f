"""A question shows apart from warnings wherever findings do, and holds up a pass in bulk."""

import ctypes
import json
import os
import re
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium
import pytest

from grader import example_course
from grader.course.export.feedback import feedback_pdf
from grader.course.export.overview import overview_html
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.review import review
from grader.course.gradebook.standing import standings
from grader.findings import Finding, Source
from grader.report.highlight import highlighted
from grader.results import Assessment
from grader.telling import essentials, items_of
from grader.wording import Wording
from tests.course.support import by_name, make_course, pdf_pages, questioned_hand_ins, write
from tests.judge.test_other_data import report, table
from tests.run.hand_ins import CENTROID
from tests.support import grader

TOLD = {"en": ("question", "1 open question"), "sv": ("fråga", "1 öppen fråga")}


@pytest.fixture
def course(tmp_path, digits):
    """Both groups are right. Group 2 has a warning and a question."""
    course = make_course(tmp_path, "rubric = []")
    write(tmp_path / "submissions", questioned_hand_ins(digits))
    grade(course, jobs=1)
    return course


def run(course, *arguments):
    return grader(*arguments, cwd=course.folder, env=os.environ | {"COLUMNS": "160"})


def statuses(course):
    return [standing.report.status for standing in standings(course)]


def with_proof(course, proof):
    version = by_name(course)["2"].report.version.id
    with course.gradebook() as book:
        assessment = replace(book.assessment(version), proof=proof)
        book.save_assessment(version, book.graded()[version], assessment)


@pytest.mark.parametrize("language", TOLD)
def test_the_terminal(course, language):
    label, count = TOLD[language]
    done = run(course, "check", "submissions/2", "--lang", language)
    lines = done.stdout.splitlines()
    assert done.returncode == 0 and lines[-1].endswith(f", {count}")
    asked, warned = (done.stdout.index(f" {name}:") for name in ("notes.md:1", "empty.csv"))
    assert f"\n{label} notes.md:1:" in done.stdout and asked < warned
    for command in (["grade"], ["status"], ["status", "2"]):
        assert count in run(course, *command, "--lang", language).stdout


def test_the_json(course):
    checked = json.loads(run(course, "check", "submissions/2", "--json").stdout)
    assert checked["verdict"] == "correct" and "proof" in checked
    first, *rest = checked["findings"]
    assert (first["severity"], first["question"], first["line"]) == ("warning", True, 1)
    assert "88.2%" in first["message"] and {one["question"] for one in rest} == {False}

    with_proof(course, {"centroid": "export"})
    graded = json.loads(run(course, "grade", "--json").stdout)["groups"][1]
    assert (graded["proof"], graded["findings"][0]) == ({"centroid": "export"}, first)
    assert "Proof: the centroid method by saved results." in run(course, "status", "2").stdout
    groups = json.loads(run(course, "status", "--json").stdout)["groups"]
    none, (asked,) = (group["moments"]["report"]["questions"] for group in groups)
    assert none == [] and asked == {"key": asked["key"], **first}


@pytest.mark.parametrize("bulk", ["--correct", "--all"])
def test_no_pass_in_bulk_until_it_is_settled(course, bulk):
    assert (
        "2: skipped, 1 open question (Results in another document)."
        in run(course, "mark", bulk, "--pass").stdout
    )
    assert statuses(course) == ["passed", "waiting"]
    assert by_name(course)["2"].attention == "questions"

    settled = run(course, "mark", "2", "--settle", "document-has-results", "-c", "An old run.")
    assert "is settled" in settled.stdout and "open question" not in settled.stdout
    assert "settled: An old run." in run(course, "status", "2").stdout
    assert "is open again" in run(course, "mark", "2", "--restore", "document-has-results").stdout
    run(course, "mark", bulk, "--pass")
    assert statuses(course) == ["passed", "waiting"]
    run(course, "mark", "2", "--set-aside", "document-has-results")
    run(course, "mark", bulk, "--pass")
    assert statuses(course) == ["passed", "passed"]


def test_only_a_question_can_be_settled(course):
    done = run(course, "mark", "2", "--settle", "unreadable")
    assert done.returncode == 2 and "no question unreadable" in done.stderr


def test_a_named_group_and_another_moment_can_be_passed(course):
    assert "skipped" not in run(course, "mark", "--all", "-m", "presentation", "--pass").stdout
    assert "passed, 1 open question" in run(course, "mark", "2", "--pass").stdout


def test_the_demo_leaves_such_a_group_waiting(course):
    example_course.mark_reports(course)
    assert statuses(course)[:2] == ["passed", "waiting"]


@pytest.mark.parametrize("language", TOLD)
def test_the_feedback_and_the_overview(course, digits, language):
    (label, count), wording = TOLD[language], course.wording(language)
    (page,) = pdf_pages(
        feedback_pdf(course, review(course, by_name(course)["2"]), digits, wording.language)
    )
    assert page.index(f"{label.capitalize()}: ") < page.index("notes.md") < page.index("empty.csv")
    overview = overview_html(course, standings(course), wording)
    assert count in overview and wording.say("attention.questions") in overview
    listed = [
        f"<b>{wording.gist(code)}</b>" in overview
        for code in ("unreadable", "document-has-results")
    ]
    assert listed == [True, False]


def comments(content):
    """The page and the text of each annotation."""
    found = []
    for number, page in enumerate(pypdfium2.PdfDocument(content), start=1):
        for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
            annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
            text = ctypes.create_string_buffer(2000)
            wide = ctypes.cast(text, ctypes.POINTER(pdfium.FPDF_WCHAR))
            size = pdfium.FPDFAnnot_GetStringValue(annotation, b"Contents", wide, len(text))
            found.append((number, text.raw[: size - 2].decode("utf-16-le")))
    return found


def test_each_mark_in_the_report_is_highlighted_whatever_the_findings_source(tmp_path):
    text = '[finding]\nasked = \'{{ marks|map(attribute="printed")|join(" and ") }}\''
    write(tmp_path, {"wording/en/own.toml": text})
    path = example_course.EXAMPLES / "example-21-report" / "report.pdf"

    def mark(printed, **more):
        return {"printed": printed, "page": 1, "line": None, "boxes": [[1, 70, 70, 99, 80]], **more}

    def marked(source, marks, severity="warning", question=False):
        taken = Finding("report-taken", "note", {}, Source("report.pdf"))
        finding = Finding("asked", severity, {"marks": marks}, Source(source), question)
        assessment = Assessment("correct", (), (taken, finding))
        return highlighted(path, assessment, Wording("en", tmp_path))

    marks = [mark("1", file="report.pdf"), mark("2", file="report.docx"), mark("3")]
    assert comments(marked("main.m", marks)) == [(1, "1")]
    assert comments(marked("report.pdf", marks)) == [(1, "1"), (1, "3")]
    assert comments(marked("main.m", marks[1:])) == []
    levels = (("error", False), ("warning", True), ("warning", False))
    pages = (pypdfium2.PdfDocument(marked("main.m", marks, *level))[0] for level in levels)
    colours = {page.render().to_pil().getpixel((85, page.get_height() - 75)) for page in pages}
    assert len(colours) == 3


def test_a_hint_about_the_code_leaves_with_its_error(tmp_path, digits):
    course = make_course(tmp_path)
    slipped = re.sub(r"\| 0 \| [\d.]+", "| 0 | 37.2", table(digits, "centroid", counts=False))
    script = CENTROID.replace("vecnorm(M - T(:,i))", "vecnorm(M - T(:,i), 1)")
    write(tmp_path / "submissions/1", {"a.m": script, "report.md": report(slipped)})
    grade(course, jobs=1)

    def items():
        found = review(course, by_name(course)["1"]).assessment
        told = items_of(essentials(found.findings, found.verdict))
        return [[f.code for f in item.findings] for item in told if item.level in ("error", "note")]

    assert sorted(items()) == [["one-norm", "centroids-right"], ["report-numbers"]]
    marking.set_aside(course, [by_name(course)["1"]], "one-norm")
    assert items() == [["report-numbers"]]

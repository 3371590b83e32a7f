import csv
import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from grader.course.creating import create_course
from grader.course.export.exporting import make
from grader.course.export.feedback import feedback_pdf
from grader.course.export.overview import overview_html
from grader.course.export.platform_grades import Grades, fill_in
from grader.course.export.result_sheets import results_csv, results_xlsx
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.review import Review, review
from grader.course.gradebook.standing import standings
from grader.course.intake.versions import refresh
from grader.course.likeness.similar_code import similar_code
from grader.errors import UsageError
from grader.findings import Finding
from grader.judge.answers import Answers
from grader.results import Assessment
from grader.write.render.html_to_pdf import typeset
from tests.course.support import MODULE, by_name, make_course, pdf_pages, predictions, write
from tests.data.test_loading import course as data_file

ROSTER = """group,members,email
1,Åsa Berg; =1+1,asa@example.org; x@example.org
2,Bo Ek,
<script>3,Li Wu,
4,Nils Öst,"""
COMMENT = '=HYPERLINK("x") <b>&</b>\nSecond line'


@pytest.fixture(scope="module")
def course(tmp_path_factory, digits):
    made = make_course(tmp_path_factory.mktemp("course"), 'moments = ["report"]', ROSTER)
    right, wrong = predictions(digits), predictions(digits, changed=3)
    write(made.folder / "submissions", {"1.csv": right, "2.csv": wrong, "_script_3.csv": wrong})
    grade(made)
    marking.mark(made, [by_name(made)["1"]], "report", "passed", "Only for the first.")
    marking.mark(made, [by_name(made)["2"]], "report", "returned", COMMENT)
    return made


@pytest.mark.parametrize("language", ["en", "sv"])
def test_feedback_is_one_page_about_one_group(course, digits, language):
    wording = course.wording(language)
    archive = zipfile.ZipFile(
        io.BytesIO(make(course, standings(course), wording, ["feedback"]).files["feedback.zip"])
    )
    assert archive.namelist() == ["1.pdf", "2.pdf", "_script_3.pdf"]
    (page,) = pdf_pages(archive.read("2.pdf"))
    (result,) = review(course, by_name(course)["2"]).assessment.results
    assert " ".join(map(str, [*result.per_class, result.correct])) in page
    assert " ".join(COMMENT.split()) in page
    assert f"{wording.say('feedback.number')} 1 2 3 " in page
    assert b"/Image" in archive.read("2.pdf")
    assert not re.search("Berg|Li Wu|Only for the first", page)


def test_a_rounded_share_is_not_shown_as_a_count_that_the_group_never_gave(tmp_path, digits):
    # With some 240 in each class, a whole percentage fits several counts.
    test, labels = np.tile(digits.problem.test, 4), np.tile(digits.problem.test_labels, 4)
    data = data_file(replace(digits.problem, test=test, test_labels=labels), tmp_path)
    course = create_course(tmp_path, str(data))
    answers = Answers(course.dataset())
    shares = answers.score("centroid").per_class / answers.problem.test_sizes
    rows = "".join(f"{digit};{share:.0%}\n" for digit, share in enumerate(shares))
    write(tmp_path / "submissions", {"1/centroid.csv": f"digit;accuracy\n{rows}"})
    grade(course)
    seen = review(course, standings(course)[0])
    (page,) = pdf_pages(feedback_pdf(course, seen, answers, "en"))
    assert f"Centroid {shares[0]:.0%} {shares[1]:.0%}" in page


def test_many_findings_still_fit_and_a_long_comment_is_never_cut(course, digits, tmp_path):
    standing = by_name(course)["2"]
    findings = tuple(Finding("check-failed", "error", {"detail": "word " * 50}) for _ in range(60))
    crowded = Assessment("unchecked", (), findings)
    review = Review(standing, standing.report.version, crowded, crowded)
    (page,) = pdf_pages(feedback_pdf(course, review, digits, "en"))
    assert "There was no room for the details" in page

    other = make_course(tmp_path, roster="group\n1")
    marking.mark(other, standings(other), "report", "returned", "A line.\n" * 150 + "The end.")
    long = Review(standings(other)[0], None)
    text = " ".join(pdf_pages(feedback_pdf(other, long, digits, "en")))
    assert (text.count("A line."), text.count("The end.")) == (150, 1)


def test_the_overview_is_self_contained_and_ordered_by_need(course):
    page = overview_html(course, standings(course), course.wording())
    assert "<script" not in page and "<b>&" not in page
    assert all(url.startswith(("#", "data:")) for url in re.findall(r'(?:src|href)="(.*?)"', page))
    assert re.findall(r'<td><a href="#group-\d">(.*?)</a></td><td>', page) == [
        "&lt;script&gt;3",
        "4",
        "2",
        "1",
    ]
    assert re.search(r">2</td><td><b>Wrong result, cause unknown", page)


def test_results_have_a_row_for_each_student_and_no_formula(course):
    found, wording = standings(course), course.wording()
    rows = list(
        csv.DictReader(io.StringIO(results_csv(course, found, wording).decode("utf-8-sig")))
    )
    assert [(row["Student"], row["Project"], row["Report"]) for row in rows] == [
        ("Åsa Berg", "passed", "passed"),
        ("'=1+1", "passed", "passed"),
        ("Bo Ek", "not yet", "returned"),
        ("Nils Öst", "not yet", "missing"),
        ("Li Wu", "not yet", "waiting"),
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(results_xlsx(course, found, wording))).active
    assert (sheet["A3"].value, sheet["A3"].data_type) == ("=1+1", "s")
    assert sheet.cell(4, list(rows[0]).index("Comments") + 1).value == f"Report: {COMMENT}"


def fill(course, tmp_path, text, **options):
    (tmp_path / "grades.csv").write_bytes(text.encode())
    return fill_in(course, standings(course), tmp_path / "grades.csv", Grades(**options))


@pytest.mark.parametrize("separator", [",", ";"])
def test_canvas_gradebook(course, tmp_path, separator):
    def gradebook(*grades):
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab (1)", "Projekt (22)"],
            ["", "", "", "", "", "", "Manual Posting"],
            ["    Points Possible", "", "", "", "", "5.00", "2.00"],
        ]
        names = ("Berg, Åsa", "Ek, Bo", "Wu, Li", "Else, Someone")
        rows += [
            [n, f"00{len(n)}", "", "", "A", "1,50", g] for n, g in zip(names, grades, strict=True)
        ]
        stream = io.StringIO(newline="")
        csv.writer(stream, delimiter=separator).writerows(rows)
        return "\ufeff" + stream.getvalue()

    with pytest.raises(UsageError, match=r"--column.*Projekt \(22\)"):
        fill(course, tmp_path, gradebook("", "", "1", ""))
    made = fill(course, tmp_path, gradebook("", "", "1", ""), column="projekt")
    assert made.content.decode() == gradebook("2", "0", "1", "")
    assert (made.filled, made.unmatched, made.absent) == (2, ["Else, Someone"], ["4"])


@pytest.mark.parametrize(
    ("header", "cell", "grades"),
    [
        (
            "Full name,Email address,Group,Grade,Maximum Grade,Feedback comments",
            "1.00",
            ["1", "0"],
        ),
        ("Fullständigt namn,E-postadress,Grupp,Betyg,Skala,Återkoppling", '"U\nG"', ["G", "U"]),
    ],
)
def test_moodle_worksheet(course, tmp_path, header, cell, grades):
    people = ("Å. Berg,asa@example.org,", "Ny Medlem,,Grupp 2", "Åsa Berg,other@example.org,")
    lines = [f"Participant {at},{who},,{cell},old" for at, who in enumerate(people)]
    made = fill(course, tmp_path, "\n".join([f"Identifier,{header}", *lines]), moment="report")
    rows = list(csv.reader(io.StringIO(made.content.decode())))[1:]
    assert [row[4] for row in rows] == [*grades, ""]
    assert [row[6] for row in rows[1:]] == [
        '<p>=HYPERLINK("x") &lt;b&gt;&amp;&lt;/b&gt;<br>Second line</p>',
        "old",
    ]


@pytest.mark.parametrize("maximum", ["#DIV/0!", "n/a", "about 2"])
def test_a_maximum_that_is_no_number_never_becomes_a_grade(course, tmp_path, maximum):
    worksheet = f"Full name,Grade,Maximum Grade\nÅsa Berg,,{maximum}\n"
    with pytest.raises(UsageError, match="--passed"):
        fill(course, tmp_path, worksheet)
    made = fill(course, tmp_path, worksheet, passed="2")
    assert made.content.decode().splitlines()[1] == f"Åsa Berg,2,{maximum}"


def program(name):
    return "\n".join(
        f"{name}{n} = norm({name}(:, {n}) - mean({name}, 2)) * {n};" for n in range(15)
    )


def test_renaming_does_not_hide_a_copy_and_short_solutions_are_no_copies(tmp_path):
    course = make_course(tmp_path)
    renamed = MODULE.replace("classes", "digits").replace("bases", "spaces")
    renamed = renamed.replace("labels", "y").replace("parts", "blocks").replace("X", "M")
    files = {"1/a.m": f"x = 1\n{program('x')}", "2/a.m": f"image = 1\n{program('image')}"}
    write(tmp_path / "submissions", files | {"3/m.py": MODULE, "4/m.py": renamed})
    refresh(course)
    assert [note.groups for note in similar_code(course, standings(course))] == [("1", "2")]


def test_code_in_a_notebook_is_compared_too(tmp_path):
    course = make_course(tmp_path)
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": MODULE}]})
    files = {"1/a.py": MODULE, "2/b.ipynb": notebook, "2/c.mlx": "junk", "3/d.ipynb": "junk"}
    write(tmp_path / "submissions", files)
    refresh(course)
    (note,) = similar_code(course, standings(course))
    assert note.files == (("a.py",), ("b.ipynb",))


def test_the_report_comes_back_highlighted(tmp_path, digits):
    course = make_course(tmp_path)
    text = "<h2>Introduction</h2><p>Digits.</p><h2>Results</h2><p>The centroid method is fast.</p>"
    files = {"1/report.pdf": typeset(text).data, "2/p.csv": predictions(digits)}
    write(tmp_path / "submissions", files)
    grade(course)
    made = make(course, standings(course), course.wording(), ["reports"])
    assert made.notes == ["No highlighted report, since there is no checked PDF: 2."]
    archive = zipfile.ZipFile(io.BytesIO(made.files["reports.zip"]))
    assert archive.namelist() == ["1.pdf"]
    assert b"/Annot" in archive.read("1.pdf") and "is fast" in pdf_pages(archive.read("1.pdf"))[0]


def test_copied_code_is_noted_but_not_what_the_course_supplied(tmp_path, digits):
    course = make_course(tmp_path)
    write(tmp_path / "starter", {"helper.m": program("supplied")})
    disguised = program("own").replace(";", " % my own work").replace(" = ", "=").upper()
    files = {"1/a.m": program("own"), "2/b.m": disguised, "3/m.py": MODULE}
    files |= {f"{n}/renamed.m": program("supplied") for n in (3, 4)}
    files |= {f"{n}/ima.m": program("shown") for n in (4, 5)}
    files |= {f"{n}/lecture.m": program("lecture") for n in range(5, 11)}
    files |= {f"{n}/p.csv": predictions(digits) for n in range(1, 11)}
    write(tmp_path / "submissions", files)
    refresh(course)
    (note,) = similar_code(course, standings(course))
    assert (note.groups, note.share, note.files) == (("1", "2"), 1, (("a.m",), ("b.m",)))

"""Grades and feedback on their way back to Canvas and Moodle."""

import csv
import io
import shutil
import zipfile

import pytest

from grader.course.export.exporting import Uploading, make
from grader.course.export.feedback import feedback_pages
from grader.course.export.platform_grades import Grades, fill_in, filled_lines
from grader.course.export.result_sheets import result_rows
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.standing import standings
from grader.course.intake.collecting import collect
from grader.course.opposition.planning import pair
from grader.write.render.html_to_pdf import typeset
from tests.course.support import download, make_course, pdf_pages, predictions, tree, write
from tests.support import ROOT, grader

ROSTER = """group,name,email
1,Anna Berg,annbe123@student.example.se
1,Bo Ek,boek456@student.example.se
2,Li Wu,liwu789@student.example.se
2,Nils Öst,
"""
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,Projekt (22)\n    Points Possible,,,,,2.00\n"


@pytest.fixture
def course(tmp_path):
    made = make_course(tmp_path / "course", 'moments = ["report", "presentation"]', ROSTER)
    for moment in made.config.moments:
        marking.mark(made, standings(made), moment, "passed")
    return made


def filled(course, text, **grades):
    path = write(course.folder.parent, {"grades.csv": text}) / "grades.csv"
    made = fill_in(course, standings(course), path, Grades(**grades))
    rows = list(csv.reader(io.StringIO(made.content.decode())))
    return made, [row[-1] for row in rows[1 + text.startswith(CANVAS) :]]


@pytest.mark.parametrize("domain", ["", "@student.example.se"])
def test_a_login_decides_before_a_name(course, domain):
    rows = [("Berg, Anna", "annbe999"), ("Berg Lind, Anna M", "annbe123"), ("Ek, Bosse", "BOEK456")]
    text = "".join(f'"{name}",{at}1,,{login}{domain},A,\n' for at, (name, login) in enumerate(rows))
    made, grades = filled(course, CANVAS + text)
    assert grades == ["", "2", "2"]
    assert made.unclear == ["Berg, Anna"]
    assert made.not_found == [("Li Wu", "2"), ("Nils Öst", "2")]
    assert "Ek, Bosse (1): – → 2" in filled_lines(made, course.wording())


def test_a_name_that_fits_two_rows_fills_neither(course):
    made, grades = filled(course, CANVAS + '"Öst, Nils",1,,nilos1,A,\n"Öst, Nils",2,,nilos2,A,\n')
    assert (grades, made.unclear) == (["", ""], ["Öst, Nils"] * 2)


def test_excused_and_locked_rows_are_left_and_named(course):
    made, grades = filled(course, CANVAS + "Anna Berg,1,,,A,EX\nBo Ek,2,,,A,2.00\nLi Wu,3,,,A,0\n")
    assert grades == ["EX", "2.00", "2"]
    assert (made.left, [row.student for row in made.changed]) == (
        [("Anna Berg", "excused")],
        ["Li Wu"],
    )
    sheet = "Fullständigt namn,Maxbetyg,Betyg kan ändras,Betyg\nAnna Berg,1,Nej,\nBo Ek,1,Ja,\n"
    made, grades = filled(course, sheet)
    assert (grades, made.left) == (["", "1"], [("Anna Berg", "locked")])


def test_a_group_column_about_other_groups_gives_no_grade(course):
    rows = "Anna Berg,Grupp 2,1,\nLi Wu,Grupp 1,1,\nSomeone Else,Grupp 1,1,\n"
    assert filled(course, f"Full name,Group,Maximum Grade,Grade\n{rows}")[1] == ["1", "1", ""]


def test_one_student_is_held_back_while_the_group_passes(course):
    def grades(**options):
        return filled(course, CANVAS + "Anna Berg,1,,,A,\nBo Ek,2,,,A,\n", **options)[1]

    hold = ("mark", "1", "--hold", "boek456", "-m", "pres", "-c", "Was ill.")
    assert "Bo Ek is held back in presentation" in grader(*hold, cwd=course.folder).stdout
    assert (grades(), grades(moment="report")) == (["2", "0"], ["2", "2"])
    rows = result_rows(course, standings(course), course.wording())
    assert [row[6:9] for row in rows[1:3]] == [["passed"] * 3, ["not yet", "passed", "held back"]]
    made = make(course, standings(course), course.wording(), ["feedback"])
    (page,) = pdf_pages(zipfile.ZipFile(io.BytesIO(made.files["feedback.zip"])).read("1.pdf"))
    assert "Was ill" not in page
    assert grader("mark", "1", "--hold", "Li Wu", cwd=course.folder).returncode == 2
    grader("mark", "1", "--release", "Bo Ek", cwd=course.folder)
    assert grades() == ["2", "2"]


def canvas_takes(name):
    """The user and the attachment: the first two parts that are all digits."""
    assert "/" not in name
    return tuple(part for part in name.split("_") if part.isdecimal())[:2]


def moodle_takes(name):
    parts = (part.split("_") for part in name.split("/"))
    return next((tuple(p[1:2]) for p in parts if p[2:4] == ["assignsubmission", "file"]), None)


PLATFORMS = {
    "canvas": ("grupp_{n}_440{n}_{kind}0000{n}_{file}", canvas_takes, ("440{n}", "{kind}0000{n}")),
    "moodle": ("Grupp {n}_{kind}{n}_assignsubmission_file/{file}", moodle_takes, ("{kind}{n}",)),
    "folders": ("{n}/{file}", lambda name: tuple(name.split("/")[:1]), ("{n}",)),
}


@pytest.fixture(scope="module", params=PLATFORMS)
def term(request, tmp_path_factory, digits):
    """Groups 1 and 2 oppose each other. Reports came to assignment 7, and oppositions to 8."""
    folder = tmp_path_factory.mktemp("term")
    course = make_course(folder / "course", roster=ROSTER)
    names, takes, ids = PLATFORMS[request.param]

    def hand_in(kind, number, file, text):
        pdfs = {n: typeset(f"<h2>Introduction</h2><p>{text} by {n}.</p>").data for n in "12"}
        files = {names.format(n=n, kind=number, file=file): pdf for n, pdf in pdfs.items()}
        collect(course, download(folder, files), kind)

    hand_in("report", 7, "report.pdf", "A report on the centroid method")
    hand_in("opposition", 8, "opposition.pdf", "An opposition")
    grade(course, jobs=1)
    pair(course)
    for standing in standings(course):
        marking.mark(course, [standing], "report", "passed", f"Well done, {standing.name}.")
    return course, takes, lambda n, kind=7: tuple(one.format(n=n, kind=kind) for one in ids)


def uploaded(course, takes, *options):
    made = make(
        course, standings(course), course.wording(), ["upload"], uploading=Uploading(*options)
    )
    received = {}
    with zipfile.ZipFile(io.BytesIO(made.files["upload.zip"])) as archive:
        for name in archive.namelist():
            text = " ".join(pdf_pages(archive.read(name))) if name.endswith(".pdf") else name
            received[takes(name)] = f"{received.get(takes(name), '')} {text}"
    return received, made


def test_each_group_gets_its_feedback_and_the_opposition_about_it(term):
    course, takes, ids = term
    received, made = uploaded(course, takes)
    assert received.keys() == {ids(1), ids(2)}
    for own, other in ((1, 2), (2, 1)):
        text = received[ids(own)]
        assert f"Well done, {own}." in text and f"Well done, {other}." not in text
        assert f"method by {own}." in text and f"An opposition by {other}." in text
    assert (made.notes, made.files["by-hand.zip"]) == ([], None)
    assert ("Lisam" in made.advice[0]) == (ids(1) == ("1",))


def test_packets_go_to_the_assignment_that_is_asked_for(term):
    course, takes, ids = term
    received, _ = uploaded(course, takes, "packets", "opposition")
    assert "method by 2." in received[ids(1, 8)] and "opposition.md" in received[ids(1, 8)]


def test_what_the_platform_would_ignore_is_set_apart_and_named(tmp_path):
    course = make_course(tmp_path / "course", roster="group\n1\n2\n3\n4")
    files = {"grupp1_11_9001_a.txt": "1", "grupp2_12_text.html": "2", "anon_aB3dE_9003_a.txt": "3"}
    collect(course, download(tmp_path, files), assigned={"anon_aB3dE": "3"})
    marking.mark(course, standings(course)[:3], "report", "passed")
    said = grader("export", "upload", cwd=course.folder).stdout
    assert "their id: 2, 3." in said and "nothing is checked or marked: 4." in said
    names = (
        zipfile.ZipFile(course.folder / f"export/{n}.zip").namelist() for n in ("upload", "by-hand")
    )
    assert list(names) == [["grupp1_11_9001_feedback.pdf"], ["2/feedback.pdf", "3/feedback.pdf"]]


def test_one_groups_export_leaves_the_class_alone_and_nothing_stale_stays(tmp_path, digits):
    course = make_course(tmp_path)
    report = (ROOT / "submissions/example-22-report-with-slips/rapport.pdf").read_bytes()
    write(tmp_path / "submissions", {"1/p.csv": predictions(digits), "7/report.pdf": report})
    grade(course, jobs=1)
    grader("export", "results", "reports", cwd=tmp_path)
    before = tree(tmp_path / "export")
    grader("export", "results", "--group", "7", cwd=tmp_path)
    after = tree(tmp_path / "export")
    assert before.items() <= after.items() and "groups/7/results.csv" in after
    shutil.rmtree(tmp_path / "submissions/7")
    grader("export", "reports", cwd=tmp_path)
    assert "reports.zip" in before and not (tmp_path / "export/reports.zip").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ("mark", "9", "--pass"),
        ("mark", "1", "-m", "lunch", "--pass"),
        ("mark", "1", "--handed-in", "snart"),
        ("collect", "--undo"),
        ("collect", "roster.csv", "--group", "9"),
        ("export", "--fill", "roster.csv"),
        ("export", "upload", "--with", "packets"),
    ],
)
def test_errors_are_in_the_courses_language(tmp_path, arguments):
    make_course(tmp_path, roster=ROSTER, language="sv")
    done = grader(*arguments, cwd=tmp_path)
    assert done.returncode == 2 and done.stderr.startswith("Fel: ")
    assert not {"the", "is", "no"} & set(done.stderr.lower().split())


def test_a_pass_gives_no_grade_while_a_later_version_is_wrong(tmp_path, digits):
    course = make_course(tmp_path / "course", 'moments = ["report"]', ROSTER)
    right, wrong = predictions(digits), predictions(digits, changed=3)
    collect(course, download(tmp_path, {f"grupp{n}/r.csv": right for n in "12"}))
    marking.mark(course, standings(course), "report", "passed")
    collect(course, download(tmp_path, {"grupp1/r.csv": wrong}), "corrected")
    grade(course, jobs=1)
    text = CANVAS + '"Ek, Bo",1,,boek456,A,\n"Wu, Li",2,,liwu789,A,\n'
    made, grades = filled(course, text)
    assert (grades, made.newer, made.no_final) == (["", "2"], ["1"], ["2"])
    pages, _ = feedback_pages(course, standings(course), course.wording(), lambda *_: None)
    assert ["passed every moment" in pdf_pages(pages[n])[0] for n in "12"] == [False, True]

    marking.mark(course, standings(course)[:1], "report", "passed")
    assert filled(course, text)[1] == ["2", "2"]

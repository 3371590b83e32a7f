import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.course.export.feedback import feedback_pdf
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.review import review
from grader.course.gradebook.standing import standings
from grader.course.intake.collecting import collect
from grader.course.intake.undoing import undo
from tests.course.support import download, make_course, pdf_pages, tree, write
from tests.support import grader

DUMP = Path(__file__).with_name("gradebook-format-1.sql")


def test_a_gradebook_of_format_1_opens_whole(tmp_path, digits):
    course = make_course(tmp_path)
    write(tmp_path, {"submissions/g1/centroid.csv": ""})
    dump = DUMP.read_text(encoding="utf-8")
    sqlite3.connect(tmp_path / "gradebook.sqlite").executescript(dump)
    (standing,) = standings(course)
    report = standing.report
    assert (report.status, report.verdict, report.newer) == ("returned", "incorrect", False)
    assert report.version.handed_in_at == datetime(2026, 12, 1, 12, tzinfo=UTC)
    seen = review(course, standing)
    assert [f.code for _, f, aside in seen.findings if aside] == ["unreadable"]
    (page,) = pdf_pages(feedback_pdf(course, seen, digits, "en"))
    assert "Försök igen." in page and "Centroid 58 47 42 50" in page
    with course.gradebook() as book:
        assert (book.pairing().pairs, book.pairing().withdrawn) == ({"g1": "g2"}, ("g4",))


def test_a_course_of_format_1_can_be_collected_into_and_taken_back(tmp_path):
    course = make_course(tmp_path / "course")
    write(course.folder, {"versions/g1/1-report/centroid.csv": "kept"})
    with closing(sqlite3.connect(course.folder / "gradebook.sqlite")) as book:
        book.executescript(DUMP.read_text(encoding="utf-8"))
    before = standings(course)
    collect(
        course, download(tmp_path, {"g1_11_9001_report.md": "Mended."}), "corrected", {"g1": "g1"}
    )
    assert tree(course.folder / "submissions").keys() == {"g1/centroid.csv", "g1/report.md"}
    assert standings(course)[0].report.newer
    undo(course)
    assert standings(course) == before and before[0].report.mark.comment == "Försök igen."


@pytest.mark.parametrize(("nines", "verdict"), [(51, "unchecked"), (50, "incorrect")])
def test_a_finding_set_aside_in_the_first_release_stays_so_if_it_is_the_same(
    tmp_path, nines, verdict
):
    course = make_course(tmp_path)
    counts = [58, 47, 42, 50, 57, 53, 59, 58, 41, nines]
    table = "digit,correct\n" + "\n".join(f"{k},{n}" for k, n in enumerate(counts))
    write(tmp_path, {"submissions/g1/centroid.csv": table})
    grade(course)
    released = sqlite3.connect(":memory:")
    released.executescript(DUMP.read_text(encoding="utf-8"))
    with closing(sqlite3.connect(tmp_path / "gradebook.sqlite")) as book, book:
        stored = released.execute("SELECT * FROM assessments").fetchone()
        book.execute("REPLACE INTO assessments VALUES (?, ?, ?)", stored)
    marking.set_aside(course, standings(course), "unknown-cause", "A slip in copying.")
    assert grade(course).checked == 1
    (standing,) = standings(course)
    assert standing.report.verdict == verdict
    kept = [aside.comment for _, _, aside in review(course, standing).findings if aside]
    assert kept == ["A slip in copying."] * (verdict == "unchecked")


def test_of_many_who_saw_the_same_mark_only_one_can_replace_it(tmp_path):
    course = make_course(tmp_path, roster="group\n1")
    seen = standings(course)

    def attempt(number):
        try:
            return marking.mark(course, seen, "report", "passed", str(number), seen_mark=0)
        except marking.StaleMark:
            return []

    with ThreadPoolExecutor(8) as pool:
        made = [mark for marks in pool.map(attempt, range(16)) for mark in marks]
    assert len(made) == 1
    assert list(standings(course)[0].marks) == made


def test_a_damaged_gradebook_is_reported_and_not_replaced(tmp_path):
    make_course(tmp_path)
    write(tmp_path, {"gradebook.sqlite": "not a database, and long enough to be read as one" * 9})
    done = grader("status", cwd=tmp_path)
    assert done.returncode == 2 and "gradebook.sqlite" in done.stderr
    assert (tmp_path / "gradebook.sqlite").read_text().startswith("not a database")

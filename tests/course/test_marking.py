import pytest

from grader.course.export.feedback import feedback_pdf
from grader.course.export.presenting import comparisons
from grader.course.folder import open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade, outdated
from grader.course.gradebook.records import Pairing
from grader.course.gradebook.review import review
from grader.course.gradebook.standing import standings
from grader.errors import UsageError
from tests.course.support import (
    by_name,
    configure,
    make_course,
    pdf_pages,
    predictions,
    verdicts,
    write,
)
from tests.support import ROOT, grader, variant


def skipping_a_vector(answers, dim):
    labels = variant(answers, "first-vector-skipped", "subspace", dim)
    return "predictions\n" + "\n".join(map(str, labels))


@pytest.fixture
def course(tmp_path, digits):
    made = make_course(tmp_path)
    right, wrong = predictions(digits), skipping_a_vector(digits, 5)
    write(tmp_path / "submissions", {"g1/p.csv": right, "g2/p.csv": right, "g2/q.csv": wrong})
    grade(made)
    return made


def test_only_the_teacher_passes_and_a_group_needs_every_moment(course):
    for moment in course.config.moments:
        assert not by_name(course)["g1"].passed
        marking.mark(course, [by_name(course)["g1"]], moment, "passed")
    assert [(s.passed, s.attention) for s in standings(course)] == [
        (True, "done"),
        (False, "incorrect"),
    ]


def test_marks_keep_their_history_and_outlive_regrading(course, digits):
    marking.mark(course, standings(course), "report", "returned", "No d.")
    marking.mark(course, standings(course)[:1], "report", "passed")
    write(course.folder / "submissions", {"g1/p.csv": predictions(digits, changed=3)})
    grade(course, again=["g2"])
    marking.mark(course, standings(course)[:1], "report", None, "Seen?")
    first, second = standings(course)
    assert [(m.state, m.comment) for m in first.marks] == [
        ("returned", "No d."),
        ("passed", ""),
        ("passed", "Seen?"),
    ]
    assert (first.report.status, first.report.newer, first.verdict) == ("passed", True, "incorrect")
    assert (second.report.status, second.report.newer) == ("returned", False)


def test_a_comment_stays_with_its_hand_in_and_its_decision(course, digits):
    def marked(state, comment=None):
        marking.mark(course, standings(course)[:1], "report", state, comment)
        return standings(course)[0].report.mark.comment

    assert [marked(None, "Mend this."), marked("returned"), marked("returned")] == [
        "Mend this."
    ] * 3
    write(course.folder / "submissions", {"g1/p.csv": predictions(digits, "nearest")})
    grade(course)
    assert marked("passed") == ""
    assert marked(None, "x" * 10_000) == "x" * 10_000
    with pytest.raises(UsageError, match="10001 characters"):
        marked(None, "x" * 10_001)


def test_an_error_that_is_set_aside_leaves_no_trace_but_the_reason(tmp_path, digits):
    course = make_course(tmp_path)
    slips = ROOT / "submissions/example-22-report-with-slips/rapport.pdf"
    write(
        tmp_path / "submissions",
        {"1.csv": skipping_a_vector(digits, 5), "2.pdf": slips.read_bytes()},
    )
    grade(course)
    for standing in standings(course):
        for code in {brief.code for brief in standing.report.findings if brief.severity == "error"}:
            marking.set_aside(course, [standing], code)
    for standing in standings(course):
        seen = review(course, standing)
        rows = comparisons(seen.assessment, digits)
        assert not any(cell.differs for row in rows for cell in row.cells)
        (page,) = pdf_pages(feedback_pdf(course, seen, digits, "en"))
        assert "are wrong" not in page.replace("that they are wrong", "")
        assert ("has set aside" in page) == (standing.verdict == "unchecked")
    assert "unchecked, error set aside" in grader("status", "1", cwd=tmp_path).stdout


def test_a_stale_view_cannot_overwrite_a_newer_mark(course):
    stale = standings(course)[:1]
    (made,) = marking.mark(course, stale, "report", "passed", seen_mark=0)
    with pytest.raises(marking.StaleMark):
        marking.mark(course, stale, "report", "returned", seen_mark=0)
    assert by_name(course)["g1"].report.status == "passed"
    marking.mark(course, stale, "report", "open", seen_mark=made.id)
    assert by_name(course)["g1"].report.status == "waiting"


def test_a_finding_is_set_aside_until_it_says_something_else(course, digits):
    (brief,) = [b for b in by_name(course)["g2"].report.findings if b.severity == "error"]
    marking.set_aside(course, standings(course), brief.code, "A draft.")
    grade(course, again=["g2"])
    seen = review(course, by_name(course)["g2"])
    assert (seen.automatic.verdict, seen.assessment.verdict) == ("incorrect", "correct")
    assert verdicts(course)["g2"] == "correct"
    marking.set_aside(course, standings(course), brief.key, active=False)
    assert verdicts(course)["g2"] == "incorrect"

    marking.set_aside(course, standings(course), brief.key)
    write(course.folder / "submissions", {"g2/q.csv": skipping_a_vector(digits, 9)})
    grade(course)
    assert verdicts(course)["g2"] == "incorrect"
    with pytest.raises(UsageError, match="no finding"):
        marking.set_aside(course, standings(course), "nonsense")


def test_marks_follow_a_group_into_a_roster_that_spells_it_otherwise(course):
    marking.mark(course, standings(course)[:1], "report", "passed")
    write(course.folder, {"roster.csv": "group\nGrupp 1\nGrupp 2"})
    course = open_course(course.folder)
    assert grade(course).checked == 0
    assert {name: (s.report.status, s.report.newer) for name, s in by_name(course).items()} == {
        "Grupp 1": ("passed", False),
        "Grupp 2": ("waiting", False),
    }


@pytest.mark.parametrize(
    "arguments",
    [["1", "99", "--pass"], ["1", "--pass", "--return"], ["1", "-m", "exam", "--pass"], ["--pass"]],
)
def test_a_wrong_call_marks_nobody(course, arguments):
    assert grader("mark", *arguments, cwd=course.folder).returncode == 2
    assert not any(standing.marks for standing in standings(course))


def test_nobody_passes_on_a_check_from_before_the_course_changed(course):
    assert outdated(course, standings(course)) == set()
    changed = configure(course.folder, "first_per_class = 20")
    assert outdated(changed, standings(changed)) == {"g1", "g2"}
    done = grader("mark", "--correct", "--pass", cwd=course.folder)
    assert done.returncode == 2 and "grader grade first" in done.stderr
    assert "run grader grade" in grader("status", course.folder).stdout


def test_an_opposition_put_in_place_by_hand_finds_its_group(course):
    write(course.folder, {"oppositions/Grupp 2.pdf": ""})
    assert [s.moments["written-opposition"].status for s in standings(course)] == [
        "missing",
        "waiting",
    ]


def test_pairs_are_stored(tmp_path):
    course, pairing = make_course(tmp_path), Pairing(3, {"1": "2", "2": "1"}, (("1", "2"),))
    with course.gradebook() as book:
        book.save_pairing(pairing)
    with course.gradebook() as book:
        assert book.pairing() == pairing

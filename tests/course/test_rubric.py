"""The rubric, saved comments, texts that are copied, and the feedback that a group reads."""

import json
import random
import re
import shutil

import pytest

from grader.course.export.feedback import feedback_pdf
from grader.course.export.overview import overview_html
from grader.course.export.result_sheets import result_rows
from grader.course.folder import open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.review import review
from grader.course.gradebook.standing import standings
from grader.course.intake.collecting import collect
from grader.course.opposition.planning import Request, pair
from grader.errors import UsageError
from tests.course.support import by_name, configure, download, make_course, pdf_pages, write
from tests.support import grader, variant

SETTINGS = """
[deadlines]
corrected = "2099-03-12 17:00"
[[rubric]]
name = "method"
[[rubric]]
name = "conclusions"
[[rubric]]
name = "tone"
text = "A <fair> tone"
"""
WORDS = ("shape", "stroke", "loop", "writer", "pen", "corner", "slant", "curve", "ink", "edge")


def prose(seed, sentences=12):
    chance = random.Random(seed)
    return " ".join(f"The {' '.join(chance.choices(WORDS, k=9))}." for _ in range(sentences))


def report(answers, seed, labels=None, rule="smallest", conclusions=None, group=""):
    labels = answers.predictions("centroid") if labels is None else labels
    truth = answers.problem.test_labels
    rows = "".join(f"| {k} | {sum(labels[truth == k] == k)} |\n" for k in range(10))
    return (
        f"# Report {group}\n\n## Introduction\n\n{prose(seed)}\n\n## Method\n\n"
        f"We use the centroid method. The class with the {rule} distance is chosen.\n\n"
        f"## Results\n\n| Digit | Correct |\n| --- | --- |\n{rows}\n"
        f"## Discussion\n\n{prose(-seed)}\n\n"
        f"## Conclusions\n\n{prose(seed + 99, 2) if conclusions is None else conclusions}\n\n"
        "## References\n\n[1] Eldén, Matrix Methods.\n"
    )


@pytest.fixture(scope="module")
def graded(tmp_path_factory, digits):
    """1 is right. 2 and 3 share a text, 4 has no conclusions, 5 a wrong rule and 6 one bug."""
    folder = tmp_path_factory.mktemp("rubric")
    reports = {
        "1": report(digits, 1),
        "2": report(digits, 2, group="by group 2"),
        "3": report(digits, 2, group="by group 3").replace("pen corner", "pen and corner"),
        "4": report(digits, 4, conclusions=""),
        "5": report(digits, 5, rule="largest"),
        "6": report(digits, 6, variant(digits, "matrix-norm", "centroid")),
    }
    course = make_course(folder, SETTINGS, "group\n" + "\n".join(reports))
    write(folder / "submissions", {f"{name}/report.md": text for name, text in reports.items()})
    grade(course, jobs=1)
    return folder


@pytest.fixture
def course(graded, tmp_path):
    return open_course(shutil.copytree(graded, tmp_path / "course"))


def run(course, *arguments):
    done = grader(*arguments, cwd=course.folder)
    return " ".join((done.stdout + done.stderr).split())


def feedback(course, name, answers, language="en"):
    (page,) = pdf_pages(
        feedback_pdf(course, review(course, by_name(course)[name]), answers, language)
    )
    return page


def states(course, name):
    return {one.point.name: one.state for one in by_name(course)[name].report.points}


def test_the_assignments_points_are_the_default(tmp_path):
    points = make_course(tmp_path).config.points
    assert [point.moment for point in points] == ["report"] * 6 + ["written-opposition"] * 4
    assert len(configure(tmp_path, 'moments = ["report"]').config.points) == 6
    assert configure(tmp_path, "rubric = []").config.points == ()


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ('nmae = "x"', "Did you mean name"),
        ('name = "x"\nmoment = "lunch"', "rubric.x.moment"),
        ('name = "x"\ncheck = "style"', "choose among data"),
        ('name = "x"\n[[rubric]]\nname = "X"', "two points"),
    ],
)
def test_a_mistake_in_the_rubric_is_named(tmp_path, point, message):
    with pytest.raises(UsageError, match=message):
        make_course(tmp_path, f"[[rubric]]\n{point}")


def test_only_a_sound_report_passes_in_bulk_and_each_other_shows_why(course):
    said = run(course, "mark", "--correct", "--pass")
    assert [s.name for s in standings(course) if s.report.status == "passed"] == ["1"]
    assert "2: skipped, 1 open question (Nearly identical report)" in said
    assert "4: skipped, not met: Conclusions that rest on the results" in said
    assert "5: skipped, not met: The method and its mathematics" in said
    assert "it is the smallest residual or distance that decides" in run(course, "status", "5")


def test_the_teacher_overrules_a_suggestion_both_ways(course):
    run(course, "mark", "1", "--not-met", "a <fair")
    run(course, "mark", "4", "--met", "concl", "--settle", "section-empty")
    run(course, "mark", "--correct", "--pass")
    assert [s.name for s in standings(course) if s.report.status == "passed"] == ["4"]
    rubric = json.loads(run(course, "status", "1", "--json"))["groups"][0]["moments"]["report"][
        "rubric"
    ]
    assert rubric[-1] == {
        "name": "tone",
        "state": "not-met",
        "suggested": "unknown",
        "decided": True,
    }
    header, first, *_ = result_rows(course, standings(course), course.wording())
    assert (header[-1], first[-1]) == ("A <fair> tone", "not met")
    overview = overview_html(course, standings(course), course.wording())
    assert re.search(
        r'A &lt;fair&gt; tone</td>.*?>1</td>\s*<td><a href="#group-1">1</a></td>', overview, re.S
    )
    run(course, "mark", "1", "--undecided", "tone")
    assert states(course, "1")["tone"] == "unknown"
    assert "no point style" in run(course, "mark", "1", "--pass", "--met", "style")
    assert not by_name(course)["1"].marks


def test_a_fault_waits_for_a_second_look_and_is_not_told_of_the_correction(
    course, digits, tmp_path
):
    run(course, "mark", "1", "--return", "--not-met", "tone")
    assert "Not met A <fair> tone" in feedback(course, "1", digits)
    collect(course, download(tmp_path, {"1/report.md": report(digits, 11)}), "corrected")
    grade(course, jobs=1)
    assert "1: skipped, not met: A <fair> tone" in run(course, "mark", "--correct", "--pass")
    run(course, "mark", "1", "--pass")
    assert "Not met" not in feedback(course, "1", digits)


def test_a_comment_is_saved_and_used_again(course):
    run(course, "mark", "4", "--return", "-c", "Draw conclusions.", "--save-comment")
    assert run(course, "mark", "--comments") == "1. Draw conclusions."
    run(course, "mark", "5", "--return", "--use", "1", "-c", "And mend the rule.")
    assert by_name(course)["5"].report.mark.comment == "Draw conclusions.\nAnd mend the rule."
    assert "No comment is saved" in run(course, "mark", "--forget-comment", "1")
    assert "no saved comment 1" in run(course, "mark", "6", "--return", "--use", "1")


@pytest.mark.parametrize("shows_answers", ["true", "false"])
def test_a_copied_text_is_a_question_for_the_teacher_alone(course, digits, shows_answers):
    assert "word for word that of group 3" in run(course, "status", "2")
    course = configure(course.folder, f"[feedback]\nshow_answers = {shows_answers}\n{SETTINGS}")
    assert not re.search("identical|word for word|question", feedback(course, "2", digits), re.I)
    run(course, "mark", "2", "3", "--settle", "similar-report")
    grade(course, jobs=1)
    assert by_name(course)["2"].questions == 0


def test_the_courses_own_text_is_no_copy(course):
    write(course.folder, {"starter/assignment.md": f"# Assignment\n\n{prose(2)}\n\n{prose(-2)}"})
    grade(course, jobs=1)
    assert by_name(course)["2"].questions == 0


def test_an_opposition_that_is_copied_or_about_another_group_is_asked_about(course):
    texts = {"1": (2, 7), "2": (5, 8), "4": (1, 7)}
    files = {
        f"{n}/opposition.md": f"# Opposition on group {t}\n\n{prose(s)}"
        for n, (t, s) in texts.items()
    }
    write(course.folder / "oppositions", files)
    grade(course, jobs=1)
    pair(course, Request(pins=[("1", "2"), ("2", "3"), ("4", "1")]))
    asked = {
        name: [
            brief.code
            for brief in by_name(course)[name].moments["written-opposition"].findings
            if brief.question
        ]
        for name in texts
    }
    assert asked == {
        "1": ["similar-opposition"],
        "2": ["opposition-target"],
        "4": ["similar-opposition"],
    }


@pytest.mark.parametrize("language", ["en", "sv"])
def test_feedback_leads_with_the_outcome_and_tells_one_bug_once(course, digits, language):
    marking.mark(course, [by_name(course)["6"]], "report", "returned", "See below.")
    page, say = feedback(course, "6", digits, language), course.wording(language).say
    order = [
        say("feedback.status.returned"),
        "See below.",
        "2099-03-12 17:00",
        say("feedback.to-mend"),
    ]
    order += [say("gist.matrix-norm"), say("feedback.right-per-class")]
    assert [page.index(text) for text in order] == sorted(page.index(text) for text in order)
    assert page.count(say("cause.matrix-norm.look")) == 1
    assert not re.search("matrix-norm|printed as|anges antalet|– –", page)


def test_a_pass_takes_the_checks_doubts_off_the_feedback(course, digits):
    doubts = ("Question: Wrong fact", "Not found: the data set", "Not met*")
    assert all(doubt in feedback(course, "5", digits) for doubt in doubts)
    marking.mark(course, [by_name(course)["5"]], "report", "passed")
    assert not any(doubt in feedback(course, "5", digits) for doubt in doubts)


def test_the_terminal_gives_details_on_request(course):
    brief, whole = (run(course, "check", "submissions/6", *more) for more in ((), ("--details",)))
    assert (
        "--details" in brief and "is printed as" not in brief and "Taken as the report" not in brief
    )
    assert "is printed as" in whole and "Taken as the report" in whole

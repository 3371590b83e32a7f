import pytest

from grader.course.export.overview import overview_html
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.standing import standings
from grader.course.intake.collected import collected_lines
from grader.course.intake.collecting import collect
from tests.course.support import by_name, configure, download, make_course, predictions, tree, write
from tests.support import grader


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course", roster="group\n1\n2\n3")


def current(course):
    return tree(course.folder / "submissions" / "1")


@pytest.mark.parametrize("order", [1, -1])
def test_halves_that_come_apart_make_one_hand_in(tmp_path, course, order):
    code = download(tmp_path, {"1/r.mat": "results"})
    report = write(tmp_path, {"rapport.pdf": "report"}) / "rapport.pdf"
    for source, group in [(code, None), (report, "1")][::order] * 2:
        collect(course, source, only_group=group)
    assert current(course) == {"r.mat": "results", "rapport.pdf": "report"}
    assert len(by_name(course)["1"].versions) == 2
    assert collect(course, download(tmp_path, {"1/s.mat": "new"})).dropped == [("1", ["r.mat"])]
    assert current(course) == {"s.mat": "new", "rapport.pdf": "report"}


def test_what_is_called_an_opposition_is_not_taken_as_the_report(tmp_path, course):
    collect(course, download(tmp_path, {"1/r.pdf": "report"}))
    done = collect(course, download(tmp_path, {"1/Opposition.pdf": "opposition"}))
    assert (done.new, done.oppositions) == ([], ["1"])
    assert current(course) == {"r.pdf": "report"}


@pytest.mark.parametrize("language", ["en", "sv"])
def test_a_displaced_report_is_named_and_comes_back_with_its_mark(tmp_path, course, language):
    whole = {"1/r.pdf": "report", "1/a.m": "code"}
    collect(course, download(tmp_path, whole))
    marking.mark(course, standings(course)[:1], "report", "passed")
    opposition = download(tmp_path, {"1/text.pdf": "opposition"})
    said = "\n".join(collected_lines(collect(course, opposition), course.wording(language)))
    assert "r.pdf" in said
    for restored in (["1"], []):
        assert collect(course, opposition, "opposition").restored == restored
        assert tree(course.folder / "submissions") == whole
        assert tree(course.folder / "oppositions") == {"1/text.pdf": "opposition"}
    report = by_name(course)["1"].report
    assert (report.status, report.newer) == ("passed", False)


@pytest.mark.parametrize(
    ("uploads", "wanted"),
    [
        (["r.mat", "r-1.mat"], {"r.mat": "r-1.mat"}),
        (["r.pdf", "r-1.pdf", "a.m", "r-2.pdf"], {"r.pdf": "r-2.pdf", "a.m": "a.m"}),
        (["r-1.mat"], None),
        (["r-1.mat", "r.mat"], None),
        (["r-1.mat", "r-2.mat"], None),
        (["r.mat", "r-1.mat", "r-10.mat"], None),
        (["fig.png", "fig-1.png"], None),
    ],
)
def test_a_file_sent_again_replaces_the_earlier(tmp_path, course, uploads, wanted):
    files = {f"grupp1_5_{999 + at}_{name}": name for at, name in enumerate(uploads)}
    done = collect(course, download(tmp_path, files))
    assert current(course) == (wanted or {name: name for name in uploads})
    assert bool(done.resent) == bool(wanted)


def test_correct_skips_groups_without_a_finished_report(tmp_path, course, digits):
    course, submissions = configure(course.folder, "rubric = []"), course.folder / "submissions"
    write(submissions, {f"{group}/p.csv": predictions(digits) for group in "123"})
    text = "# Report\n\n## Method\n\nWe classify digits by the centroid method.\n\n![](a.png)\n"
    write(submissions, {"2/report.md": text + "\n> TODO Say why.\n", "3/report.md": text})
    grade(course)
    assert [(s.verdict, s.attention) for s in standings(course)] == [
        *[("correct", "incomplete")] * 2,
        ("correct", "ready"),
    ]
    said = grader("mark", "--correct", "--pass", cwd=course.folder).stdout
    assert "1: skipped, no report" in said and "2: skipped, TODO left" in said
    assert [s.report.status for s in standings(course)] == ["waiting", "waiting", "passed"]
    assert "correct, no report" in grader("status", "1", cwd=course.folder).stdout
    assert "correct, no report" in overview_html(course, standings(course), course.wording())


@pytest.mark.parametrize("number", ["-3", "2.5"])
def test_a_draft_needs_a_real_group_number(tmp_path, number):
    done = grader("draft", tmp_path, "--out", tmp_path / "out", "--group", number)
    assert done.returncode == 2 and "whole and not negative" in done.stderr


def test_a_passed_report_that_is_sent_again_is_the_final_one(tmp_path):
    course = make_course(tmp_path / "course")
    files = {f"grupp{n}/rapport.md": f"Text {n}." for n in "1234"}
    collect(course, download(tmp_path, files))
    for name, standing in by_name(course).items():
        marking.mark(course, [standing], "report", "returned" if name == "grupp2" else "passed")
    del files["grupp4/rapport.md"]
    collect(course, download(tmp_path, files | {"grupp3/rapport.md": "Mended."}), "corrected")
    assert [s.has_final_report for s in by_name(course).values()] == [True, False, True, False]

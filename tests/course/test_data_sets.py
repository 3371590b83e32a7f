"""A course that draws its own data, from the files that are handed out to the verdicts."""

import json

import pytest

from grader.course.export.kit import write_kits
from grader.course.folder import open_course
from grader.course.gradebook.grading import grade
from grader.course.gradebook.overruling import without_set_aside
from grader.course.gradebook.records import finding_key
from grader.course.gradebook.review import review
from grader.course.names import Group
from grader.course.opposition.opposing import oppose
from grader.data.loading import load_dataset
from grader.errors import UsageError
from grader.handin.files import open_hand_in
from grader.judge.answers import Answers
from grader.settings import Settings
from grader.wording import Wording
from tests.course.support import (
    MODULE,
    by_name,
    configure,
    make_course,
    pdf_pages,
    predictions,
    verdicts,
    write,
)
from tests.data.test_drawing import content
from tests.data.test_loading import course as as_mat
from tests.judge.test_other_data import report, table
from tests.support import assess, codes, grader

PER_GROUP = 'data_seed = 2027\ndata_for = "group"\nsections = []\n'
ROSTER = "Group\n" + "\n".join(map(str, range(1, 6)))
MATLAB = """load {}
A = reshape(trainDigits, [], numel(trainAns));
B = reshape(testDigits, [], numel(testAns));
for c = 0:9
  D(c + 1, :) = sum((B - mean(A(:, trainAns == c), 2)) .^ 2);
end
[~, at] = min(D);
pred = at - 1;
"""
PYTHON = """import numpy as np, scipy.io
data = scipy.io.loadmat("{}")
A, B = (data[name].reshape(64, -1) for name in ("trainDigits", "testDigits"))
means = [A[:, data["trainAns"].ravel() == c].mean(axis=1, keepdims=True) for c in range(10)]
pred = np.argmin([((B - mean) ** 2).sum(axis=0) for mean in means], axis=0)
"""


def samples(course, name):
    return content(course.dataset_for(name and Group(name)).problem)


def given(course, name, folder):
    """The answers for the file that a group gets, worked out from that file alone."""
    (file,) = course.write_data(Group(name), folder / "kits" / name)
    return Answers(load_dataset(file))


def found_codes(course, name):
    return [brief.code for brief in by_name(course)[name].report.findings]


def test_no_release_changes_a_set(tmp_path):
    """Students hold these files. If this fails, mend the code and never the digests."""
    course = make_course(tmp_path, PER_GROUP)
    assert [samples(course, name) for name in ("7", "60", "ED 3", "Lag Blå")] == [
        "3f3ed81751ae80e7",
        "1ff1b96c746815c1",
        "8c5d17046171eb35",
        "427b9a27189ffd4c",
    ]
    assert samples(configure(tmp_path, 'data_seed = "vår 2027"'), None) == "17a2558474380f6d"


def test_no_release_changes_a_set_of_the_courses_digits(usps_file, tmp_path):
    write(tmp_path, {"course.toml": f"data = '{usps_file}'\n{PER_GROUP}"})
    assert samples(open_course(tmp_path), "7") == "c58ca4f76a7996a5"


def test_a_set_follows_the_group_and_the_seed_and_nothing_else(tmp_path):
    seven = samples(make_course(tmp_path, PER_GROUP), "7")
    for roster in ("Group\nGrupp 07", "Group\n3\n7\n12"):
        write(tmp_path, {"roster.csv": roster})
        course = configure(tmp_path, PER_GROUP + "dims = [2, 3]")
        assert samples(course, "group7") == samples(course, "grupp7.zip") == seven
    assert samples(course, "3") != seven
    assert samples(configure(tmp_path, PER_GROUP.replace("2027", "2028")), "7") != seven


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ('data_for = "group"', 'data_seed = "'),
        ('data_for = "all"', "course, group"),
        ('data_seed = ""', "data_seed"),
    ],
)
def test_mistakes_in_the_settings(settings, told, tmp_path):
    with pytest.raises(UsageError, match=told):
        make_course(tmp_path, settings)


def test_a_class_where_each_group_has_its_own_digits(usps, usps_file, tmp_path):
    write(tmp_path, {"course.toml": f"data = '{usps_file}'\n{PER_GROUP}", "roster.csv": ROSTER})
    course = open_course(tmp_path)
    first = given(course, "1", tmp_path)
    files = {
        "1/report.md": report(table(first)),
        "2/report.md": report(table(first)),
        "3/report.md": report(table(usps)),
        "4/main.m": MATLAB.format("uspsDigits"),
        "4/uspsDigits.mat": usps_file.read_bytes(),
    }
    write(tmp_path / "submissions", files)
    groups = json.loads(grader("grade", tmp_path, "--json", "--jobs", 1).stdout)["groups"]
    assert [one["verdict"] for one in groups[:4]] == [
        "correct",
        "incorrect",
        "incorrect",
        "correct",
    ]
    told = [{finding["code"]: finding["message"] for finding in one["findings"]} for one in groups]
    assert "group 1" in told[1]["other-data-owner"] and "group 1" not in told[1]["other-data"]
    assert "original-data" in told[2] and "other-data-owner" not in told[2]
    assert ["no-code" in one for one in told[:4]] == [True, True, True, False]
    assert groups[3]["proof"] == {"centroid": "run"}


@pytest.mark.parametrize("script", [("main.m", MATLAB), ("main.py", PYTHON)], ids=lambda s: s[0])
def test_a_renamed_copy_of_other_data_does_not_win(script, digits, tmp_path):
    original = as_mat(digits.problem, tmp_path)
    write(tmp_path, {"course.toml": f"data = '{original}'\n{PER_GROUP}", "roster.csv": ROSTER})
    course = open_course(tmp_path)
    (theirs,) = course.write_data(Group("1"), tmp_path / "kit")
    for copy in (original, theirs):
        files = {script[0]: script[1].format("ours.mat"), "ours.mat": copy.read_bytes()}
        found = assess(write(tmp_path / "in", files), course.answers_for(Group("2")))
        assert (found.verdict, found.proof) == ("correct", {"centroid": "run"})


def test_a_saved_workspace_with_the_original_data_does_not_win(digits, tmp_path):
    course = make_course(tmp_path, "data_seed = 1")
    (folder := tmp_path / "in").mkdir()
    as_mat(digits.problem, write(folder, {"main.m": MATLAB.format("d.mat")}))
    assert assess(folder, course.answers_for(None)).verdict == "correct"


def test_what_is_checked_again(tmp_path):
    course = make_course(tmp_path, PER_GROUP, "Group\n1\n2")
    results = {name: predictions(course.answers_for(Group(name))) for name in "13"}
    write(tmp_path / "submissions", {"1/pred.csv": results["1"], "2/pred.csv": results["3"]})
    grade(course, 1)
    assert "other-data" not in found_codes(course, "2")
    assert grade(course, 1).checked == 0
    course = open_course(write(tmp_path, {"roster.csv": "Group\n1\n2\n3"}))
    assert grade(course, 1).checked == 1
    assert "other-data" in found_codes(course, "2")
    course = configure(tmp_path, PER_GROUP.replace("2027", "2028"))
    assert (grade(course, 1).checked, verdicts(course)["1"]) == (2, "incorrect")


def test_a_hand_in_that_is_not_on_the_roster_is_not_accused(tmp_path):
    course = make_course(tmp_path, PER_GROUP, ROSTER)
    write(tmp_path / "submissions", {"anna/pred.csv": predictions(course.answers_for(Group("2")))})
    grade(course, 1)
    assert verdicts(course)["anna"] == "unchecked"
    assert "data-not-at-hand" in found_codes(course, "anna")


def test_commands_in_the_course_folder_use_the_groups_data(tmp_path):
    course = make_course(tmp_path, PER_GROUP.replace("sections = []", ""), ROSTER)
    second = given(course, "2", tmp_path)
    write(
        tmp_path, {"pred.csv": predictions(second), "submissions/2/pred.csv": predictions(second)}
    )

    def run(*arguments):
        return grader(*arguments, cwd=tmp_path)

    assert run("check", "submissions/2").returncode == 0
    assert [run("check", "pred.csv", "--group", n).returncode for n in (2, 3, 9)] == [0, 1, 2]
    assert "--group" in run("check", "pred.csv").stderr
    shown = json.loads(run("reference", "--group", 2, "--method", "centroid", "--json").stdout)
    assert shown["results"][0]["per_class"] == second.score("centroid").per_class.tolist()
    assert run("draft", "pred.csv", "--group", 2, "--out", "draft").returncode == 0
    assert "--data" not in (rendered := run("render", "draft/report.md", "--to", "tex").stdout)
    assert "none is wrong" in rendered
    assert [run("check", "draft/report.pdf", "--group", n).returncode for n in (2, 3)] == [0, 1]


@pytest.mark.parametrize("is_at_hand", [True, False])
def test_the_sheet_shows_each_side_on_its_own_data(is_at_hand, tmp_path):
    course = make_course(tmp_path, PER_GROUP, ROSTER)
    ours, theirs = (course.answers_for(Group(name)) for name in "12")
    files = {
        "a/pred.csv": predictions(ours),
        "b/report.md": report(table(theirs)),
        "b/subspace_pred.csv": predictions(theirs, "subspace", 10),
    }
    write(tmp_path, files)
    with open_hand_in(tmp_path / "a") as own, open_hand_in(tmp_path / "b") as other:
        settings, known = Settings(data_per_group=True), theirs if is_at_hand else None
        made = oppose(own, other, ours, tmp_path / "out", Wording(), settings, their_answers=known)
    assert not made.comparison.duels
    assert codes(made.comparison.theirs.assessment, "error") == []
    assert {s.total.correct for s in made.comparison.series if not s.is_ours} == {
        theirs.score("subspace", 10).correct
    }
    (page,) = pdf_pages(made.sheet.read_bytes())
    assert "a test set of its own" in page


def test_with_require_code_only_a_run_proves_a_method(digits, tmp_path):
    course = make_course(tmp_path, "require_code = true")
    right = predictions(digits, "subspace", 10)
    files = {"1/pred.csv": right, "2/pred.csv": right, "2/classifier.py": MODULE}
    write(tmp_path / "submissions", files | {"3/pred.csv": right, "3/main.py": "print('hej')"})
    grade(course, 1)
    assert verdicts(course) == {"1": "unchecked", "2": "correct", "3": "unchecked"}
    told = [sorted({"no-code", "run-required"} & set(found_codes(course, n))) for n in "123"]
    assert told == [["no-code", "run-required"], [], ["run-required"]]
    found = review(course, by_name(course)["1"]).assessment
    aside = {finding_key(f): None for f in found.findings if f.code == "run-required"}
    assert (
        without_set_aside(found, aside, course.settings(Group("1")), "report").verdict == "correct"
    )
    for language in ("en", "sv"):
        assert all(Wording(language).message(finding) for finding in found.findings)


def test_a_kit_knows_that_its_data_is_drawn(digits, tmp_path):
    course = make_course(tmp_path / "course", settings='data_seed = "x"')
    kit = write_kits(course, [], tmp_path, "en")
    write(kit, {"old.csv": predictions(digits, "centroid")})
    assert "reads the data file of your kit" in " ".join(
        grader("check", "old.csv", cwd=kit).stdout.split()
    )
    write(kit, {"new.csv": predictions(course.answers_for(None), "centroid")})
    grader("draft", "new.csv", "--out", "draft", cwd=kit)
    assert "has drawn a new set" in (kit / "draft" / "report.md").read_text()

"""From the kit that students are handed to their feedback, and on to next year's course."""

import json
import shutil
import zipfile

import pytest
import scipy.io

from grader.course.folder import open_course
from grader.course.gradebook import marking
from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from tests.course.support import download, make_course, pdf_pages, tree, write
from tests.support import grader
from tests.web.support import serving

ROSTER = "group,members,track\n1,Åsa Berg,A\n2,Bo Ek,B\n3,Li Wu,B\n"
RULES = 'dims = [5, 10]\npage_limit = 3\n[extensions]\n"2".report = "2099-05-05"\n'


def checked(folder, *arguments):
    found = json.loads(grader("check", *arguments, "--json", cwd=folder).stdout)
    return found["verdict"], [one["code"] for one in found["findings"] if one["severity"] != "note"]


def work_in(kit, method, dim=None):
    """Right results for the kit's data, saved beside it."""
    answers = Answers(
        load_dataset(next(path for path in kit.glob("*.mat") if path.stem != "results"))
    )
    scipy.io.savemat(kit / "results.mat", {"predicted": answers.predictions(method, dim)})
    return answers


@pytest.mark.parametrize("language", ["en", "sv"])
def test_the_rules_are_told_at_home(tmp_path, language):
    course = make_course(tmp_path / "course", RULES, ROSTER, language)
    assert grader("export", "kit", cwd=course.folder).returncode == 0
    kit = shutil.copytree(course.folder / "export/kit", tmp_path / "home")
    (page,) = pdf_pages(next(kit.glob("*.pdf")).read_bytes())
    assert course.wording().say("kit.dims", dims=(5, 10)) in page
    assert not any(word in page + tree(kit)["course-rules.toml"] for word in ("Berg", "2099"))

    work_in(kit, "subspace", 20)
    assert checked(kit, "results.mat") == ("correct", ["dimension-not-allowed"])
    work_in(kit, "centroid")
    assert checked(tmp_path, kit / "results.mat") == ("unchecked", ["method-missing"])
    # All of the kit is handed in with the work, and none of it is held against the group.
    work_in(kit, "subspace", 7)
    assert checked(kit, ".") == ("correct", [])
    assert grader("draft", "results.mat", "--out", "r", "--group", 2, cwd=kit).returncode == 0
    assert f"language: {language}" in (kit / "r/report.md").read_text().replace(
        "lang:", "language:"
    )


def test_a_hand_in_cannot_bring_its_own_rules_to_a_course(tmp_path, digits):
    course = make_course(tmp_path / "course", RULES, ROSTER)
    write(course.folder, {"submissions/2/course-rules.toml": 'data = "optdigits"\ndims = [1, 30]'})
    scipy.io.savemat(
        course.folder / "submissions/2/r.mat", {"p": digits.predictions("subspace", 20)}
    )
    assert checked(course.folder, "submissions/2") == ("correct", ["dimension-not-allowed"])


def test_from_each_groups_kit_to_its_feedback(tmp_path, usps_file):
    course = make_course(tmp_path / "course", roster=ROSTER)
    settings = f"data = '{usps_file}'\ndata_seed = 27\ndata_for = 'group'\n{RULES}"
    (course.folder / "course.toml").write_text(settings)
    grader("export", "kit", cwd=course.folder)
    kits = course.folder / "export/kit"
    assert sorted(path.name for path in kits.iterdir()) == ["1", "2", "3"]
    assert "27" not in tree(kits / "2")["course-rules.toml"]
    assert ["2099" in pdf_pages((kits / n / "instructions.pdf").read_bytes())[0] for n in "12"] == [
        False,
        True,
    ]

    kit = shutil.copytree(kits / "2", tmp_path / "home")
    work_in(kit, "subspace", 8)
    assert checked(kit, "results.mat") == ("correct", [])
    grader("draft", "results.mat", "--out", "r", cwd=kit)
    report = (kit / "r/report.pdf").read_bytes()
    with serving("--students", "--course", course.folder, "--jobs", 1) as server:
        sent = [("files", "results.mat", (kit / "results.mat").read_bytes())]
        own, other, nobody = (
            server.post("check", {"group": name}, sent) for name in ("2", "3", "")
        )
    assert "outcome correct" in own.text and "another group's data" in other.text
    assert "group 2" not in other.text.lower() and "Name your group" in nobody.text

    files = {f"grupp{n}_44{n}_900{n}_report.pdf": report for n in "23"}
    grader("collect", download(tmp_path, files), cwd=course.folder)
    groups = json.loads(grader("grade", "--json", cwd=course.folder).stdout)["groups"]
    assert [group["verdict"] for group in groups] == ["correct", "incorrect"]
    (owner,) = [one for one in groups[1]["findings"] if one["code"] == "other-data-owner"]
    assert "group 2" in owner["message"]
    assert "No code was handed in by: 2, 3." in grader("status", cwd=course.folder).stdout
    grader("export", "upload", cwd=course.folder)
    with zipfile.ZipFile(course.folder / "export/upload.zip") as archive:
        (page,) = pdf_pages(archive.read("grupp3_443_9003_feedback.pdf"))
    assert "another group's data" in page.replace("’", "'") and "group 2" not in page.lower()


def test_next_years_course_starts_from_this_one(tmp_path, digits):
    old = make_course(tmp_path / "2027", roster=ROSTER)
    old.write_data(None, old.folder / "data")
    own = "# Our own remark\ndata = 'data/optdigits.mat'\ndata_seed = 27\nroster = 'roster.csv'\n"
    point = '[deadlines]\nreport = 2027-02-12\n[[rubric]]\nname = "tone"\n'
    write(
        old.folder,
        {"course.toml": own + RULES + point, "starter/task.md": "Task", "submissions/1/a.m": "1"},
    )
    marking.save_comment(open_course(old.folder), "State your d.")
    assert grader("init", tmp_path / "2028", "--from", old.folder).returncode == 0
    shutil.rmtree(old.folder)

    new = open_course(tmp_path / "2028")
    config = new.config
    assert (config.name, config.page_limit, [p.name for p in config.points]) == (
        "2028",
        3,
        ["tone"],
    )
    assert config.data_seed != 27 and not any(
        (*config.deadlines.values(), config.extensions, new.roster)
    )
    assert list(marking.saved_comments(new).values()) == ["State your d."]
    assert "# Our own remark" in tree(new.folder)["course.toml"] and "starter/task.md" in tree(
        new.folder
    )
    assert new.entries() == {} and new.dataset().problem.test.shape == digits.problem.test.shape


def test_init_mends_what_a_full_disk_left(tmp_path):
    write(tmp_path, {"starter/classifier.py": ""})
    assert grader("init", tmp_path, "--data", "optdigits").returncode == 0
    assert "def train" in tree(tmp_path)["starter/classifier.py"]


@pytest.mark.parametrize("data_for", ["course", "group"])
def test_a_kit_refuses_the_original_data_under_the_same_name(tmp_path, data_for):
    course = make_course(tmp_path / "course", f"data_seed = 27\ndata_for = '{data_for}'", ROSTER)
    grader("export", "kit", cwd=course.folder)
    rules = next((course.folder / "export").rglob("course-rules.toml"))
    kit = shutil.copytree(rules.parent, tmp_path / "home")
    work_in(kit, "centroid")
    assert checked(kit, "results.mat", "--method", "centroid") == ("correct", [])
    make_course(tmp_path / "plain").write_data(None, kit)
    done = grader("check", "results.mat", cwd=kit)
    assert done.returncode == 2 and "not the data that your course gave you" in done.stderr

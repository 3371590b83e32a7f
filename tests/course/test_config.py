import json
from datetime import UTC, datetime

import pytest

from grader.course.config import read_config
from grader.course.creating import create_course
from grader.course.folder import open_course
from grader.course.names import Group
from grader.errors import UsageError
from tests.course.support import configure, make_course, predictions, write
from tests.data.test_loading import course as data_file
from tests.support import grader


@pytest.mark.parametrize("language", ["en", "sv"])
def test_every_commented_setting_works_when_it_is_turned_on(tmp_path, language):
    fresh = create_course(tmp_path, "optdigits", language)
    assert fresh.settings(Group("1")).methods == ()
    assert fresh.settings(Group("1", track="A")).methods == ("nearest", "centroid")
    assert {path.name for path in (tmp_path / "starter").iterdir()} >= {"export_results.m"}
    lines = (tmp_path / "course.toml").read_text().splitlines()
    turned_on = [
        line.removeprefix("# ") if " = " in line or "[[" in line else line for line in lines
    ]
    (tmp_path / "course.toml").write_text("\n".join(turned_on))
    course = open_course(tmp_path)
    assert course.config.first_per_class == 400
    assert course.deadline(Group("1", programme="ed"), "report") == datetime(
        2027, 2, 10, 16, tzinfo=UTC
    )
    assert course.deadline(Group("Grupp 07"), "report").day == 15
    assert course.opposition_list(Group("1", programme="mt")) == ("KTS", "MT")


def test_init_never_overwrites_and_leaves_nothing_after_bad_data(tmp_path):
    assert grader("init", tmp_path / "a", "--data", "nowhere.mat").returncode == 2
    assert not (tmp_path / "a").exists()
    make_course(tmp_path, "page_limit = 5")
    assert grader("init", tmp_path, "--data", "optdigits").returncode == 2
    assert open_course(tmp_path).config.page_limit == 5


def test_the_usual_range_of_d_is_not_asked_of_data_in_three_dimensions(tmp_path):
    assert create_course(tmp_path / "a", "vegetables").config.dims is None
    assert create_course(tmp_path / "b", "optdigits").config.dims == (5, 10)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("pagelimit = 2", "pagelimit: .*page_limit"),
        ('page_limit = "two"', "page_limit: Expected `int`"),
        ("page_limit = 0", "page_limit: "),
        ("dims = [10, 5]", "dims: "),
        ('language = "de"', "language: "),
        ('time_zone = "Stockholm"', "time_zone: "),
        ('sections = [""]', "sections: "),
        ("moments = []", "moments: "),
        ("format = 2", "format: .*Upgrade"),
        ('[tracks]\nA = ["svd"]', r"tracks.A\[0\]: .*subspace"),
        ("[limits]\nsecond = 5", "limits.second: .*seconds"),
        ("[limits]\nseconds = -1", "limits.seconds: "),
        ("[limits]\nseconds = nan", "limits.seconds: "),
        ("[limits]\npage_limit = 3", "limits.page_limit: .*above the first"),
        ('[opposition]\nlist = ["ED"]', "opposition.list: .*lists"),
        ('[deadlines.ED]\nrapport = "2027-01-01"', "deadlines.ED.rapport: .*report"),
        ('[deadlines]\nreport = "01/02/2027"', "deadlines.report: .*2027-02-12"),
        ('[extensions]\n7 = "2027-02-01"', "extensions.7: "),
        ('code = "trust"', "code: "),
        ("language = sv", "line 2.*language = sv"),
        ('roster = "C:\\Users\\r.csv"', "single quotes"),
    ],
)
def test_a_mistake_is_reported_with_its_key(tmp_path, setting, message):
    with pytest.raises(UsageError, match=message):
        configure(tmp_path, setting)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_saved_by_notepad(tmp_path, encoding):
    text = 'data = "optdigits"\r\nname = "Linjär algebra på våren"\r\n'
    (tmp_path / "course.toml").write_bytes(text.encode(encoding))
    assert open_course(tmp_path).name == "Linjär algebra på våren"


def test_training_on_the_first_of_each_class(tmp_path, digits):
    create_course(tmp_path, str(data_file(digits.problem, tmp_path)))
    whole = open_course(tmp_path)
    text = (
        (tmp_path / "course.toml")
        .read_text()
        .replace("# first_per_class = 400", "first_per_class = 40")
    )
    (tmp_path / "course.toml").write_text(text)
    part = open_course(tmp_path)
    assert part.dataset().problem.train_sizes.tolist() == [40] * 10
    assert part.dataset().digest != whole.dataset().digest
    assert part.data_fingerprint() != whole.data_fingerprint()


def test_commands_in_a_course_use_its_data_language_templates_and_tracks(tmp_path, digits):
    make_course(tmp_path, roster="group,track\n1,B", language="sv")
    override = '[finding]\nmethod-missing = "Här saknas {{ method }}."'
    files = {"submissions/1/p.csv": predictions(digits), "templates/wording/sv/own.toml": override}
    write(tmp_path, files)
    done = grader("check", tmp_path / "submissions" / "1", "--json")
    assert done.returncode == 3
    assert [f["message"] for f in json.loads(done.stdout)["findings"]] == ["Här saknas subspace."]
    write(tmp_path, {"course.toml": 'data = "vegetables"'})
    shown = json.loads(grader("reference", "--json", cwd=tmp_path / "starter").stdout)
    assert shown["data"] == "vegetables"


def test_a_course_toml_in_a_hand_in_is_never_obeyed(tmp_path, digits):
    planted = {"course.toml": "not toml", "submissions/x.txt": "x", "p.csv": predictions(digits)}
    alone = write(tmp_path / "alone", planted)
    assert grader("check", alone).returncode == 0
    assert grader("check", ".", cwd=alone).returncode == 0
    course = make_course(tmp_path / "course")
    inside = write(course.folder / "submissions" / "1", planted)
    assert grader("check", "p.csv", cwd=inside).returncode == 0
    assert open_course(inside).folder == course.folder


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_line_ending_is_read(tmp_path, ending):
    path = tmp_path / "course.toml"
    path.write_bytes(f'data = "optdigits"{ending}page_limit = 3{ending}'.encode())
    assert read_config(path).page_limit == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [("name = “Algebra”", "straight quotes"), ('name =\u00a0"Algebra"', "no-break space")],
)
def test_a_word_processors_signs_are_named(tmp_path, line, cause):
    path = tmp_path / "course.toml"
    path.write_text(f'data = "optdigits"\n{line}\n', encoding="utf-8")
    with pytest.raises(UsageError, match=f"line 2.*{cause}"):
        read_config(path)

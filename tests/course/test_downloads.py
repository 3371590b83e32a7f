"""Downloads as the platforms really name them, and what must never replace a hand-in."""

import io
import random
import zipfile

import pytest

from grader.course.gradebook import marking
from grader.course.gradebook.standing import standings
from grader.course.intake.collecting import collect
from grader.errors import UsageError
from tests.course.support import by_name, download, make_course, tree, write, zipped

ROSTER = """group,name,login,id
Grupp 1,Åsa Berg,asabe123,4411
Grupp 1,Bo Ek,boek456,4412
Grupp 2,Li Wu,liwu789,4413
Grupp 3,Bo Ek,boek999,4414
"""
WHOLE = {"Grupp 1/main.m": "code", "Grupp 1/rapport.pdf": "report"}
UUID = "3f2b8c1e-9a4d-4e6f-8b2a-1c5d7e9f0a3b"


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course", roster=ROSTER)


def handed_in(course):
    return tree(course.folder / "submissions")


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("grupp_1_4411_900001_main.m", "Grupp 1/main.m"),
        ("grupp_2_LATE_4413_900001_del_2.m", "Grupp 2/del_2.m"),
        ("grupp1_4411_900001_2024_100_data.mat", "Grupp 1/2024_100_data.mat"),
        ("grupp1_4411_900001_20270212_rapport.pdf", "Grupp 1/20270212_rapport.pdf"),
        ("projekt_grupp_2_77_1234_a.m", "Grupp 2/a.m"),
        ("ekbo_4414_900001_a.m", "Grupp 3/a.m"),
        (f"grupp1_4411_900001_main-{UUID}.m", "Grupp 1/main.m"),
        ("wuli_4413_text.html", "Grupp 2/text.html"),
        ("grupp_2_2027_02_12_rapport.pdf", "Grupp 2/grupp_2_2027_02_12_rapport.pdf"),
        ("Bo Ek (boek456)/a.m", "Grupp 1/a.m"),
        ("Li Wu (liwu789)/a.m", "Grupp 2/a.m"),
        ("ekbo_4499_900001_a.m", None),
        ("Bo Ek/a.m", None),
        ("anon_Xy3kP_900001_a.m", None),
    ],
)
def test_a_name_is_read_as_the_platform_wrote_it(tmp_path, course, name, kept):
    done = collect(course, download(tmp_path, {name: "x"}))
    assert list(handed_in(course)) == [kept] * bool(kept)
    assert bool(done.left) == (not kept)


def test_an_anonymous_sender_is_assigned_once_and_then_known(tmp_path, course):
    files = {
        "anon_Xy3kP_900001_a.m": "a",
        "anon_Xy3kP_900002_b.m": "b",
        "anon_9qQ2z_900003_a.m": "",
    }
    assert collect(course, download(tmp_path, files)).left == ["anon_9qQ2z", "anon_Xy3kP"]
    collect(course, download(tmp_path, files), assigned={"anon_Xy3kP": "2"})
    collect(course, download(tmp_path, {"anon_Xy3kP_900007_r.pdf": "r"}))
    assert sorted(handed_in(course)) == ["Grupp 2/a.m", "Grupp 2/b.m", "Grupp 2/r.pdf"]


@pytest.mark.parametrize(
    ("code", "name"), [("load res.mat", "res.mat"), ("load('res-1')", "res-1.mat")]
)
def test_a_data_file_sent_again_has_the_name_that_the_code_loads(tmp_path, course, code, name):
    collect(
        course, download(tmp_path, {"grupp1_1_1001_a-1.m": code, "grupp1_1_1002_res-1.mat": "r"})
    )
    assert sorted(handed_in(course)) == ["Grupp 1/a.m", f"Grupp 1/{name}"]


SLIGHT = {
    "picture": {"grupp1_4411_900009_bild.png": "picture"},
    "photo": {"Grupp 1/IMG_0012.HEIC": "photo"},
    "empty zip": {"grupp1.zip": zipped({})},
    "damaged zip": {"grupp1.zip": zipped({"a.m": "code"})[:-9]},
    "empty report": {"Grupp 1/rapport.pdf": ""},
    "text comment": {"Grupp 1_5_assignsubmission_onlinetext/onlinetext.html": "<p>Sorry!</p>"},
    "text entry": {"grupp1_4411_text.html": "<p>Sorry!</p>"},
}


@pytest.mark.parametrize("kind", ["report", "corrected"])
@pytest.mark.parametrize("sent", SLIGHT)
def test_what_is_no_hand_in_replaces_nothing(tmp_path, course, sent, kind):
    collect(course, download(tmp_path, WHOLE))
    marking.mark(course, standings(course)[:1], "report", "passed")
    done = collect(course, download(tmp_path, SLIGHT[sent]), kind)
    assert ([group for group, _ in done.slight], done.new) == (["Grupp 1"], [])
    assert handed_in(course) == WHOLE
    assert not standings(course)[0].report.newer


@pytest.mark.parametrize("sent", SLIGHT)
def test_what_is_no_hand_in_makes_no_group(tmp_path, sent):
    course = make_course(tmp_path / "course")
    assert collect(course, download(tmp_path, SLIGHT[sent])).unmatched
    assert standings(course) == []


def test_a_note_or_a_picture_that_the_teacher_adds_keeps_the_rest(tmp_path, course):
    collect(course, download(tmp_path, WHOLE))
    collect(course, download(tmp_path, {"Grupp 1/hej.txt": "Sorry that we are late."}))
    collect(course, write(tmp_path, {"bild.png": "picture"}) / "bild.png", only_group="1")
    assert handed_in(course).keys() == {*WHOLE, "Grupp 1/hej.txt", "Grupp 1/bild.png"}


@pytest.mark.parametrize("group", [None, "1"])
def test_an_empty_download_is_an_error(tmp_path, course, group):
    with pytest.raises(UsageError, match="holds no files"):
        collect(course, download(tmp_path, {"__MACOSX/._a": "x"}), only_group=group)


def test_the_class_collected_again_as_corrected(tmp_path, course):
    files = {f"Grupp {n}/{name}": f"{name} {n}" for n in "123" for name in ("a.m", "r.pdf")}
    collect(course, download(tmp_path, files))
    marking.mark(course, standings(course)[:1], "report", "passed")
    marking.mark(course, standings(course)[1:], "report", "returned")
    done = collect(course, download(tmp_path, files | {"Grupp 3/r.pdf": "mended"}), "corrected")
    assert (done.new, done.uncorrected, done.missing) == (["Grupp 3"], ["Grupp 2"], [])
    done = collect(course, download(tmp_path, {"Grupp 2/r.pdf": "r.pdf 2"}), "corrected")
    assert (done.new, done.missing) == ([], [])
    assert collect(course, download(tmp_path, {"Grupp 3/r.pdf": "2"}), "corrected").missing == [
        "Grupp 2"
    ]
    assert [standing.report.newer for standing in standings(course)] == [False, False, True]


def test_reports_are_not_taken_for_oppositions_in_silence(tmp_path, course):
    collect(course, download(tmp_path, WHOLE))
    files = WHOLE | {"Grupp 2/rapport.pdf": "late", "Grupp 3/opposition_på_rapport.pdf": "o"}
    done = collect(course, download(tmp_path, files), "opposition")
    assert (done.reports, done.report_like) == (["Grupp 1"], ["Grupp 2"])
    assert "Grupp 1" not in course.entries("opposition")


@pytest.mark.parametrize("roster", [ROSTER, None])
def test_two_downloads_together_are_each_sorted(tmp_path, roster):
    course = make_course(tmp_path / "course", roster=roster)
    canvas = zipped({"grupp1_1_1001_a.m": "1", "grupp2_2_1002_a.m": "2"})
    moodle = zipped({"Grupp 3_9_assignsubmission_file/a.m": "3"})
    collect(course, write(tmp_path / "in", {"submissions.zip": canvas, "korrigering.zip": moodle}))
    kept = {
        course.group(name.partition("/")[0]).number: text
        for name, text in handed_in(course).items()
    }
    assert kept == {1: "1", 2: "2", 3: "3"}


@pytest.mark.parametrize("roster", ["group,members,programme\n1,A B,ED\n1,C D,MT", None])
def test_groups_of_one_name_in_two_programmes_stay_apart(tmp_path, roster):
    course = make_course(tmp_path / "course", roster=roster)
    collect(course, download(tmp_path, {"ED/grupp1/a.m": "ED", "MT/grupp1/b.m": "MT"}))
    collect(course, download(tmp_path, {"MT/grupp1/r.pdf": "MT"}))
    assert len(by_name(course)) == 2 and len(handed_in(course)) == 3
    assert all(name.startswith(text) for name, text in handed_in(course).items())


@pytest.mark.parametrize("roster", [ROSTER, None])
@pytest.mark.parametrize("names", ["grupp{}_7_100{}_a.m", "all/Grupp {}/a{}.m"])
def test_a_class_is_never_put_into_one_group(tmp_path, roster, names):
    course = make_course(tmp_path / "course", roster=roster)
    source = download(tmp_path, {names.format(n, n): n for n in "123"})
    with pytest.raises(UsageError, match="several groups"):
        collect(course, source, only_group="1")
    assert handed_in(course) == {}
    digits = download(tmp_path, {"main.m": "code", "1/a.png": "", "2/a.png": ""})
    assert len(collect(course, digits, only_group="1").new) == 1


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2, zipfile.ZIP_DEFLATED])
def test_one_damaged_zip_never_stops_the_class(tmp_path, method):
    stream, chance = io.BytesIO(), random.Random(method)
    with zipfile.ZipFile(stream, "w", method) as archive:
        archive.writestr("a.m", "x = 1;\n" * 300)
    files = {"grupp0/a.m": "fine"}
    for number in range(1, 150):
        damaged = bytearray(stream.getvalue())
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        files[f"grupp{number}.zip"] = bytes(damaged)
    course = make_course(tmp_path / "course")
    done = collect(course, download(tmp_path, files), dry_run=True)
    assert "grupp0" in done.new and done.refused

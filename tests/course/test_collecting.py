import shutil
import stat
import unicodedata
import zipfile
from pathlib import Path

import pytest

from grader.course.intake import collecting
from grader.course.intake.collected import collected_lines
from grader.course.intake.collecting import collect
from grader.course.intake.versions import refresh
from grader.errors import UsageError
from tests.course.support import by_name, download, make_course, tree, write, zipped

ROSTER = "group,members\nGrupp 1,Åsa Berg; Bo Ek-Lund\nGrupp 2,Zoë Li\nGrupp 3,Nils Öst"
WANTED = {"Grupp 1/kör.m": "one", "Grupp 1/a [1].txt": "1", "Grupp 2/b.m": "two"}


def decomposed(files):
    return {unicodedata.normalize("NFD", name): content for name, content in files.items()}


def first(prefix):
    return {f"{prefix}kör.m": "one", f"{prefix}a [1].txt": "1"}


DOWNLOADS = {
    "canvas by student": {**first("bergåsa_11_9001_"), "lizoë_LATE_12_9003_b-1.m": "two"},
    "canvas by group": {
        "grupp1_11_9001_kod.zip": zipped(first("kod/")),
        "grupp2_12_9003_b.m": "two",
    },
    "moodle": {
        **first("Åsa Berg_5_assignsubmission_file/"),
        "Zoë Li_6_assignsubmission_file_/b.m": "two",
    },
    "moodle flat": {
        **first("Grupp 1_5_assignsubmission_file_"),
        "Grupp 2_6_assignsubmission_file_b.m": "two",
    },
    "moodle with a copy per member": {
        **first("Grupp 1-Åsa Berg_5_assignsubmission_file/"),
        **first("Grupp 1-Bo Ek-Lund_7_assignsubmission_file/"),
        "Grupp 2-Zoë Li_6_assignsubmission_file/b.m": "two",
    },
    "folders in wrappers": {
        **first("export/Projekt/grupp01/"),
        "export/Projekt/group_2/inner/b.m": "two",
        "__MACOSX/export/._b.m": "x",
        "export/Projekt/.DS_Store": "x",
    },
    "a folder for each programme": {**first("ED/1/"), "MT/2/b.m": "two"},
    "zips": {"TNA005_grupp1.zip": zipped(decomposed(first(""))), "2.ZIP": zipped({"b.m": "two"})},
    "a zip in a zip": {"all.zip": zipped({**first("1/"), "2/b.m": "two"})},
}


@pytest.mark.parametrize("form", ["zip", "decomposed", "folder"])
@pytest.mark.parametrize("layout", DOWNLOADS)
def test_each_layout_gives_the_same_hand_ins(tmp_path, layout, form):
    course = make_course(tmp_path / "course", roster=ROSTER)
    files = DOWNLOADS[layout] if form == "zip" else decomposed(DOWNLOADS[layout])
    source = write(tmp_path / "in", files) if form == "folder" else download(tmp_path, files)
    done = collect(course, source)
    assert tree(course.folder / "submissions") == WANTED
    assert (done.new, done.missing) == (["Grupp 1", "Grupp 2"], ["Grupp 3"])
    assert not (done.unmatched or done.refused or done.merged)

    kept = tree(course.folder / "versions")
    again = collect(course, source)
    assert (again.new, again.unchanged) == ([], done.new)
    assert tree(course.folder / "versions") == kept
    assert [len(s.versions) for s in by_name(course).values()] == [1, 1, 0]


@pytest.mark.parametrize(
    ("files", "groups"),
    [
        (DOWNLOADS["moodle with a copy per member"], ["Grupp 1", "Grupp 2"]),
        (DOWNLOADS["canvas by student"], ["bergåsa", "lizoë"]),
        ({"Anna-Karin Ek_1_assignsubmission_file/a.m": "a"}, ["Anna-Karin Ek"]),
        ({"ekbo_1_1001_a.m": "a", "ekbo_2_1002_a.m": "b"}, ["ekbo 1", "ekbo 2"]),
        (
            {"all/ugglor/a.m": "a", "all/rävar/kod/a.m": "b", "all/index.html": ""},
            ["rävar", "ugglor"],
        ),
        ({"grupp 4/kod/a.m": "a", "grupp 4/rapport/r.txt": "b"}, ["grupp 4"]),
        ({"ugglor/a.m": "a", "ugglor/b.m": "b"}, ["ugglor"]),
        ({"ugglor.mat": "a", "rävar.csv": "b"}, ["rävar", "ugglor"]),
        (
            {"all/ugglor.zip": zipped({"a.m": "a"}), "all/x.zip": zipped({"a.m": "b"})},
            ["ugglor", "x"],
        ),
    ],
)
def test_without_a_roster_the_senders_are_the_groups(tmp_path, files, groups):
    course = make_course(tmp_path / "course")
    assert collect(course, download(tmp_path, files)).new == groups
    assert collect(course, download(tmp_path, files)).unchanged == groups
    assert list(by_name(course)) == groups


@pytest.mark.parametrize("encoding", ["cp850", "cp1252", "utf-8"])
def test_old_zip_encodings(tmp_path, encoding):
    course = make_course(tmp_path / "course", roster=ROSTER)
    name = "Nils Öst/kör.m".encode(encoding)
    (tmp_path / "d.zip").write_bytes(zipped({"x" * len(name): "3"}).replace(b"x" * len(name), name))
    collect(course, tmp_path / "d.zip")
    assert tree(course.folder / "submissions") == {"Grupp 3/kör.m": "3"}


def test_what_matches_no_group_is_listed_and_can_be_assigned(tmp_path):
    course = make_course(tmp_path / "course", roster=ROSTER)
    source = download(
        tmp_path, {"okänd_77_1234_a.m": "?", "grupp2_1_1235_b.m": "2", "index.html": ""}
    )
    done = collect(course, source)
    assert done.unmatched == ["okänd_77_1234_a.m", "index.html"]
    assert "Not handed in: Grupp 1, Grupp 3." in collected_lines(done, course.wording())
    assert collect(course, source, assigned={"okänd": "3"}).new == ["Grupp 3"]
    with pytest.raises(UsageError, match="no group 9"):
        collect(course, source, assigned={"okänd": "9"})


def test_members_who_send_different_things_lose_nothing(tmp_path):
    course = make_course(tmp_path / "course", roster=ROSTER)
    files = {"bergåsa_1_1001_a.m": "x", "eklundbo_2_1002_a.m": "y"}
    files |= {"lizoë_3_1003_del-1.m": "1", "lizoë_3_1004_del-2.m": "2"}
    assert collect(course, download(tmp_path, files)).merged == ["Grupp 1"]
    assert tree(course.folder / "submissions") == {
        "Grupp 1/bergåsa 1/a.m": "x",
        "Grupp 1/eklundbo 2/a.m": "y",
        "Grupp 2/del-1.m": "1",
        "Grupp 2/del-2.m": "2",
    }


def test_every_version_is_kept_and_an_old_download_undoes_nothing(tmp_path):
    course = make_course(tmp_path / "course")
    write(course.folder / "submissions", {"g1/a.m": "by hand", "g1/.git/HEAD": "history"})
    old = download(tmp_path, {"g1/a.m": "old", "g1/r.pdf": "old report"}, "old.zip")
    collect(course, old)
    collect(course, download(tmp_path, {"g1/b.m": "new", "g1/r.pdf": "report"}))
    assert collect(course, old).earlier == ["g1"]
    collect(course, download(tmp_path, {"g1/final.pdf": "corrected"}), "corrected")
    collect(course, download(tmp_path, {"g1/o.pdf": "opposition"}), "opposition")
    assert collect(course, download(tmp_path, {"g1/c.m": "late"})).earlier == ["g1"]

    assert tree(course.folder / "submissions") == {"g1/b.m": "new", "g1/final.pdf": "corrected"}
    assert tree(course.folder / "oppositions") == {"g1/o.pdf": "opposition"}
    assert by_name(course)["g1"].report.version.carried == ("b.m",)
    kept = set(tree(course.folder / "versions").values())
    assert kept >= {"by hand", "history", "old", "old report", "new", "report", "late"}


def test_collecting_again_brings_back_what_was_removed(tmp_path):
    course = make_course(tmp_path / "course")
    source = download(
        tmp_path, {"g1/a.m": "1", "g2/resultat_10_2007_b.csv": "2", "g2/b.m": "", "g2/c.m": ""}
    )
    collect(course, source)
    before = tree(course.folder / "submissions")
    shutil.rmtree(course.folder / "submissions" / "g2")
    assert collect(course, source).unchanged == ["g1", "g2"]
    assert tree(course.folder / "submissions") == before


def test_a_path_too_long_for_the_disk_costs_only_that_file(tmp_path):
    course = make_course(tmp_path / "course")
    long = zipped({"a.m": "1", "/".join(["x" * 200] * 19) + "/b.m": "2"})
    done = collect(course, download(tmp_path, {"grupp1.zip": long, "grupp2/a.m": "3"}))
    assert tree(course.folder / "submissions") == {"grupp1/a.m": "1", "grupp2/a.m": "3"}
    assert len(done.refused) == 1


def test_escapes_links_and_archives_past_the_limits_are_refused_by_name(tmp_path):
    course = make_course(tmp_path / "course", roster=ROSTER)
    link = zipfile.ZipInfo("1/link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    deep = b""
    for _ in range(6):
        deep = zipped({"in.zip": deep, "a.txt": "a"})
    many = zipped({f"{number}.txt": "" for number in range(5001)})
    files = {
        "1/a.m": "fine",
        "1/../../out.m": "x",
        link: "target",
        "2.zip": deep,
        "3/many.zip": many,
    }
    done = collect(course, download(tmp_path, files))
    refused = {(Path(f.source.file).name, f.values["reason"]) for _, f in done.refused}
    assert refused == {
        ("out.m", "escapes"),
        ("link", "link"),
        ("in.zip", "too-deep"),
        ("many.zip", "too-many-files"),
    }
    assert tree(course.folder / "submissions" / "Grupp 1") == {"a.m": "fine"}
    assert not list(tmp_path.rglob("out.m"))


def test_links_in_a_folder_are_not_followed(tmp_path):
    course = make_course(tmp_path / "course", roster=ROSTER)
    source = write(tmp_path / "in", {"1/a.m": "fine"})
    private = write(tmp_path / "private", {"notes.txt": "private"})
    (source / "1" / "notes.txt").symlink_to(private / "notes.txt")
    (source / "2").symlink_to(private)
    assert len(collect(course, source).refused) == 2
    assert "private" not in tree(course.folder).values()


def test_a_damaged_download_is_a_plain_error(tmp_path):
    course = make_course(tmp_path / "course")
    with pytest.raises(UsageError, match=r"d\.zip.*damaged"):
        collect(course, write(tmp_path, {"d.zip": zipped({"a/b": "c"})[:-9]}) / "d.zip")


def test_an_interrupted_collect_is_finished_by_the_next_command(tmp_path, monkeypatch):
    course = make_course(tmp_path / "course")
    collect(course, download(tmp_path, {"g1/a.m": "1", "g2/a.m": "2"}))

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(collecting, "place_current", full_disk)
    with pytest.raises(OSError, match="No space"):
        collect(course, download(tmp_path, {"g1/a.m": "one", "g2/a.m": "two"}))
    refresh(course)
    assert tree(course.folder / "submissions") == {"g1/a.m": "one", "g2/a.m": "two"}
    assert [len(standing.versions) for standing in by_name(course).values()] == [2, 2]

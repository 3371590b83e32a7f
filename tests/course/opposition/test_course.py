import csv
import io
import json
import re
import shutil
import zipfile

import pytest

from grader.course.folder import open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.gradebook.standing import pick, standings
from grader.course.intake.collecting import collect
from grader.course.opposition import packets
from grader.course.opposition.listing import list_csv, list_pdf, remarks
from grader.course.opposition.packets import packets_zip
from grader.course.opposition.planning import Request, pair, stored_plan
from grader.errors import UsageError
from tests.course.support import download, make_course, pdf_pages, predictions, write
from tests.support import ROOT, grader

SLIPS = ROOT / "submissions" / "example-22-report-with-slips" / "rapport.pdf"


def roster(*groups):
    rows = (f"{at},Student {at},{group}\n" for at, group in enumerate(groups, start=1))
    return "group,members,programme,track\n" + "".join(rows)


@pytest.fixture
def six(tmp_path):
    return make_course(tmp_path, roster=roster(*["ED,A", "ED,B"] * 3))


def test_programmes_are_paired_on_their_own_lists(tmp_path):
    groups = roster("ED,A", "ED,B", "ED,B", "KTS,A", "MT,B", "MT,A", "KTS,B")
    course = make_course(tmp_path, '[opposition]\nlists = [["KTS", "MT"]]', groups)
    plan, wording = pair(course), course.wording()
    assert {plan.pairs[name] for name in "123"} == set("123")
    (same,) = [row for row in plan.rows if row.is_same_track]
    said = f"could not be crossed in 1 pair: {same.opponent.name} → {same.opposed.name} (B)"
    assert said in " ".join(remarks(plan, wording))
    rows = list(csv.reader(io.StringIO(list_csv(course, plan, wording).decode("utf-8-sig"))))
    assert {row[0]: row[2] for row in rows[1:]} == plan.pairs
    pages = pdf_pages(list_pdf(course, plan, wording))
    assert ["KTS, MT" in page for page in pages] == [False, True]
    assert f"4 (A) {plan.pairs['4']} (B)" in pages[1]


def test_wishes_are_stored_and_can_be_taken_back(six):
    first = pair(six, Request(pins=[("Grupp 01", "3")], exclusions=[("2", "5")], seed=4))
    assert first.pairs["1"] == "3"
    assert pair(six).pairs == stored_plan(six).pairs == first.pairs
    fewer = pair(six, Request(withdrawn=["6"]))
    assert sorted(fewer.pairs) == list("12345")
    assert fewer.pairs["1"] == "3"
    back = pair(six, Request(restored=["6"], forgotten=[("3", "1")], afresh=True))
    assert (len(back.pairs), back.stored.pins, back.stored.seed) == (6, (), 4)
    assert not any(row.is_same_track for row in back.rows)


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        (Request(pins=[("1", "1")]), "no group opposes itself"),
        (Request(pins=[("1", "2"), ("3", "2")]), "--pin 3 2 conflicts with --pin 1 2"),
        (Request(pins=[("1", "2")], exclusions=[("2", "1")]), "conflicts with --exclude"),
        (Request(pins=[("1", "2")], withdrawn=["2"]), "2 is withdrawn"),
        (Request(pins=[("1", "9")]), "There is no group 9"),
        (Request(exclusions=[("1", other) for other in "23456"]), "1 can oppose no group"),
        (Request(withdrawn=list("12345")), "at least two groups"),
        (Request(forgotten=[("1", "2")]), "no pin or exclusion between 1 and 2"),
        (Request(seed=5), "--afresh"),
    ],
)
def test_an_impossible_request_is_named_and_changes_nothing(six, wish, message):
    before = pair(six).stored
    with pytest.raises(UsageError, match=message):
        pair(six, wish)
    assert stored_plan(six).stored == before


def test_a_group_alone_on_its_list_is_named(tmp_path):
    course = make_course(tmp_path, roster=roster("ED,A", "ED,B", "MT,A"))
    with pytest.raises(UsageError, match="3 is alone on its list"):
        pair(course)


def test_pairs_follow_groups_that_a_later_roster_renames(tmp_path):
    course = make_course(tmp_path)
    write(tmp_path / "submissions", {f"grupp0{n}/notes.txt": "none" for n in range(1, 6)})
    before = pair(course).pairs
    (tmp_path / "roster.csv").write_text(roster(*["ED,A"] * 5))
    assert pair(open_course(tmp_path)).pairs == {a[-1]: b[-1] for a, b in before.items()}


def test_a_name_stays_text_in_the_list(tmp_path):
    course = make_course(tmp_path)
    write(tmp_path / "submissions", {"=SUM(1)/a.txt": "a", "<b>Ö&Å/a.txt": "a"})
    plan = pair(course)
    assert '"\'=SUM(1)"' in list_csv(course, plan, course.wording()).decode()
    assert "<b>Ö&Å" in pdf_pages(list_pdf(course, plan, course.wording()))[0]


@pytest.fixture(scope="module")
def graded(tmp_path_factory, digits):
    """No roster, so the tracks follow from the methods."""
    folder = tmp_path_factory.mktemp("course")
    course = make_course(folder)
    files = {
        "alder/r.csv": predictions(digits, "centroid"),
        "alder/rapport.pdf": SLIPS.read_bytes(),
        "alder/private.txt": "for the teacher",
        "birch/r.csv": predictions(digits, "subspace", 10),
        "cedar/r.csv": predictions(digits, "nearest"),
        "damson/r.csv": predictions(digits, "subspace", 7),
    }
    write(folder / "submissions", files)
    grade(course, jobs=1)
    return folder


@pytest.fixture
def course(graded, tmp_path):
    return open_course(shutil.copytree(graded, tmp_path / "course"))


def packet_texts(course, plan):
    made = packets_zip(course, plan, course.wording())
    with zipfile.ZipFile(io.BytesIO(made.files["packets.zip"])) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    sheets = {name: pdf_pages(files[f"{name}/comparison.pdf"]) for name in plan.pairs}
    assert all(len(pages) == 1 for pages in sheets.values())
    return files, {n: sheets[n][0] + files[f"{n}/opposition.md"].decode() for n in sheets}


def test_a_packet_holds_the_report_and_nothing_of_others(course):
    marking.mark(course, standings(course), "report", "returned", "Confidential remark")
    plan = pair(course, Request(pins=[("birch", "alder")]))
    # The first has methods from both tracks.
    assert [row.opponent.track for row in plan.rows] == ["", "B", "A", "B"]
    files, texts = packet_texts(course, plan)
    names = {name for name in files if name.startswith("birch/")}
    made = ("report.pdf", "comparison.pdf", "comparison.png", "opposition.md")
    assert names == {f"birch/{name}" for name in made}
    assert files["birch/report.pdf"] == SLIPS.read_bytes()
    (note,) = packets_zip(course, plan, course.wording()).notes
    assert set(re.findall("|".join(plan.pairs), note)) == {"birch", "cedar", "damson"}
    for name, text in texts.items():
        assert {group for group in plan.pairs if group in text} == {name, plan.pairs[name]}
        assert "Confidential" not in text
        assert "returned" not in text


def test_several_processes_make_the_same_packets(course, monkeypatch):
    monkeypatch.setattr(packets, "PACKETS_PER_WORKER", 1)
    plan, wording = pair(course), course.wording("sv")
    alone, shared = (
        {group: files["opposition.md"] for group, files in made.items()}
        for made, _ in (packets.packets_for(course, plan, wording, jobs=n) for n in (1, 2))
    )
    assert alone == shared
    assert len(shared) == 4


def test_a_finding_that_is_set_aside_is_not_passed_on(course):
    plan = pair(course, Request(pins=[("birch", "alder")]))
    assert "rows add up to" in packet_texts(course, plan)[1]["birch"]
    marking.set_aside(course, pick(standings(course), ["alder"]), "report-numbers", "A misreading")
    text = packet_texts(course, pair(course))[1]["birch"]
    assert "rows add up to" not in text
    assert "misreading" not in text


def test_the_commands_from_pairing_to_a_checked_opposition(course, tmp_path):
    done = grader("pair", "--json", cwd=course.folder)
    assert len(json.loads(done.stdout)["pairs"]) == 4
    with zipfile.ZipFile(course.folder / "export" / "packets.zip") as archive:
        skeleton = archive.read("birch/opposition.md")
    sent = {"birch_1_assignsubmission_file/opposition.md": skeleton}
    collect(course, download(tmp_path, sent), "opposition")
    assert grader("grade", cwd=course.folder).returncode == 0
    (birch,) = pick(standings(course), ["birch"])
    moment = birch.moments["written-opposition"]
    assert (moment.status, moment.verdict) == ("waiting", "incorrect")
    assert "no answer under" in grader("status", "birch", cwd=course.folder).stdout

    done = grader("pair", "--withdraw", "cedar", "--no-packets", cwd=course.folder)
    assert "Changed, so tell these groups" in done.stdout
    assert not (course.folder / "export" / "packets.zip").exists()

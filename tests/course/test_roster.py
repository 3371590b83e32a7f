import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.names import Directory, Group, Member, file_name
from grader.course.roster import read_roster
from grader.errors import UsageError

CLASS = [("1", ["Åsa Berg", "Bo Ek"], "ED", "A"), ("2", ["Li Öst"], "MT", "B")]


def summary(path):
    groups = read_roster(path, ("A", "B"))
    return [(g.name, [m.name for m in g.members], g.programme, g.track) for g in groups]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'group,members,programme,track\n1,"Åsa Berg, Bo Ek",ED,A\n2,Li Öst,MT,B',
        "group,members,programme,track\n1,Åsa Berg; Bo Ek,ED,A\n2,Li Öst,MT,B\n",
        "Grupper VT27\r\n\r\nGrupp;Medlemmar;Program;Spår\r\n1;Åsa Berg och Bo Ek;ED;a\r\n;;;\r\n"
        "2; Li  Öst ;MT;B-grupp\r\n",
        "Namn\tGruppnr\tProgram\tA/B\nÅsa Berg\t1\tED\tA\nLi Öst\t2\tMT\tB\nBo Ek\t1\t\t",
        "GROUP,First name,Last name,Programme,Track\n1,Åsa,Berg,ED,A\n,Bo,Ek,,\n2,Li,Öst,MT,B",
        "group,members,programme,track\n-,-,-,-\n"
        "1.0,Åsa Berg / Bo Ek,ED,A\n2.0,Li Öst,MT,B\nTotal,3",
        'group, members, programme, track\n1, "Åsa Berg, Bo Ek", ED, A\n2, Li Öst, MT, B',
        "Grupp;Student 1;Student 2;Program;Typ\n1;Åsa Berg;Bo Ek;ED;A\n2;Li Öst;;MT;B",
        'group,members,programme,track\n1,"Åsa Berg <a@example.org>\nBo Ek",ED,A\n2,Li Öst,MT,B',
    ],
)
def test_a_roster_as_people_type_it(tmp_path, text, encoding):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert summary(tmp_path / "roster.csv") == CLASS


def test_a_workbook_with_a_sheet_for_each_programme(tmp_path):
    book = openpyxl.Workbook()
    for name, members, programme, track in CLASS:
        sheet = book.create_sheet(programme)
        for row in (["Title"], [], ["Grupp", "Medlemmar", "Program", "Spår"]):
            sheet.append(row)
        sheet.append([float(name), ", ".join(members), programme, track])
    book.save(tmp_path / "roster.xlsx")
    assert summary(tmp_path / "roster.xlsx") == CLASS

    book["MT"].append([1, "Per Alm", "ED"])
    book.save(tmp_path / "roster.xlsx")
    with pytest.raises(UsageError, match="MT: an earlier sheet has another group 1"):
        summary(tmp_path / "roster.xlsx")


def test_a_family_name_before_a_comma_is_one_student(tmp_path):
    (tmp_path / "r.csv").write_text('name,group\n"Berg Ek, Anna Maria",1\n"Ek, Bo",2')
    assert [g[1] for g in summary(tmp_path / "r.csv")] == [["Berg Ek, Anna Maria"], ["Ek, Bo"]]


@pytest.mark.parametrize("heading", ["Namn", "Medlemmar"])
def test_one_inverted_name_among_plain_ones_is_one_student(tmp_path, heading):
    rows = ["1;Berg, Anna;a@x.se", "1;Bo Ek;b@x.se", "2;Li Wu;l@x.se", "2;Nils Öst;n@x.se"]
    (tmp_path / "r.csv").write_text("\n".join([f"Grupp;{heading};E-post", *rows]))
    first, _ = read_roster(tmp_path / "r.csv", ())
    assert first.members == (Member("Berg, Anna", "a@x.se"), Member("Bo Ek", "b@x.se"))


def test_two_programmes_can_each_have_a_group_1(tmp_path):
    (tmp_path / "r.csv").write_text(
        "group,members,programme\n1,Åsa Berg,ED\n1,Bo Ek,MT\n2,Li Wu,MT"
    )
    directory = Directory(read_roster(tmp_path / "r.csv", ()))
    assert [(g.name, g.number) for g in directory.groups] == [("ED 1", 1), ("MT 1", 1), ("2", 2)]
    assert directory.owner("grupp 1") is None
    assert directory.owner("grupp 1", "MT/").name == directory.owner("MT_grupp1").name == "MT 1"


def test_a_stray_cell_far_away_costs_no_memory(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Grupp", "Medlemmar"], [1, "Åsa Berg"]):
        book.active.append(row)
    book.active["CZ1048576"] = "x"
    book.save(tmp_path / "roster.xlsx")
    script = (
        "import resource, sys, pathlib; from grader.course.roster import read_roster;"
        "resource.setrlimit(resource.RLIMIT_DATA, (600 << 20,) * 2);"
        "print(*(group.name for group in read_roster(pathlib.Path(sys.argv[1]), ())))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path / "roster.xlsx"]) == b"1\n"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,Anna,ED", "no column is headed group"),
        ("group,track\n1,C", "row 2: the track C"),
        ("group,name,programme\n1,A B,ED\n1,C D,ED\nGrupp 1,E F,MT", "row 4: .*ED and MT"),
        ("group,track\n1,A\n1,B", "row 3: .*track B"),
        ("group,members\n1,Anna Berg,Bo Ek", "row 2 has more cells"),
        ("group,name\n1,Anna\n\n,Bo", "row 4: Bo has no group"),
        ("name,group\nAnna,1\nBo,\nLi,2", "row 3: Bo has no group"),
    ],
)
def test_what_is_ambiguous_is_named(tmp_path, text, message):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(UsageError, match=message):
        summary(tmp_path / "r.csv")


def test_spellings_of_one_group_or_student():
    seven = Group("Grupp 7", (Member("Åsa Berg-Ek", "asa@example.org"), Member("Bo Åberg")))
    others = [Group("17", (Member("Li Wu"), Member("Bo Aberg"))), Group("1-7", (Member("Li Wu"),))]
    directory = Directory([seven, *others])
    for name in ("7", "group_07", "G7", "TNA005_grupp7_v2", "bergekåsa", "Asa Berg Ek", "åbergbo"):
        assert directory.owner(name) == seven, name
    for name in ("Li Wu", "70", "grupp 7 och grupp 17", ""):
        assert directory.owner(name) is None, name


@given(st.text())
def test_any_name_gives_one_plain_file_name(name):
    made = file_name(name)
    assert made and not made.startswith(".") and not set(made) & set("/\\\0")
    assert len(made.encode()) <= 100

"""Which group an opposition is about, and `grader check` on one. The cases are model-labelled."""

import json
import shutil

import pytest

from grader.read.documents.document import Document
from grader.read.documents.document_formats import read_document
from grader.read.table import Passage, table_of
from grader.report.opposed_groups import opposed_group
from grader.write.render.rendering import render
from tests.course.support import make_course, write
from tests.support import ROOT, grader

HEADINGS = ("Matematiken", "Algoritmen", "Reproducerbarhet", "Förbättringsförslag")
ANSWER = "Deras centroidmetod klassificerar 71,3 % av siffrorna rätt, och vi följde alla steg. " * 2
BODY = "".join(f"## {heading}\n\n{ANSWER}\n\n" for heading in HEADINGS)


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Opposition på grupp 7", "7"),
        ("OPPOSITION PÅ GRUPP 7\nGrupp 3", "7"),
        ("Review of group ED3's report", "ED3"),
        ("Opposition på ED3", "ED3"),
        ("TNA005 Oppositionsrapport mot B-grupp 12, 2027-02-19", "12"),
        ("Opposition av grupp 3 på grupp 7", "7"),
        ("Opposition av grupp 7:s rapport\nSkriven av grupp 3", "7"),
        ("Synpunkter på grupp 7s rapport", "7"),
        ("Grupp 3 opponerar på grupp nr 7.", "7"),
        ("Grupp 3:s opposition på grupp sju", "7"),
        ("Granskning av projektgrupp 07\nGranskad av grupp 3", "07"),
        ("Opponentgrupp: 3\nGranskad grupp: 7", "7"),
        ("Opponerande grupp: 3\nOpponerad grupp: 7", "7"),
        ("Opponenter: Grupp 3\nRespondenter: Grupp 7", "7"),
        ("Från: Grupp 3\nTill: Grupp MT 7", "MT 7"),
        ("Opposition report by Group 3 on Group 7", "7"),
        ("Reviewing group: 3\nReviewed group: 7", "7"),
        ("Peer review\nWe have read the report “Digits by SVD”, written by group 11.", "11"),
        ("Vi i grupp 3 har granskat grupp 7. Grupp 3:s rapport har d = 5.", "7"),
        ("Opposition on groups\nFeedback to team B", "B"),
        ("Opposition på grupp 7 och grupp 8", "7,8"),
        ("Opposition på grupp 7 och 8", "7,8"),
        ("Opposition på grupp 7, grupp 3", "7"),
        ("Opposition på grupp 7\nGrupp 07:s rapport är tydlig.", "7"),
        ("Opposition, grupp 3", ""),
        ("Opposition av grupp 3", ""),
        ("Opposition från grupp 3", ""),
        ("Oppositionsrapport av grupp 3", ""),
        ("Oppositionsrapport skriven av grupp 3", ""),
        ("Opposition report of group 3", ""),
        ("Opposition of group 3", ""),
        ("Review written by group 3", ""),
        ("Opposition på TNA005, miniprojekt 2", ""),
        ("Opposition\nKommentarer på R2 och på U1 i ekvation 3.", ""),
        ("Opposition\nWe have comments on 3 figures and on a group of 5 digits.", ""),
        ("Opposition\nVi jämförde med grupp 5 och med grupp 9.", ""),
    ],
)
def test_the_opposed_group_is_told_from_the_writers(text, groups):
    document = Document(tuple(map(Passage, text.split("\n"))))
    assert ",".join(opposed_group(document)) == groups


def test_the_groups_may_stand_in_a_table():
    rows = (("Opponerande grupp", "3"), ("Granskad grupp", "7"))
    table = table_of([Passage(text) for text in row] for row in rows)
    assert opposed_group(Document((table,))) == ("7",)


@pytest.mark.parametrize("to", ["md", "pdf", "docx"])
@pytest.mark.parametrize(
    "title", ["Opposition på rapporten av Grupp 7", "'Opposition: the report of Group 7'"]
)
def test_the_skeleton_names_it_in_every_format(tmp_path, title, to):
    text = f"---\nkind: opposition\ntitle: {title}\ngroup: 3\n---\n{BODY}"
    path = write(tmp_path, {"o.md": text}) / "o.md"
    assert opposed_group(read_document(path if to == "md" else render(path, to).path)) == ("7",)


def test_front_matter_may_give_any_name(tmp_path):
    text = f"---\nkind: opposition\ngroup: birch\nopposes: alder\n---\n{BODY}"
    assert opposed_group(read_document(write(tmp_path, {"o.md": text}) / "o.md")) == ("alder",)


def checked(*arguments):
    done = grader("check", *arguments, "--json")
    findings = json.loads(done.stdout)["findings"]
    return done.returncode, {finding["code"]: finding["message"] for finding in findings}


@pytest.mark.parametrize("title", ["Opposition på grupp 7", "Om grupp 7:s arbete"])
def test_check_takes_an_opposition_as_one(tmp_path, title):
    status, found = checked(write(tmp_path, {"text.md": f"# {title}\n\n{BODY}"}) / "text.md")
    assert (status, list(found)) == (0, ["opposition-taken", "opposition-about"])
    assert found["opposition-about"].endswith("about group 7.")


def test_beside_a_report_it_is_the_report_that_is_checked(tmp_path):
    write(tmp_path, {"opposition.md": f"# Opposition\n\n{BODY}"})
    shutil.copy(ROOT / "submissions/example-21-report/report.pdf", tmp_path)
    assert "report-taken" in checked(tmp_path, "--data", "optdigits")[1]
    assert "opposition-taken" in checked(tmp_path, "--as", "opposition")[1]


def test_in_a_course_its_place_and_its_page_limit_count(tmp_path):
    make_course(tmp_path, "[opposition]\npage_limit = 2")
    write(tmp_path, {"oppositions/3/text.md": ANSWER * 45})
    assert list(checked(tmp_path / "oppositions/3")[1]) == [
        "opposition-not-placed",
        "opposition-taken",
    ]

"""Whose words a report's are, which of its sections are empty, and how long a Word file is."""

import re
import shutil
import subprocess

import pytest
import scipy.io
from weasyprint import HTML

from grader.data.embedded import EMBEDDED
from grader.judge.answers import Answers
from grader.read.documents.document_formats import read_document
from grader.report.points import REPORT_CHECKS, suggest
from grader.report.writing.authorship import own_sentences
from grader.settings import Settings
from grader.wording import LANGUAGES, Wording
from grader.write.draft.drafting import Authors, draft
from grader.write.render.rendering import render
from tests.report.producers import Heading, Report, as_docx, docx_of, produce
from tests.report.whole_reports import PARAGRAPHS
from tests.support import assess, codes, grader, questions

PROMPT = re.compile(r"^> TODO .*$", re.MULTILINE)
OWN = "Slarvigt skrivna nior liknar fyror, eftersom öglan ofta är öppen upptill."


def drafted(folder, answers, language, methods):
    folder.mkdir()
    results = {method: answers.predictions(method, answers.default_dim) for method in methods}
    scipy.io.savemat(folder / "results.mat", results)
    found, wording = assess(folder, answers), Wording(language)
    return draft(found, answers.dataset, folder / "out", wording, Settings(), Authors("9")).markdown


@pytest.fixture(scope="module")
def drafts(digits, tmp_path_factory):
    home = tmp_path_factory.mktemp("drafts")
    methods = {"sv": ["subspace"], "en": ["centroid", "nearest"]}
    return {key: drafted(home / key, digits, key, methods[key]) for key in LANGUAGES}


def rewritten(source, folder, prompt, form="md"):
    """The draft with other text for its prompts, as the group would hand it in."""
    path = shutil.copytree(source.parent, folder / "work") / source.name
    path.write_text(PROMPT.sub(prompt, source.read_text(encoding="utf-8")), encoding="utf-8")
    made = path if form == "md" else render(path, form).path
    if form == "tex":
        command = ["pdflatex", "-interaction=nonstopmode", made.name]
        subprocess.run(command, cwd=made.parent, check=True, capture_output=True)
    return made.with_suffix(".pdf") if form == "tex" else made


def empty(assessment):
    return [f.values["heading"] for f in assessment.findings if f.code == "section-empty"]


def states(assessment):
    return {check: suggest(check, assessment).state for check in REPORT_CHECKS}


@pytest.mark.parametrize(
    ("language", "form"),
    [("sv", "pdf"), ("sv", "tex"), ("en", "pdf"), ("en", "docx"), ("en", "md")],
)
def test_a_draft_without_its_prompts_has_no_words_of_the_groups(
    drafts, digits, tmp_path, language, form
):
    path = rewritten(drafts[language], tmp_path, "", form)
    assert own_sentences(read_document(path)) == []
    found = assess(path, digits, group=9)
    assert questions(found) == ["section-empty"] * 2
    (note,) = [finding for finding in found.findings if finding.code == "report-drafted"]
    assert note.values["sentences"] > 20
    assert bool(note.values["pages"]) == bool(note.values["boxes"]) == (path.suffix == ".pdf")
    assert [check for check, state in states(found).items() if state == "not-met"] == [
        "own-class",
        "conclusions",
    ]
    method = suggest("method", found)
    assert (method.state, method.reasons[0].code) == ("unknown", "point-drafted")
    assert {"formula", "picture"} & {place.kind for place in method.places}
    assert all(place.is_drafted for place in method.places)


@pytest.mark.parametrize("form", ["md", "pdf"])
def test_what_the_group_adds_is_its_own(drafts, digits, tmp_path, form):
    path = rewritten(drafts["sv"], tmp_path, OWN, form)
    count = len(PROMPT.findall(drafts["sv"].read_text(encoding="utf-8")))
    assert own_sentences(read_document(path)) == [OWN] * count
    found = assess(path, digits, group=9)
    assert questions(found) == []
    assert "not-met" not in states(found).values()


def test_a_word_in_the_place_of_each_prompt_is_no_conclusion(drafts, digits, tmp_path):
    found = assess(rewritten(drafts["en"], tmp_path, "Good."), digits)
    assert (empty(found), states(found)["conclusions"]) == ([], "not-met")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_prompt_without_its_todo_is_still_the_drafts(drafts, digits, tmp_path, language):
    path = rewritten(drafts[language], tmp_path, lambda found: found[0].removeprefix("> TODO "))
    assert own_sentences(read_document(path)) == []
    assert len(empty(assess(path, digits))) == 2


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_draft_on_other_data(tmp_path, language):
    answers = Answers(EMBEDDED["vegetables"]())
    path = drafted(tmp_path / "work", answers, language, ["subspace"])
    assert own_sentences(read_document(path)) == []
    assert "wrong-fact" not in codes(assess(path, answers))


def test_a_short_sentence_like_the_drafts_is_the_groups_own(checked, digits, tmp_path):
    text = "The centroid method classified 526 of the 597 digits correctly."
    assert "report-drafted" not in codes(checked(text, digits))
    assert own_sentences(read_document(tmp_path / "report.md")) == [text]


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("# Metod|Text här.|# Diskussion|# Slutsats|# Källor|En bok.", ["Diskussion", "Slutsats"]),
        ("# Introduction|# Method|Some text.", ["Introduction"]),
        ("# 2 Method|# 2.1 Training|# 2.2 Testing|Some text.", ["2.1 Training"]),
        ("# 2 Method|# 2.1 Training|# 3 Results|Some text.", ["2 Method"]),
        ("# Method|## Centroid|## Nearest neighbour|Some text.", ["Centroid"]),
        ("# Conclusions|> TODO Write.", ["Conclusions"]),
        ("# 4. Diskussion|# 4.1 Slutsats|Text här.", []),
        ("# Metod|## Teori|Text här.", []),
        ("# Inledning|## Teori|Text här.|# Metod|Text här.", []),
        ("# Results|## Our digit|Some text.", []),
        ("# Method|$$A = U S V^T$$|# Results|![A chart](a.png)|# Discussion|Some text.", []),
        ("# Results|![](a.png)|# Discussion|Some text.", []),
        ("# Diskussion|Text här.|Slutsats: Det gick bra.", []),
        ("# Metod|# Resultat|# Metod|Text här.|# Resultat|Text här.", []),
        ("# A title|# Another line|# Introduction|Some text.", []),
    ],
)
def test_empty_sections(checked, digits, text, headings):
    assert empty(checked(text.replace("|", "\n\n"), digits)) == headings


def test_a_table_is_content(checked, digits):
    text = "# Results\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n# Discussion\n\nSome text."
    assert empty(checked(text, digits)) == []


def test_the_number_of_a_heading_is_no_result(checked, digits):
    assert questions(checked("# 4.1 The errors\n\nThey are few.", digits)) == []


def test_a_drawing_with_no_caption_is_content(tmp_path, digits):
    def found(under):
        html = f"<h2>Method</h2>{under}<h2>Discussion</h2><p>{OWN}"
        HTML(string=html).write_pdf(tmp_path / "report.pdf")
        return empty(assess(tmp_path / "report.pdf", digits))

    assert found("") == ["Method"]
    assert found("<svg width=200 height=90><rect width=200 height=90 /></svg>") == []


def test_a_word_file_is_asked_about_only_past_the_limit(tmp_path, digits):
    """LibreOffice counts the pages that it really has."""
    text = " ".join(PARAGRAPHS["sv"]["aim"] + PARAGRAPHS["sv"]["why"])
    reports = [
        Report(
            f"report-{count}-{columns}", [Heading("Metod"), *[text] * count], "libreoffice", columns
        )
        for count in (10, 22, 25, 45, 70)
        for columns in (1, 2)
    ]
    asked = {
        (
            read_document(pdf).pages,
            "report-seems-long" in questions(assess(pdf.with_suffix(".docx"), digits)),
        )
        for pdf in produce(reports, tmp_path).values()
    }
    assert {is_asked for pages, is_asked in asked if pages <= 2} == {False}
    assert {is_asked for pages, is_asked in asked if pages >= 4} == {True}


def test_page_breaks_and_pictures_take_room(tmp_path, digits):
    text = f"<w:p><w:r><w:t>{OWN}</w:t></w:r></w:p>"
    picture = (
        '<w:drawing><w:inline><w:extent w:cx="5000000" w:cy="8000000"/></w:inline></w:drawing>'
    )
    for filling in ('<w:br w:type="page"/>', picture):
        (tmp_path / "rapport.docx").write_bytes(
            docx_of(f"{text}<w:p><w:r>{filling}</w:r></w:p>" * 3)
        )
        assert "report-seems-long" in questions(assess(tmp_path / "rapport.docx", digits))


def test_the_page_limit_on_the_command_line(tmp_path):
    report = Report("rapport", [Heading("Metod"), *[OWN * 8] * 50])
    (tmp_path / "rapport.docx").write_bytes(as_docx(report))
    pdf = produce([report], tmp_path)["rapport"]
    for path, code in ((pdf, "report-too-long"), (tmp_path / "rapport.docx", "report-seems-long")):
        check = ("check", path, "--data", "optdigits", "--json")
        assert code in grader(*check).stdout
        assert code not in grader(*check, "--page-limit", 9).stdout

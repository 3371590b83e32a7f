"""Which document is the report, and what is said about every file that is not checked."""

import zipfile

import pytest
from PIL import Image
from weasyprint import HTML

from grader.course.intake.collecting import collect
from grader.handin.files import open_hand_in
from grader.levels import level_of
from grader.report.choosing import MOST_DOCUMENTS, choose
from grader.report.other_files import not_read
from grader.report.outline import report_file
from grader.wording import LANGUAGES, Wording
from tests.course.support import download, make_course, predictions, write
from tests.report import samples
from tests.report.producers import Report, as_docx, as_html, as_markdown
from tests.support import assess, codes, grader

PAGE = "<p style='break-before: page'>More text."
SHORT = """<h1>Handwritten digits</h1><h2>Introduction</h2><p>We classify digits by centroids.
<h2>Method</h2><p>The nearest mean decides.<h2>Results</h2><p>We got 71.3% right."""
BY_TASK = """<h2>Task 1</h2><p>We implemented the centroid method for the handwritten digits.
<h2>Task 2</h2><p>It classifies 71.3% of the test set correctly."""
SCHOLARLY = """<h2>Abstract</h2><p>In this paper we propose a classifier for handwritten digits.
<h2>1 Introduction</h2><p>We follow Simard et al. [12].<h2>2 Method</h2><p>We use the SVD.
<h2>3 Results</h2><p>Our subspace method classifies 71.3% correctly.<h2>4 Conclusion</h2>
<p>It works.<h2>References</h2><p>[12] A paper."""
FOREIGN = {
    "assignment": """<h1>Miniprojekt</h1><p>Ni ska klassificera siffror med centroidmetoden, som
        ger 71,3 % rätt. Er rapport ska ha dessa delar, och ni lämnar in den på fredag.
        <h2>Inledning</h2><h2>Metod</h2><h2>Resultat</h2><h2>Diskussion</h2>""",
    "assignment in commands": """<h1>Project 2</h1><h2>Background</h2><p>Digits are classified.
        <h2>Method</h2><p>Implement the centroid method. Write a function for it.
        <h2>Results</h2><p>About 71.3% is right. Discuss the errors. Submit a PDF.""",
    "lecture": f"<h1>Lecture 7: Classification</h1>{SHORT}",
    "lecture with no title": f"""{SHORT}<p>Definition 1. A centroid is a mean.
        <p>Theorem 2. It is the nearest point.<p>Exercise 3. Prove it.""",
    "paper": f"<h1>Digits</h1><p>Journal of Examples, vol. 3, doi 10.0000/1{SCHOLARLY}",
    "opposition": f"<h1>Oppositionsrapport</h1>{SHORT}",
    "opposition with no title": """<h2>Inledning</h2><p>Vi har läst om siffrorna.<h2>Metod</h2>
        <p>Gruppen har valt centroidmetoden.<h2>Resultat</h2><p>Författarna får 71,3 % rätt.
        <h2>Diskussion</h2><p>Rapporten är tydlig, men vi saknar en tabell.""",
    "slides": f"<style>@page {{size: A4 landscape}}</style>{SHORT}",
}


def pdf(html):
    return HTML(string=html).write_pdf()


@pytest.fixture(scope="module")
def report(digits):
    writer = samples.Writer(digits, 1, "sv", slips=0)
    return Report("report", samples.around(writer, samples.with_predicted_counts(writer)))


@pytest.fixture(scope="module")
def report_pdf(report):
    return pdf(as_html(report))


def told(findings):
    """Each finding's level and English text. It must have words in every language."""
    texts = {language: list(map(Wording(language).located, findings)) for language in LANGUAGES}
    return list(zip(map(level_of, findings), texts["en"], strict=True))


def chosen(folder, files):
    """The report's name, the names of those checked beside it, and what is said."""
    with open_hand_in(write(folder, {"main.m": "x = 1;", **files})) as hand_in:
        choice = choose(hand_in)
    also = [file.name for file, _ in choice.also]
    return choice.report and choice.report[0].name, also, told(choice.findings)


@pytest.mark.parametrize(
    "name",
    ["rapport_efter_opposition", "efter opposition", "redovisning", "projektbeskrivning", "notes"],
)
def test_a_report_is_one_under_any_name(tmp_path, report_pdf, name):
    assert chosen(tmp_path, {f"{name}.pdf": report_pdf}) == (f"{name}.pdf", [], [])


@pytest.mark.parametrize(
    "html",
    [SHORT, f"<h1>Report, revised after opposition</h1>{SHORT}", f"<p>Group 4{SCHOLARLY}", BY_TASK],
    ids=["plain", "after opposition", "written as a paper", "with headings of its own"],
)
def test_a_long_report_is_checked(tmp_path, digits, html):
    write(tmp_path, {"Digits.pdf": pdf(html + PAGE * 14), "a.csv": predictions(digits)})
    found = assess(tmp_path, digits)
    assert report_file(found.findings) == "Digits.pdf"
    assert "report-too-long" in codes(found, "error")


@pytest.mark.parametrize("kind", FOREIGN)
def test_what_others_wrote_is_named_and_never_held_against_a_group(
    tmp_path, digits, report_pdf, kind
):
    write(tmp_path, {"a.pdf": pdf(FOREIGN[kind] + PAGE * 3), "a.csv": predictions(digits)})
    found = assess(tmp_path, digits)
    assert (found.verdict, report_file(found.findings)) == ("correct", None)
    (question,) = (finding for finding in found.findings if finding.question)
    assert (question.source.file, question.values["kind"]) == ("a.pdf", kind.split()[0])

    taken, _, [(level, text)] = chosen(tmp_path, {"b.pdf": report_pdf})
    assert (taken, level) == ("b.pdf", "question" if kind == "slides" else "note")
    assert "a.pdf" in text


@pytest.mark.parametrize("kind", ["opposition", "opposition with no title", "assignment"])
def test_the_word_report_in_a_name_does_not_make_one(tmp_path, kind):
    name = "oppositionsrapport.pdf" if kind != "assignment" else "rapport, instruktioner.pdf"
    assert chosen(tmp_path, {name: pdf(FOREIGN[kind])})[0] is None


def test_the_name_breaks_a_tie(tmp_path):
    taken, _, [(level, text)] = chosen(tmp_path / "a", {"simard.pdf": pdf(SCHOLARLY)})
    assert (taken, level) == (None, "question") and "71.3%" in text
    assert chosen(tmp_path / "b", {"report.pdf": pdf(SCHOLARLY)})[0] == "report.pdf"


def test_a_page_of_a_textbook_is_not_taken(tmp_path):
    html = BY_TASK.replace("We implemented", "We can now apply").replace("Task ", "10.")
    taken, _, [(level, _)] = chosen(tmp_path, {"digits.pdf": pdf(html + PAGE * 9)})
    assert (taken, level) == (None, "question")


def test_notes_are_a_question_only_for_results_that_the_report_lacks(tmp_path):
    files = {"report.pdf": pdf(SHORT), "README.md": "Run main.m.", "notes.md": "Digits: 71,3 %"}
    assert chosen(tmp_path, files)[2] == [("note", "Not checked: README.md and notes.md (notes).")]
    [(level, text), _] = chosen(tmp_path, {"notes.md": "# Log\n\nDigits: 88,2 % right"})[2]
    assert level == "question" and text.startswith("notes.md:3: ") and "88,2 %" in text


@pytest.mark.parametrize("name", ["rapport.docx", "rapport.md", "text/Grupp 3.docx"])
@pytest.mark.parametrize(
    "change",
    [None, ("93,2 sek", "83,2 sek"), ("Den klass som ger minst", "Gruppen vars bas lämnar störst")],
    ids=["same", "number", "words"],
)
def test_another_format_is_checked_too_if_it_differs(tmp_path, report, report_pdf, name, change):
    blocks = [b.replace(*change) if change and isinstance(b, str) else b for b in report.blocks]
    make = as_docx if name.endswith(".docx") else as_markdown
    files = {"rapport.pdf": report_pdf, name: make(Report("copy", blocks))}
    taken, also, [(level, text)] = chosen(tmp_path, files)
    assert (taken, also) == ("rapport.pdf", [name] if change else [])
    assert level == ("warning" if change else "note") and name in text


def test_cells_that_have_changed_places_are_a_difference(tmp_path):
    text = "# Resultat\n\n| Siffra | Rätt |\n| - | - |\n| 0 | {} |\n| 1 | {} |\n"
    html = (
        SHORT
        + "<h1>Resultat</h1><table><tr><td>Siffra<td>Rätt<tr><td>0<td>58<tr><td>1<td>47</table>"
    )
    for cells, also in (((58, 47), []), ((47, 58), ["rapport.md"])):
        files = {"rapport.pdf": pdf(html), "rapport.md": text.format(*cells)}
        assert chosen(tmp_path, files)[1] == also


def test_the_three_formats_of_a_draft_are_one_report(tmp_path, digits):
    write(tmp_path, {"results.csv": predictions(digits, "subspace", 7)})
    out = tmp_path / "draft"
    grader("draft", tmp_path / "results.csv", "--out", out, "--data", "optdigits", "--lang", "sv")
    grader("render", out / "report.md", "--to", "docx")
    taken, also, [(_, text)] = chosen(out, {})
    assert (taken, also) == ("report.pdf", []) and "report.docx and report.md" in text


def test_the_pdf_is_taken_though_only_the_word_file_is_called_report(tmp_path, report, report_pdf):
    files = {"Grupp 3.pdf": report_pdf, "rapport.docx": as_docx(report)}
    assert chosen(tmp_path, files)[0] == "Grupp 3.pdf"


def test_a_draft_is_a_note_and_a_second_report_a_question(tmp_path, report, report_pdf):
    draft = as_markdown(report).replace("93,2", "83,2")
    files = {"rapport.pdf": report_pdf, "rapport utkast.md": draft, "grupp 4.pdf": pdf(SHORT)}
    taken, also, [(first, question), (second, note)] = chosen(tmp_path, files)
    assert (taken, also, first, second) == ("rapport.pdf", [], "question", "note")
    assert "grupp 4.pdf" in question and "rapport utkast.md" in note


def test_a_scan_is_a_question_unless_there_is_a_report(tmp_path, report_pdf):
    for name in ("inlamning.pdf", "fig1.pdf"):
        Image.new("L", (60, 80), 200).save(tmp_path / name)
    assert [level for level, _ in chosen(tmp_path, {})[2]] == ["question", "note"]
    [(level, text)] = chosen(tmp_path, {"rapport.pdf": report_pdf})[2]
    assert level == "note" and "inlamning.pdf and fig1.pdf" in text


def test_documents_past_the_limit_are_named(tmp_path):
    files = {f"{number:02}.md": "Nothing much." for number in range(MOST_DOCUMENTS + 1)}
    (level, text), _ = chosen(tmp_path, files)[2]
    assert level == "question" and f"{MOST_DOCUMENTS}.md" in text


@pytest.mark.parametrize(
    ("names", "has_report", "levels"),
    [
        ("a.png b.JPG c.png", False, ["question"]),
        ("a.png b.JPG rapport.pdf", True, ["note"]),
        ("rapport.doc main.m", False, ["question"]),
        ("rapport.pages/Index/a.iwa rapport.pages/preview.jpg", False, ["question"]),
        ("rapport.odt rapport.pdf", True, ["note"]),
        ("rapport.odt bilaga.pdf", True, ["question"]),
        ("rapport.tex fig/a.png", False, ["question", "note"]),
        ("report.tex main.pdf talk.pptx a.fig", True, ["note"] * 3),
        ("allt.rar", False, ["question"]),
        ("kod.7z rapport.pdf", True, ["question"]),
        ("old.tar.gz main.m rapport.pdf", True, ["warning"]),
        ("a.fig", False, ["question"]),
        ("a.fig main.m", False, ["note"]),
        ("main.m main.asv a.mat", False, []),
    ],
)
def test_files_that_are_not_read(tmp_path, names, has_report, levels):
    with open_hand_in(write(tmp_path, dict.fromkeys(names.split(), "x"))) as hand_in:
        assert [level for level, _ in told(not_read(hand_in, has_report))] == levels


def test_many_pictures_are_one_finding(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for number in range(30):
            archive.writestr(f"{number:02}.png", "x")
    with open_hand_in(tmp_path / "a.zip") as hand_in:
        [(_, text)] = told(not_read(hand_in, has_report=True))
    assert text.startswith("00.png: Not read, and nor are 01.png") and "and 21 more" in text


def test_collect_takes_a_report_that_is_named_after_the_opposition(tmp_path, report_pdf):
    names = ("1/rapport_efter_opposition.pdf", "2/Efter opposition.pdf", "3/opposition.pdf")
    sent = download(tmp_path, dict.fromkeys(names, report_pdf))
    done = collect(make_course(tmp_path / "course"), sent)
    assert (done.new, done.oppositions) == (["1", "2"], ["3"])

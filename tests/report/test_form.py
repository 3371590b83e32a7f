"""The form of a report, what it says for a reader who wants to repeat it, and which file it is."""

import io
import subprocess
import zipfile

import msgspec
import pypdfium2
import pypdfium2.raw as pdfium
import pytest
from PIL import Image
from weasyprint import HTML

from grader.report import outline
from grader.report.highlight import highlighted, page_pictures
from grader.report.outline import items
from grader.results import Assessment
from grader.wording import LANGUAGES, Wording
from tests.report import samples
from tests.report.producers import Report, as_docx, as_html, as_markdown, docx_of
from tests.support import ROOT, assess, codes, grader, questions

RIGHT = ROOT / "submissions/example-21-report"
WRONG = ROOT / "submissions/example-22-report-with-slips"
ASSIGNMENT = (
    """<h1>Miniprojekt</h1><p>Ni ska klassificera siffror med centroidmetoden, som ger 71,3 %
rätt. Er rapport ska ha dessa delar, och ni lämnar in den på fredag.<h2>Inledning</h2><h2>Metod</h2>
<h2>Resultat</h2>"""
    + "<p style='break-before: page'>Mer text." * 3
)
OPPOSITION = (
    "<h1>Opposition på grupp 4</h1><h2>Metod</h2><h2>Resultat</h2><p>Vi har läst om siffrorna."
)
SLIDES = """<style>@page {size: A4 landscape}</style><h2>Metod</h2><h2>Resultat</h2>
<p>Vi klassificerar siffror med SVD i tre steg."""


def pdf(path, html):
    HTML(string=html).write_pdf(path)
    return path


@pytest.fixture(scope="module")
def report(digits):
    writer = samples.Writer(digits, 1, "sv", slips=0)
    return Report("report", samples.around(writer, samples.with_predicted_counts(writer)))


def values_of(assessment, code):
    return [finding.values for finding in assessment.findings if finding.code == code]


def test_the_page_limit_is_an_error(tmp_path, digits, report):
    page = "<p style='break-before: page'>"
    path = pdf(tmp_path / "rapport.pdf", as_html(report) + f"{page}Mer.{page}Ännu mer.")
    assert values_of(assess(path, digits), "report-too-long") == [{"pages": 3, "limit": 2}]
    assert assess(path, digits).verdict == "incorrect"
    assert assess(path, digits, page_limit=3).verdict == "correct"
    path = pdf(tmp_path / "rapport.pdf", as_html(report) + f"{page}Mer.{page}&nbsp;")
    assert assess(path, digits).verdict == "correct"


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".md"])
def test_a_whole_report_is_clean_in_every_format(tmp_path, digits, report, suffix):
    path = tmp_path / f"grupp{suffix}"
    makers = {
        ".pdf": lambda: HTML(string=as_html(report)).write_pdf(),
        ".docx": lambda: as_docx(report),
        ".md": lambda: as_markdown(report).replace("\n", "\r\n").encode("cp1252"),
    }
    path.write_bytes(makers[suffix]())
    found = assess(path, digits)
    assert (found.verdict, codes(found, "warning")) == ("correct", questions(found))
    items = {item["item"]: item for item in outline.items(found.findings)}
    assert list(items) == list(outline.ITEMS)
    assert items["decision"]["quote"] == "Den klass som ger minst residual väljs."
    assert items["decision"]["page"] == (1 if suffix == ".pdf" else None)


def test_what_is_missing_is_never_an_error(checked, digits):
    found = checked("# Metod\n\nVi använde underrumsmetoden.\n\n# Källor\n", digits)
    assert codes(found, "error") == []
    assert [item["item"] for item in outline.items(found.findings) if item["found"]] == ["methods"]
    assert values_of(found, "report-sections-missing") == [
        {"sections": ["introduction", "results", "discussion", "conclusions"]}
    ]
    assert {"report-no-figures", "report-no-references"} <= set(codes(found))


def test_captions_and_references_that_are_not_there(checked, digits):
    text = "Se figur 2 och källan [3].\n\nFigur 1: Siffror.\n\n# Referenser\n\n[1] En bok."
    assert {"report-caption-missing", "report-citation-missing"} <= set(
        codes(checked(text, digits))
    )
    assert "report-no-captions" in codes(checked("Siffror.\n\n![](a.png)", digits))


def test_the_report_is_picked_from_a_folder(tmp_path, digits, report):
    for name, html in {"a.pdf": ASSIGNMENT, "b.pdf": OPPOSITION, "c.pdf": SLIDES}.items():
        pdf(tmp_path / name, html)
    (tmp_path / "README.md").write_text("# Resultat\n\nCentroidmetoden gav 71,3 % rätt.")
    without = assess(tmp_path, digits)
    assert (outline.report_file(without.findings), codes(without, "error")) == (None, [])
    assert "report-not-one" in codes(assess(tmp_path / "a.pdf", digits))

    pdf(tmp_path / "d.pdf", as_html(report))
    (tmp_path / "d.md").write_text(as_markdown(report))
    found = assess(tmp_path, digits)
    assert (found.verdict, outline.report_file(found.findings)) == ("correct", "d.pdf")
    told = " ".join(map(Wording().located, found.findings))
    assert all(name in told for name in ("a.pdf", "b.pdf", "c.pdf", "README.md"))


def test_the_corrected_report_wins_over_a_draft(tmp_path, digits, report):
    for name in ("rapport utkast.md", "rapport.md", "slutrapport.md"):
        (tmp_path / name).write_text(as_markdown(report))
    assert outline.report_file(assess(tmp_path, digits).findings) == "slutrapport.md"


def scanned(path):
    Image.new("L", (600, 800), 200).save(path, "PDF")


def encrypted(path):
    source = path.with_name("source") / "rapport.txt"
    source.parent.mkdir()
    source.write_text("Secret")
    options = (
        '{"EncryptFile":{"type":"boolean","value":"true"},'
        '"DocumentOpenPassword":{"type":"string","value":"x"}}'
    )
    profile = f"-env:UserInstallation={source.parent.as_uri()}/office"
    command = ["soffice", profile, "--headless", "--convert-to", f"pdf:writer_pdf_Export:{options}"]
    subprocess.run([*command, source], cwd=path.parent, check=True, capture_output=True)


def swelling(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (33 << 20))


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("rapport.pdf", scanned, "scanned"),
        ("rapport.pdf", encrypted, "encrypted"),
        ("rapport.pdf", lambda path: path.write_bytes(b"%PDF-1.7\n1 0 obj"), "damaged"),
        ("rapport.pdf", lambda path: path.write_bytes(b""), "empty"),
        ("rapport.docx", lambda path: path.write_bytes(b"PK\3\4"), "damaged"),
        ("rapport.docx", swelling, "too-large"),
    ],
)
def test_a_file_that_cannot_be_read_is_unchecked(tmp_path, digits, name, make, reason):
    make(tmp_path / name)
    found = assess(tmp_path / name, digits)
    assert found.verdict == "unchecked"
    assert [values["reason"] for values in values_of(found, "unreadable")] == [reason]


def test_deleted_text_in_word_does_not_count(tmp_path, digits):
    right = 100 * digits.score("centroid").correct / 597
    runs = (
        "<w:r><w:t>Centroidmetoden gav </w:t></w:r><w:del><w:r><w:t>7</w:t></w:r></w:del>"
        f"<w:ins><w:r><w:t>{right:.2f} % rätt.</w:t></w:r></w:ins>"
    )
    (tmp_path / "rapport.docx").write_bytes(docx_of(f"<w:p>{runs}</w:p>"))
    found = assess(tmp_path / "rapport.docx", digits)
    assert [(result.method, result.correct) for result in found.results] == [
        ("centroid", digits.score("centroid").correct)
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_copy_highlights_each_wrong_number(tmp_path, digits, language):
    stored = msgspec.json.encode(assess(WRONG, digits))
    assessment = msgspec.json.decode(stored, type=Assessment)
    original = WRONG / outline.report_file(assessment.findings)
    copy = tmp_path / "copy.pdf"
    copy.write_bytes(highlighted(original, assessment, Wording(language)))

    under = []
    for page in pypdfium2.PdfDocument(copy):
        for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
            annotation, box = pdfium.FPDFPage_GetAnnot(page.raw, index), pdfium.FS_RECTF()
            pdfium.FPDFAnnot_GetRect(annotation, box)
            assert pdfium.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0) > 40
            inner = (box.left + 1, box.bottom + 2, box.right - 1, box.top - 2)
            under.append(page.get_textpage().get_text_bounded(*inner).strip(" %\xa0"))
    wrong, asked = (samples.flagged(assessment, level) for level in ("error", "question"))
    assert (len(wrong), len(asked)) == (3, 1)
    assert {*wrong, *asked} <= set(under)
    plain, marked = (Image.open(io.BytesIO(page_pictures(path)[0])) for path in (original, copy))
    (tmp_path / "z.pdf").write_bytes(original.read_bytes())
    assert outline.report_file(assess(tmp_path, digits).findings) == "z.pdf"
    assert plain.width == marked.width == 900
    assert plain.tobytes() != marked.tobytes()


def test_the_examples_on_the_command_line():
    right, wrong = (grader("check", path, "--data", "optdigits") for path in (RIGHT, WRONG))
    assert (right.returncode, wrong.returncode) == (0, 1)
    assert "warning" not in right.stdout


def test_a_result_gives_neither_the_rule_nor_d(checked, digits):
    text = """# Metod

Vi använde underrumsmetoden. De 10 första singulärvärdena står för 85 % av energin.
Treorna klassificerades bra med närmaste granne, och felen togs för femmor.
"""
    items = outline.items(checked(text, digits).findings)
    assert [item["item"] for item in items if item["found"]] == ["methods"]


def test_the_last_heading_of_a_table_is_not_run_into_its_caption(tmp_path, digits):
    rows = "".join(f"| {digit} | {20 + digit} |\n" for digit in range(10))
    path = tmp_path / "report.md"
    path.write_text(f"| Siffra | Rätt |\n| - | - |\n{rows}\nTabell: Utfall.\n", encoding="utf-8")
    findings = assess(path, digits).findings
    assert {item["item"]: item["found"] for item in items(findings)}["per-class"]


def test_the_terminal_shows_a_few_of_many_prompts(tmp_path):
    prompts = "".join(f"TODO Write part {part}.\n\n" for part in "abcdefg")
    (tmp_path / "report.md").write_text(f"# Results\n\nText.\n\n{prompts}")
    brief, whole = (grader("check", tmp_path, *more).stdout for more in ((), ("--details",)))
    assert (brief.count("Write part"), whole.count("Write part")) == (3, 7)
    assert "More prompts are left (4)" in brief


@pytest.mark.parametrize(("head", "is_told"), [("Grupp 6", True), ("Grupp 2", False), ("", False)])
def test_a_report_that_is_headed_with_another_group(checked, digits, head, is_told):
    found = checked(f"# Siffror\n\n{head}\n\n## Resultat\n\nBra.", digits, group=2)
    assert any(one.code == "report-other-group" for one in found.findings) == is_told

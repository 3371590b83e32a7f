import io
import os
import re
import shutil
import subprocess
import zipfile

import pypdfium2
import pytest
from PIL import Image
from selenium.webdriver import Keys

from tests.course.support import pdf_pages, predictions, questioned_hand_ins, write
from tests.test_advice import ADVICE
from tests.web.support import EXAMPLES, MARKUP

OURS, THEIRS = "#checking .drop", ".drop:has([name=theirs])"
REPORT = EXAMPLES / "example-22-report-with-slips" / "rapport.pdf"
RIGHT_REPORT = EXAMPLES / "example-21-report" / "report.pdf"
PHONE = (390, 700)


def test_from_results_to_the_draft(browser, students, digits, tmp_path):
    name = "<img src=x onerror=alert(1)>.csv"
    write(tmp_path, {name: predictions(digits, changed=3), "work/right.csv": predictions(digits)})
    browser.get(students.link())
    browser.one("#draft").click()
    browser.shows("[role=alert]", "Choose your files first.")

    browser.one("[name=files]").send_keys(str(tmp_path / name))
    browser.shows(".outcome h2", "incorrect")
    browser.shows(".outcome .source", name)
    assert len(browser.all("img.digit")) == 3
    assert not browser.all("img[src=x]")
    browser.one(".chosen button").click()
    browser.until(lambda: not browser.all(".outcome"))

    browser.drop(OURS, tmp_path / "work")
    browser.one(".outcome.correct")
    browser.one("[name=group]").send_keys("13")
    browser.one("[name=members]").send_keys(f"Åsa {MARKUP}", Keys.ENTER)
    with zipfile.ZipFile(io.BytesIO(browser.downloaded("report-draft.zip"))) as archive:
        names, page = archive.namelist(), pdf_pages(archive.read("report.pdf"))[0]
        word = zipfile.ZipFile(io.BytesIO(archive.read("report.docx"))).read("word/document.xml")
    assert {"report.md", "figures/data.png"} <= set(names)
    assert "Åsa <script>alert(1)</script>" in page
    assert b"&lt;script&gt;" in word
    assert str(digits.score("centroid").correct).encode() in word


def test_the_opposition_sheet(browser, students, digits, tmp_path):
    write(tmp_path, {"results.csv": predictions(digits, "nearest")})
    browser.get(students.link(lang="sv"))
    browser.drop(OURS, tmp_path / "results.csv")
    browser.one(".outcome.correct")
    browser.drop(THEIRS, EXAMPLES / "example-21-report" / "report.pdf")
    browser.one("#oppose").click()
    with zipfile.ZipFile(io.BytesIO(browser.downloaded("opposition.zip"))) as archive:
        assert {"opposition.md", "opposition.pdf", "opposition.docx"} <= set(archive.namelist())
        (sheet,) = pdf_pages(archive.read("comparison.pdf"))
    for score in (digits.score("nearest"), digits.score("subspace", 7)):
        assert f"{100 * score.correct / 597:.1f}".replace(".", ",") in sheet


def chosen(browser, zone=OURS):
    return [text.rstrip("×\n") for text in browser.texts(f"{zone} .chosen li")]


def settled(browser, verdict, checked):
    browser.shows(f"#outcome:not(.is-stale) .outcome.{verdict} .checked", checked)


def saved_anew(path, content):
    """A second later, as a browser tells a change by the file's time."""
    before = path.stat().st_mtime
    path.write_text(content)
    os.utime(path, (before + 5, before + 5))


def test_a_new_report_replaces_the_old_and_leaves_the_results(browser, students, digits, tmp_path):
    files = {"rapport.pdf": REPORT.read_bytes(), "rapport_ny.pdf": RIGHT_REPORT.read_bytes()}
    write(tmp_path, files | {"r.csv": predictions(digits)})
    browser.get(students.link())
    browser.drop(OURS, tmp_path / "r.csv")
    browser.drop(OURS, tmp_path / "rapport.pdf")
    settled(browser, "incorrect", "Checked: r.csv and rapport.pdf.")
    browser.drop(OURS, tmp_path / "rapport_ny.pdf")
    settled(browser, "correct", "Checked: r.csv and rapport_ny.pdf.")
    browser.shows("#checking .replaced", "No longer used: rapport.pdf.")
    assert not browser.all(".finding.error")


def test_replaced_results_can_be_kept_and_all_started_over(browser, students, digits, tmp_path):
    write(tmp_path, {"a.csv": predictions(digits), "b.csv": predictions(digits, "nearest")})
    browser.get(students.link())
    browser.one("[name=track]").send_keys("A")
    browser.drop(OURS, tmp_path / "a.csv")
    browser.drop(OURS, tmp_path / "b.csv")
    settled(browser, "unchecked", "Checked: b.csv, as track A.")
    browser.shows(".methods li", "no result")
    browser.one("#checking .keep").click()
    settled(browser, "correct", "a.csv and b.csv")
    browser.drop(THEIRS, REPORT)
    browser.one("#start-over").click()
    browser.until(lambda: not browser.all(".outcome, .chosen li"))
    assert browser.one("[name=track]").get_property("value") == ""


def test_files_that_are_saved_anew_after_a_folder_drop(browser, students, digits, tmp_path):
    wrong = {
        "work/a.csv": predictions(digits, changed=3),
        "work/b.csv": predictions(digits, "nearest", changed=3),
    }
    write(tmp_path, wrong)
    browser.get(students.link())
    browser.drop(OURS, tmp_path / "work")
    settled(browser, "incorrect", "work/a.csv")
    saved_anew(tmp_path / "work/a.csv", predictions(digits))
    saved_anew(tmp_path / "work/b.csv", predictions(digits, "nearest"))
    browser.drop(OURS, tmp_path / "work/a.csv")
    settled(browser, "correct", "Checked: work/a.csv and work/b.csv.")


def test_a_chosen_file_that_has_changed_is_named_and_blocks_nothing(
    browser, students, digits, tmp_path
):
    write(tmp_path, {"a.csv": predictions(digits, changed=3)})
    browser.get(students.link())
    browser.one("[name=files]").send_keys(str(tmp_path / "a.csv"))
    settled(browser, "incorrect", "a.csv")
    saved_anew(tmp_path / "a.csv", predictions(digits))
    browser.one("#check").click()
    browser.shows("#checking [role=alert]", "since you chose it, and left out: a.csv")
    assert not browser.all(".outcome, .chosen li")
    browser.one("[name=files]").send_keys(str(tmp_path / "a.csv"))
    settled(browser, "correct", "a.csv")


def test_the_sheet_is_about_one_named_group(browser, students, digits, tmp_path):
    reports = {"grupp5.pdf": REPORT.read_bytes(), "grupp6.pdf": RIGHT_REPORT.read_bytes()}
    write(tmp_path, reports | {"r.csv": predictions(digits, "nearest")})

    def made():
        browser.one("#oppose").click()
        with zipfile.ZipFile(io.BytesIO(browser.downloaded("opposition.zip"))) as archive:
            return [pdf_pages(archive.read(f"{n}.pdf"))[0] for n in ("comparison", "opposition")]

    browser.get(students.link())
    browser.one("[name=group]").send_keys("3")
    browser.drop(OURS, tmp_path / "r.csv")
    settled(browser, "correct", "r.csv")
    browser.drop(THEIRS, tmp_path / "grupp5.pdf", tmp_path / "grupp6.pdf")
    browser.one("#oppose").click()
    browser.shows("#opposing [role=alert]", "more than one report here: grupp5.pdf and grupp6.pdf")

    browser.drop(THEIRS, tmp_path / "grupp6.pdf")
    browser.until(lambda: chosen(browser, THEIRS) == ["grupp6.pdf"])
    sheet, skeleton = made()
    assert ("Group 3 and Group 6" in sheet, "doubts" in sheet) == (True, False)
    assert "the report of Group 6" in skeleton
    browser.shows("#opposing .made", "The sheet is about Group 6 (grupp6.pdf).")
    browser.one("[name=opposed]").send_keys("ED12")
    assert all("ED12" in text for text in made())


def test_the_same_report_on_both_sides_is_refused(browser, students):
    browser.get(students.link())
    browser.drop(OURS, REPORT)
    settled(browser, "incorrect", "rapport.pdf")
    browser.drop(THEIRS, REPORT)
    browser.one("#oppose").click()
    browser.shows("#opposing [role=alert]", "rapport.pdf is also among your own files")


@pytest.mark.parametrize(("name", "language"), [("foto.jpg", "sv"), ("empty.pdf", "en")])
def test_a_photo_or_an_empty_pdf_gives_a_message_and_no_download(
    browser, students, digits, tmp_path, name, language
):
    Image.new("RGB", (60, 40)).save(tmp_path / "foto.jpg")
    with pypdfium2.PdfDocument.new() as empty:
        empty.new_page(595, 842)
        empty.save(tmp_path / "empty.pdf")
    write(tmp_path, {"r.csv": predictions(digits)})
    browser.resize(*PHONE)
    browser.get(students.link(lang=language))

    def refused(step, button):
        browser.one(button).click()
        browser.shows(f"{step} [role=alert]", name)
        assert browser.is_in_sight(f"{step} [role=alert]")

    browser.drop(OURS, tmp_path / name)
    settled(browser, "unchecked", name)
    refused("#drafting", "#draft")
    browser.drop(THEIRS, REPORT)
    refused("#opposing", "#oppose")
    browser.drop(OURS, tmp_path / "r.csv")
    settled(browser, "correct", "r.csv")
    browser.drop(THEIRS, tmp_path / name)
    refused("#opposing", "#oppose")
    assert not list(browser.downloads.glob("*"))


def test_a_large_file_is_named_in_sight_and_blocks_nothing(browser, students, digits, tmp_path):
    write(tmp_path, {"work/right.csv": predictions(digits), "work/large.mat": bytes(9 << 20)})
    browser.resize(*PHONE)
    browser.get(students.link())
    browser.drop(OURS, tmp_path / "work/large.mat", is_taken=False)
    browser.shows("#checking [role=alert]", "left out: large.mat. The limit is 2 MB")
    assert browser.is_in_sight("#checking [role=alert]")
    browser.drop(OURS, tmp_path / "work/right.csv")
    settled(browser, "correct", "right.csv")
    assert browser.texts("#checking [role=alert]") == [""]
    browser.drop(OURS, tmp_path / "work")
    settled(browser, "correct", "Checked: work/right.csv.")
    browser.shows("#checking [role=alert]", "work/large.mat")
    assert browser.is_in_sight("#checking [role=alert]")


def test_a_folder_with_too_many_files_is_named(browser, students, tmp_path):
    write(tmp_path, {f"all/{number}.txt": "1" for number in range(201)})
    browser.get(students.link())
    browser.drop(OURS, tmp_path / "all", is_taken=False)
    browser.shows("#checking [role=alert]", "Left out: all. The limit is 200 files")
    assert chosen(browser) == []


@pytest.mark.parametrize("language", ["sv", "en"])
def test_no_advice_needs_anything_installed(browser, students, digits, tmp_path, language):
    files = {
        "main.m": "load uspsDigits\nx = size(testDigits);",
        "cut.mat": b"MATLAB 5.0 MAT-file" + bytes(200),
        "cut.xlsx": b"PK\x03\x04 cut",
        "cut.docx": b"PK\x03\x04 cut",
        "short.csv": "\n".join(predictions(digits).split("\n")[:-9] * 2),
    }
    browser.get(students.link(lang=language))
    browser.one("[name=track]").send_keys("B")
    browser.drop(OURS, write(tmp_path / "work", files))
    settled(browser, "unchecked", "main.m")
    (text,) = browser.texts(".outcome")
    assert all(f"work/{name}" in browser.texts(".finding .source") for name in list(files)[1:4])
    assert not ADVICE.search(text)
    assert not re.search(r"[a-z]Error|Exception|BadZip|[Hh]and in (the|its) code|in koden", text)
    assert browser.one(".saving code").text in text


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="GNU Octave is not installed")
def test_the_line_on_the_page_saves_results_that_pass(browser, students, digits, tmp_path):
    browser.get(students.link(lang="sv"))
    code = f"gissning = {digits.predictions('subspace', 6).tolist()};"
    line = browser.one(".saving code").text
    subprocess.run(
        ["octave-cli", "-q", "--eval", code + line], cwd=tmp_path, capture_output=True, check=False
    )
    browser.drop(OURS, tmp_path / "resultat.mat")
    settled(browser, "correct", "resultat.mat")
    browser.shows(".methods", "Underrum, d\xa0=\xa06")


def test_the_language_link_keeps_files_verdict_and_names(browser, students, digits, tmp_path):
    write(tmp_path, {"r.csv": predictions(digits, "subspace", 7)})
    typed = {"group": "13", "dim": "7", "track": "B", "members": "Åsa, Bo", "opposed": "4"}
    browser.get(students.link())
    for name, text in typed.items():
        browser.one(f"[name={name}]").send_keys(text)
    browser.drop(OURS, tmp_path / "r.csv")
    settled(browser, "correct", "Checked: r.csv")
    browser.drop(THEIRS, REPORT)
    for language, checked in (
        ("sv", "Kontrollerat: r.csv, som spår B och d = 7"),
        ("en", "Checked"),
    ):
        browser.one(".languages a").click()
        browser.one(f"html[lang={language}]")
        settled(browser, "correct", checked)
        assert {n: browser.one(f"[name={n}]").get_property("value") for n in typed} == typed
        assert (chosen(browser), chosen(browser, THEIRS)) == (["r.csv"], ["rapport.pdf"])
        assert browser.current_url.endswith(f"lang={language}")


def test_verdict_and_figures_follow_the_chosen_d_on_a_phone(browser, students, digits, tmp_path):
    write(tmp_path, {f"work/d{d}.csv": predictions(digits, "subspace", d) for d in (5, 10)})
    browser.resize(*PHONE)
    browser.get(students.link())
    browser.drop(OURS, tmp_path / "work")
    settled(browser, "correct", "d5.csv")
    browser.shows(".methods", "Subspace, d\xa0=\xa010")
    assert browser.is_in_sight(".outcome h2, .methods")
    browser.one("[name=dim]").send_keys("5", Keys.ENTER)
    settled(browser, "correct", "as d = 5")
    score = digits.score("subspace", 5)
    browser.shows(".methods", f"{score.correct} of 597 right")
    assert browser.texts("#figures .run") == ["Subspace, d\xa0=\xa05"]
    assert browser.texts("#figures b") == list(map(str, [*score.per_class, score.correct]))
    browser.execute_script("arguments[0].scrollIntoView()", browser.one("#figures"))
    assert browser.is_in_sight("#figures li")


@pytest.mark.parametrize(("language", "text"), [("sv", "markerade"), ("en", "highlighted")])
def test_a_report_on_a_phone(browser, students, language, text):
    browser.resize(360, 700)
    browser.get(students.link(lang=language))
    browser.drop(OURS, REPORT)
    browser.shows("#outcome summary", text)
    assert browser.one("img.sheet").get_property("naturalWidth")
    browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert browser.unusable() == []


def test_it_works_without_javascript(browser, students):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        browser.get(students.link())
        browser.one("[name=files]").send_keys(str(REPORT))
        browser.one("#check").click()
        browser.one(".outcome.incorrect")
        browser.one(".languages a").click()
        browser.one("html[lang=sv] #upload")
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})


def test_a_question_stands_apart_from_the_warnings(browser, students, digits, tmp_path):
    write(tmp_path, questioned_hand_ins(digits))
    browser.get(students.link(lang="sv"))
    browser.drop(OURS, tmp_path / "2")
    browser.shows(".outcome.correct h2", "1 öppen fråga")
    assert browser.texts(".finding .badge")[:2] == ["fråga", "varning"]
    browser.shows(".finding.question", "88.2%")

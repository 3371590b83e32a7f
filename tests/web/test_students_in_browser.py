import io
import zipfile

import pytest
from selenium.webdriver import Keys

from tests.course.support import pdf_pages, predictions, questioned_hand_ins, write
from tests.web.support import EXAMPLES, MARKUP

OURS, THEIRS = "#checking .drop", ".drop:has([name=theirs])"
REPORT = EXAMPLES / "example-22-report-with-slips" / "rapport.pdf"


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


def test_too_much_is_refused_before_it_is_sent(browser, students, digits, tmp_path):
    write(tmp_path, {"right.csv": predictions(digits), "large.mat": bytes(9 << 20)})
    browser.get(students.link())
    browser.drop(OURS, tmp_path / "right.csv")
    browser.one(".outcome.correct")
    browser.drop(OURS, tmp_path / "large.mat")
    browser.shows("#checking [role=alert]", "The limit is 2 MB")
    assert not browser.all(".outcome")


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

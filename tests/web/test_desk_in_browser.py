import io
import zipfile
from dataclasses import replace

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from tests.course.support import (
    by_name,
    download,
    pdf_pages,
    predictions,
    questioned_hand_ins,
    write,
)
from tests.web.conftest import BROKEN
from tests.web.support import MARKUP

NAMES = ".class tbody a"


def moment(course, group, name="report"):
    return by_name(course)[group].moments[name]


def test_a_group_is_reviewed_from_the_keyboard(browser, desk, course):
    browser.get(desk.link())
    browser.press("s")
    browser.shows("h1", "Group 1")
    browser.press("p", "2", "r", "c", "Say more about d.", Keys.ESCAPE, "n")
    browser.shows("h1", "Group 2")
    assert moment(course, "1").status == "passed"
    returned = moment(course, "1", "presentation")
    assert (returned.status, returned.mark.comment) == ("returned", "Say more about d.")

    browser.press("r")
    browser.shows(".is-chosen .state", "returned")
    browser.press("u")
    browser.shows(".is-chosen .state", "waiting")
    assert [mark.state for mark in by_name(course)["2"].marks] == ["returned", "open"]
    browser.press("n")
    browser.shows("h1", "Group 3")
    browser.press("b")
    browser.shows("h1", "Group 2")
    browser.press("l")
    browser.shows(".count", "Showing 3 of 6")


def test_a_finding_is_set_aside_and_counted_again(browser, desk, course):
    browser.get(desk.link("group", name="<script>"))
    assert len(browser.all("img.digit")) == 5
    assert browser.all(".figures .differs")
    errors = len(browser.all("form.finding.error"))
    browser.press(*"jx" * errors, "c", "Agreed in class.", Keys.ESCAPE)
    browser.until(lambda: "incorrect" not in browser.texts("#verdict")[0])
    assert not browser.all("img.digit")
    reasons = lambda: [one.comment for one in by_name(course)["<script>"].set_aside.values()]  # noqa: E731
    browser.until(lambda: "Agreed in class." in reasons())

    browser.press("x")
    browser.shows("#verdict", "incorrect")
    assert len(reasons()) == errors - 1


def test_a_stale_tab_cannot_overwrite_a_newer_mark(browser, desk, course):
    browser.get(desk.link("group", name="1"))
    marking.mark(course, [by_name(course)["1"]], "report", "returned", "Elsewhere.")
    browser.press("p")
    browser.shows(".moment [role=alert]", "returned: Elsewhere.")
    assert [mark.state for mark in by_name(course)["1"].marks] == ["returned"]
    assert browser.texts(".is-chosen .state") == ["waiting, no report"]

    browser.refresh()
    browser.press("p")
    browser.shows(".is-chosen .state", "passed")
    assert moment(course, "1").mark.comment == "Elsewhere."


def test_a_refused_mark_keeps_the_page_from_moving_on(browser, desk, course):
    browser.get(desk.link("group", name="1"))
    marking.mark(course, [by_name(course)["1"]], "report", "returned")
    with course.gradebook() as book, book.transaction():
        browser.press("p", "n")
    browser.shows(".moment [role=alert]", "Not saved")
    assert browser.texts("h1") == ["Group 1"]


def test_keys_can_be_turned_off(browser, desk):
    browser.get(desk.link("group", name="1"))
    for is_on in (False, True):
        browser.one("#help").click()
        browser.one("#keys-on").click()
        browser.press(Keys.ESCAPE, "2")
        assert browser.texts(".is-chosen h2") == ["Presentation" if is_on else "Report"]


def test_the_class_is_filtered_and_sorted_and_next_follows_it(browser, desk):
    browser.get(desk.link())
    assert browser.texts(NAMES)[:4] == ["1", "2", "3", "10"]
    Select(browser.one("[name=programme]")).select_by_value("MT")
    browser.until(lambda: browser.texts(NAMES) == ["2", "10"])
    browser.one("thead a").click()
    browser.until(lambda: browser.texts(NAMES) == ["10", "2"])
    browser.press("j", Keys.ENTER)
    browser.shows(".handed-in", "No report has been handed in.")
    browser.press("n")
    browser.shows("h1", "Group 2")

    browser.get(desk.link())
    browser.press("/", "cy ex", Keys.ENTER)
    browser.until(lambda: browser.switch_to.active_element.text == "3")
    assert browser.texts(NAMES) == ["3"]


def test_the_report_and_the_failing_line_are_shown(browser, desk):
    browser.get(desk.link("group", name="2"))
    browser.until(lambda: browser.one("img.sheet").get_property("naturalWidth"))
    browser.shows(".finding", "printed as 42 and should be 52")
    browser.one(".caption a").click()
    assert b"/Highlight" in browser.downloaded("2-highlighted.pdf")

    browser.get(desk.link("group", name="3"))
    number, line = next(pair for pair in enumerate(BROKEN.split("\n"), 1) if "missing" in pair[1])
    for place in (".finding", ".listing"):
        browser.shows(f"{place} .flagged td", line)
        assert browser.texts(f"{place} .flagged th") == [f"▶ {number}"]


def test_a_download_is_dropped_collected_and_graded(browser, desk, course, digits, tmp_path):
    files = {
        "10_101_assignsubmission_file/results.csv": predictions(digits),
        "Stranger_102_assignsubmission_file/results.csv": predictions(digits, "subspace", 8, 3),
    }
    browser.get(desk.link("collect"))
    browser.drop(".drop", download(tmp_path, files))
    browser.one("#collect .primary").click()
    browser.shows("#task", "1 checked")
    assert "Matches no group: Stranger" in browser.texts("#task")[0]
    assert by_name(course)["10"].verdict == "correct"

    browser.one("#collect summary").click()
    browser.one("[name=assign]").send_keys("Stranger = 1")
    browser.one("#collect .primary").click()
    browser.shows("#task", "New: 1.")
    browser.shows("#task", "1 checked")

    browser.get(desk.link("group", name="1"))
    browser.shows("#verdict", "incorrect")
    browser.all(".versions a")[1].click()
    browser.shows(".notice", "an earlier version")
    assert browser.texts("#verdict") == ["correct"]
    browser.press("p")
    browser.shows(".is-chosen .state", "passed, new version")


def test_exports_are_downloaded(browser, desk, course, tmp_path):
    marking.mark(course, [by_name(course)["1"]], "report", "passed", "Well done.")
    browser.get(desk.link("export"))
    browser.one("#feedback button").click()
    with zipfile.ZipFile(io.BytesIO(browser.downloaded("feedback.zip"))) as archive:
        assert len(archive.namelist()) == 4
        assert "Well done." in pdf_pages(archive.read("1.pdf"))[0]
    browser.one("#reports button").click()
    assert zipfile.ZipFile(io.BytesIO(browser.downloaded("reports.zip"))).namelist() == ["2.pdf"]
    browser.one("#overview button").click()
    assert b"class overview" in browser.downloaded("overview.html")
    browser.one("[href='results.csv']").click()
    assert b"Ada Example" in browser.downloaded("results.csv")

    write(tmp_path, {"canvas.csv": "Student,ID,Project (12)\nAda Example,7,\n"})
    browser.drop("#fill .drop", tmp_path / "canvas.csv")
    Select(browser.one("#fill [name=moment]")).select_by_value("report")
    browser.one("#fill .row button").click()
    assert b"Ada Example,7,complete" in browser.downloaded("canvas-filled.csv")


def test_markup_stays_text(browser, desk, course):
    marking.mark(course, [by_name(course)["<script>"]], "report", "passed", f"</textarea>{MARKUP}")
    pages = {
        desk.link(search=f'"{MARKUP}'): "<i>Algebra</i>",
        desk.link(): f"{MARKUP} Example",
        desk.link("group", name=MARKUP): "<b>KTS</b>",
        desk.link("group", name="<script>"): f"We wrote {MARKUP} here.",
        desk.link("group", name="3"): f"# {MARKUP}",
    }
    for address, text in pages.items():
        browser.get(address)
        browser.shows("body", text)
        assert not browser.all("body script, img[src=x], .top i, option b")
    browser.get(desk.link("group", name="<script>"))
    assert browser.one("textarea").get_property("value") == f"</textarea>{MARKUP}"
    browser.shows(".source", "<img src=x onerror=alert(3)>.csv")


@pytest.mark.parametrize(("language", "title"), [("sv", "Klassen"), ("en", "Class")])
def test_every_page_fits_a_phone_and_labels_its_controls(browser, desk, language, title):
    browser.resize(360, 700)
    browser.get(desk.link(lang=language))
    assert browser.texts("h1") == [title]
    groups = [desk.link("group", name=name) for name in ("2", "3", "10", "<script>", MARKUP)]
    for address in (desk.link(), desk.link("collect"), desk.link("export"), *groups):
        browser.get(address)
        browser.until(lambda: not browser.all(".loading"))
        browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert browser.one("html").get_attribute("lang") == language
        assert browser.unusable() == [], address


def test_a_question_is_found_from_the_class_and_settled(browser, desk, course, digits):
    hand_ins = questioned_hand_ins(digits)
    write(course.folder / "submissions/10", {n[2:]: c for n, c in hand_ins.items() if n[0] == "2"})
    grade(course, jobs=1)
    version = moment(course, "10").version.id
    with course.gradebook() as book:
        proven = replace(book.assessment(version), proof={"centroid": "run"})
        book.save_assessment(version, book.graded()[version], proven)

    browser.get(desk.link())
    browser.one("#questioned").click()
    browser.shows(".count", "Show all")
    assert "10" in browser.texts(NAMES) and "1" not in browser.texts(NAMES)
    browser.shows(".class .badge.question", "1 open question")
    browser.get(desk.link("group", name="10"))
    browser.shows("#verdict", "1 open question")
    browser.shows(".proof", "the centroid method by a run of the code")
    assert browser.texts("form.finding .badge")[:2] == ["question", "warning"]
    browser.shows(".question .put-aside", "Settle")
    assert not browser.unusable()
    browser.press("j", "x")
    browser.until(lambda: browser.texts("#verdict") == ["correct"])
    assert moment(course, "10").questions == 0
    browser.shows(".question .take-back", "Open again")
    browser.press("x")
    browser.shows("#verdict", "1 open question")

import io
import shutil
import zipfile
from dataclasses import replace

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from grader.course.folder import open_course
from grader.course.gradebook import marking
from grader.course.gradebook.grading import grade
from grader.course.intake.collecting import collect
from tests.course.support import (
    by_name,
    download,
    pdf_pages,
    predictions,
    questioned_hand_ins,
    write,
)
from tests.web.conftest import BROKEN
from tests.web.support import MARKUP, ask, serving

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
    browser.press(*["jx", Keys.ENTER] * (errors - 1), "jx", "Agreed in class.", Keys.ENTER)
    browser.until(lambda: "incorrect" not in browser.texts("#verdict")[0])
    assert not browser.all("img.digit, .figures .differs")
    browser.shows("#consequences", "The teacher has set aside the error")
    # The reason has the letters of Pass, Return and Next in it.
    assert not by_name(course)["<script>"].marks
    reasons = lambda: [one.comment for one in by_name(course)["<script>"].set_aside.values()]  # noqa: E731
    browser.until(lambda: "Agreed in class." in reasons())

    browser.press("x")
    browser.shows("#verdict", "incorrect")
    assert len(reasons()) == errors - 1


@pytest.mark.parametrize("is_refused_first", [False, True])
def test_a_stale_tab_shows_both_comments_and_can_save_its_own(
    browser, desk, course, is_refused_first
):
    browser.get(desk.link("group", name="1"))
    marking.mark(course, [by_name(course)["1"]], "report", "returned", "Elsewhere.")
    if is_refused_first:
        browser.press("c", "Mine.", Keys.ESCAPE)
        browser.shows(".is-chosen .theirs", "Elsewhere.")
        browser.press("p")
    else:
        with course.gradebook() as book, book.transaction():
            browser.press("c", "Mine.", Keys.ESCAPE, "p")
    browser.until(lambda: not browser.all(".is-saving"))
    browser.shows(".is-chosen .theirs", "Elsewhere.")
    browser.shows(".is-chosen .state", "returned")
    assert moment(course, "1").mark.comment == "Elsewhere."
    assert browser.one("textarea").get_property("value") == "Mine."
    browser.press("p")
    browser.shows(".is-chosen .state", "passed")
    assert moment(course, "1").mark.comment == "Mine."

    marking.mark(course, [by_name(course)["1"]], "report", None, "Elsewhere again.")
    browser.press("c", " More.", Keys.ESCAPE)
    browser.shows(".is-chosen .theirs", "Elsewhere again.")
    browser.one(".is-chosen .keep-mine").click()
    browser.shows(".is-chosen .saved", "Saved")
    assert moment(course, "1").mark.comment == "Mine. More."


def test_typed_text_survives_a_reload_and_a_restart(browser, graded, tmp_path):
    course = open_course(shutil.copytree(graded, tmp_path / "course"))
    with serving("--course", course.folder, port=None) as first:
        browser.get(first.link("group", name="1"))
    browser.press("c", "Typed while it was down.", Keys.ESCAPE)
    browser.shows(".moment [role=alert]", "did not get through")
    with serving("--course", course.folder, port=None) as second:
        browser.get(second.link("group", name="1"))
        browser.one("h1").click()
        browser.refresh()
        assert browser.one("textarea").get_property("value") == "Typed while it was down."
        browser.one(".is-chosen .keep-mine").click()
        browser.shows(".is-chosen .saved", "Saved")
    assert moment(course, "1").mark.comment == "Typed while it was down."


def test_an_over_long_comment_is_refused_and_stays_whole(browser, desk, course):
    browser.get(desk.link("group", name="10"))
    browser.press("c")
    browser.execute_cdp_cmd("Input.insertText", {"text": "x" * 10_050})
    browser.press(Keys.ESCAPE)
    browser.shows(".moment [role=alert]", "10050 characters")
    assert len(browser.one("textarea").get_property("value")) == 10_050
    assert not by_name(course)["10"].marks
    browser.one(".is-chosen .drop-mine").click()


def test_passing_a_correction_does_not_keep_the_old_comment(browser, desk, course, tmp_path):
    marking.mark(course, [by_name(course)["1"]], "report", "returned", "Mend this.")
    collect(course, download(tmp_path, {"1/report.md": "Mended."}), "corrected")
    browser.get(desk.link("group", name="1"))
    browser.shows(".earlier-comment", "Mend this.")
    browser.press("p")
    browser.shows(".is-chosen .state", "passed")
    assert moment(course, "1").mark.comment == ""


def test_the_place_in_a_list_and_its_filter_are_kept(browser, desk, course, tmp_path):
    collect(course, download(tmp_path, {"2/opposition.md": "Text."}), "opposition")
    browser.get(desk.link())
    Select(browser.one("[name=moment]")).select_by_value("report")
    browser.shows(".count", "Showing 4")
    browser.one("#languages a").click()
    browser.shows(".count", "Visar 4")
    browser.one("#languages a").click()
    browser.shows(".count", "Showing 4")
    browser.press("j", Keys.ENTER)
    for name, key in (("1", "n"), ("2", "b")):
        browser.shows("h1", f"Group {name}")
        browser.press("p", key)
    browser.shows("h1", "Group 1")
    browser.shows(".bar nav", "1 of 4")
    browser.one("#pages a").click()
    browser.shows(".count", "Showing 2 of 6")

    browser.get(desk.link("group", name="2", verdict="incorrect"))
    assert browser.texts(".is-chosen h2") == ["Report"]


def test_the_class_list_speaks_in_words(browser, desk):
    browser.get(desk.link(search="wrong numbers"))
    assert browser.texts(NAMES) == ["2"]
    assert "report-numbers" not in browser.texts(".class")[0]
    for language in ("sv", "en"):
        browser.get(desk.link(lang=language))
        choices = browser.texts("[name=verdict] option")
        assert len(set(choices)) == len(choices)


def test_a_phone_shows_the_figures_of_every_class(browser, desk):
    browser.resize(360, 700)
    browser.get(desk.link("group", name="1"))
    cells = [cell for cell in browser.all(".compared td") if cell.is_displayed()]
    assert {"8", "9", "Total"} <= {cell.text for cell in cells}
    assert all(cell.rect["x"] + cell.rect["width"] <= 360 for cell in cells)


def test_the_rubric_is_decided_with_one_key_a_point(browser, desk, course):
    browser.get(desk.link("group", name="2"))
    browser.shows(".point", "not met (suggested)")
    browser.until(lambda: browser.one("img.sheet").get_property("naturalWidth"))
    assert browser.all(browser.one(".to-page").get_dom_attribute("href"))
    browser.press("y", "yxyyyy")
    wanted = ["met", "not-met", *["met"] * 4]
    browser.until(lambda: [one.decided for one in moment(course, "2").points] == wanted)
    browser.until(
        lambda: browser.texts(".point .badge") == [one.replace("-", " ") for one in wanted]
    )
    browser.press("y")
    browser.until(lambda: moment(course, "2").points[-1].decided == "unknown")


def test_a_comment_is_saved_and_used_for_another_group(browser, desk, course):
    browser.get(desk.link("group", name="1"))
    browser.press("c", "State <b>d</b>.", Keys.ESCAPE, "v")
    browser.until(lambda: browser.switch_to.active_element.text.startswith("Save the comment"))
    browser.press(Keys.ENTER)
    browser.shows("#saved", "State <b>d</b>.")
    browser.press("n")
    browser.shows("h1", "Group 2")
    browser.press("v")
    browser.until(lambda: browser.switch_to.active_element.text == "State <b>d</b>.")
    browser.press(Keys.ENTER, "r")
    browser.shows(".is-chosen .state", "returned")
    assert moment(course, "2").mark.comment == "State <b>d</b>."


def test_one_student_is_held_back_and_released(browser, desk, course):
    browser.get(desk.link("group", name="1"))
    browser.one("#holds summary").click()
    browser.one("#holds .stack button").click()
    browser.shows(".held", "Ada Example is held back")
    browser.one("[name=release]").click()
    browser.until(lambda: not by_name(course)["1"].holds)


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
    browser.shows("#task", "Matches no group: Stranger")
    assert by_name(course)["10"].report.status == "missing"
    assert not browser.unusable()
    Select(browser.one("#confirm select")).select_by_value("1")
    browser.one("#confirm .primary").click()
    browser.shows("#task", "New: 1, 10.")
    browser.shows("#task", "2 checked")
    assert by_name(course)["10"].verdict == "correct"

    browser.get(desk.link("group", name="1"))
    browser.shows("#verdict", "incorrect")
    browser.all(".versions a")[1].click()
    browser.shows(".notice", "an earlier version")
    assert browser.texts("#verdict") == ["correct"]
    browser.press("p")
    browser.shows(".is-chosen .state", "passed, new version")


def test_nothing_of_one_collection_slips_into_the_next(browser, desk, course, tmp_path):
    browser.get(desk.link("collect"))
    browser.one("#collect summary").click()
    browser.one("[name=group]").send_keys("10")
    browser.drop(".drop", write(tmp_path, {"notes.txt": "Notes."}) / "notes.txt")
    browser.one("#collect .primary").click()
    browser.shows("#task", "1 checked")
    assert not browser.all(".chosen li")
    assert browser.one("[name=group]").get_property("value") == ""

    browser.one("#undo").click()
    browser.shows("#task", "Taken back: notes.txt")
    assert by_name(course)["10"].report.status == "missing"


def test_a_new_group_is_asked_about_and_can_be_removed(browser, desk, course, tmp_path):
    (course.folder / "roster.csv").unlink()
    course, source = open_course(course.folder), download(tmp_path, {"korrigering/a.txt": "a"})
    for button, said in (("[name=cancel]", "Nothing was collected"), (".primary", "checked")):
        assert "korrigering" not in by_name(course)
        browser.get(desk.link("collect"))
        browser.drop(".drop", source)
        browser.one("#collect .primary").click()
        browser.shows("#task", "did not have: korrigering")
        browser.one(f"#confirm {button}").click()
        browser.shows("#task", said)
    browser.get(desk.link("group", name="korrigering"))
    browser.one("#remove").click()
    browser.shows("#task", "korrigering is removed")
    assert "korrigering" not in by_name(course)


def test_exports_are_downloaded(browser, desk, course, tmp_path):
    marking.mark(course, [by_name(course)["1"]], "report", "passed", "Well done.")
    browser.get(desk.link("export"))
    browser.one("#feedback button").click()
    with zipfile.ZipFile(io.BytesIO(browser.downloaded("feedback.zip"))) as archive:
        assert len(archive.namelist()) == 4
        assert "Well done." in pdf_pages(archive.read("1.pdf"))[0]
    browser.shows("#task", "nothing is checked or marked: 10")
    assert browser.texts("#task h2") != ["Done"]
    leftover = browser.one("#made").get_property("href")
    marking.mark(course, [by_name(course)["1"]], "report", None, "Very well done.")
    assert ask(leftover).status == 409
    browser.refresh()
    assert not browser.all("#made")

    browser.one("#upload button").click()
    assert (
        "1/feedback.pdf" in zipfile.ZipFile(io.BytesIO(browser.downloaded("upload.zip"))).namelist()
    )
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
    browser.press(Keys.ENTER, "x")
    browser.shows("#verdict", "1 open question")


def test_a_moment_is_passed_for_all_that_are_listed_and_ready(browser, desk, course):
    browser.get(desk.link(moment="report"))
    assert not browser.all("#bulk")
    browser.get(desk.link(moment="presentation", programme="ED"))
    browser.shows("#bulk", "Nothing speaks against: 1, 3.")
    marking.mark(course, [by_name(course)["3"]], "presentation", "returned")
    assert not browser.unusable()
    browser.one("#bulk button").click()
    browser.shows(".count", "Showing 0")
    states = [moment(course, name, "presentation").status for name in "123"]
    assert states == ["passed", "open", "returned"]


def test_a_sender_can_be_given_another_group(browser, desk, course, tmp_path):
    source = download(tmp_path, {"Stranger_102_assignsubmission_file/mine.m": "x = 1;"})
    collect(course, source, assigned={"Stranger": "10"})
    browser.get(desk.link("collect"))
    browser.one("#collect summary").click()
    browser.one("[name=again]").click()
    browser.drop(".drop", source)
    browser.one("#collect .primary").click()
    Select(browser.one("#confirm select")).select_by_value("1")
    browser.one("#confirm .primary").click()
    browser.until(lambda: any("mine.m" in text for text in browser.texts("#task")))
    browser.one("#confirm .primary").click()
    browser.shows("#task", "checked")
    assert [p.parent.name for p in course.folder.glob("submissions/*/mine.m")] == ["1"]


def test_the_grade_file_stays_when_a_column_must_be_chosen(browser, desk, tmp_path):
    write(tmp_path, {"canvas.csv": "Student,ID,Quiz (11),Project (12)\nAda Example,7,,\n"})
    browser.get(desk.link("export"))
    browser.drop("#fill .drop", tmp_path / "canvas.csv")
    browser.one("#fill .row button").click()
    browser.shows("#task", "Project (12)")
    browser.one("#fill [name=column]").send_keys("Project", Keys.ENTER)
    assert b"Ada Example" in browser.downloaded("canvas-filled.csv")

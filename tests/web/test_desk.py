import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from grader.course.intake.versions import refresh
from grader.wording import Wording
from tests.course.support import by_name, configure, pdf_pages, predictions, write, zipped
from tests.support import grader
from tests.web.support import MARKUP, ask, serving

JSON = {"Accept": "application/json"}


def mark(desk, course, name="1", headers=JSON, **changes):
    version = by_name(course)["1"].report.version.id
    form = {"moment": "report", "state": "passed", "comment": "", "seen-mark": "0"}
    form |= {"seen-version": str(version), **changes}
    return desk.post("mark", form, headers=headers, name=name)


def listed(desk, **query):
    return re.findall(r'<a data-step href="[^"]*">(\w+)</a>', desk.get(**query).text)


def finished(desk, page):
    for _ in range(1200):
        if "data-running" not in (text := desk.get(page).text):
            return text
        time.sleep(0.05)
    raise AssertionError("the task never ended")


def test_nothing_is_shown_or_saved_without_the_token(desk, course):
    root, token = desk.address.rstrip("/").rsplit("/", 1)
    for prefix in ("", f"/{token[:-1]}", f"/{token}x", "/%C3%A5"):
        for page, body in (("", None), ("results.csv", None), ("mark?name=1", b"moment=report")):
            reply = ask(f"{root}{prefix}/{page}", body)
            assert reply.status == 403
            assert token not in reply.text
            assert "Algebra" not in reply.text
    assert "Ada Example" in ask(f"{root}/{token}").text


def test_it_listens_on_loopback_only(desk):
    listening = psutil.Process(desk.process.pid).net_connections()
    assert {one.laddr.ip for one in listening} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.test"},
        {"Host": "127.0.0.1.elsewhere.test"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_sites_are_refused(desk, course, headers):
    assert mark(desk, course, headers=headers).status == 403
    assert not by_name(course)["1"].marks
    assert (
        mark(desk, course, headers={"Origin": "/".join(desk.address.split("/")[:3])}).status == 200
    )
    assert by_name(course)["1"].report.status == "passed"


def test_hand_ins_are_only_ever_downloads(desk):
    reply = desk.get("file", name="<script>", file="page.html")
    assert reply.content == MARKUP.encode()
    assert reply.headers["Content-Type"] == "application/octet-stream"
    assert reply.headers["Content-Disposition"] == "attachment; filename=page.html"
    assert reply.headers["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in reply.headers["Content-Security-Policy"]
    for file in ("../../../gradebook.sqlite", "results.csv"):
        assert desk.get("file", name="<script>", file=file).status == 404
    assert desk.get("static/..%2Fpage.html").status == 404


def test_of_many_tabs_that_saw_the_same_one_wins(desk, course):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: mark(desk, course, comment=str(n)), range(8)))
    assert sorted(reply.status for reply in replies) == [200] + [409] * 7
    assert len(by_name(course)["1"].marks) == 1


def test_a_stale_tab_cannot_undo_a_finding_that_was_set_aside(desk, course):
    form = {"key": by_name(course)["3"].report.findings[0].key, "seen-mark": "0"}
    assert desk.post("set-aside", form | {"comment": "First."}, name="3").status == 200
    assert desk.post("set-aside", form | {"comment": "Stale."}, name="3").status == 409
    assert [one.comment for one in by_name(course)["3"].set_aside.values()] == ["First."]


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"name": "nobody"}, 404),
        ({"moment": "lunch"}, 422),
        ({"state": "great"}, 400),
        ({"seen-mark": ""}, 400),
        ({"seen-version": "9" * 30}, 400),
        ({"comment": "x" * 10_001}, 422),
    ],
)
def test_a_bad_mark_is_refused(desk, course, changes, status):
    assert mark(desk, course, **changes).status == status
    assert not by_name(course)["1"].marks


def test_filters_and_orders(desk, course):
    mark(desk, course)
    assert listed(desk, verdict="correct") == ["1"]
    assert listed(desk, verdict="none") == ["10"]
    assert listed(desk, moment="report", status="passed") == ["1"]
    assert listed(desk, status="passed") == []
    assert listed(desk, moment="report") == ["2", "3"]
    assert listed(desk, moment="presentation", programme="ED") == ["1", "3"]
    assert listed(desk, search="grupp 02") == ["2"]
    assert listed(desk, search="report-numbers") == ["2"]
    assert listed(desk, sort="programme") == ["3", "1", "2", "10"]
    # Of the two that are incorrect, the one with a question is the more urgent.
    assert listed(desk, sort="-verdict") == ["10", "1", "3", "2"]
    assert listed(desk, sort="moment:report") == ["2", "3", "10", "1"]
    assert listed(desk, sort="moment:lunch") == ["1", "2", "3", "10"]


def test_one_groups_feedback(desk, course):
    mark(desk, course, comment="Well done.")
    (page,) = pdf_pages(desk.get("feedback", name="1", lang="sv").content)
    assert "Återkoppling: Grupp 1" in page
    assert "Well done." in page


def test_pairs_and_packets(desk, course):
    desk.post("pair")
    assert "is alone on its list" in finished(desk, "export")
    configure(course.folder, 'name = "Algebra"')
    write(course.folder, {"roster.csv": "group,programme\n1,ED\n3,ED\n<script>,ED\n2,MT\n10,MT\n"})
    assert "not been paired" in desk.get("pairs.pdf").text
    desk.post("pair")
    assert "Pairs: 5." in finished(desk, "export")
    assert "Algebra" in pdf_pages(desk.get("pairs.pdf").content)[0]
    desk.post("pair", {"wish": "pins", "one": "3", "other": "1"})
    assert "Pinned: 3 → 1." in finished(desk, "export")
    desk.post("export", {"part": "packets"})
    assert "No packet: 2." in finished(desk, "export")
    link = re.search(r'href="(made[^"]+)"', finished(desk, "export"))[1]
    assert "10/report.pdf" in desk.get(link).unzipped()


def test_an_opposition_is_collected_checked_and_shown(desk, course):
    files = [("files", "opposition.md", "# Opposition\n\nThe mathematics is right.\n")]
    desk.post("collect", {"kind": "opposition", "group": "1"}, files)
    assert "1 checked" in finished(desk, "collect")
    moment = by_name(course)["1"].moments["written-opposition"]
    assert moment.findings
    assert moment.findings[0].key in desk.get("group", name="1", moment=moment.name).text
    mark(desk, course)
    assert (
        re.search(r'is-chosen".*?value="(.*?)"', desk.get("group", name="1").text, re.S)[1]
        == moment.name
    )
    assert "mathematics is right" in desk.get("hand-in", name="1", moment=moment.name).text


def test_edits_of_the_course_count_at_once(desk, course, digits):
    assert "as it is now" not in desk.get().text
    write(course.folder, {"submissions/10/results.csv": predictions(digits)})
    assert "1 hand-in has not been checked" in desk.get().text
    assert "has not been checked yet" in desk.get("group", name="10").text
    desk.post("grade")
    assert "1 checked" in finished(desk, "collect")

    configure(course.folder, "page_limit = 3")
    assert "has changed since this was checked" in desk.get("group", name="1").text
    write(course.folder, {"course.toml": "data = "})
    reply = desk.get()
    assert (reply.status, "course.toml" in reply.text) == (422, True)


def test_one_task_runs_at_a_time_and_can_be_stopped(desk, course, digits):
    upload = [("files", "all.zip", zipped({"10/results.csv": predictions(digits)}))]
    with course.lock():
        assert "data-running" in desk.post("collect", {"kind": "report"}, upload).text
        assert desk.post("grade").status == 409
        assert mark(desk, course).status == 200
        desk.post("stop")
    assert "Stopped." in finished(desk, "collect")
    assert by_name(course)["10"].report.status == "missing"


def test_a_bad_upload_is_named_and_changes_nothing(desk, course):
    before = by_name(course)
    assert "Choose your files" in desk.post("collect", {"kind": "report"}).text
    desk.post("collect", {"kind": "report"}, [("files", "all.zip", "not a zip")])
    assert re.search(r"all\.zip.*damaged", finished(desk, "collect"))
    desk.post("fill", files=[("files", "grades.csv", "nothing,here")])
    assert ">grades.csv is neither" in finished(desk, "export")
    assert by_name(course) == before


def test_ending_it_ends_its_workers(graded):
    with serving("--course", graded) as server:
        assert server.get("hand-in", name="2").status == 200
        children = psutil.Process(server.process.pid).children(recursive=True)
    assert server.process.returncode == 0
    assert children
    _, left = psutil.wait_procs(children, 3)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "There is no course"),
        (("--host", "127.0.0.2"), "--host goes with --students"),
        (("--students",), "--course or --data"),
        (("--students", "--trust"), "only in the sandbox"),
        (("--students", "--data", "nowhere.mat"), "There is no data"),
    ],
)
def test_wrong_calls(tmp_path, arguments, message):
    done = grader("serve", *arguments, cwd=tmp_path, timeout=60)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_port_that_is_taken(graded):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = grader("serve", "--port", taken.getsockname()[1], cwd=graded, timeout=60)
    assert (done.returncode, "Cannot listen" in done.stderr) == (2, True)


def test_both_languages_have_every_text():
    english, swedish = ({k for k in Wording(c).texts if k.startswith("web.")} for c in ("en", "sv"))
    assert english == swedish != set()


def test_the_code_of_live_scripts_and_notebooks_is_shown(desk, course):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    paragraph = '<w:p><w:pPr><w:pStyle w:val="code"/></w:pPr><w:r><w:t>d = 7;</w:t></w:r></w:p>'
    document = f'<w:document xmlns:w="{space}"><w:body>{paragraph}</w:body></w:document>'
    files = {
        "main.mlx": zipped({"matlab/document.xml": document}),
        "main.ipynb": '{"cells": [{"cell_type": "code", "source": ["d = 8"], "outputs": []}]}',
        "damaged.mlx": "not a zip",
        "damaged.pdf": "not a PDF",
    }
    write(course.folder / "submissions" / "10", files)
    refresh(course)
    page = desk.get("hand-in", name="10").text
    assert re.findall(r"<td>(d = .*?)</td>", page) == ["d = 8", "d = 7;"]
    assert re.search(r'class="notice">damaged\.pdf', page)


def test_a_task_that_ends_while_its_page_is_drawn_is_not_out_of_date(desk):
    grades = [("files", "canvas.csv", "Student,ID,Project (12)\nAda Example,7,\n")]
    for _ in range(150):
        page = desk.post("fill", files=grades).text
        while "data-running" in page:
            assert "Make it again" not in page
            page = desk.get("export").text
        assert 'id="made"' in page

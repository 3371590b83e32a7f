import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from tests.course.support import (
    MODULE,
    configure,
    make_course,
    pdf_pages,
    predictions,
    write,
    zipped,
)
from tests.data.test_loading import course as data_file
from tests.support import grader
from tests.test_advice import ADVICE
from tests.web.support import EXAMPLES, serving

REPORT = EXAMPLES / "example-22-report-with-slips" / "rapport.pdf"


def check(server, files, fields=None, **more):
    return server.post("check", fields, [("files", *file) for file in files.items()], **more)


def verdict(reply):
    return re.search(r'class="card outcome (\w+)"', reply.text)[1]


def messages(reply):
    return re.findall(r'<p class="message">(.*?)</p>', reply.text)


@pytest.mark.parametrize("example", ["04-matrix-norm", "07-total-only", "22-report-with-slips"])
def test_the_findings_are_those_of_grader_check(students, graded, example):
    folder = EXAMPLES / f"example-{example}"
    expected = json.loads(grader("check", folder, "--json", "--lang", "sv", cwd=graded).stdout)
    reply = check(students, {p.name: p.read_bytes() for p in folder.iterdir()}, lang="sv")
    assert verdict(reply) == expected["verdict"]
    levels = ["question" if one["question"] else one["severity"] for one in expected["findings"]]
    assert re.findall(r'<div class="finding (\w+)">', reply.text) == levels != []


def test_track_and_d_say_what_it_is_meant_to_be(students, digits):
    files = {"results.csv": predictions(digits, "subspace", 7)}
    assert verdict(check(students, files, {"track": "B", "dim": "7"})) == "correct"
    assert verdict(check(students, files, {"track": "A"})) == "unchecked"
    assert verdict(check(students, files, {"dim": "5"})) == "incorrect"
    for fields in ({"track": "C"}, {"dim": "0"}, {"dim": "²"}, {"members": "x" * 301}):
        assert check(students, files, fields).status == 400


def test_nothing_is_kept(students, students_home, graded, digits):
    def kept():
        files = [*students_home.rglob("*"), *graded.rglob("*")]
        return {path: path.is_file() and path.read_bytes() for path in files}

    before = kept()
    files = [("files", "a.zip", zipped({"results.csv": predictions(digits, "subspace", 40)}))]
    files += [
        ("files", "rapport.pdf", REPORT.read_bytes()),
        ("theirs", "b.pdf", (EXAMPLES / "example-21-report/report.pdf").read_bytes()),
    ]
    for page in ("check", "draft", "oppose"):
        reply = students.post(page, {"members": "Ada Example"}, files)
        assert reply.status == 200
        assert reply.headers["Cache-Control"] == "no-store"
        assert "Set-Cookie" not in reply.headers
    assert kept() == before


def test_it_knows_nothing_of_the_class(students):
    assert "Example" not in students.get().text
    for page in ("group", "file", "results.csv", "gradebook.sqlite", "static/../desk.html"):
        assert students.get(page, name="1", file="results.csv").status == 404


def test_code_is_not_run_by_default(students, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\n{MODULE}"
    reply = check(students, {"classifier.py": code})
    assert verdict(reply) == "unchecked"
    assert any("Your code was not run" in message for message in messages(reply))
    assert not (tmp_path / "ran").exists()


def test_code_runs_in_the_sandbox_when_asked_and_a_full_queue_refuses(tmp_path, digits):
    course = make_course(tmp_path / "course")
    configure(course.folder, "[limits]\nseconds = 5")
    secret = write(course.folder, {"submissions/1/a.txt": "1"}) / "submissions/1/a.txt"
    arguments = ("--course", course.folder, "--run-code", "--jobs", 1, "--max-waiting", 1)
    with serving("--students", *arguments) as server, ThreadPoolExecutor(1) as pool:
        assert verdict(check(server, {"classifier.py": MODULE})) == "correct"
        reading = MODULE.replace("    classes = np", f"    open({str(secret)!r})\n    classes = np")
        assert "FileNotFoundError" in messages(check(server, {"classifier.py": reading}))[0]

        sleeping = MODULE.replace(
            "    classes = np", "    __import__('time').sleep(60)\n    c = np"
        )
        slow = pool.submit(check, server, {"classifier.py": sleeping})
        family = psutil.Process(server.process.pid)
        while not slow.done() and not any(child.children() for child in family.children()):
            time.sleep(0.01)
        refused = check(server, {"results.csv": predictions(digits)})
        assert (refused.status, refused.headers["Retry-After"]) == (503, "30")
        assert server.get().status == 200
        assert "time limit" in slow.result().text
        assert verdict(check(server, {"results.csv": predictions(digits)})) == "correct"


def test_the_teachers_data_wins_over_an_uploaded_copy(digits, tmp_path):
    own_data = data_file(digits.problem, tmp_path).read_bytes()
    path = data_file(digits.problem.with_training(slice(300)), tmp_path)
    teachers = Answers(load_dataset(path))
    with serving("--students", "--data", path, "--jobs", 1) as server:
        assert verdict(check(server, {"results.csv": predictions(teachers)})) == "correct"
        files = {"results.csv": predictions(digits), path.name: own_data}
        assert verdict(check(server, files)) != "correct"
        report = server.post("draft", files=[("files", "results.csv", predictions(teachers))])
    text = report.unzipped()["report.md"].decode()
    assert f"| 597 | {teachers.score('centroid').correct} |" in text
    assert str(tmp_path) not in text


def test_limits(students, digits):
    too_large = check(students, {"results.csv": b"1\n" * 2_000_000})
    too_many = check(students, {f"{number}.csv": "1" for number in range(201)})
    far_too_many = check(students, {f"{number}.csv": "1" for number in range(300)})
    for reply in (too_large, too_many, far_too_many):
        assert (reply.status, "The limit is 2 MB and 200 files" in reply.text) == (413, True)
    assert "Choose your files" in check(students, {}).text
    assert "other group's report" in students.post("oppose", files=[("files", "a.csv", "1")]).text


def test_a_room_behind_one_address_all_get_their_own_answer(students, digits):
    def answer(number):
        return check(students, {f"group-{number}.csv": predictions(digits, changed=number % 2)})

    with ThreadPoolExecutor(60) as pool:
        replies = list(pool.map(answer, range(60)))
    for number, reply in enumerate(replies):
        assert verdict(reply) == ("incorrect" if number % 2 else "correct")
        assert set(re.findall(r"group-(\d+)\.csv", reply.text)) == {str(number)}


@pytest.mark.parametrize(
    "name",
    [
        "../../up.csv",
        "/tmp/root.csv",
        "C:\\Users\\Åsa\\res.CSV",
        "x" * 400 + ".csv",
        "a/" * 99 + "b.csv",
    ],
)
def test_any_file_name_will_do(students, digits, name):
    assert verdict(check(students, {name: predictions(digits)})) == "correct"


def test_two_files_of_one_name_are_both_checked(students, digits):
    contents = (predictions(digits), predictions(digits, "nearest"))
    files = [("files", "results.csv", content) for content in contents]
    files += [("files", "results.csv/inside.csv", contents[0])]
    assert verdict(students.post("check", {"track": "A"}, files)) == "correct"


def test_hosts_and_sites(students, digits):
    files = {"results.csv": predictions(digits)}
    proxied = {"Host": "check.test", "Origin": "https://check.test"}
    assert check(students, files, headers=proxied).status == 200
    assert check(students, files, headers={"Host": "elsewhere.test"}).status == 403
    assert check(students, files, headers={"Sec-Fetch-Site": "cross-site"}).status == 403
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert students.get(headers=link).status == 200


def test_the_reference_is_shown_only_where_the_course_says_so(students, digits, tmp_path):
    files = {"results.csv": predictions(digits, changed=40)}
    right = f"ref. {digits.score('centroid').correct}"
    kept = check(students, files).text
    assert ('class="differs"' in kept, 'class="reference"' in kept) == (True, False)
    assert not re.search(rf"\b{right[5:]}\b", re.sub(r'src="[^"]*"', "", kept))
    course = make_course(tmp_path, '[feedback]\nshow_answers = true\n[draft]\nmethod = "prompts"')
    with serving("--students", "--course", course.folder, "--jobs", 1) as server:
        assert right in check(server, files).text
        draft = server.post("draft", files=[("files", *file) for file in files.items()]).unzipped()
    assert b"\\frac" not in draft["report.md"]


def test_no_download_advises_a_command_or_gives_the_references_count(students, digits):
    counts = digits.score("centroid").per_class.tolist()
    rows = "".join(f"| {at} | {count - 17 * (at == 1)} |\n" for at, count in enumerate(counts))
    report = f"# Results\n\nTable 1: Centroid.\n\n| Digit | Right |\n| - | - |\n{rows}"
    files = [("files", "r.csv", predictions(digits, "nearest", changed=3))]
    files += [("theirs", "report.md", report)]
    for page in ("draft", "oppose"):
        made = students.post(page, files=files).unzipped()
        texts = [
            content.decode() for name, content in made.items() if name.endswith((".md", ".txt"))
        ]
        assert len(texts) == 2
        assert not ADVICE.search(" ".join(texts))
    (sheet,) = pdf_pages(made["comparison.pdf"])
    assert f"is given as {counts[1] - 17}, which does not come out" in sheet
    assert not re.search(rf"\b{counts[1]}\b", sheet + made["opposition.md"].decode())


def test_an_opposition_is_checked_as_one(students):
    text = "# Opposition\n\n## The mathematics\n\nAll of it holds, as far as we can tell."
    reply = check(students, {"opposition.md": text})
    assert "checked as a written opposition" in reply.text
    assert "No result was found" not in reply.text


def test_code_beside_saved_results_is_no_warning(students, digits):
    reply = check(students, {"classifier.py": MODULE, "results.csv": predictions(digits)})
    assert (verdict(reply), 'class="finding warning"' in reply.text) == ("correct", False)
    assert "Only what it has saved was checked" in reply.text

import json
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest
import scipy.io

from grader.course.creating import create_course
from grader.course.gradebook import grading
from grader.course.gradebook.grading import Grading, grade
from grader.errors import UsageError
from grader.isolation import isolated
from grader.results import Assessment
from tests.course.support import (
    MODULE,
    by_name,
    configure,
    make_course,
    predictions,
    verdicts,
    write,
    zipped,
)
from tests.data.test_loading import course as data_file
from tests.support import ROOT, grader, is_running, wait_for

ENDLESS = "def train(A, labels, d):\n    while True: pass\ndef classify(model, B): pass\n"


def start_grading(folder, *options):
    command = [sys.executable, "-m", "grader", "grade", folder, *options]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_class_on_a_data_file(tmp_path, digits):
    assert grader("init", tmp_path, "--data", data_file(digits.problem, tmp_path)).returncode == 0
    right = digits.predictions("subspace", 10)
    wrong = right.copy()
    wrong[300] = (wrong[300] + 1) % 10
    scipy.io.savemat(tmp_path / "submissions" / "right.mat", {"gissning": right})
    scipy.io.savemat(tmp_path / "submissions" / "one-off.mat", {"gissning": wrong})
    skipping = MODULE.replace(":d]", "1 : d + 1]")
    write(
        tmp_path / "submissions", {"module/m.py": MODULE, "skips.zip": zipped({"m.py": skipping})}
    )
    done = grader("grade", tmp_path, "--json", "--jobs", 2)
    groups = {group["name"]: group for group in json.loads(done.stdout)["groups"]}
    assert done.returncode == 0
    assert {name: group["verdict"] for name, group in groups.items()} == {
        "right": "correct",
        "module": "correct",
        "one-off": "incorrect",
        "skips": "incorrect",
    }
    assert groups["right"]["results"][0]["correct"] == 582
    assert groups["skips"]["results"][0]["cause"] == "first-vector-skipped"


def test_each_entry_is_a_group_whatever_it_is(tmp_path, digits):
    course = make_course(tmp_path)
    right = predictions(digits)
    folder = write(tmp_path / "submissions", {"a.csv": right, "a.mat": "junk", ".DS_Store": ""})
    write(folder, {"[b]ë/p.csv": right, os.fsdecode(b"\xf6.csv"): right})
    (folder / "empty").mkdir()
    (folder / "link.csv").symlink_to(folder / "a.csv")
    os.mkfifo(folder / "pipe")
    grade(course)
    assert verdicts(course) == {
        **dict.fromkeys(("a.csv", "[b]ë", "\ufffd"), "correct"),
        **dict.fromkeys(("a.mat", "empty", "link", "pipe"), "unchecked"),
    }


def test_only_what_changed_is_checked_again(tmp_path, digits, monkeypatch):
    course = make_course(tmp_path, roster="group,track\n1,\n2,")
    monkeypatch.setattr("grader.course.intake.versions.SETTLED_SECONDS", 0)
    folder = write(tmp_path / "submissions", {f"{n}/p.csv": predictions(digits) for n in (1, 2)})
    assert grade(course) == Grading(2, 0)
    os.utime(folder / "1" / "p.csv")
    assert grade(configure(tmp_path, "[deadlines]\nreport = 2027-01-01")) == Grading(0, 2)

    # The same size and the same time of change, as after unpacking a zip.
    before = (folder / "1" / "p.csv").stat()
    write(folder, {"1/p.csv": predictions(digits, changed=1)})
    os.utime(folder / "1" / "p.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert grade(course) == Grading(1, 1)
    assert verdicts(course) == {"1": "incorrect", "2": "correct"}

    write(tmp_path, {"roster.csv": "group,track\n1,\n2,B"})
    assert grade(course := configure(tmp_path, "")) == Grading(1, 1)
    assert verdicts(course)["2"] == "unchecked"
    assert grade(course, again=["1"]) == Grading(1, 1)
    assert grade(course := configure(tmp_path, "first_per_class = 50")) == Grading(2, 0)
    monkeypatch.setattr(grading, "_product_version", lambda: "next")
    assert grade(course) == Grading(2, 0)


def test_changed_data_counts_and_unusable_data_stops_the_command(tmp_path, digits):
    problem, path = digits.problem, tmp_path / "data.mat"
    parts = {"trainDigits": problem.train, "trainAns": problem.train_labels}
    parts |= {"testDigits": problem.test, "testAns": problem.test_labels}
    scipy.io.savemat(path, parts)
    course = create_course(tmp_path, str(path))
    assert course.config.data == "data.mat"
    write(tmp_path / "submissions", {"1.csv": predictions(digits)})
    grade(course)
    assert verdicts(course) == {"1": "correct"}
    scipy.io.savemat(path, parts | {"trainDigits": problem.train**3})
    grade(course)
    assert verdicts(course) == {"1": "incorrect"}
    path.write_text("junk")
    done = grader("grade", tmp_path)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)


def test_code_that_could_not_run_is_run_once_there_is_a_sandbox(tmp_path):
    course = make_course(tmp_path)
    write(tmp_path / "submissions", {"1.py": MODULE})
    no_tools = {**os.environ, "PATH": str(tmp_path)}
    assert "no-sandbox" in grader("grade", tmp_path, env=no_tools).stdout
    assert grade(course).checked == 1
    assert verdicts(course) == {"1": "correct"}
    assert "0 checked" in grader("grade", tmp_path, env=no_tools).stderr


def kill_the_worker():
    os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(600)


def erratic_check(hand_in, answers, settings):
    if (text := hand_in.files[0].path.read_text()) == "dies":
        isolated(kill_the_worker)
    if text == "raises":
        raise KeyError(text)
    print("noise")
    return Assessment("correct", (), ())


def test_a_check_that_dies_or_raises_costs_only_its_own_group(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    course = make_course(tmp_path)
    write(tmp_path / "oppositions", {"1.txt": "dies", "2.txt": "raises", "3.txt": "fine"})
    grade(course, jobs=1, check_opposition=erratic_check)
    moments = [standing.moments["written-opposition"] for standing in by_name(course).values()]
    assert [moment.verdict for moment in moments] == ["unchecked", "unchecked", "correct"]
    assert grade(course, jobs=1, check_opposition=erratic_check) == Grading(2, 1)


@pytest.mark.parametrize(
    ("ending", "options"),
    [(signal.SIGINT, ()), (signal.SIGKILL, ()), (signal.SIGKILL, ["--trust"])],
)
def test_an_ended_command_keeps_its_work_and_leaves_nothing(
    tmp_path, digits, monkeypatch, ending, options
):
    course = make_course(tmp_path / "course")
    write(course.folder / "submissions", {"1.csv": predictions(digits), "2.py": ENDLESS})
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    process = start_grading(course.folder, "--jobs", "1", *options)
    wait_for(lambda: verdicts(course)["1"] and list((tmp_path / "tmp").rglob("out-*")))
    time.sleep(0.5)
    family = process.children(recursive=True)
    assert len(family) >= 2
    process.send_signal(ending)
    assert "Traceback" not in process.communicate(timeout=30)[1]
    wait_for(lambda: not any(map(is_running, family)))
    assert verdicts(course) == {"1": "correct", "2": None}
    assert not list((tmp_path / "tmp").iterdir())


def test_a_time_limit_for_one_run(tmp_path):
    course = make_course(tmp_path)
    write(tmp_path / "submissions", {"1.py": ENDLESS})
    assert "limit of 0.5 s" in grader("grade", tmp_path, "--time-limit", 0.5, "--json").stdout
    assert not grading.outdated(course, by_name(course).values())


def test_two_commands_at_once_check_each_group_once(tmp_path, digits):
    course = make_course(tmp_path)
    write(tmp_path / "submissions", {f"{n}.csv": predictions(digits) for n in range(6)})
    both = [start_grading(tmp_path) for _ in range(2)]
    reports = sorted(process.communicate()[1].splitlines()[-1] for process in both)
    assert reports == ["0 checked, 6 unchanged.", "6 checked, 0 unchanged."]
    assert [len(standing.versions) for standing in by_name(course).values()] == [1] * 6


def test_a_full_disk_loses_no_finished_work(tmp_path, digits):
    course = make_course(tmp_path)
    write(tmp_path / "submissions", {"0.csv": predictions(digits)})
    grade(course)
    write(tmp_path / "submissions", {f"{n}.csv": predictions(digits) for n in range(1, 30)})
    room = (tmp_path / "gradebook.sqlite").stat().st_size + 30_000
    done = grader(
        "grade",
        tmp_path,
        preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY)
        ),
    )
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    saved = list(verdicts(course).values()).count("correct")
    assert 1 < saved < 30
    assert grade(course) == Grading(30 - saved, saved)


def test_a_gradebook_from_a_later_release_is_left_alone(tmp_path):
    course = make_course(tmp_path)
    sqlite3.connect(tmp_path / "gradebook.sqlite").execute("PRAGMA user_version = 99")
    with pytest.raises(UsageError, match="later release"):
        grade(course)

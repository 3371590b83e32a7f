import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from grader import isolation
from grader.errors import UsageError
from grader.pool import Busy, Failed, Pool, TooSlow, in_background
from tests import pool_jobs as jobs
from tests.course.support import make_course, write
from tests.support import ROOT, is_running, wait_for
from tests.web.support import Server
from tests.write.reading_back import hand_in

# It starts a child of its own, and both run for ever.
ENDLESS = """import subprocess
def train(A, labels, d):
    subprocess.Popen(["sleep", "601"])
    while True: pass
def classify(model, B): pass
"""
OWNER = """import sys
from grader.pool import Pool
from tests import pool_jobs as jobs
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The folder of all temporary files. The workers can import the jobs."""
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return folder


@pytest.fixture
def customize(tmp_path, monkeypatch):
    """Have every Python that is started run some code first."""

    def install(code):
        folder = write(tmp_path / "site", {"sitecustomize.py": code})
        monkeypatch.setenv("PYTHONPATH", f"{ROOT}{os.pathsep}{folder}")

    return install


@pytest.fixture
def run():
    with closing(Pool(1, jobs.prepare, "warm")) as workers:
        yield partial(workers.run, seconds=30, patience=30)


def test_a_worker_stays_warm_through_errors(run):
    first = run(jobs.echo)
    with pytest.raises(UsageError, match="wrong call"):
        run(jobs.fail, UsageError("wrong call"))
    with pytest.raises(Failed):
        run(jobs.fail, ValueError("from an upload"))
    assert run(jobs.echo) == first == ("warm", first[1])


@pytest.mark.parametrize(("how", "error"), [("die", Failed), ("hang", TooSlow)])
def test_a_dead_or_hung_worker_is_replaced_and_leaves_nothing(run, tmp_path, how, error):
    _, before = run(jobs.echo)
    with pytest.raises(error):
        run(jobs.misbehave, how, tmp_path / "note", seconds=2)
    child, file = (tmp_path / "note").read_text().split(" ", 1)
    assert not Path(file).exists()
    assert run(jobs.echo)[1] != before
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: not is_running(psutil.Process(int(child))))


def test_a_worker_that_died_while_idle_costs_no_job(run):
    worker = psutil.Process(run(jobs.echo)[1])
    worker.kill()
    while worker.status() != psutil.STATUS_ZOMBIE:
        pass
    assert run(jobs.echo)[0] == "warm"


def test_progress_keeps_a_long_job_alive_and_others_do_not_wait_for_ever(run):
    seen, has_begun = [], threading.Event()

    def progress(done, total):
        seen.append(done)
        has_begun.set()

    with ThreadPoolExecutor(1) as pool:
        long = pool.submit(run, jobs.count, 0.4, seconds=1.5, progress=progress)
        has_begun.wait(30)
        with pytest.raises(Busy):
            run(jobs.echo, patience=0.01)
    assert (long.result(), seen) == ("warm", [0, 1, 2, 3, 4])


def test_a_job_that_nobody_waits_for_is_not_done(run):
    with pytest.raises(Busy):
        run(jobs.fail, UsageError("it ran"), is_wanted=lambda: False)


def test_a_failed_start_is_told():
    with closing(Pool(1, jobs.prepare, "")) as workers, pytest.raises(UsageError, match="word"):
        workers.wait_until_warm()


def test_a_worker_outlives_the_thread_that_started_it(run, tmp_path):
    def replace_it():
        with pytest.raises(Failed):
            run(jobs.misbehave, "die", tmp_path / "note")
        return run(jobs.echo)

    with ThreadPoolExecutor(1) as thread:
        replacement = thread.submit(replace_it).result()
    assert [run(jobs.echo) for _ in range(20)] == [replacement] * 20


def test_closing_ends_running_and_waiting_jobs(tmp_path, scratch):
    before = set(psutil.Process().children(recursive=True))
    with closing(Pool(1, jobs.prepare, "warm")) as pool:
        running = pool.submit(jobs.stall_in_a_parser, tmp_path / "note")
        waiting = pool.submit(jobs.echo)
        wait_for((tmp_path / "note").exists)
        family = set(psutil.Process().children(recursive=True)) - before
    assert isinstance(running.exception(), Failed)
    assert waiting.cancelled() or isinstance(waiting.exception(), Failed)
    wait_for(lambda: not any(map(is_running, family)))
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_call_in_the_background(method, monkeypatch, tmp_path, scratch):
    monkeypatch.setattr(isolation, "START_METHOD", method)
    with in_background(jobs.is_forked) as result:
        assert result() == (method == "fork")
    with in_background(open, tmp_path / "gone") as result, pytest.raises(FileNotFoundError):
        result()
    assert not list(scratch.iterdir())


def test_a_worker_that_is_ended_as_it_starts_says_nothing(tmp_path, scratch, capfd):
    for delay in range(0, 200, 10):
        with closing(Pool(2, jobs.prepare, "warm")):
            time.sleep(delay / 1000)
    with closing(Pool(1, jobs.stall_in_a_destructor, tmp_path / "note")):
        wait_for((tmp_path / "note").exists)
    assert capfd.readouterr() == ("", "")
    assert not list(scratch.iterdir())


@contextmanager
def ended_afterwards(*arguments, ending=signal.SIGKILL):
    """Runs Python. After the block it gets the signal, and must leave no process or traceback."""
    command = [sys.executable, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = psutil.Popen(command, text=True, start_new_session=True, **pipes)
    family = []
    try:
        yield process
        family = process.children(recursive=True)
        assert family
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
        assert "Traceback" not in process.communicate(timeout=30)[1]
        wait_for(lambda: not any(map(is_running, family)))
    finally:
        for member in (process, *family):
            with suppress(psutil.Error):
                member.kill()


def runs_the_endless_code(process):
    with suppress(psutil.Error):
        return any(child.name() == "sleep" for child in process.children(recursive=True))


def test_an_owner_that_is_killed_as_its_workers_start(tmp_path, scratch, customize):
    # The workers are held before they have run any code of ours, until they are orphans.
    customize(
        "import os, pathlib, sys, time\n"
        "if sys.flags.safe_path:\n"
        "    owner = os.getppid()\n"
        f"    pathlib.Path({str(tmp_path / 'note')!r}).touch()\n"
        "    while os.getppid() == owner: time.sleep(0.01)\n"
    )
    with ended_afterwards("-c", f"{OWNER}Pool(1, jobs.prepare, 'warm').wait_until_warm()"):
        wait_for((tmp_path / "note").exists)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_killed_owner_leaves_no_parser(method, tmp_path, scratch, customize):
    customize(f"from grader import isolation; isolation.START_METHOD = {method!r}")
    code = f"{OWNER}Pool(2, jobs.prepare, 'warm').run(jobs.stall_in_a_parser, sys.argv[1])"
    with ended_afterwards("-c", code, tmp_path / "note"):
        wait_for((tmp_path / "note").exists)
    assert not list(scratch.iterdir())


def test_a_killed_command_leaves_no_parser_of_its_own(tmp_path):
    with ended_afterwards("-c", f"{OWNER}jobs.stall_in_a_parser('', sys.argv[1])", tmp_path / "n"):
        wait_for((tmp_path / "n").exists)


@pytest.mark.parametrize("options", [(), ("--trust",)])
def test_killing_grade(tmp_path, scratch, options):
    course = make_course(tmp_path / "course")
    write(course.folder / "submissions", {"1.py": ENDLESS})
    with ended_afterwards("-m", "grader", "grade", course.folder, *options) as process:
        wait_for(lambda: runs_the_endless_code(process))
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("command", ["draft", "render"])
def test_ending_draft_and_render(command, ending, tmp_path, digits, customize):
    # Only the work in the background needs these modules. It is held when it imports one.
    customize(
        "import os, sys\n"
        "from tests.pool_jobs import stall\n"
        "owner, held = os.getpid(), ('matplotlib', 'grader.write.draft.number_check')\n"
        "sys.addaudithook(lambda event, values: event == 'import' and os.getpid() != owner\n"
        f"    and values[0] in held and stall({str(tmp_path / 'note')!r}))\n"
    )
    arguments = {
        "draft": (hand_in(tmp_path / "in", digits), "--out", tmp_path / "out"),
        "render": (write(tmp_path, {"a.md": "Text."}) / "a.md",),
    }[command]
    with ended_afterwards("-m", "grader", command, *arguments, ending=ending):
        wait_for((tmp_path / "note").exists)


def test_killing_the_self_check():
    options = ("--students", "--data", "optdigits", "--run-code", "--jobs", 2, "--port", 0)
    with (
        ThreadPoolExecutor(1) as thread,
        ended_afterwards("-m", "grader", "serve", *options) as process,
    ):
        server = Server(re.search(r"http://\S+", process.stdout.readline())[0], process)
        thread.submit(server.post, "check", files=[("files", "classifier.py", ENDLESS)])
        wait_for(lambda: runs_the_endless_code(process))


def test_killing_the_desk(tmp_path, scratch):
    course = make_course(tmp_path / "course")
    with ended_afterwards("-m", "grader", "serve", "--course", course.folder) as process:
        assert "http://" in process.stdout.readline()
    assert not list(scratch.iterdir())

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from grader.errors import UsageError
from grader.web.workers import Busy, Failed, TooSlow, Workers
from tests.web import jobs


@pytest.fixture
def run():
    with closing(Workers(1, jobs.prepare, "warm")) as workers:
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
        assert psutil.Process(int(child)).status() == psutil.STATUS_ZOMBIE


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
    with closing(Workers(1, jobs.prepare, "")) as workers, pytest.raises(UsageError, match="word"):
        workers.wait_until_warm()

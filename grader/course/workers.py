"""Checks in worker processes. Whatever becomes of one check, the others go on."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.course.folder import Course
from grader.findings import Finding
from grader.handin.files import HandIn
from grader.results import Assessment
from grader.run.sandbox.supervision import ONE_THREAD
from grader.settings import Settings

if TYPE_CHECKING:
    from grader.judge.answers import Answers

Checker = Callable[[HandIn, "Answers", Settings], Assessment]
FAILED = "check-failed"
# A check has limits of its own. These are for a fault that gets past them all.
LONGEST_CHECK_SECONDS = 1800
LONGEST_CHECK_RUNS = 40
PARTING_SECONDS = 5


@dataclass(frozen=True)
class Job:
    path: Path
    settings: Settings
    # A module-level function, or None for the usual check.
    checker: Checker | None = None


def failure(detail: str) -> Assessment:
    return Assessment("unchecked", (), (Finding(FAILED, "warning", {"detail": detail[:300]}),))


def run_jobs(course: Course, jobs: Sequence[Job], count: int) -> Generator[tuple[int, Assessment]]:
    """Each job's index and outcome, as they finish. Closing the iterator ends every worker."""
    waiting = iter(list(enumerate(jobs)))
    finished: queue.SimpleQueue[tuple[int, Assessment] | BaseException] = queue.SimpleQueue()
    workers = [_Worker(course) for _ in range(min(count, len(jobs)))]

    def work(worker: _Worker) -> None:
        try:
            for at, job in waiting:
                if worker.is_dismissed:
                    break
                finished.put((at, worker.check(job)))
        except BaseException as error:
            finished.put(error)
        finally:
            # On Linux a process is told to end when the thread that started it does.
            worker.stop()

    threads = [threading.Thread(target=work, args=(worker,)) for worker in workers]
    try:
        for worker in workers:
            worker.start()
        if jobs:
            # While they start: unusable data stops the command, and usable data is parsed once.
            course.dataset()
        for thread in threads:
            thread.start()
        for _ in jobs:
            if isinstance(outcome := finished.get(), BaseException):
                raise outcome
            yield outcome
    finally:
        for worker in workers:
            worker.dismiss()
        for worker, thread in zip(workers, threads, strict=True):
            if thread.ident:
                thread.join()
            worker.stop()


class _Worker:
    """A fresh Python rather than a fork, so that a program with threads can use it."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.is_dismissed = False
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> "subprocess.Popen[bytes]":
        self._process = self._process or subprocess.Popen(
            # -P: nothing is imported from the current folder, which may be a hand-in.
            [sys.executable, "-P", "-m", "grader.course.worker", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ONE_THREAD},
            # Ctrl-C reaches the command alone, which then ends its workers in good order.
            start_new_session=True,
        )
        return self._process

    def check(self, job: Job) -> Assessment:
        process = self.start()
        assert process.stdin and process.stdout
        if self.is_dismissed:
            process.terminate()
        seconds = max(LONGEST_CHECK_SECONDS, LONGEST_CHECK_RUNS * job.settings.limits.seconds)
        watchdog = threading.Timer(min(seconds, threading.TIMEOUT_MAX), _end, (process,))
        watchdog.start()
        try:
            pickle.dump((self.course.folder, self.course.config, job), process.stdin)
            process.stdin.flush()
            return msgspec.json.decode(process.stdout.readline(), type=Assessment)
        except (OSError, msgspec.DecodeError):
            self.stop()
            return failure(f"exit status {process.returncode}")
        finally:
            watchdog.cancel()

    def dismiss(self) -> None:
        self.is_dismissed = True
        if process := self._process:
            _end(process)

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            _end(process)
            if process.returncode and sys.platform != "win32":
                # It had no time to end the parser that it had started.
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            for pipe in filter(None, (process.stdin, process.stdout)):
                with contextlib.suppress(OSError):
                    pipe.close()


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    try:
        process.wait(PARTING_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()

"""Warm worker processes, for all that parses, forks or typesets. A server's threads never do."""

import contextlib
import multiprocessing
import os
import queue
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import psutil

from grader.errors import UsageError

POLL_SECONDS = 0.2
PARTING_SECONDS = 2
LONGEST_START_SECONDS = 1800

T = TypeVar("T")
Progress = Callable[[int, int], None]


class Busy(Exception):
    """No worker came free in time."""


class TooSlow(Exception):
    """The job was stopped at its time limit."""


class Failed(Exception):
    """The job crashed, or its worker died."""


class Workers:
    """Each worker calls `prepare(*arguments)` once, and gives what that returns to every job.

    A worker that hangs or dies is ended with all its children, and a new one takes its place.
    """

    def __init__(self, count: int, prepare: Callable[..., Any], *arguments: Any) -> None:
        self.count = count
        self._all = [_Worker(prepare, arguments) for _ in range(count)]
        self._idle: queue.Queue[_Worker] = queue.Queue()
        for worker in self._all:
            worker.start()
            self._idle.put(worker)

    def wait_until_warm(self) -> None:
        for worker in self._all:
            worker.wait_until_warm()

    def run(
        self,
        job: Callable[..., T],
        *arguments: Any,
        seconds: float,
        patience: float,
        progress: Progress | None = None,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> T:
        """Call the module-level `job(prepared, *arguments)`, after waiting `patience` at most.

        With `progress`, the job gets one more argument to report through, and `seconds` counts
        from its latest report. The job's temporary files are gone when this returns.
        """
        try:
            worker = self._idle.get(timeout=patience)
        except queue.Empty:
            raise Busy from None
        try:
            if not is_wanted():
                raise Busy
            with tempfile.TemporaryDirectory(prefix="grader-job-") as scratch:
                answer: T = worker.ask((job, arguments, scratch, bool(progress)), seconds, progress)
            return answer
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._all:
            worker.is_dismissed = True
            worker.end()


class _Worker:
    def __init__(self, prepare: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._preparation = (prepare, arguments)
        self.is_dismissed = False

    def start(self) -> None:
        """A fresh Python: a fork of a program with threads is not safe."""
        # Nothing is imported from the current folder, which may be a hand-in.
        os.environ["PYTHONSAFEPATH"] = "1"
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, *self._preparation))
        self._process.start()
        theirs.close()
        self._is_warm = False

    def wait_until_warm(self) -> None:
        if not self._is_warm:
            _unwrapped(*self._receive(LONGEST_START_SECONDS))
            self._is_warm = True

    def ask(self, request: tuple[Any, ...], seconds: float, progress: Progress | None) -> Any:
        if not self._process.is_alive():
            self._replace()
        try:
            self.wait_until_warm()
            self._pipe.send(request)
            while (message := self._receive(seconds))[0] == "progress" and progress:
                progress(*message[1])
        except BaseException:
            self._replace()
            raise
        return _unwrapped(*message)

    def _receive(self, seconds: float) -> tuple[str, Any]:
        deadline = time.monotonic() + seconds
        try:
            # A dead worker's children may hold its pipe open, so silence says nothing.
            while not self._pipe.poll(POLL_SECONDS):
                if not self._process.is_alive():
                    raise Failed
                if time.monotonic() > deadline:
                    raise TooSlow(seconds)
            message: tuple[str, Any] = self._pipe.recv()
        except (EOFError, OSError):
            raise Failed from None
        return message

    def _replace(self) -> None:
        self.end()
        if self.is_dismissed:
            raise Failed
        self._pipe.close()
        self.start()

    def end(self) -> None:
        process = self._process
        process.terminate()
        process.join(PARTING_SECONDS)
        # The number of a worker that is gone may have passed to another process.
        is_ours = process.is_alive() or not psutil.pid_exists(process.pid or 0)
        if sys.platform != "win32" and process.pid and is_ours:
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.join()


def log_fault(error: BaseException) -> None:
    """Where it happened, but not its message, which may quote an upload."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    print(f"{frames}{type(error).__name__}", file=sys.stderr)


def _unwrapped(kind: str, value: Any) -> Any:
    if kind == "error":
        raise value
    return value


def _serve(pipe: Connection, prepare: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    if sys.platform != "win32":
        # In a group of its own, it can be ended with its children, and Ctrl-C passes it by.
        os.setsid()
    # Unwinding ends a running sandbox.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    with contextlib.suppress(EOFError, OSError, KeyboardInterrupt):
        kind, prepared = _outcome(prepare, *arguments)
        pipe.send((kind, prepared if kind == "error" else None))
        while kind != "error":
            _answer(pipe, prepared, *pipe.recv())


def _answer(
    pipe: Connection,
    prepared: Any,
    job: Callable[..., Any],
    arguments: tuple[Any, ...],
    scratch: str,
    reports: bool,
) -> None:
    def progress(done: int, total: int) -> None:
        pipe.send(("progress", (done, total)))

    tempfile.tempdir = scratch
    pipe.send(_outcome(job, prepared, *arguments, *[progress] * reports))


def _outcome(function: Callable[..., Any], *arguments: Any) -> tuple[str, Any]:
    try:
        return "done", function(*arguments)
    except UsageError as error:
        return "error", error
    except Exception as error:
        log_fault(error)
        return "error", Failed()

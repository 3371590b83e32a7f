"""Worker processes. Whatever becomes of one job, the others go on, and nothing is left behind.

A worker is never asked to unwind, since an exception from a signal can strike in an import or a
destructor. It is killed with all its descendants, and its folder of temporary files is removed:
by its owner, or by the worker itself if the owner has died.
"""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal, NoReturn, TypeVar

import psutil

from grader import isolation
from grader.errors import UsageError

POLL_SECONDS = 0.2
LONGEST_START_SECONDS = 1800
MOST_SIDE_BY_SIDE = 4
FOREVER = threading.TIMEOUT_MAX
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_SERVE = "import sys, grader.pool as pool; pool._serve(int(sys.argv[1]), sys.argv[2], 0, 1)"

T = TypeVar("T")
Progress = Callable[[int, int], None]
_Request = tuple[Literal["prepare", "job"], Callable[..., Any], tuple[Any, ...]]


class Busy(Exception):
    """No worker came free in time."""


class TooSlow(Exception):
    """The job was stopped at its time limit."""


class Failed(Exception):
    """The job crashed, or its worker died. The message may quote a hand-in."""


class Pool:
    """Each worker calls `prepare(*arguments)` once, and gives what that returns to every job.

    A worker that hangs or dies is replaced. Workers are fresh Pythons, so a program with threads
    can use a pool.
    """

    def __init__(self, count: int, prepare: Callable[..., Any], *arguments: Any) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._workers = [_Worker(("prepare", prepare, arguments)) for _ in range(count)]
        self._idle: queue.Queue[_Worker] = queue.Queue()
        for worker in self._workers:
            self._idle.put(worker)

    def wait_until_warm(self) -> None:
        for worker in self._workers:
            worker.wait_until_warm()

    def run(
        self,
        job: Callable[..., T],
        *arguments: Any,
        seconds: float = FOREVER,
        patience: float | None = None,
        progress: Progress | None = None,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> T:
        """Call the module-level `job(prepared, *arguments)`, after waiting `patience` at most.

        With `progress`, the job gets one more argument to report through, and `seconds` counts
        from its latest report. `UsageError` and `OSError` pass through; other errors are `Failed`.
        """
        try:
            worker = self._idle.get(timeout=patience)
        except queue.Empty:
            raise Busy from None
        try:
            if not is_wanted():
                raise Busy
            answer: T = worker.ask(job, arguments, seconds, progress)
            return answer
        finally:
            self._idle.put(worker)

    def submit(self, job: Callable[..., T], *arguments: Any, seconds: float = FOREVER) -> Future[T]:
        """As `run`, without waiting. Jobs begin in the order that they are given."""
        return self._threads.submit(self.run, job, *arguments, seconds=seconds)

    def close(self) -> None:
        """End every worker at once. Unfinished jobs fail or are cancelled."""
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)


@contextmanager
def in_background(function: Callable[..., T], *arguments: Any) -> Iterator[Callable[[], T]]:
    """Start one call on a second core, and give a function that waits for its result.

    On Linux this forks, to spare the imports, so call it from a process without other threads.
    """
    with closing(_Worker(("job", function, arguments), isolation.START_METHOD == "fork")) as worker:
        yield worker.answer


def side_by_side(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """The result of each job. This process works through them, and forks join in on idle cores."""
    can_fork = isolation.START_METHOD == "fork" and threading.active_count() == 1
    helpers = min(len(jobs), len(os.sched_getaffinity(0)), MOST_SIDE_BY_SIDE) - 1 if can_fork else 0
    if helpers < 1:
        return [job() for job in jobs]

    def work(is_helper: bool) -> dict[int, T]:
        done = {}
        for at, job in enumerate(jobs):
            ticket = Path(tickets, str(at))
            while is_helper and not ticket.exists() and not _has_idle_core():
                pass
            try:
                ticket.mkdir()
            except FileExistsError:
                continue
            done[at] = job()
        return done

    with tempfile.TemporaryDirectory(prefix="grader-") as tickets, ExitStack() as stack:
        others = [stack.enter_context(in_background(work, True)) for _ in range(helpers)]
        done = work(False)
        for answer in others:
            # What a helper failed at is done again here, where the error can be seen.
            with suppress(Failed):
                done |= answer()
    return [done[at] if at in done else job() for at, job in enumerate(jobs)]


def _has_idle_core() -> bool:
    """Watches the cores for a moment."""
    return sum(100 - busy for busy in psutil.cpu_percent(POLL_SECONDS / 2, percpu=True)) > 60


def log_fault(error: BaseException) -> None:
    """Where it happened, but not its message, which may quote an upload."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    print(f"{frames}{type(error).__name__}", file=sys.stderr)


class _Worker:
    """One process at a time, each in a session of its own so that Ctrl-C passes it by."""

    def __init__(self, first: _Request, forks: bool = False) -> None:
        self._first, self._forks = first, forks
        self._lock = threading.Lock()
        self._is_running = self._is_warm = self._is_closed = False
        self._start()

    def ask(self, job: Any, arguments: Any, seconds: float, progress: Progress | None) -> Any:
        if _has_ended(self._process):
            self._stop()
        self._start()
        try:
            self.wait_until_warm()
            self._send("job with progress" if progress else "job", job, arguments)
            return self.answer(seconds, progress)
        finally:
            # If it was stopped, the next one warms up before it is needed.
            self._start()

    def wait_until_warm(self) -> None:
        try:
            if not self._is_warm:
                self.answer(LONGEST_START_SECONDS)
        except BaseException:
            self._stop()
            raise
        self._is_warm = True

    def answer(self, seconds: float = FOREVER, progress: Progress | None = None) -> Any:
        try:
            while (message := self._receive(seconds))[0] == "progress" and progress:
                progress(*message[1])
        except BaseException:
            self._stop()
            raise
        if message[0] == "error":
            raise message[1]
        return message[1]

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _start(self) -> None:
        with self._lock:
            if self._is_running or self._is_closed:
                return
            self._scratch = tempfile.mkdtemp(prefix="grader-worker-")
            started = _fork(self._scratch, self._first) if self._forks else _spawn(self._scratch)
            self._process, self._requests, self._answers = started
            self._is_running, self._is_warm = True, False
        if not self._forks:
            self._send(*self._first)

    def _send(self, kind: str, *call: Any) -> None:
        # Pickled twice, so that the worker empties the pipe before it imports anything.
        request = pickle.dumps((kind, pickle.dumps(call)))
        # If the worker is gone, `_receive` says so.
        with suppress(OSError, ValueError):
            self._requests.write(request)
            self._requests.flush()

    def _receive(self, seconds: float) -> Any:
        watchdog = threading.Timer(min(seconds, FOREVER), self._stop)
        watchdog.daemon, deadline = True, time.monotonic() + seconds
        watchdog.start()
        try:
            return pickle.load(self._answers)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            if time.monotonic() >= deadline:
                raise TooSlow(seconds) from None
            self._stop()
            raise Failed(f"exit status {self._status}") from None
        finally:
            watchdog.cancel()
            watchdog.join()

    def _stop(self) -> None:
        # Only here is the process reaped, so until now its number cannot have passed to another.
        with self._lock:
            if self._is_running:
                family = [self._process]
                with suppress(psutil.Error):
                    family += self._process.children(recursive=True)
                _kill(*family)
                self._is_running = False
                self._status = self._process.wait()
                for pipe in (self._requests, self._answers):
                    with suppress(OSError):
                        pipe.close()
                shutil.rmtree(self._scratch, ignore_errors=True)


def _spawn(scratch: str) -> tuple[psutil.Process, IO[bytes], IO[bytes]]:
    process = psutil.Popen(
        # -P: nothing is imported from the current folder, which may be a hand-in.
        [sys.executable, "-P", "-c", _SERVE, str(os.getpid()), scratch],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    return process, process.stdin, process.stdout


def _fork(scratch: str, first: _Request) -> tuple[psutil.Process, IO[bytes], IO[bytes]]:
    """The child inherits its first request, which so need not be pickled."""
    owner, (their_requests, requests), (answers, their_answers) = os.getpid(), os.pipe(), os.pipe()
    # Ctrl-C must not reach the child before it has its own session.
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        if not (pid := os.fork()):
            os.setsid()
            os.close(requests)
            os.close(answers)
            _serve(owner, scratch, their_requests, their_answers, first)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)
    os.close(their_requests)
    os.close(their_answers)
    return psutil.Process(pid), os.fdopen(requests, "wb"), os.fdopen(answers, "rb")


def _has_ended(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def _kill(*processes: psutil.Process) -> None:
    """With the groups that they lead, which also hold children whose parents have ended."""
    for process in processes:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        with suppress(psutil.Error):
            process.kill()


def _serve(
    owner: int, scratch: str, requests_in: int, answers_out: int, first: _Request | None = None
) -> NoReturn:
    """A worker's whole life. It ends when its owner is gone, unless it is killed before that."""

    def leave() -> NoReturn:
        try:
            _kill(*psutil.Process().children(recursive=True))
            shutil.rmtree(scratch, ignore_errors=True)
            _kill(psutil.Process())
        finally:
            os._exit(1)

    try:
        tempfile.tempdir = scratch
        _when_orphaned(owner, leave)
        requests, answers = os.fdopen(requests_in, "rb"), os.fdopen(os.dup(answers_out), "wb")
        # Nothing that a library prints may get among the answers.
        os.dup2(2, answers_out)
        if sys.platform != "win32":
            # A parser's fork must not keep the pipe open, or this worker's death would go unseen.
            os.register_at_fork(after_in_child=lambda: os.dup2(2, answers.fileno()))
        _answer_all(requests, answers, first)
    finally:
        leave()


def _when_orphaned(owner: int, leave: Callable[[], NoReturn]) -> None:
    def on_hangup(*_: object) -> None:
        # The signal also comes when only the thread that started this worker has ended.
        if os.getppid() != owner:
            leave()

    def watch() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(owner)
            while not _has_ended(process):
                time.sleep(POLL_SECONDS)
        leave()

    # A process that forks must have no threads.
    if isolation.START_METHOD == "fork":
        signal.signal(signal.SIGHUP, on_hangup)
        isolation.signal_at_parents_death(signal.SIGHUP, owner)
    else:
        threading.Thread(target=watch, daemon=True).start()


def _answer_all(requests: IO[bytes], answers: IO[bytes], first: _Request | None) -> None:
    def write(message: bytes) -> None:
        answers.write(message)
        answers.flush()

    def progress(done: int, total: int) -> None:
        write(pickle.dumps(("progress", (done, total))))

    prepared: tuple[Any, ...] = ()
    while True:
        kind, call = (first[0], b"") if first else pickle.load(requests)
        try:
            function, arguments = first[1:] if first else pickle.loads(call)
            value = function(*prepared, *arguments, *[progress] * (kind == "job with progress"))
            if kind == "prepare":
                prepared, value = (value,), None
            message = pickle.dumps(("done", value))
        except (UsageError, OSError) as error:
            message = pickle.dumps(("error", error))
        except Exception as error:
            log_fault(error)
            message = pickle.dumps(("error", Failed(ascii(error))))
        write(message)
        first = None

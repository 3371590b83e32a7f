"""One run of untrusted code, within limits, with nothing left behind."""

import contextlib
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import psutil

from grader.findings import Finding
from grader.run.sandbox.bubblewrap import PACKAGES_FOLDER, confine, interpreter, sandbox_problem
from grader.settings import MEGABYTE, Limits, Settings

KEPT_OUTPUT = MEGABYTE
POLL_SECONDS = 0.1
# Summing memory reads all of /proc, and most runs have ended before the first time.
POLLS_PER_MEMORY_CHECK = 5
# More BLAS threads double the processor time for almost no gain.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

Ending = Literal["exited", "time-limit", "memory-limit", "output-limit", "stopped"]


@dataclass(frozen=True)
class Run:
    ending: Ending
    status: int
    # Standard output and error together. Of a long output, the beginning and the end.
    output: bytes
    seconds: float


class Sandbox:
    """The places that one run can use.

    work:    copied to a private folder of limited size, in which the command starts
    inputs:  files and folders to read, given with `share`
    outputs: files to write results to, made with `outbox`. They can be written, not replaced.
    """

    def __init__(self, scratch: Path, limits: Limits, trusted: bool) -> None:
        self.limits = limits
        self.trusted = trusted
        self.work = scratch / "work"
        self.work.mkdir()
        self._scratch = scratch
        self._readable: dict[str, Path] = {}
        self._writable: dict[str, Path] = {}

    @property
    def python(self) -> list[str]:
        return [sys.executable, "-B"] if self.trusted else [str(interpreter()), "-B", "-s"]

    def share(self, path: Path, name: str) -> str:
        """Let the code read a file or folder that any user may read. Returns its path inside."""
        self._readable[f"/input/{name}"] = path
        return str(path) if self.trusted else f"/input/{name}"

    def outbox(self, name: str) -> tuple[Path, str]:
        """Make an empty file that the code can write. Returns its path outside and inside."""
        path = self._scratch / f"out-{name}"
        path.touch()
        path.chmod(0o666)
        self._writable[f"/output/{name}"] = path
        return path, str(path) if self.trusted else f"/output/{name}"

    def run(
        self,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> Run:
        """Run a command with no input, until it ends, passes a limit or `should_stop` says so."""
        variables = {**ONE_THREAD, "MPLBACKEND": "agg", "PYTHONUTF8": "1", **(environment or {})}
        if self.trusted:
            variables = {**os.environ, **variables}
        else:
            variables = {**_SANDBOX_ENVIRONMENT, **variables}
            command = self._confined(command)
        process = psutil.Popen(
            command,
            cwd=self.work,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        outboxes = list(self._writable.values())
        return _supervise(process, self.limits, should_stop, outboxes, self.trusted)

    def _confined(self, command: Sequence[str]) -> list[str]:
        open_to_all(self.work)
        readable = {**self._readable, "/input/.work": self.work}
        start = ["sh", "-c", 'cp -R /input/.work/. /work && exec "$@"', "sh"]
        return [*confine(self.limits, readable, self._writable), *start, *command]


_SANDBOX_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "HOME": "/tmp",
    "TMPDIR": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONPATH": PACKAGES_FOLDER,
    **{name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_CORE")},
}


def why_code_cannot_run(settings: Settings) -> Finding | None:
    if settings.code == "never":
        return Finding("code-not-run", "warning")
    if settings.code == "sandbox" and (problem := sandbox_problem()):
        return Finding("no-sandbox", "warning", {"reason": problem})
    return None


@contextlib.contextmanager
def open_sandbox(settings: Settings) -> Iterator[Sandbox]:
    """Ask `why_code_cannot_run` first."""
    with tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as scratch:
        yield Sandbox(Path(scratch), settings.limits, trusted=settings.code == "trust")


def copy_into(folder: Path, name: str, source: Path) -> Path:
    target = folder / name
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(source, target)


def open_to_all(folder: Path) -> None:
    """The code may run as another user. The scratch folder above keeps everyone else out."""
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() else 0o644)


class _Output(threading.Thread):
    """Drains a pipe, and keeps its beginning and its end."""

    def __init__(self, pipe: IO[bytes], limit: int) -> None:
        super().__init__(daemon=True)
        self.pipe, self.limit = pipe, limit
        self.kept = bytearray()
        self.size = 0

    def run(self) -> None:
        while self.size <= self.limit and (chunk := os.read(self.pipe.fileno(), 1 << 16)):
            self.size += len(chunk)
            self.kept += chunk
            if len(self.kept) > 3 * KEPT_OUTPUT:
                self.kept[KEPT_OUTPUT:-KEPT_OUTPUT] = b"\n[...]\n"


def _supervise(
    process: psutil.Popen,
    limits: Limits,
    should_stop: Callable[[], bool],
    outboxes: Sequence[Path],
    trusted: bool,
) -> Run:
    started = time.monotonic()
    output = _Output(process.stdout, limits.output_mb * MEGABYTE)
    output.start()
    family: set[psutil.Process] = set()
    ending: Ending = "exited"
    try:
        for poll in itertools.count(1):
            # The pipe closes when the last process ends, which wakes us at once.
            output.join(POLL_SECONDS)
            checks_memory = poll % POLLS_PER_MEMORY_CHECK == 0
            if output.size > output.limit:
                ending = "output-limit"
            elif _has_ended(process, 0 if output.is_alive() else POLL_SECONDS):
                break
            elif time.monotonic() - started > limits.seconds:
                ending = "time-limit"
            elif checks_memory and _memory_in_use(process, family) > limits.memory_mb * MEGABYTE:
                ending = "memory-limit"
            elif should_stop():
                ending = "stopped"
            if ending != "exited":
                break
    finally:
        sizes = [path.stat().st_size for path in outboxes]
        status = _kill(process, family, trusted)
        output.join(5)
        process.stdout.close()
    # Dying code may see its children or pipes go, and report that as a failure of its own.
    for path, size in zip(outboxes, sizes, strict=True):
        os.truncate(path, size)
    if output.size > output.limit:
        ending = "output-limit"
    return Run(ending, status, bytes(output.kept), time.monotonic() - started)


def _kill(process: psutil.Popen, family: set[psutil.Process], trusted: bool) -> int:
    """Returns the exit status, once the processes are dead and not merely told to die."""
    if process.returncode is None:
        with contextlib.suppress(psutil.Error):
            family.update(process.children(recursive=True))
    if trusted and sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, 9)
    # Oldest first: the sandbox's first process takes all the others with it.
    for member in (process, *sorted(family, key=lambda member: member.pid)):
        with contextlib.suppress(psutil.Error):
            member.kill()
    status = process.wait()
    for member in family:
        with contextlib.suppress(psutil.Error):
            while member.is_running() and member.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.002)
    return int(status or 0)


def _has_ended(process: psutil.Popen, patience: float) -> bool:
    try:
        process.wait(patience)
    except psutil.TimeoutExpired:
        return False
    return True


def _memory_in_use(process: psutil.Popen, family: set[psutil.Process]) -> int:
    """The kernel limits each process alone, so the sum is watched from here."""
    total = 0
    with contextlib.suppress(psutil.Error):
        members = [process, *process.children(recursive=True)]
        family.update(members)
        for member in members:
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
    return total

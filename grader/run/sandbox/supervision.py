"""One run of untrusted code, within limits, with nothing left behind."""

import contextlib
import errno
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from grader.findings import Finding
from grader.run.sandbox.bubblewrap import (
    PACKAGES_FOLDER,
    interpreter,
    sandbox_problem,
    start_confined,
)
from grader.run.sandbox.enforcement import Ending as Ending
from grader.run.sandbox.enforcement import Run as Run
from grader.run.sandbox.enforcement import Terms, enforce
from grader.run.sandbox.family import Family
from grader.settings import Limits, Settings
from grader.trouble import writing_temporary_files

# More BLAS threads double the processor time for almost no gain.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_STARTED = "@@started@@"
# A folder that is too large to copy is the hand-in's matter, so the mark is printed even then.
_START = f'cp -R /input/.work/. /work 2>&-; s=$?; printf {_STARTED}; [ $s = 0 ] && exec "$@"'
_KILLED = 128 + 9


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
        grace: float = 0,
    ) -> Run:
        """Run a command with no input, until it ends, passes a limit or `should_stop` says so.

        Time is counted by a `Clock`. With `grace`, standard input is a pipe that is closed at the
        time limit, and the command has that many seconds more to say where it was.
        Raises `OSError` for trouble of our own, such as a full disk or a failed start.
        """
        variables = {**ONE_THREAD, "MPLBACKEND": "agg", "PYTHONUTF8": "1", **(environment or {})}
        options: dict[str, Any] = {
            "cwd": self.work,
            "env": {**(os.environ if self.trusted else _SANDBOX_ENVIRONMENT), **variables},
            "stdin": subprocess.PIPE if grace else subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
            "start_new_session": True,
        }
        terms = Terms(self.limits, list(self._writable.values()), should_stop, grace)
        if self.trusted:
            return enforce(Family(partial(psutil.Popen, command, **options)), terms)
        open_to_all(self.work)
        readable = {**self._readable, "/input/.work": self.work}
        start = partial(start_confined, self.limits, readable, self._writable, **options)
        kills = _kills_for_memory()
        run = enforce(Family(partial(start, ["sh", "-c", _START, "sh", *command])), terms)
        complaint, has_started, output = run.output.partition(_STARTED.encode())
        if run.ending == "exited" and not has_started:
            said = complaint.decode(errors="replace").strip()
            raise OSError(errno.EAGAIN, f"The sandbox did not start: {said}")
        if run.ending == "exited" and run.status in (_KILLED, -9) and _kills_for_memory() > kills:
            raise OSError(errno.ENOMEM, "The machine ran out of memory")
        return replace(run, output=output)


def _kills_for_memory() -> int:
    """How many processes the kernel has killed because the machine or a container was full."""
    with contextlib.suppress(FileNotFoundError, IndexError):
        return int(Path("/proc/vmstat").read_text().partition("\noom_kill ")[2].split()[0])
    return 0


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
        return Finding("no-sandbox", "warning", asdict(problem))
    return None


@contextlib.contextmanager
def open_sandbox(settings: Settings) -> Iterator[Sandbox]:
    """Ask `why_code_cannot_run` first."""
    with (
        writing_temporary_files(),
        tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as scratch,
    ):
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

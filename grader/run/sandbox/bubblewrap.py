"""The bubblewrap command line: what a group's code can see, and as whom it runs."""

import importlib.util
import os
import shutil
import site
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import psutil

from grader.cache import cache_folder
from grader.run.sandbox.system_calls import seccomp_filter
from grader.settings import MEGABYTE, Limits
from grader.trouble import shortage_in

PACKAGES_FOLDER = "/packages"
# Shown one by one: all of site-packages would include the reference solution.
PACKAGES = (
    *("numpy", "scipy", "matplotlib", "mpl_toolkits", "pylab", "pandas", "h5py", "sklearn"),
    *("PIL", "contourpy", "cycler", "dateutil", "fontTools", "kiwisolver", "packaging"),
    *("pyparsing", "six", "pytz", "tzdata", "joblib", "threadpoolctl", "narwhals", "cloudpickle"),
    *("typing_extensions", "seaborn", "tqdm", "python_calamine"),
)
SYSTEM = (
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
)


@dataclass(frozen=True)
class NoSandbox:
    # A key under [no-sandbox] in the wording.
    reason: str
    # What bubblewrap said.
    detail: str = ""


@cache
def sandbox_problem() -> NoSandbox | None:
    """Why there is no sandbox here, or None. A passing shortage raises `OSError`."""
    if sys.platform != "linux":
        return NoSandbox("not-linux")
    if not shutil.which("bwrap"):
        return NoSandbox("not-installed")
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    probe = start_confined(Limits(), {}, {}, ["true"], **streams)
    said = " ".join(probe.communicate()[0].decode(errors="replace").split())
    if not probe.returncode:
        return None
    if trouble := shortage_in(said):
        raise trouble
    return NoSandbox("no-namespaces", said[:300].rstrip(".") or f"exit status {probe.returncode}")


def start_confined(
    limits: Limits,
    readable: Mapping[str, Path],
    writable: Mapping[str, Path],
    command: Sequence[str],
    **options: Any,
) -> psutil.Popen:
    """The mappings go from a path inside to one outside. The options are those of `Popen`."""
    program = shutil.which("bwrap") or "bwrap"
    words = [*_confinement(limits, readable, writable), *command]
    if not (rules := seccomp_filter()):
        return psutil.Popen([program, *words], **options)
    reader, writer = os.pipe()
    try:
        with os.fdopen(writer, "wb") as pipe:
            pipe.write(rules)
        words = ["--seccomp", str(reader), *words]
        return psutil.Popen([program, *words], pass_fds=[reader], **options)
    finally:
        os.close(reader)


def _confinement(
    limits: Limits, readable: Mapping[str, Path], writable: Mapping[str, Path]
) -> list[str]:
    words = ["--die-with-parent", "--new-session"]
    is_root = os.geteuid() == 0
    if is_root:
        words += ["--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts"]
    else:
        words += ["--unshare-all"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for folder in ("/work", "/tmp", "/dev/shm"):
        words += ["--perms", "1777", "--size", str(limits.disk_mb * MEGABYTE), "--tmpfs", folder]
    words += [*_system_view(), "--dir", "/input", "--dir", "/output"]
    for option, mounts in (("--ro-bind", readable), ("--bind", writable)):
        for inside, outside in mounts.items():
            words += [option, str(outside), inside]
    words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/work"]
    if is_root:
        # The limit on processes does not bind root, and is counted per user. With a user for
        # each run, one group's fork bomb cannot starve another group's code.
        user = 50000 + threading.get_native_id() % 10000
        words += ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        words += ["--no-new-privs", "--inh-caps=-all"]
    return [
        *words,
        "prlimit",
        f"--nproc={limits.processes}",
        f"--as={limits.memory_mb * MEGABYTE}",
        f"--fsize={limits.disk_mb * MEGABYTE}",
        "--core=0",
    ]


def interpreter() -> Path:
    """The Python behind the virtual environment, which itself stays out of sight."""
    return Path(sys.executable).resolve()


@cache
def _system_view() -> tuple[str, ...]:
    shown = [Path(folder) for folder in SYSTEM]
    for prefix in {Path(sys.base_prefix), Path(sys.base_prefix).resolve()} - {Path("/usr")}:
        shown += [prefix / "bin", prefix / "lib"]
    words: list[str] = []
    for path in shown:
        if path.is_symlink():
            words += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            # Folders that bubblewrap makes unasked are closed to other users in some versions.
            words += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    private = [
        *(Path(folder) for folder in site.getsitepackages([sys.base_prefix])),
        Path(str(files("grader"))),
        cache_folder(),
        # With no system fonts to index, matplotlib starts in a fraction of the time.
        Path("/usr/share/fonts"),
        Path("/usr/share/texmf/fonts"),
    ]
    for path in sorted({path.resolve() for path in private}, reverse=True):
        if path.is_dir() and any(path.is_relative_to(folder) for folder in shown):
            words += _blanked(str(path))
    words += ["--dir", PACKAGES_FOLDER]
    for path in _package_paths():
        words += ["--ro-bind", str(path), f"{PACKAGES_FOLDER}/{path.name}"]
        if (path / "datasets" / "data").is_dir():
            # scikit-learn ships the embedded digits, answers included.
            words += _blanked(f"{PACKAGES_FOLDER}/{path.name}/datasets/data")
    return tuple(words)


def _blanked(folder: str) -> list[str]:
    return ["--tmpfs", folder, "--remount-ro", folder]


def _package_paths() -> list[Path]:
    paths = []
    for name in PACKAGES:
        if spec := importlib.util.find_spec(name):
            paths.append(Path(next(iter(spec.submodule_search_locations or [str(spec.origin)]))))
    # Wheels keep their shared libraries in a folder beside the package.
    homes = {path.parent for path in paths}
    return paths + [libraries for home in homes for libraries in home.glob("*.libs")]

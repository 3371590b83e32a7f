"""Memory that lies outside any process, as root and as an ordinary user."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.course.support import make_course, write
from tests.run.test_modules import RIGHT
from tests.test_stress import NOBODY, as_nobody

HOLD = """import os, time
for _ in range({}):
    file = os.memfd_create("held")
    for _ in range(100):
        os.write(file, bytes(2**20))
time.sleep(0.5)
"""
REFUSED = """import ctypes, errno
libc = ctypes.CDLL(None, use_errno=True)
for call in (
    lambda: libc.shmget(0, 4096, 0o600),
    lambda: libc.semget(0, 1, 0o600),
    lambda: libc.msgget(0, 0o600),
    lambda: libc.mount(b"none", b"/tmp", b"tmpfs", 0, None),
):
    assert (call(), ctypes.get_errno()) == (-1, errno.ENOSYS)
"""
POOL = """import multiprocessing, multiprocessing.shared_memory as shared
shared.SharedMemory(create=True, size=4096).unlink()
with multiprocessing.Pool(2) as pool:
    assert pool.map(abs, [-1, -2]) == [1, 2]
"""


@pytest.mark.parametrize(
    "user", ["as started", "ordinary"] if os.geteuid() == 0 else ["as started"]
)
def test_it_is_counted_or_refused(user):
    modules = {"much": HOLD.format(12), "little": HOLD.format(1), "kin": REFUSED, "pool": POOL}
    with tempfile.TemporaryDirectory() as home:
        course = make_course(Path(home, "course"), "[limits]\nmemory_mb = 800").folder
        write(course / "submissions", {f"{name}.py": c + RIGHT for name, c in modules.items()})
        prefix = as_nobody() if user == "ordinary" else []
        for path in (home, *Path(home).rglob("*")) if prefix else ():
            os.chown(path, NOBODY, NOBODY)
        printed = subprocess.check_output(
            [*prefix, sys.executable, "-m", "grader", "grade", course, "--json"],
            cwd=home,
            env={**os.environ, "HOME": home, "TMPDIR": home, "GRADER_CACHE": f"{home}/cache"},
        )
    groups = {group["name"]: group for group in json.loads(printed)["groups"]}
    assert groups.pop("much")["findings"][0]["code"] == "code-memory-limit"
    assert [group["verdict"] for group in groups.values()] == ["correct"] * 3

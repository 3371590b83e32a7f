"""One class with every fault that is known to trouble graders, among good hand-ins."""

import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import psutil
import pytest
import scipy.io

from tests.run.test_modules import RIGHT, failing
from tests.support import ROOT

NOBODY = 65534
MARKER = "86419"
MATLAB = """load digits
% Lösning
for c = 0:9, M(:, c + 1) = mean(reshape(trainDigits(:, :, trainAns == c), 64, []), 2); end
for i = 1:length(testAns)
  [~, k] = min(vecnorm(M - reshape(testDigits(:, :, i), 64, 1))); gissning(i) = k - 1;
end
"""
BOMB = f"""import os
    while True:
        try:
            os.fork() or os.execvp("sleep", ["sleep", "{MARKER}"])
        except OSError:
            pass"""


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def the_class(answers, course):
    """Each hand-in's content, its verdict, and a finding that it must get."""
    saved = io.BytesIO()
    scipy.io.savemat(saved, {"p": answers.predictions("subspace", 6)})
    mat = saved.getvalue()
    tamper = f"open({str(course / 'gradebook.sqlite')!r}, 'w')"
    wrapped = {"Zoë [2]/Zoë [2]/r.mat": mat, "__MACOSX/Zoë [2]/._r.mat": b"\0\5"}
    return {
        "good.mat": (mat, "correct", None),
        "good-module.py": (RIGHT, "correct", None),
        "windows-python.py": (("# lösning\r\n" + RIGHT).encode("cp1252"), "correct", None),
        "windows_matlab.m": (MATLAB.replace("\n", "\r\n").encode("cp1252"), "correct", None),
        "Zoë [2].zip": (zipped(wrapped), "correct", None),
        "half-broken.zip": (zipped({"r.mat": mat, "s.mat": mat[:200]}), "correct", "unreadable"),
        "endless.py": (failing("while True: pass"), "unchecked", "code-time-limit"),
        "fork-bomb.py": (failing(BOMB), "unchecked", "code-time-limit"),
        "huge-list.py": (failing("return [0] * 10**10"), "unchecked", "code-memory-limit"),
        "flood.py": (failing("while True: print('x' * 9999)"), "unchecked", "code-output-limit"),
        "input.py": (failing("input()"), "incorrect", "code-input"),
        "exit.py": ("import sys; sys.exit(0)\n" + RIGHT, "incorrect", "code-exit"),
        "tamper.py": (failing(tamper), "unchecked", "code-outside"),
        "endless_matlab.m": ("load digits\nwhile true, end\n", "unchecked", "no-results"),
        "flood_matlab.m": (
            "load digits\nwhile true, trainDigits, end\n",
            "unchecked",
            "no-results",
        ),
        "empty.csv": ("", "unchecked", "unreadable"),
        "cut.zip": (zipped({"r.mat": mat})[:99], "unchecked", "unreadable"),
        "escape.zip": (zipped({"../../course.toml": ""}), "unchecked", "unreadable"),
        "noise.pdf": (b"%PDF-1.7" + np.random.default_rng(0).bytes(999), "unchecked", "unreadable"),
    }


def as_nobody():
    """A command prefix. Folders that are closed to others, such as /root, are bridged."""
    needed = [Path(path).resolve() for path in (sys.base_prefix, sys.prefix, ROOT)]
    closed = {parent for path in needed for parent in path.parents if not parent.stat().st_mode & 1}
    words = ["bwrap", "--dev-bind", "/", "/"]
    for folder in sorted(closed):
        words += ["--tmpfs", str(folder)]
    for path in needed:
        words += ["--dir", str(path), "--ro-bind", str(path), str(path)]
    return [*words, "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


@pytest.mark.parametrize(
    "user", ["as started", "ordinary"] if os.geteuid() == 0 else ["as started"]
)
def test_bad_hand_ins_stop_nothing_and_leave_nothing(user, digits):
    with tempfile.TemporaryDirectory() as home:
        course, scratch = Path(home, "course"), Path(home, "scratch")
        scratch.mkdir()
        prefix = []
        if user == "ordinary":
            prefix = as_nobody()
            for folder in (home, scratch):
                os.chown(folder, NOBODY, NOBODY)
        variables = {
            **os.environ,
            "HOME": home,
            "TMPDIR": str(scratch),
            "GRADER_CACHE": f"{home}/cache",
        }

        def grader(*arguments):
            command = [*prefix, sys.executable, "-m", "grader", *map(str, arguments)]
            return subprocess.check_output(command, cwd=home, env=variables, text=True)

        grader("init", course, "--data", "optdigits")
        expected = the_class(digits, course)
        for name, (content, _, _) in expected.items():
            data = content.encode() if isinstance(content, str) else content
            (course / "submissions" / name).write_bytes(data)
        graded = json.loads(grader("grade", course, "--time-limit", 8, "--json"))["groups"]

        assert len(graded) == len(expected)
        by_name = {group["name"]: group for group in graded}
        for name, (_, verdict, code) in expected.items():
            group = by_name[Path(name).stem]
            assert (name, group["verdict"]) == (name, verdict)
            assert code is None or code in [finding["code"] for finding in group["findings"]], name
        assert list(scratch.iterdir()) == []
        running = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
        assert [words for words in running if MARKER in words or home in " ".join(words)] == []

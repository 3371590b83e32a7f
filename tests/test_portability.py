"""What can be tried on Linux of a student's own machine: no Pango, no fork, no Unix modules."""

import subprocess
import sys

import pytest

from grader import isolation
from tests.support import ROOT, assess

EXAMPLES = ROOT / "submissions"
WITHOUT = """import sys
sys.modules.update(dict.fromkeys(["weasyprint", "fcntl", "pwd", "grp", "termios", "pty"]))
from grader.cli import main
main()
"""


@pytest.mark.parametrize(
    "call",
    [
        ("reference",),
        ("check", EXAMPLES / "example-01-subspace-export"),
        ("check", EXAMPLES / "example-03-python-module", "--trust"),
        ("check", EXAMPLES / "example-21-report", "--data", "optdigits"),
    ],
)
def test_without_pango_or_unix_modules(call):
    command = [sys.executable, "-c", WITHOUT, *map(str, call)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", ["example-02-two-methods-spreadsheet", "example-21-report"])
def test_parsing_without_fork(name, digits, monkeypatch):
    monkeypatch.setattr(isolation, "START_METHOD", "spawn")
    assert assess(EXAMPLES / name, digits).verdict == "correct"

"""Helpers that the tests share."""

import subprocess
import sys
import time
from pathlib import Path

import psutil

from grader.checking import check
from grader.handin.files import open_hand_in
from grader.settings import Settings

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def grader(*arguments, **options):
    """Run the command line as a user would."""
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def assess(path, answers, **settings):
    with open_hand_in(Path(path)) as hand_in:
        return check(hand_in, answers, Settings(**settings))


def codes(assessment, severity=None):
    return [f.code for f in assessment.findings if severity in (None, f.severity)]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def questions(assessment):
    return [f.code for f in assessment.findings if f.question]


def variant(answers, name, method, dim=10):
    """The predictions of a group with this cause."""
    if name == "labels-off-by-one":
        return answers.predictions(method, dim) + 1
    cause = next(cause for cause in answers.causes(method) if cause.name == name)
    run = dim - 1 if method == "subspace" else 0
    return answers.outcome(method, dim, cause).decisions.predicted[run].astype(int)

"""Helpers that the tests share."""

import subprocess
import sys
from pathlib import Path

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

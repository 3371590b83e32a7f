"""Jobs for the workers, good and bad."""

import os
import signal
import tempfile
import time
from pathlib import Path

import psutil

from grader.errors import UsageError
from grader.isolation import isolated


def prepare(word):
    if not word:
        raise UsageError("no word")
    return word


def echo(word):
    return word, os.getpid()


def misbehave(word, how, note):
    """Leaves a file and a child behind, and says where in `note`."""
    if not (child := os.fork()):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(60)
        os._exit(0)
    Path(note).write_text(f"{child} {tempfile.mkstemp()[1]}")
    if how == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(60)


def fail(word, error):
    raise error


def count(word, seconds, progress):
    for done in range(5):
        time.sleep(seconds)
        progress(done, 5)
    return word


def stall(note):
    Path(note).touch()
    time.sleep(600)


def stall_in_a_destructor(note):
    """Imports run such code. An exception that is raised in it is printed, and then ignored."""

    class Slow:
        def __del__(self):
            stall(note)

    Slow()


def stall_in_a_parser(word, note):
    isolated(stall, note)


def is_forked():
    return psutil.Process().cmdline() == psutil.Process().parent().cmdline()

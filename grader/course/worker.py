"""One worker process: a job in on standard input, a line of JSON out on standard output."""

import ctypes
import os
import pickle
import signal
import sys
from pathlib import Path
from types import FrameType

import msgspec

from grader.checking import check
from grader.course.folder import Course
from grader.course.workers import Job, failure
from grader.errors import Unreadable
from grader.findings import unreadable
from grader.handin.files import open_hand_in
from grader.judge.answers import Answers
from grader.results import Assessment

_PR_SET_PDEATHSIG = 1


def main(parent: int) -> None:
    signal.signal(signal.SIGTERM, _leave)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        if os.getppid() != parent:
            return
    # Nothing that a library prints may get among the answers.
    answers_out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if sys.platform == "linux":
        # A parser's fork must not keep the pipe open, or this worker's death would go unnoticed.
        os.register_at_fork(after_in_child=lambda: os.dup2(2, answers_out.fileno()))
    answers = None
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        folder, config, job = pickle.load(sys.stdin.buffer)
        try:
            answers = answers or Answers(Course(folder, config).dataset())
            line = msgspec.json.encode(_assess(job, answers))
            msgspec.json.decode(line, type=Assessment)
        except Exception as error:
            line = msgspec.json.encode(failure(ascii(error)))
        answers_out.write(line + b"\n")
        answers_out.flush()


def _assess(job: Job, answers: Answers) -> Assessment:
    if not _is_plain(job.path):
        return Assessment("unchecked", (), (unreadable(job.path.name, Unreadable("link")),))
    with open_hand_in(job.path) as hand_in:
        return (job.checker or check)(hand_in, answers, job.settings)


def _is_plain(path: Path) -> bool:
    return not path.is_symlink() and (path.is_dir() or path.is_file())


def _leave(number: int, frame: FrameType | None) -> None:
    """Unwind, so that a running sandbox is ended and its scratch folder removed."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise SystemExit(128 + number)


if __name__ == "__main__":
    try:
        main(int(sys.argv[1]))
    finally:
        # There is nothing left to tidy, and unloading the libraries would keep the class waiting.
        if not isinstance(sys.exception(), Exception):
            os._exit(0)

"""What the machine runs out of is never the group's fault."""

import errno
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from grader.course.gradebook.grading import Grading, grade
from grader.isolation import isolated
from grader.results import Assessment
from grader.run.sandbox.supervision import open_sandbox
from grader.settings import Settings
from tests.course.support import MODULE, make_course, predictions, verdicts, write, zipped
from tests.support import ROOT, assess

KILOBYTE = 1024
FILL_THE_OUTBOX = """import sys
from grader.run.sandbox.supervision import open_sandbox
from grader.settings import Limits, Settings
with open_sandbox(Settings(limits=Limits(disk_mb=int(sys.argv[1])))) as sandbox:
    print(sandbox.run(["sh", "-c", f"cat /dev/zero > {sandbox.outbox('a')[1]}"]).ending)
"""


@pytest.fixture
def with_room(tmp_path):
    """Runs Python with a temporary folder of so many kilobytes."""
    small = tmp_path / "small"
    small.mkdir()

    def python(kilobytes, *arguments):
        mount = ["bwrap", "--dev-bind", "/", "/", "--size", kilobytes * KILOBYTE, "--tmpfs", small]
        command = list(map(str, [*mount, sys.executable, *arguments]))
        variables = {**os.environ, "TMPDIR": str(small)}
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)

    return python


def hand_ins(digits):
    right = predictions(digits)
    return {
        "1.zip": zipped({"r.csv": right, "picture.png": bytes(300 * KILOBYTE)}),
        "2.zip": zipped({"r.csv": right} | {f"{n}/picture.png": "x" for n in range(99)}),
        "3.py": MODULE,
        "4.csv": right,
    }


@pytest.mark.parametrize("name", ["1.zip", "2.zip", "3.py"])
def test_a_full_temporary_folder_ends_a_check_without_a_verdict(with_room, tmp_path, digits, name):
    folder = write(tmp_path / "in", hand_ins(digits))
    done = with_room(64, "-m", "grader", "check", folder / name)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert f"{tmp_path / 'small'} is full" in done.stderr


@pytest.mark.parametrize(("language", "words"), [("en", "1, 2 and 3 ("), ("sv", "1, 2 och 3 (")])
def test_grading_goes_on_and_stores_nothing_of_it(with_room, tmp_path, digits, language, words):
    course = make_course(tmp_path / "course", language=language)
    write(course.folder / "submissions", hand_ins(digits))
    done = with_room(64, "-m", "grader", "grade", course.folder)
    assert (done.returncode, words in done.stderr) == (0, True)
    assert verdicts(course) == {"1": None, "2": None, "3": None, "4": "correct"}
    assert grade(course) == Grading(3, 1)
    assert set(verdicts(course).values()) == {"correct"}


def test_an_outbox_is_full_by_our_disk_or_by_its_own_allowance(with_room):
    assert "is full" in with_room(2 * KILOBYTE, "-c", FILL_THE_OUTBOX, 8).stderr
    assert with_room(2 * KILOBYTE, "-c", FILL_THE_OUTBOX, 1).stdout == "exited\n"


def test_a_sandbox_that_does_not_start_is_no_ending(tmp_path):
    with open_sandbox(Settings()) as sandbox:
        sandbox.share(tmp_path / "gone", "data")
        with pytest.raises(OSError, match="did not start: bwrap: "):
            sandbox.run(["true"])


def fails_once(hand_in, answers, settings):
    witness = Path(hand_in.files[0].path.read_text())
    if not witness.exists():
        witness.touch()
        raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))
    return Assessment("correct", (), ())


def test_trouble_that_passes_costs_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    course = make_course(tmp_path / "course")
    write(course.folder / "oppositions", {"1.txt": str(tmp_path / "tried")})
    assert grade(course, check_opposition=fails_once) == Grading(1, 0)


def test_a_reader_that_is_killed_is_no_damaged_file():
    with pytest.raises(OSError, match="killed"):
        isolated(signal.raise_signal, signal.SIGKILL)


@pytest.mark.parametrize("name", ["1.zip", "3.py"])
def test_too_few_file_descriptors_never_change_a_verdict(tmp_path, digits, name):
    path = write(tmp_path, hand_ins(digits)) / name
    expected = assess(path, digits)
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    outcomes = []
    # Downwards, since the standard library leaks a few when it runs out.
    for spare in reversed(range(14)):
        lowest = os.open(os.devnull, os.O_RDONLY)
        os.close(lowest)
        resource.setrlimit(resource.RLIMIT_NOFILE, (lowest + spare, usual[1]))
        try:
            outcomes.append(assess(path, digits) == expected)
        except OSError:
            outcomes.append("trouble")
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, usual)
    assert set(outcomes) == {"trouble", True}, outcomes

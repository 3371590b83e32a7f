"""Time limits hold the same on a busy machine as on an idle one."""

import os
import subprocess
import time

import pytest

from grader import clock, isolation
from grader.course.gradebook import grading_jobs
from grader.course.gradebook.grading import Grading, grade
from grader.run.sandbox.supervision import open_sandbox
from grader.settings import Limits, Settings
from tests.course.support import MODULE, make_course, verdicts, write
from tests.run.test_modules import RIGHT, failing
from tests.support import assess, codes

WORK = "import time\nwhile time.process_time() < 0.5: pass\n"


@pytest.fixture
def crowded():
    """Leaves this process, and all that it starts, a fifth of one core at most."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    spin = ["sh", "-c", "while :; do :; done"]
    rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(4)]
    yield
    for rival in rivals:
        rival.kill()
        rival.wait()
    os.sched_setaffinity(0, cores)


def run(code, seconds, how="sandbox"):
    with open_sandbox(Settings(code=how, limits=Limits(seconds=seconds))) as sandbox:
        return sandbox.run([*sandbox.python, "-c", code])


def work():
    while time.process_time() < 0.5:
        pass
    return "done"


@pytest.mark.parametrize(
    "code",
    [
        WORK,
        f"import threading\nthreading.Thread(target=exec, args=[{WORK!r}, {{}}]).start()",
        f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {WORK!r}])",
    ],
    ids=["itself", "thread", "child"],
)
def test_waiting_for_a_core_is_not_counted(crowded, code):
    done = run(code, seconds=1.2)
    assert (done.ending, done.status) == ("exited", 0)


def test_a_module_gets_its_verdict_on_a_busy_machine(digits, tmp_path, crowded):
    (tmp_path / "m.py").write_text(WORK + RIGHT)
    assert assess(tmp_path, digits, limits=Limits(seconds=1.5)).verdict == "correct"


def test_a_file_is_parsed_on_a_busy_machine(crowded, monkeypatch):
    monkeypatch.setattr(isolation, "PARSE_SECONDS", 1)
    assert isolation.isolated(work) == "done"


@pytest.mark.parametrize("how", ["sandbox", "trust"])
@pytest.mark.parametrize(
    "code",
    [
        "import time; time.sleep(999)",
        "import os, signal; os.kill(os.getpid(), signal.SIGSTOP)",
        "import os\nwhile True: os.wait() if os.fork() else os._exit(sum(range(10**5)) * 0)",
        "import os\nfor _ in range(4): os.fork()\nwhile True: pass",
    ],
    ids=["sleeps", "stops itself", "short-lived children", "crowds itself"],
)
def test_code_cannot_put_off_its_limit(code, how):
    assert run(code, 0.5, how).ending == "time-limit"


def test_a_sleeping_module_is_stopped_at_its_line(digits, tmp_path):
    (tmp_path / "m.py").write_text(failing("import time; time.sleep(999)"))
    assessment = assess(tmp_path, digits, limits=Limits(seconds=1))
    assert (codes(assessment)[0], assessment.findings[0].source.line) == ("code-time-limit", 5)


def test_code_that_gets_no_core_is_given_up_without_a_verdict(crowded, monkeypatch):
    monkeypatch.setattr(clock, "SPARE_SECONDS", 0)
    monkeypatch.setattr(clock, "MOST_STRETCH", 2)
    with pytest.raises(OSError, match="too busy"):
        run("import os; os.nice(19)\nwhile True: pass", seconds=1)


def test_a_check_that_outlasts_the_wall_clock_stores_nothing(tmp_path, monkeypatch):
    course = make_course(tmp_path)
    write(tmp_path / "submissions", {"1.py": MODULE})
    with monkeypatch.context() as patch:
        patch.setattr(grading_jobs, "LONGEST_CHECK_SECONDS", 0.01)
        patch.setattr(grading_jobs, "LONGEST_CHECK_RUNS", 0)
        assert [group for group, _ in grade(course).postponed] == ["1"]
    assert verdicts(course) == {"1": None}
    assert grade(course) == Grading(1, 0)

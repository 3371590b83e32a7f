import socket
import subprocess
import sys
import time
from pathlib import Path

import msgspec
import psutil
import pytest

import grader as package
from grader.settings import Limits
from grader.wording import LANGUAGES, Wording
from tests.support import assess, codes
from tests.support import grader as run_grader

TRAIN = """import numpy as np
def train(A, labels, d):
    return [np.linalg.svd(A[:, labels == c], full_matrices=False)[0][:, :d] for c in range(10)]
"""
CLASSIFY = """def classify(bases, B):
    return np.argmin([np.linalg.norm(B - U @ (U.T @ B), axis=0) for U in bases], axis=0)
"""
RIGHT = TRAIN + CLASSIFY
ONE_VECTOR = """def classify(bases, b):
    return int(np.argmin([np.linalg.norm(b - U @ U.T @ b) for U in bases]))
"""
CENTROID = """import numpy as np
def train(A, labels):
    return np.array([A[:, labels == c].mean(axis=1) for c in range(10)])
def classify(means, B):
    return np.linalg.norm(B.T[:, None] - means, axis=2).argmin(axis=1).tolist()
"""
ESTIMATOR = """import numpy as np
class Nearest:
    def __init__(self, k=1):
        self.k = k
    def fit(self, X, y):
        self.X, self.y = X, y
    def predict(self, X):
        return np.array([self.y[((self.X - x) ** 2).sum(axis=1).argsort()[self.k - 1]] for x in X])
"""


@pytest.fixture
def run(digits, tmp_path):
    def check(code, encoding="utf-8", /, **settings):
        (tmp_path / "grupp").mkdir(exist_ok=True)
        (tmp_path / "grupp" / "losning.py").write_bytes(code.encode(encoding))
        assessment = assess(tmp_path / "grupp", digits, **settings)
        for language in LANGUAGES:
            assert all(Wording(language).message(finding) for finding in assessment.findings)
        return assessment

    return check


def failing(statement):
    """A module whose line 5 is this statement."""
    return f"{TRAIN}def classify(bases, B):\n    {statement}\n"


@pytest.mark.parametrize(
    ("code", "method"),
    [
        (RIGHT, "subspace"),
        (TRAIN + ONE_VECTOR, "subspace"),
        (CENTROID, "centroid"),
        (ESTIMATOR, "nearest"),
        (
            "import scipy.linalg, matplotlib.pyplot as plt\nplt.plot([1]); plt.show()\n" + RIGHT,
            "subspace",
        ),
        (
            RIGHT + "data = np.load('C:/Users/me/d.npy')\nprint(classify(train(data), data))\n",
            "subspace",
        ),
        (RIGHT + "if __name__ == '__main__':\n    input()\n", "subspace"),
    ],
    ids=["matrix", "vector", "centroid", "estimator", "libraries", "trial run", "main"],
)
def test_right_modules(run, code, method):
    assessment = run(code)
    assert (assessment.verdict, codes(assessment, "error")) == ("correct", [])
    assert assessment.results[0].method == method


def test_windows_1252_in_a_comment(run):
    assert run("# lösning för grupp 3\r\n" + RIGHT, "cp1252").verdict == "correct"


def test_a_helper_file_can_be_imported(run, tmp_path):
    (tmp_path / "grupp").mkdir()
    (tmp_path / "grupp" / "hjalp.py").write_text(TRAIN)
    assert run("from hjalp import np, train\n" + CLASSIFY).verdict == "correct"


def test_on_the_course_data(usps, tmp_path):
    (tmp_path / "m.py").write_text(RIGHT)
    (result,) = assess(tmp_path, usps).results
    assert (result.verdict, result.dim, result.correct) == ("correct", 10, 1876)
    assert result.predictions == tuple(usps.predictions("subspace", 10))


def test_a_module_can_change_its_arrays_but_not_the_next_ones(run):
    assert run(RIGHT.replace("    return [", "    A *= 2\n    return [")).verdict == "correct"
    spoil = """import contextlib, glob
for path in glob.glob("/input/*/train*.npy"):
    with contextlib.suppress(OSError):
        open(path, "w")
"""
    run(spoil + RIGHT.replace("    return [", "    A[:] = 0\n    return ["))
    assert run(RIGHT).verdict == "correct"


def test_a_mistake_is_diagnosed(run):
    assert codes(run(RIGHT.replace("argmin", "argmax")), "error") == ["largest-residual"]


@pytest.mark.parametrize("fixed", [8, 10])
def test_a_fixed_d_is_found_out(run, fixed):
    assert codes(run(RIGHT.replace(":d]", f":{fixed}]")), "error") == ["wrong-dimension"]


def test_stored_answers_are_found_out(run, digits):
    stored = digits.predictions("subspace", 10).tolist()
    assert run(failing(f"return {stored}[:B.shape[1]]")).verdict == "incorrect"
    by_content = dict(
        zip(map(hash, map(tuple, digits.problem.test.T.tolist())), stored, strict=True)
    )
    looked_up = failing(f"return [{by_content}.get(hash(tuple(b)), 0) for b in B.T.tolist()]")
    assert codes(run(looked_up), "error") == ["second-problem"]


@pytest.mark.parametrize(
    ("statement", "code", "line", "verdict"),
    [
        ("return np.linalg.inv(B)", "code-exception", 5, "incorrect"),
        ("return (", "code-exception", 5, "incorrect"),
        ("return input('d?')", "code-input", 5, "incorrect"),
        ("import sys; sys.exit(0)", "code-exit", 5, "incorrect"),
        ("return np.zeros((10, 3))", "code-shape", 4, "incorrect"),
        ("pass", "code-shape", 4, "incorrect"),
        ("return np.full(B.shape[1], np.nan)", "code-nan", 4, "incorrect"),
        ("while True: pass", "code-time-limit", 5, "unchecked"),
        ("while True: print('x' * 999)", "code-output-limit", 5, "unchecked"),
        ("return [0] * 10**10", "code-memory-limit", 5, "unchecked"),
        ("open('/some/file')", "code-outside", 5, "unchecked"),
        ("import torch", "code-import", 5, "unchecked"),
        ("import os; os._exit(0)", "code-ended", None, "unchecked"),
        (
            "import os\n    while True: os.write(1, bytes(9999))",
            "code-output-limit",
            None,
            "unchecked",
        ),
    ],
)
def test_failures_name_the_file_and_line(run, statement, code, line, verdict):
    seconds = 1.5 if code == "code-time-limit" else 60
    assessment = run(failing(statement), limits=Limits(seconds=seconds, output_mb=1))
    finding = assessment.findings[0]
    assert (finding.code, finding.source.file, finding.source.line) == (code, "losning.py", line)
    assert assessment.verdict == verdict


def test_a_limit_is_told_also_after_a_classifier_that_finished(run):
    flood = """class Loud:
    def fit(self, X, y):
        import os
        while True: os.write(1, bytes(9999))
    def predict(self, X): pass
"""
    assert "code-output-limit" in codes(run(ESTIMATOR + flood, limits=Limits(output_mb=1)))


def test_a_slow_module_is_partial(run):
    slow = TRAIN + ONE_VECTOR.replace("    return", "    import time; time.sleep(0.02)\n    return")
    (result,) = run(slow, limits=Limits(seconds=4)).results
    assert result.verdict == "partial"
    assert 30 < result.total < 597


def test_the_code_sees_nothing_of_ours(run, tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHERS_SECRET", "1")
    (tmp_path / "gradebook").write_text("marks")
    (tmp_path / "grupp").mkdir()
    (tmp_path / "grupp" / "testAns.bin").write_text("answers")
    hidden = [tmp_path / "gradebook", Path(package.__file__), "testAns.bin", "/etc/passwd"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = f"""import importlib.util, os, socket
assert not any(map(os.path.exists, {list(map(str, hidden))}))
assert importlib.util.find_spec("grader") is None
assert "TEACHERS_SECRET" not in os.environ and os.geteuid() != 0
assert socket.socket().connect_ex({server.getsockname()}) != 0
assert not any(os.access(path, os.W_OK) for path in ("/", "/usr/lib", "/input", "/packages/numpy"))
assert sum(name.isdecimal() for name in os.listdir("/proc")) < 5
"""
        assert run(probe + RIGHT).verdict == "correct"
        assert run(probe + RIGHT, code="trust").findings[0].source.line == 2


def test_disk_and_processes_are_limited_and_nothing_is_left(run):
    probe = """import os, subprocess
started = 0
try:
    while started < 200:
        subprocess.Popen(["sleep", "86413"], start_new_session=True)
        started += 1
except OSError:
    pass
assert 5 < started < 20, started
for folder in (".", "/tmp", "/dev/shm"):
    written = 0
    try:
        while written < 20:
            with open(f"{folder}/{written}", "wb") as file:
                file.write(bytes(2**20))
            written += 1
    except OSError:
        pass
    assert 5 < written <= 8, written
"""
    assessment = run("import numpy\n" + probe + RIGHT, limits=Limits(processes=20, disk_mb=8))
    assert assessment.verdict == "correct"
    time.sleep(0.2)
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "86413"]
    ]


def test_memory_is_limited_over_all_processes(run):
    spread = """import os, time
    for _ in range(6):
        if not os.fork():
            kept = b"x" * (150 << 20); time.sleep(30); os._exit(0)
    time.sleep(30)"""
    assert codes(run(failing(spread), limits=Limits(memory_mb=600)))[0] == "code-memory-limit"


def test_without_a_sandbox_code_runs_only_when_trusted(tmp_path, monkeypatch):
    witness = tmp_path / "it ran"
    (tmp_path / "m.py").write_text(f"open({str(witness)!r}, 'w')\n{RIGHT}")
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run_grader("check", tmp_path / "m.py")
    assert (done.returncode, witness.exists()) == (3, False)
    assert "apt install bubblewrap" in " ".join(done.stdout.split())
    assert run_grader("check", tmp_path / "m.py", "--trust").returncode == 0


def test_a_sandbox_that_cannot_start_is_told_in_its_own_words(tmp_path):
    (tmp_path / "m.py").write_text(RIGHT)
    # Inside this one, no further namespaces can be made.
    outer = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--disable-userns"]
    for language in LANGUAGES:
        command = [sys.executable, "-m", "grader", "check", tmp_path / "m.py", "--lang", language]
        done = subprocess.run([*outer, *command], capture_output=True, text=True, check=False)
        assert done.returncode == 3
        assert "bwrap: " in " ".join(done.stdout.split()) and "container" in done.stdout


def test_trusted_code_still_has_a_time_limit(run):
    assessment = run(failing("while True: pass"), code="trust", limits=Limits(seconds=1))
    assert codes(assessment)[0] == "code-time-limit"


def test_limits_that_a_course_leaves_out_are_still_worded(run):
    partly_set = msgspec.convert({"seconds": 30}, Limits)
    (finding, _) = run(failing("open('/some/file')"), limits=partly_set).findings
    assert finding.values["disk_mb"] == Limits.disk_mb

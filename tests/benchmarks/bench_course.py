"""A class of Python modules: cold, unchanged, ten times as large, and its feedback."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from grader.course.creating import create_course
from grader.course.folder import open_course
from grader.course.gradebook.standing import standings
from tests.benchmarks.measuring import ONE_THREAD, Ratio, seconds
from tests.course.support import MODULE, write

GROUPS = 60
JOBS = 2
BARE = """
import sys, scipy.io
sys.path.insert(0, sys.argv[2])
import classifier
data = scipy.io.loadmat(sys.argv[1])
A, B = (data[name].reshape(256, -1, order="F") for name in ("trainDigits", "testDigits"))
classifier.classify(classifier.train(A, data["trainAns"].ravel(), 10), B)
"""


def make_class(folder, data, groups):
    """Every fifth group has a known mistake, and no two files are the same."""
    create_course(folder, str(data))
    wrong = MODULE.replace(":d]", "1 : d + 1]")
    code = {n: f"# Group {n}\n{MODULE if n % 5 else wrong}" for n in range(1, groups + 1)}
    write(folder / "submissions", {f"group{n}/classifier.py": text for n, text in code.items()})
    return folder


def bare_seconds(folder, data):
    def run(group):
        seconds([sys.executable, "-B", "-c", BARE, data, group], runs=1, env=ONE_THREAD)

    started = time.perf_counter()
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(run, (folder / "submissions").iterdir()))
    return time.perf_counter() - started


def cold_grading(folder):
    """With an empty cache: the seconds, and the peak megabytes of the command and its workers."""
    shutil.rmtree(os.environ["GRADER_CACHE"], ignore_errors=True)
    command = [sys.executable, "-m", "grader", "grade", str(folder), "--jobs", str(JOBS)]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            process.wait(0.5)
            break
        except psutil.TimeoutExpired:
            peak = max(peak, sum(map(_memory, [process, *process.children()])))
    elapsed = time.perf_counter() - started
    found = standings(open_course(folder))
    assert all(s.verdict == ("correct" if s.group.number % 5 else "incorrect") for s in found)
    return elapsed, peak / 2**20


def _memory(process):
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def measure(bench):
    small = make_class(bench.scratch / "small", bench.data, GROUPS)
    cold, _ = cold_grading(small)
    yield Ratio("grade, 60 modules, cold", cold / bench.unit)
    yield Ratio("  against their bare code", cold / bare_seconds(small, bench.data), "x", 1.4)
    yield Ratio("grade, 60 groups, unchanged", bench.grader("grade", small), at_most=2)
    yield Ratio("status, 60 groups", bench.grader("status", cwd=small))
    feedback = bench.grader("export", "feedback", runs=1, cwd=small)
    yield Ratio("export feedback, 60 groups", feedback, at_most=25)

    large = make_class(bench.scratch / "large", bench.data, 10 * GROUPS)
    elapsed, megabytes = cold_grading(large)
    yield Ratio("grade, 600 modules, against 60", elapsed / cold, "x", 11)
    yield Ratio("  memory beside the sandboxes", megabytes, "MB", 1024)
    yield Ratio("grade, 600 groups, unchanged", bench.grader("grade", large))
    yield Ratio("export overview, 600 groups", bench.grader("export", "overview", cwd=large))

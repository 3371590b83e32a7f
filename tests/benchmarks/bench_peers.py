"""The same class of 60 modules under otter-grader and nbgrader, each on both cores.

Neither is sandboxed, and each is handed the right predictions, ready made.
"""

import contextlib
import ctypes
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from tests.benchmarks.bench_course import GROUPS, JOBS, cold_grading, make_class
from tests.benchmarks.measuring import ONE_THREAD, Ratio
from tests.support import ROOT

PR_SET_CHILD_SUBREAPER = 36
PEERS = {"otter": "otter-grader==7.0.0", "nbgrader": "nbgrader==0.9.6"}
TEST = """import numpy as np
given = np.load({arrays!r})
predicted = classify(train(given["A"], given["labels"], 10), given["B"])
assert (np.asarray(predicted) == given["right"]).all()
"""
RUN_ALONE = """import sys
given = np.load(sys.argv[1])
classify(train(given["A"], given["labels"], 10), given["B"])
"""
OTTER_TEST = """from otter.test_files import test_case
OK_FORMAT = False
name = "q1"
@test_case(points=1)
def test_predictions(train, classify):
{body}
"""
# The lightest way in: no container and no autograder zip, and one process for many hand-ins.
OTTER_BATCH = """import sys
from otter.execute import grade_notebook
test, *scripts = sys.argv[1:]
options = dict(tests_glob=[test], test_dir="tests", script=True, cwd=".")
print(sum(grade_notebook(script, **options).total for script in scripts))
"""


def environment(peer):
    """A peer's own virtual environment, compiled, and kept between runs."""
    home = ROOT / "build" / "peers" / peer
    if not (home / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", home], check=True)
        packages = [PEERS[peer], f"numpy=={np.__version__}", "ipykernel"]
        subprocess.run([home / "bin" / "pip", "install", "-q", "--compile", *packages], check=True)
        (home / "ready").touch()
    return home / "bin"


def run(tools, folder, *command):
    variables = {
        **os.environ,
        **ONE_THREAD,
        "PATH": f"{tools}:{os.environ['PATH']}",
        "HOME": str(folder),
    }
    options = {"cwd": folder, "env": variables, "capture_output": True, "text": True, "check": True}
    return subprocess.run([tools / command[0], *command[1:]], **options).stdout  # noqa: PLW1510


def in_parallel(work):
    started = time.perf_counter()
    with ThreadPoolExecutor(JOBS) as pool:
        outputs = list(pool.map(work, range(JOBS)))
    return time.perf_counter() - started, outputs


def with_processor_time(work):
    """The wall time that `work` returns first, and the processor time of all that it started."""
    # A sandbox outlives its parent by a moment, and its time goes to whoever adopts it.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    before = os.times()
    elapsed, _ = work()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0)
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    return elapsed, sum(os.times()[2:4]) - sum(before[2:4])


def otter_seconds(folder, modules, test):
    tools = environment("otter")
    (folder / "tests").mkdir(parents=True)
    body = "".join(f"    {line}\n" for line in test.splitlines())
    (folder / "tests" / "q1.py").write_text(OTTER_TEST.format(body=body))
    elapsed, outputs = in_parallel(
        lambda job: run(
            tools, folder, "python", "-c", OTTER_BATCH, "tests/q1.py", *modules[job::JOBS]
        )
    )
    return elapsed, sum(float(output.split()[-1]) for output in outputs)


def write_notebook(path, code, test):
    def cell(name, source, **marks):
        marks = {"grade": False, "solution": False, "locked": False, "task": False, **marks}
        metadata = {"nbgrader": {"schema_version": 3, "grade_id": name, **marks}}
        empty = {"outputs": [], "execution_count": None}
        return {"cell_type": "code", "id": name, "source": source, "metadata": metadata, **empty}

    cells = [
        cell("code", code, solution=True),
        cell("test", test, grade=True, locked=True, points=1),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    path.parent.mkdir(parents=True)
    path.write_text(
        json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5})
    )


def nbgrader_seconds(folder, modules, test):
    """nbgrader works through one course at a time, so each core gets a course of its own."""
    tools = environment("nbgrader")
    for job in range(JOBS):
        course = folder / str(job)
        write_notebook(course / "source" / "digits" / "p.ipynb", "", test)
        run(tools, course, "nbgrader", "generate_assignment", "digits")
        for module in modules[job::JOBS]:
            target = course / "submitted" / module.parent.name / "digits" / "p.ipynb"
            write_notebook(target, module.read_text(), test)
    elapsed, _ = in_parallel(
        lambda job: run(tools, folder / str(job), "nbgrader", "autograde", "digits")
    )
    graded = [json.loads(path.read_text()) for path in folder.glob("*/autograded/*/digits/p.ipynb")]
    return elapsed, sum(not notebook["cells"][1]["outputs"] for notebook in graded)


def measure(bench):
    course = make_class(bench.scratch / "class", bench.data, GROUPS)
    modules = sorted(Path(course, "submissions").glob("*/classifier.py"))
    answers = Answers(load_dataset(bench.data))
    problem, arrays = answers.problem, bench.scratch / "given.npz"
    right = answers.predictions("subspace", 10)
    np.savez(arrays, A=problem.train, labels=problem.train_labels, B=problem.test, right=right)
    test = TEST.format(arrays=str(arrays))

    def run_alone(job):
        for module in modules[job::JOBS]:
            code = f"{module.read_text()}\n{RUN_ALONE}"
            run(Path(sys.executable).parent, bench.scratch, "python", "-c", code, arrays)

    ours, our_work = with_processor_time(lambda: cold_grading(course))
    alone, their_work = with_processor_time(lambda: in_parallel(run_alone))
    yield Ratio("ours over the modules alone", ours / alone, "x", at_most=1.15)
    yield Ratio("  in processor time", our_work / their_work, "x", at_most=1.15)
    times = {}
    for name, time_peer in (("otter-grader", otter_seconds), ("nbgrader", nbgrader_seconds)):
        times[name], passed = time_peer(bench.scratch / name, modules, test)
        assert passed == GROUPS * 4 / 5, f"{name} passed {passed} groups"
        shutil.rmtree(bench.scratch / name)
        yield Ratio(f"{name}'s time over ours, 60 modules", times[name] / ours, "x")
    faster = min(times.values())
    yield Ratio("the faster peer's time over ours", faster / ours, "x", at_least=4)
    yield Ratio("  the most that their code allows, in a fresh Python", faster / alone, "x")

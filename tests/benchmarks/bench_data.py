"""A class with a data set for each group, against the same class on one data set.

The hand-ins are reports and exported predictions. No code is run, so the data's share is largest.
"""

import os
import resource
import shutil
import sys

from grader.course.folder import open_course
from grader.course.gradebook.standing import standings
from grader.course.names import Group
from tests.benchmarks.measuring import Ratio, seconds
from tests.course.support import write
from tests.judge.test_other_data import report, table
from tests.support import variant

GROUPS = 60
JOBS = 2
MISTAKES = {"subspace": "first-vector-skipped", "centroid": "matrix-norm"}


def hand_in(number, answers):
    """Every fifth group is wrong: by a known mistake in its predictions, or a slip in its table."""
    method, dim = ("subspace", 5 + number % 6) if number % 4 < 2 else ("centroid", 10)
    if number % 2:
        text, right = report(table(answers, method, dim)), answers.score(method, dim).per_class[3]
        return {"report.md": text if number % 5 else text.replace(f" {right} |", f" {right - 9} |")}
    labels = answers.predictions(method, dim)
    labels = labels if number % 5 else variant(answers, MISTAKES[method], method, dim)
    return {"pred.csv": "\n".join(map(str, labels))}


def make_class(folder, data, settings):
    roster = "\n".join(["Group", *map(str, range(1, GROUPS + 1))])
    write(folder, {"course.toml": f"data = '{data}'\n{settings}", "roster.csv": roster})
    course = open_course(folder)
    for number in range(1, GROUPS + 1):
        files = hand_in(number, course.answers_for(Group(str(number))))
        write(folder / "submissions" / str(number), files)
    return folder


def cold_cpu_seconds(folder):
    """Of the command and its workers, with an empty cache and gradebook."""
    shutil.rmtree(os.environ["GRADER_CACHE"], ignore_errors=True)
    for file in folder.glob("gradebook.sqlite*"):
        file.unlink()
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds([sys.executable, "-m", "grader", "grade", folder, "--jobs", JOBS], runs=1)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    found = standings(open_course(folder))
    assert all(s.verdict == ("correct" if s.group.number % 5 else "incorrect") for s in found)
    return spent


def measure(bench):
    one = make_class(bench.scratch / "one", bench.data, "")
    each = make_class(bench.scratch / "each", bench.data, 'data_seed = 1\ndata_for = "group"')
    shared, own = map(cold_cpu_seconds, (one, each))
    yield Ratio("grade, 60 reports and exports, one data set, cold, CPU", shared / bench.unit)
    yield Ratio("  with a set for each group", own / shared, "x", 1.5)

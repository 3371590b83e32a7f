"""What checking MATLAB scripts costs: one that is quick, a double loop, and a class of folders."""

import os
import shutil

from grader.course.creating import create_course
from grader.course.folder import open_course
from grader.course.gradebook.standing import standings
from tests.benchmarks.matlab_class import FOLDERS, IMA
from tests.benchmarks.measuring import ONE_THREAD, Ratio, seconds
from tests.course.support import write
from tests.run.hand_ins import CENTROID, DOUBLE_LOOP


def measure(bench):
    yield Ratio("nine folders with ten double loops, cold cache", _class(bench), at_most=100)
    checked, plain = _times(bench, "centroid", CENTROID, runs=3)
    yield Ratio("script: on top of its own time", checked - plain, at_most=2)
    checked, plain = _times(bench, "nearest", DOUBLE_LOOP, runs=1)
    yield Ratio("double loop: proven in", checked, at_most=10)
    yield Ratio("double loop: Octave's time over ours", plain / checked, "×", at_least=20)


def _class(bench):
    course = bench.scratch / "course"
    create_course(course, str(bench.data))
    for name, (files, _) in FOLDERS.items():
        write(course / "submissions" / name, files | {"ima.m": IMA})
    shutil.rmtree(os.environ["GRADER_CACHE"], ignore_errors=True)
    elapsed = bench.grader("grade", course, "--jobs", 2, runs=1)
    for standing, (_, causes) in zip(standings(open_course(course)), FOLDERS.values(), strict=True):
        assert standing.verdict == ("incorrect" if causes else "correct"), standing.group.name
    return elapsed


def _times(bench, name, code, runs):
    folder = bench.scratch / f"script-{name}"
    folder.mkdir()
    (folder / f"{name}.m").write_text(code)
    shutil.copyfile(bench.data, folder / "uspsDigits.mat")
    arguments = ("check", folder, "--data", bench.data)
    bench.grader(*arguments, runs=1)
    plain = seconds(["octave-cli", "--norc", f"{name}.m"], runs, env=ONE_THREAD, cwd=folder)
    return bench.grader(*arguments, runs=3), plain / bench.unit

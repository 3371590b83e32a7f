"""What checking a MATLAB script costs, against running it in plain Octave."""

import shutil

from tests.benchmarks.measuring import ONE_THREAD, Ratio, seconds
from tests.run.hand_ins import CENTROID, DOUBLE_LOOP


def measure(bench):
    checked, plain = _times(bench, "centroid", CENTROID, runs=3)
    yield Ratio("script: on top of its own time", checked - plain, at_most=2)
    checked, plain = _times(bench, "nearest", DOUBLE_LOOP + CENTROID, runs=1)
    yield Ratio("script: double loop, of its own time", checked / plain, "×", at_most=0.25)


def _times(bench, name, code, runs):
    folder = bench.scratch / f"script-{name}"
    folder.mkdir()
    (folder / f"{name}.m").write_text(code)
    shutil.copyfile(bench.data, folder / "uspsDigits.mat")
    arguments = ("check", folder, "--data", bench.data)
    bench.grader(*arguments, runs=1)
    plain = seconds(["octave-cli", "--norc", f"{name}.m"], runs, env=ONE_THREAD, cwd=folder)
    return bench.grader(*arguments, runs=runs), plain / bench.unit

"""What the benchmarks share. Each bench_*.py has a `measure(bench)` that yields `Ratio`s."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
TEXTBOOK = """
import sys, numpy as np, scipy.io
data = scipy.io.loadmat(sys.argv[1])
A, B = (data[name].reshape(256, -1, order="F") for name in ("trainDigits", "testDigits"))
labels = data["trainAns"].ravel()
bases = [np.linalg.svd(A[:, labels == c], full_matrices=False)[0][:, :10] for c in range(10)]
np.argmin([np.linalg.norm(B - U @ (U.T @ B), axis=0) for U in bases], axis=0)
"""


@dataclass(frozen=True)
class Ratio:
    name: str
    value: float
    unit: str = "T"
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_missed(self):
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)


@dataclass(frozen=True)
class Bench:
    """`data` is the course's uspsDigits.mat, and `scratch` a folder to work in."""

    data: Path
    scratch: Path

    @cached_property
    def unit(self):
        """T in seconds: the textbook solution in a fresh Python, with one BLAS thread."""
        return seconds([sys.executable, "-c", TEXTBOOK, self.data], runs=7, env=ONE_THREAD)

    def grader(self, *arguments, runs=3, before=None, **options):
        """The median time of a command, in T."""
        command = [Path(sys.executable).with_name("grader"), *arguments]
        return seconds(command, runs, before, **options) / self.unit


def seconds(command, runs=3, before=None, env=None, statuses=(0,), **options):
    """The median wall time. `before` is called ahead of each run, and is not timed."""
    times = []
    for _ in range(runs):
        if before:
            before()
        started = time.perf_counter()
        done = subprocess.run(
            list(map(str, command)),
            capture_output=True,
            check=False,
            env={**os.environ, **(env or {})},
            **options,
        )
        times.append(time.perf_counter() - started)
        if done.returncode not in statuses:
            raise RuntimeError(f"{command} exited with {done.returncode}: {done.stderr[-2000:]}")
    return statistics.median(times)

"""The reference in one process, and the check of one hand-in, on data of three sizes."""

import os
import shutil
import subprocess
import sys
import timeit
from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy.io
import scipy.ndimage
import threadpoolctl
from sklearn.neighbors import KNeighborsClassifier

from grader.data.embedded import optdigits
from grader.data.loading import load_dataset
from grader.reference import score, solve
from tests import textbook
from tests.benchmarks.measuring import Ratio
from tests.course.support import MODULE

LARGE = {"Train": 240000, "Test": 40000}
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def best(function, runs=5):
    return min(timeit.repeat(function, number=1, repeat=runs))


def clear_cache():
    shutil.rmtree(os.environ["GRADER_CACHE"], ignore_errors=True)


def textbook_run(problem):
    train, labels, test = textbook.parts(problem)
    bases = [
        np.linalg.svd(train[:, labels == c], full_matrices=False)[0][:, :10] for c in range(10)
    ]
    return np.argmin([np.linalg.norm(test - u @ (u.T @ test), axis=0) for u in bases], axis=0)


def against_scikit_learn(problem, runs):
    peer = KNeighborsClassifier(1, algorithm="brute")
    theirs = best(
        lambda: peer.fit(problem.train.T, problem.train_labels).predict(problem.test.T), runs
    )
    return best(lambda: solve(problem, "nearest"), runs) / theirs


def write_large(problem, folder):
    """The course's digits at 28 × 28, repeated with noise, as bytes in Uppsala's layout."""
    random = np.random.default_rng(0)
    folder.mkdir()
    sets = ((problem.train, problem.train_labels), (problem.test, problem.test_labels))
    for (name, count), (samples, labels) in zip(LARGE.items(), sets, strict=True):
        images = scipy.ndimage.zoom(problem.images(samples), (1, 28 / 16, 28 / 16), order=1)
        vectors = np.uint8(220 * images.reshape(len(images), -1, order="F").T)
        chosen = random.integers(len(labels), size=count)
        np.save(
            folder / f"{name}Digits",
            vectors[:, chosen] + random.integers(0, 30, (784, count), np.uint8),
        )
        np.save(folder / f"{name}Labels", labels[chosen][None])
    return folder


def check_commands(bench, name, data, problem, targets=(None, None)):
    folder = bench.scratch / name
    folder.mkdir()
    right = solve(problem, "subspace", 10).predicted[-1]
    scipy.io.savemat(folder / "right.mat", {"pred": right})
    np.savetxt(folder / "right.csv", right, "%d")
    np.savetxt(folder / "unknown.csv", np.r_[(right[:3] + 1) % 10, right[3:]], "%d")
    # Too far from the reference for that alone to spare large data the neighbour search.
    scattered = np.where(np.arange(len(right)) % 200, right, (right + 3) % 10)
    np.savetxt(folder / "scattered.csv", scattered, "%d")
    counts = score(problem.test_labels, scattered, problem.classes).per_class
    scipy.io.savemat(folder / "counts.mat", {"correct": counts})
    table = np.column_stack([problem.classes, counts, problem.test_sizes])
    np.savetxt(folder / "table.csv", table, "%d", ",", header="digit,correct,total", comments="")
    (folder / "classifier.py").write_text(MODULE)
    runs = 1 if len(right) > 10000 else 5

    def check(file, **options):
        return bench.grader(
            "check", folder / file, "--data", data, "--time-limit", 600, runs=runs, **options
        )

    warm, cold = targets
    # A bare vector of counts may also be totals for each d, which no few samples can rule out.
    for file in ("scattered.csv", "table.csv", "counts.mat"):
        first = check(file, before=clear_cache, statuses=(1,))
        yield Ratio(f"{name}: first diagnosis of {file}", first, at_most=cold)
    first = check("unknown.csv", before=clear_cache, statuses=(1,))
    yield Ratio(f"{name}: first diagnosis, every cause tried", first, at_most=cold)
    yield Ratio(
        f"{name}: the same, once the data is seen",
        check("unknown.csv", statuses=(1,)),
        at_most=warm,
    )
    for file in ("right.mat", "right.csv"):
        yield Ratio(f"{name}: check {file}", check(file), at_most=warm)
    yield Ratio(f"{name}: check a module", check("classifier.py"))
    sweep = bench.grader(
        "reference", "--data", data, "--dim", "1-30", runs=runs, before=clear_cache
    )
    yield Ratio(f"{name}: reference --dim 1-30, cold", sweep)
    yield from other_commands(bench, name, data, folder)


def other_commands(bench, name, data, folder):
    """Each of the other commands once, on a class of six with exported results."""
    for group in range(1, 7):
        (folder / "download" / str(group)).mkdir(parents=True)
        shutil.copy(folder / "right.mat", folder / "download" / str(group))
    inside = folder / "course"
    for where, *call in (
        (folder, "draft", "right.mat", "--out", "draft", "--data", data),
        (folder, "render", "draft/report.md"),
        (folder, "oppose", "right.mat", "draft/report.pdf", "--out", "opposition", "--data", data),
        (folder, "init", inside, "--data", data),
        (inside, "collect", folder / "download"),
        (inside, "grade"),
        (inside, "status"),
        (inside, "mark", "--all", "--pass"),
        (inside, "pair"),
        (inside, "export"),
    ):
        yield Ratio(f"{name}: {call[0]}", bench.grader(*call, runs=1, cwd=where))


def measure(bench):
    yield Ratio("grader --help", bench.grader("--help", runs=9), at_most=0.3)
    problem = load_dataset(bench.data).problem
    with threadpoolctl.threadpool_limits(1):
        # A copy, since a problem keeps the sums of its first fit.
        ours = best(lambda: solve(replace(problem), "subspace", 50))
        sweep = ours / best(lambda: textbook_run(problem))
        yield Ratio("sweep of d = 1 to 50, against one textbook run", sweep, "x", 0.5)
        yield Ratio(
            "nearest neighbour, against scikit-learn", against_scikit_learn(problem, 5), "x", 1
        )
    yield from check_commands(bench, "embedded", "optdigits", optdigits().problem)
    yield from check_commands(bench, "course", bench.data, problem, (3, 12))

    folder = write_large(problem, bench.scratch / "large-data")
    large = load_dataset(folder).problem
    yield from check_commands(bench, "large", folder, large, (None, 50))
    clear_cache()
    command = [Path(sys.executable).with_name("grader"), "reference", "--data", folder]
    peak = float(subprocess.check_output([sys.executable, "-c", PEAK, *command]))
    size = (large.train.nbytes + large.test.nbytes) / 2**20
    yield Ratio("large: peak memory, all three methods", peak, "MB", round(2 * size + 300))
    some = type(large)(
        large.train, large.train_labels, large.test[:, :4096], large.test_labels[:4096]
    )
    yield Ratio(
        "large: nearest neighbour, against scikit-learn", against_scikit_learn(some, 1), "x", 1
    )

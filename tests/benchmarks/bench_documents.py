"""Drafting and setting a report."""

import os
import shutil

import scipy.io

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from tests.benchmarks.measuring import Ratio


def measure(bench):
    answers = Answers(load_dataset(bench.data))
    subspace = {"predictions": answers.predictions("subspace", 10)}
    others = {method: answers.predictions(method) for method in ("centroid", "nearest")}
    out = bench.scratch / "report"

    def afresh():
        shutil.rmtree(out, ignore_errors=True)

    def cold():
        afresh()
        shutil.rmtree(os.environ["GRADER_CACHE"], ignore_errors=True)

    for name, results in (("one method", subspace), ("three methods", subspace | others)):
        hand_in = bench.scratch / f"{name}.mat"
        scipy.io.savemat(hand_in, results)
        draft = ("draft", hand_in, "--out", out, "--data", bench.data, "--group", 3, "--lang", "sv")
        yield Ratio(f"draft, {name}, empty cache", bench.grader(*draft, before=cold), at_most=7)
        yield Ratio(f"draft, {name}", bench.grader(*draft, before=afresh), at_most=7)
        yield Ratio(f"render, {name}", bench.grader("render", out / "report.md"), at_most=4)
    for to in ("docx", "tex"):
        taken = bench.grader("render", out / "report.md", "--to", to)
        yield Ratio(f"render --to {to}, three methods", taken, at_most=4)
    yield Ratio("reference --out", bench.grader("reference", "--data", bench.data, "--out", out))

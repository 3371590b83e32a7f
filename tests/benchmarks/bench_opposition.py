"""Pairing a class, its sheets, and one group's opposition."""

import os
import shutil

import scipy.io

from grader.course.creating import create_course
from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from grader.settings import Settings
from grader.wording import Wording
from grader.write.draft.drafting import Authors, draft
from tests.benchmarks.measuring import Ratio
from tests.support import assess


def measure(bench):
    yield from _pairing(bench)
    answers = Answers(load_dataset(bench.data))
    a_group = _hand_in(bench.scratch / "a-group", answers, ("centroid", "nearest"))
    b_group = _hand_in(bench.scratch / "b-group", answers, ("subspace",))
    course = _graded_class(bench, (a_group, b_group), 60)
    yield Ratio("pair, with packets for 60 groups", bench.grader("pair", cwd=course), at_most=30)
    course = _graded_class(bench, (a_group, b_group), 600)
    started = _children_seconds()
    bench.grader("pair", runs=1, cwd=course)
    taken = (_children_seconds() - started) / bench.unit
    yield Ratio("pair, with packets for 600 groups, in CPU time", taken, at_most=250)
    out = ("--out", bench.scratch / "opposition", "--data", bench.data)
    yield Ratio("oppose, a PDF", bench.grader("oppose", a_group, b_group / "report.pdf", *out))
    yield Ratio("oppose, two whole hand-ins", bench.grader("oppose", a_group, b_group, *out))


def _graded_class(bench, hand_ins, groups):
    course = create_course(bench.scratch / f"sheets-{groups}", str(bench.data), "sv").folder
    for number in range(groups):
        shutil.copytree(hand_ins[number % len(hand_ins)], course / "submissions" / f"grupp{number}")
    bench.grader("grade", course, runs=1)
    return course


def _children_seconds():
    times = os.times()
    return times.children_user + times.children_system


def _pairing(bench):
    for name, tracks in (("even", "AB"), ("uneven", "AAAB")):
        course = create_course(bench.scratch / f"pairs-{name}", str(bench.data)).folder
        rows = (f"{n},Student {n},{tracks[n % len(tracks)]}\n" for n in range(1000))
        (course / "roster.csv").write_text("group,members,track\n" + "".join(rows))
        taken = bench.grader("pair", "--afresh", cwd=course)
        yield Ratio(f"pair 1000 groups, {name} tracks, with the list", taken, at_most=4)


def _hand_in(folder, answers, methods):
    """Predictions, and the report that is drafted from them."""
    folder.mkdir()
    scipy.io.savemat(folder / "results.mat", {m: answers.predictions(m, 10) for m in methods})
    found, out = assess(folder, answers), folder.with_suffix(".draft")
    made = draft(found, answers.dataset, out, Wording("sv"), Settings(), Authors("3"))
    shutil.copy(made.rendered.path, folder)
    return folder

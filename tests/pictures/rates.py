"""How often pictures are recognised, and how often falsely. docs/figures.md has the figures.

python -m tests.pictures.rates uspsDigits.mat [SEED]
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from grader.claims.illustration import Illustration
from grader.claims.pictures.bar_series import series_in
from grader.claims.pictures.sightings import DigitSearch
from grader.data.loading import load_dataset
from grader.findings import Source
from grader.judge.answers import Answers
from grader.judge.case import Case
from grader.judge.reports.charted import about_chart
from grader.read.pictures.image_files import decoded
from grader.settings import Settings
from tests.pictures import drawings


def _graphic(figure, at, random):
    how = drawings.MISTREATMENTS[at % len(drawings.MISTREATMENTS)]
    return decoded(drawings.mistreated(figure, how, random)), how


def _seen(graphic, dataset):
    return [one.identity for one in DigitSearch(dataset).through(graphic.pixels)[0]]


def of_digits(dataset, random, pictures):
    """Each picture is also held against the data without its samples."""
    problem, counts = dataset.problem, Counter()
    shown = random.permutation(len(problem.test_labels))[: 6 * pictures].reshape(pictures, 6)
    rest = np.setdiff1d(np.arange(len(problem.test_labels)), shown)
    without = replace(problem, test=problem.test[:, rest], test_labels=problem.test_labels[rest])
    graphics = []
    for at, row in enumerate(shown):
        tests = row[: random.choice([1, 1, 1, 2, 3, 4, 6])].tolist()
        figure, style = drawings.any_digits(drawings.images_of(problem, tests), random)
        graphic, how = _graphic(figure, at, random)
        sightings, left = DigitSearch(dataset).through(graphic.pixels)
        seen, labels = [one.identity for one in sightings], problem.test_labels[tests].tolist()
        counts["missed, and not counted as unread"] += left is not None and len(seen) + left < len(
            tests
        )
        found = sum(any(test in one.tests for one in seen) for test in tests)
        for kind in ("all", how, "ink on white" if "_r " in style else "dark ground"):
            counts[f"digits, {kind}"] += len(tests)
            counts[f"recognised, {kind}"] += found
        counts["singled out"] += sum(one.tests in [(test,) for test in tests] for one in seen)
        counts["another sample"] += sum(not set(one.tests) & set(tests) for one in seen)
        counts["another class"] += sum(one.label not in labels for one in seen)
        graphics.append(graphic)
    other = replace(dataset, problem=without)
    for one in (one for graphic in graphics for one in _seen(graphic, other)):
        is_single = len(one.tests) + one.may_be_training == 1 and one.tests
        counts[f"not in the data: {'a test sample' if is_single else f'class {one.label}'}"] += 1
    return counts


def of_other_pictures(dataset, random, pictures):
    counts = Counter(pictures=pictures)
    for at in range(pictures):
        figure, kind = drawings.no_digits(dataset.problem, random)
        counts[f"with a digit: {kind}"] += bool(_seen(_graphic(figure, at, random)[0], dataset))
    return counts


def _judged(values, theme, at, answers, random):
    graphic, _ = _graphic(drawings.any_bars(values, random)[0], at, random)
    series = tuple(series_in(graphic, answers.dataset))
    picture = Illustration(Source(""), series=series, theme=theme, report_methods=("centroid",))
    found = list(about_chart(picture, Case([], answers, Settings())))
    fits = [(f.values["method"], f.values["dim"]) for f in found if f.code == "chart-fits"]
    return fits, any(finding.question for finding in found)


def of_charts(answers, random, pictures):
    problem, counts = answers.problem, Counter()
    sizes = problem.test_sizes
    for at in range(pictures):
        runs = [("subspace", int(random.integers(4, 12))), ("centroid", None), ("nearest", None)]
        runs = [runs[n] for n in random.permutation(3)[: random.choice([1, 1, 2, 3])]]
        right = np.array([answers.score(*run).per_class for run in runs])
        views = [100 * right / sizes, right / sizes, right, sizes - right, 1 - right / sizes]
        fits, is_asked = _judged(views[random.integers(5)], "results", at, answers, random)
        kind = "alone" if len(runs) == 1 else "grouped"
        counts[f"series, {kind}"] += len(runs)
        counts[f"fitted, {kind}"] += sum(run in fits or (run[0], None) in fits for run in runs)
        counts["another run"] += sum(fit not in runs and fit[1] is not None for fit in fits)
        counts["right, and asked about"] += is_asked
        if at % 2:
            continue
        slip = (np.arange(len(sizes)) == random.integers(len(sizes))) * random.uniform(3, 8)
        fits, is_asked = _judged(views[0][0] - slip, "results", at // 2, answers, random)
        counts += Counter({"slips": 1, "slips that fit": bool(fits), "slips asked about": is_asked})
        own = problem.train[:, problem.train_labels == random.choice(problem.classes)]
        others = [
            sizes,
            problem.train_sizes,
            np.sqrt(np.linalg.eigvalsh(own @ own.T)[:-11:-1]),
            [answers.score("subspace", dim).correct for dim in range(1, 11)],
            np.bincount(answers.predictions(*runs[0])),
            random.uniform(3, 9, 10),
        ]
        fits, is_asked = _judged(others[at // 2 % 6], None, at // 12, answers, random)
        counts += Counter({"others": 1, "others with a finding": bool(fits) or is_asked})
    return counts


if __name__ == "__main__":
    data = load_dataset(Path(sys.argv[1]))
    generator = np.random.default_rng(int(sys.argv[2]) if sys.argv[2:] else 0)
    for measure, subject, count in (
        (of_digits, data, 160),
        (of_other_pictures, data, 120),
        (of_charts, Answers(data), 120),
    ):
        for name, value in sorted(measure(subject, generator, count).items()):
            print(f"{value:5} {name}")

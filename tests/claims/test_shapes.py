"""Results in the shapes that groups save and print them. Each is tried right, and then wrong."""

import json

import numpy as np
import pytest
import scipy.io
from sklearn.metrics import classification_report

from grader.claims.claim import Evidence
from grader.claims.contents import claims_in
from grader.claims.provenance import Provenance
from grader.findings import Source
from grader.judge.verdict import judge
from grader.read.nested import flatten
from grader.read.printed import read_printed
from grader.reference import score
from grader.reference.catalogue import CAUSES
from grader.settings import Settings
from tests.support import assess, codes

DIMS = range(5, 11)


class Numbers:
    """A group's results. With `slip`, one digit of each method and d is classified otherwise."""

    def __init__(self, answers, slip):
        self.answers, self.slip = answers, slip
        self.key, self.sizes = answers.problem.test_labels, answers.problem.test_sizes

    def labels(self, method="subspace", dim=7):
        labels = self.answers.predictions(method, dim)
        if self.slip:
            labels[np.flatnonzero((labels == self.key) & (labels == 3))[:7]] = 5
        return labels

    def score(self, *run):
        return score(self.key, self.labels(*run), np.arange(10))

    def right(self, *run):
        return self.score(*run).per_class

    def percent(self, *run):
        return 100 * self.right(*run) / self.sizes

    def share(self, *run):
        return self.score(*run).correct / len(self.key)

    def curve(self, dims):
        return [self.share("subspace", dim) for dim in dims]

    def rows(self, line, *run):
        """A line for each class, formatted with its label, counts and percentage."""
        numbers = zip(self.right(*run), self.sizes, self.percent(*run), strict=True)
        return "".join(
            line.format(i=i, right=right, wrong=size - right, size=size, percent=percent) + "\n"
            for i, (right, size, percent) in enumerate(numbers)
        )


def joined(values, separator):
    return separator.join(map(str, values))


WORKSPACES = {
    "a column for each d": lambda n: {
        "P": np.column_stack([n.labels("subspace", d) for d in DIMS])
    },
    "one column among others": lambda n: {"result": np.c_[n.key, n.labels(), n.labels() == n.key]},
    "words in cells": lambda n: {"pred": n.labels().astype(str).astype(object)},
    "a struct": lambda n: {"res": {"method": "svd", "d": 7, "pred": n.labels(), "acc": n.share()}},
    "flags for mistakes": lambda n: {"fel": n.labels() != n.key},
    "counted from one": lambda n: {"pred": n.labels() + 1, "facit": n.key + 1},
    "sorted by class": lambda n: {"pred": n.labels()[np.argsort(n.key, kind="stable")]},
    "a curve with its d": lambda n: {"dims": [2, 4, 8, 16], "acc": n.curve([2, 4, 8, 16])},
    "classes by d": lambda n: {"procent": np.c_[n.percent("subspace", 5), n.percent()]},
    "statistics": lambda n: {"stat": np.c_[range(10), n.right(), n.sizes - n.right(), n.sizes]},
    "zero kept last": lambda n: {"acc": np.roll(n.percent(), -1)},
    "stacked confusions": lambda n: {
        "C": np.dstack([n.score("subspace", d).confusion for d in DIMS])
    },
    "normalised confusion": lambda n: {"conf": n.score().confusion / n.sizes[:, None]},
}
TEXTS = {
    "sentences.txt": lambda n: n.rows("Digit {i}: Correct {right} / {size} ({percent:.2f}%)"),
    "svenska.txt": lambda n: n.rows("Siffra {i}: {right} av {size} rätt ({percent:.1f} %)").replace(
        ".", ","
    ),
    "ratt och fel.txt": lambda n: n.rows("Antal rätt för {i}: {right}, antal fel: {wrong}"),
    "for.txt": lambda n: n.rows("Accuracy for digit {i}: {percent:.2f}"),
    "bare.txt": lambda n: n.rows("{i}: {percent:.1f}%"),
    "two lines.txt": lambda n: n.rows("Siffra {i}\nKorrekt: {percent:.2f}%"),
    "columns.txt": lambda n: "Siffra   Rätt   Fel\n" + n.rows("{i}   {right}   {wrong}"),
    "table.txt": lambda n: (
        "T =\n\n  10×2 table\n\n  Digit    Correct\n  _____    _______\n\n"
        + n.rows("    {i}       {right}")
    ),
    "curve.txt": lambda n: "".join(
        f"d = {d}: accuracy = {100 * n.share('subspace', d):.2f}%\n" for d in DIMS
    ),
    "numpy.txt": lambda n: f"Per class accuracy: {n.percent() / 100}\nTime: 93.2 s\n",
    "matrix.txt": lambda n: f"Confusion matrix:\n{n.score().confusion}\n",
    "sklearn.txt": lambda n: classification_report(n.key, n.labels(), digits=4),
    "each.txt": lambda n: "".join(
        f"Bild {i}: gissning {label}, rätt svar {answer}\n"
        for i, (label, answer) in enumerate(zip(n.labels(), n.key, strict=True), 1)
    ),
    "scaled.txt": lambda n: (
        "acc =\n\n   1.0e+02 *\n\n" + "   ".join(f"{p / 100:.4f}" for p in n.percent())
    ),
    "rounded.txt": lambda n: (
        "procent =\n\n" + "".join(f"   {round(p, 2):.4f}\n" for p in n.percent())
    ),
    "ascii.mat": lambda n: "".join(f"   {label:.7e}\n" for label in n.labels()),
    "row.csv": lambda n: joined(n.labels(), ","),
    "two columns.csv": lambda n: "".join(
        f"{a},{b}\n" for a, b in zip(n.key, n.labels(), strict=True)
    ),
    "pandas.csv": lambda n: (
        ",0\n" + "".join(f"{i},{label}\n" for i, label in enumerate(n.labels()))
    ),
    "decimal commas.csv": lambda n: n.rows("{percent:.2f}").replace(".", ","),
    "whole commas.csv": lambda n: "".join(f"{label},0\n" for label in n.labels()),
    "three columns.csv": lambda n: "klass,RÄTT,FEL\n\n" + n.rows("{i},{right},{wrong}"),
    "empty column.csv": lambda n: "digit,correct,total,accuracy\n" + n.rows("{i},{right},{size},"),
    "summed curve.csv": lambda n: (
        "method,d,accuracy\n"
        + "".join(f"svd,{d},{n.share('subspace', d):.4f}\n" for d in DIMS)
        + "Total,45,5.8\n"
    ),
    "whole percent.csv": lambda n: "digit,accuracy\n" + n.rows("{i},{percent:.0f}%"),
    "across.csv": lambda n: f"Siffra;{joined(range(10), ';')}\nRätt;{joined(n.right(), ';')}\n",
    "keys.csv": lambda n: f"Metod;Centroid\nAndel rätt;{100 * n.share('centroid'):.3f}\n",
    "labelled.csv": lambda n: (
        f";{joined(range(10), ';')}\n"
        + "".join(f"{i};{joined(row, ';')}\n" for i, row in enumerate(n.score().confusion))
    ),
    "by class.json": lambda n: json.dumps({"accuracy": dict(enumerate(n.percent()))}),
    "by d.json": lambda n: json.dumps({d: n.labels("subspace", d).tolist() for d in (5, 6)}),
}
SLIPS = pytest.mark.parametrize(("slip", "verdict"), [(False, "correct"), (True, "incorrect")])


@SLIPS
@pytest.mark.parametrize("shape", WORKSPACES)
def test_saved(shape, slip, verdict, digits, tmp_path):
    scipy.io.savemat(tmp_path / "g.mat", WORKSPACES[shape](Numbers(digits, slip)))
    assert assess(tmp_path, digits).verdict == verdict


@SLIPS
@pytest.mark.parametrize("name", TEXTS)
def test_written(name, slip, verdict, digits, tmp_path):
    (tmp_path / name).write_text(TEXTS[name](Numbers(digits, slip)), encoding="utf-8")
    assert assess(tmp_path, digits).verdict == verdict


@pytest.mark.parametrize("dims", [range(1, 11), range(5, 11), [*range(1, 9), 15, 20]])
def test_a_curve_without_its_d(dims, digits, tmp_path):
    scipy.io.savemat(tmp_path / "g.mat", {"y": Numbers(digits, False).curve(dims)})
    assessment = assess(tmp_path, digits)
    assert assessment.verdict == "correct"
    assert [result.dim for result in assessment.results][:6] == list(dims)[:6]


def test_a_square_table_is_not_read_the_wrong_way(digits, tmp_path):
    numbers = Numbers(digits, False)
    table = np.array([numbers.percent("subspace", dim) for dim in range(1, 11)])
    for turned in (table, table.T):
        scipy.io.savemat(tmp_path / "g.mat", {"procent": turned})
        assert assess(tmp_path, digits).verdict == "correct"


def test_one_class_is_partial(digits, tmp_path):
    numbers = Numbers(digits, False)
    threes = numbers.labels()[numbers.key == 3]
    for export in (
        {"pred": threes},
        {"acc": numbers.percent()[3], "d": 7},
        {"n": np.bincount(threes, minlength=10)},
    ):
        scipy.io.savemat(tmp_path / "g.mat", export)
        (result,) = assess(tmp_path, digits).results
        assert (result.verdict, result.correct, result.total) == ("partial", 56, 62)


def test_notes_and_progress_are_no_results(digits, tmp_path):
    notes = (
        "Vi testade 2007 siffror 2026-03-04.\nTODO: fixa 3 buggar\nElapsed time is 93.2 seconds.\n"
    )
    (tmp_path / "anteckningar.txt").write_text(notes + "".join(f"{i}% klart\n" for i in range(99)))
    assert codes(assess(tmp_path, digits)) == ["no-results"]


def test_a_vector_of_the_wrong_length_is_named(digits, tmp_path):
    np.savetxt(tmp_path / "pred.csv", digits.predictions("nearest")[1:])
    assessment = assess(tmp_path, digits)
    assert (assessment.verdict, assessment.findings[0].values["length"]) == ("unchecked", 596)


def from_a_run(answers, printed, **workspace):
    """The assessment of a script that printed this, and left these variables."""
    evidence = Evidence()
    for origin, contents in (("workspace", flatten(workspace)), ("printed", read_printed(printed))):
        evidence += claims_in(contents, Provenance(answers.dataset, Source("a.m", origin=origin)))
    return judge(evidence, answers, Settings()).results


@pytest.mark.parametrize(
    "printed",
    [
        "Andel rätt: 85.00%",
        "Accuracy: 0.925",
        "Fel: 12",
        "Korrekta: 17 av 20",
        "Enligt boken blir 75.31% rätt",
        "Accuracy: 0.8811%",
    ],
)
def test_a_script_may_print_other_things(printed, digits):
    for workspace in ({}, {"pred": digits.predictions("centroid")}):
        verdicts = {result.verdict for result in from_a_run(digits, printed, **workspace)}
        assert "incorrect" not in verdicts


def test_bases_and_a_subset_give_no_figures(digits):
    basis = np.linalg.svd(digits.problem.train[:, :1])[0][:, :10]
    assert from_a_run(digits, "", B=basis, e=np.full(10, 1e-17)) == ()
    part = digits.predictions("centroid")[:100]
    share = np.mean(part == digits.problem.test_labels[:100])
    (result,) = from_a_run(digits, f"accuracy = {share:.4f}", pred=part)
    assert (result.evidence, result.total) == ("predictions", 100)


def test_a_total_shares_the_cause_of_the_hits_that_it_counts(digits):
    hits = (
        digits.outcome("centroid", cause=CAUSES[0]).decisions.predicted[0]
        == digits.problem.test_labels
    )
    results = from_a_run(digits, f"{100 * hits.mean():.3f}% Korrekta", ratt=hits)
    assert [result.cause for result in results] == ["matrix-norm"]


def test_a_wrong_printed_share_counts(digits):
    assert [result.verdict for result in from_a_run(digits, "84.087% Korrekta")] == ["incorrect"]
    right = digits.score("centroid")
    mean = f"Accuracy: {100 * np.mean(right.per_class / right.sizes):.2f}%"
    assert from_a_run(digits, mean, ratt=right.per_class)[1].cause == "mean-of-classes"

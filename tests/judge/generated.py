"""Hand-ins made at random: a result in some shape, saved in some format."""

import json
from dataclasses import dataclass

import matio
import numpy as np
import pandas as pd
import scipy.io
import xlsxwriter

from grader.reference import METHODS, score
from tests import textbook


@dataclass(frozen=True)
class Work:
    """What a group's classifier gave. `cause` is "outside" for a mistake not in the catalogue."""

    method: str
    dim: int
    predicted: np.ndarray
    cause: str | None
    is_variation: bool = False


def some_work(answers, random):
    problem = answers.problem
    method, dim = str(random.choice(METHODS)), int(random.integers(2, 21))
    right = answers.predictions(method, dim)
    draw = random.random()
    if draw < 0.4:
        return Work(method, dim, right, None)
    if draw < 0.45:
        return Work(method, dim, right + 1, "labels-off-by-one")
    if draw < 0.8:
        causes = [cause for cause in answers.causes(method) if not cause.scores_training]
        cause = causes[random.integers(len(causes))]
        decisions = answers.outcome(method, dim, cause).decisions
        predicted = decisions.predicted[dim - 1 if method == "subspace" else -1].astype(int)
        return Work(method, dim, predicted, cause.name, cause.variation)
    train, labels, test = textbook.parts(problem)
    some = random.random(len(labels)) < 0.5
    changed = right.copy()
    samples = random.choice(len(right), random.choice([1, 3, 40]), replace=False)
    changed[samples] = (right[samples] + random.integers(1, 10, len(samples))) % 10
    outside = [
        lambda: changed,
        lambda: changed,
        lambda: np.roll(right, 1),
        lambda: textbook.centroid(train, labels, test, centre=np.median),
        lambda: textbook.centroid(train, labels, test, order=np.inf),
        lambda: textbook.centroid(train[:, some], labels[some], test),
        lambda: textbook.subspace(train[:, some], labels[some], test, dim),
    ]
    return Work(method, dim, outside[random.integers(len(outside))](), "outside")


def some_table(work, problem, random):
    """The work as named columns, and the evidence that they hold."""
    key, predicted = problem.test_labels, work.predicted
    result = score(key, predicted, problem.classes)
    right, sizes = result.per_class, result.sizes
    decimals = random.choice([1, 2, 4])

    def word(*words):
        return str(random.choice(words))

    guess = {word("pred", "gissning", "y_hat", "Klassificering", "predicted"): predicted}
    truth = {word("facit", "true_label", "Answer"): key}
    digit = {word("siffra", "Digit", "klass"): problem.classes}
    accuracy = word("accuracy", "andelRatt", "Korrekt_procent")
    shapes = [
        (guess, predicted),
        ({word("x", "ut", "svar"): predicted}, predicted),
        (truth | guess, predicted),
        (
            {"nr": np.arange(1, len(key) + 1)} | guess | truth | {"dist": random.random(len(key))},
            predicted,
        ),
        ({word("correct", "ratt"): (predicted == key) * 1}, predicted == key),
        (digit | {word("ratt", "Correct"): right, word("fel", "Wrong"): sizes - right}, right),
        ({word("fel", "errors"): sizes - right}, right),
        ({accuracy: right / sizes}, right),
        (digit | {accuracy: np.round(100 * right / sizes, decimals)}, right),
        ({word("error_rate", "felprocent"): 100 - 100 * right / sizes}, right),
        ({"confusion": result.confusion}, result.confusion),
        ({word("C", "forvaxling"): result.confusion.T}, result.confusion),
    ]
    shape = random.integers(len(shapes))
    return shape, *shapes[shape]


def save(table, folder, random):
    matrix = np.column_stack(list(table.values()))
    is_plain = matrix.shape[1] == len(table)
    stem = folder / str(random.choice(["resultat", "grupp7", "out"]))
    form = random.choice(list(FORMS))
    if not is_plain and form in NEED_COLUMNS:
        form = "mat"
    return FORMS[form](stem, table, matrix, random)


def as_mat(stem, table, _, random):
    scratch = {"i": 597, "tid": 12.5, "tmp": random.random(10), "noll": np.zeros(10)}
    variables = (scratch if random.random() < 0.5 else {}) | table
    form = str(random.choice(["4", "5"]))
    scipy.io.savemat(
        f"{stem}.mat", variables, format=form, oned_as=str(random.choice(["row", "column"]))
    )


def as_struct(stem, table, _, __):
    matio.save_to_mat(
        f"{stem}.mat", {"res": {k: v * 1.0 for k, v in table.items()}}, version="v7.3"
    )


def as_table(stem, table, _, __):
    matio.save_to_mat(f"{stem}.mat", {"T": pd.DataFrame(table) * 1.0}, version="v7")


def as_csv(stem, table, matrix, random):
    separator, point = [(",", "."), (";", ","), ("\t", ","), (";", ".")][random.integers(4)]
    header = [separator.join(table)] if matrix.shape[1] == len(table) else []
    rows = [separator.join(f"{x:.15g}".replace(".", point) for x in row) for row in matrix]
    title = ["Miniprojekt, våren", ""] if random.random() < 0.3 else []
    encoding = str(random.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"]))
    stem.with_suffix(".csv").write_bytes("\r\n".join([*title, *header, *rows, ""]).encode(encoding))


def as_xlsx(stem, table, matrix, random):
    with xlsxwriter.Workbook(f"{stem}.xlsx") as workbook:
        sheet, (top, left) = workbook.add_worksheet(), random.integers(0, 3, 2)
        header = [list(table)] if matrix.shape[1] == len(table) else []
        for row, cells in enumerate(header + matrix.tolist()):
            sheet.write_row(top + row, left, cells)


def as_diary(stem, table, _, __):
    text = ">> main\n"
    for name, values in table.items():
        rows = np.atleast_2d(values)
        width = "6.0f" if (rows == rows.round()).all() else "10.4f"
        text += f"\n{name} =\n"
        for first in range(0, rows.shape[1], 7):
            if rows.shape[1] > 7:
                text += f"\n  Columns {first + 1} through {min(first + 7, rows.shape[1])}\n\n"
            text += "".join(
                "".join(f"{x:{width}}" for x in r[first : first + 7]) + "\n" for r in rows
            )
    stem.with_suffix(".txt").write_text(text)


FORMS = {
    "mat": as_mat,
    "struct": as_struct,
    "table": as_table,
    "csv": as_csv,
    "xlsx": as_xlsx,
    "diary": as_diary,
    "npz": lambda stem, table, *_: np.savez(stem, **table),
    "json": lambda stem, table, *_: stem.with_suffix(".json").write_text(
        json.dumps({name: values.tolist() for name, values in table.items()})
    ),
}
NEED_COLUMNS = ("table",)

"""Figures in tables and scalars: per class, in total, and against d."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from grader.claims import Claim
from grader.extraction.figures import Cell, figure_claim
from grader.extraction.scene import Scene
from grader.extraction.sheets import Sheet
from grader.extraction.vocabulary import Meaning, meaning_of
from grader.reference.problem import Floats

MOST_ROWS = 600
MOST_COLUMNS = 64
# Up to this many numbers with no words are taken one by one: a total for each method.
LOOSE_NUMBERS = 3

Keyed = tuple[Sheet, list[Meaning], set[int]]


def table_claims(sheet: Sheet, scene: Scene, dim_lists: list[list[int]]) -> list[Claim]:
    """`dim_lists` are the vectors in the same file that may hold the values of d."""
    if max(sheet.values.shape) > MOST_ROWS or min(sheet.values.shape) > MOST_COLUMNS:
        return []
    count = len(scene.problem.classes)
    views = [_with_keys(view, scene) for view in (sheet, sheet.turned)]
    for has_key in (_has_classes, _has_dims):
        for view, rows, keys in views:
            if has_key(rows):
                return _by_column(view, rows, keys, scene, dim_lists)
    has_words = any(meaning.subject or meaning.method for _, rows, _ in views for meaning in rows)
    for view, rows, keys in sorted(views, key=lambda keyed: -len(keyed[1])):
        is_plain = not any(meaning.subject or meaning.method for meaning in rows)
        is_list = (
            len(rows) in (count, count + 1)
            or len(view.columns) == 1
            or (len(rows) > LOOSE_NUMBERS and len(view.columns) <= LOOSE_NUMBERS)
        )
        if is_plain and is_list and len(rows) > min(LOOSE_NUMBERS, count - 1):
            return _by_column(view, rows, keys, scene, dim_lists)
    for view, rows, keys in views:
        if len(rows) == count:
            if not any(meaning.subject or meaning.method for meaning in rows):
                return _by_column(view, rows, keys, scene, dim_lists)
    if not has_words and sheet.values.size > LOOSE_NUMBERS:
        return []
    view, rows, keys = max(views, key=lambda keyed: len(keyed[2]))
    return [
        claim
        for row, meaning in enumerate(rows)
        for column in set(range(len(view.columns))) - keys
        if (claim := figure_claim(view, [Cell(row, meaning)], column, scene, []))
    ]


def as_dims(values: Floats, scene: Scene) -> list[int] | None:
    """The values as a rising list of d, if they are one."""
    is_whole = bool((values == np.round(values)).all())
    fits = is_whole and values.min() >= 1 and values.max() <= scene.problem.features
    return values.astype(int).tolist() if fits and (np.diff(values) > 0).all() else None


def _has_classes(rows: list[Meaning]) -> bool:
    return len({meaning.label for meaning in rows} - {None}) > 1


def _has_dims(rows: list[Meaning]) -> bool:
    return len({meaning.dim or meaning.k for meaning in rows} - {None}) > 1


def _with_keys(sheet: Sheet, scene: Scene) -> Keyed:
    """What each row is about, from its words and from the columns that hold classes or d."""
    classes = scene.problem.classes.tolist()
    first_row, first_column = sheet.values[0, 1:], sheet.values[1:, 0]
    if (
        sheet.values.shape[1] > 2
        and not any(sheet.columns)
        and first_column.tolist()[: len(classes)] == classes
    ):
        if dims := as_dims(first_row, scene):
            sheet = sheet.without_first_row(("", *(f"d = {dim}" for dim in dims)))
    rows = [_row_meaning(text, scene) for text in sheet.rows]
    keys = set()
    for column, values in enumerate(sheet.values.T if sheet.values.shape[1] > 1 else ()):
        header = meaning_of(sheet.columns[column])
        known = values[~np.isnan(values)]
        if not len(known) or sheet.percent[:, column].any():
            continue
        if labels := _as_labels(values, header, scene):
            rows = [replace(row, label=label) for row, label in zip(rows, labels, strict=True)]
        elif header.subject == "dim" or (
            column == 0 and not header.subject and len(values) > 2 and as_dims(values, scene)
        ):
            is_k = sheet.columns[column].strip(" =:").lower().split()[-1:] != ["d"] and (
                not header.subject or sheet.columns[column].strip(" =:").lower().endswith("k")
            )
            numbers = [int(v) if v >= 1 and v == round(v) else None for v in np.nan_to_num(values)]
            rows = [
                replace(row, k=number) if is_k else replace(row, dim=number)
                for row, number in zip(rows, numbers, strict=True)
            ]
        else:
            continue
        keys.add(column)
    return sheet, rows, keys


def _row_meaning(text: str, scene: Scene) -> Meaning:
    meaning = meaning_of(text)
    classes = scene.problem.classes.tolist()
    bare = text.strip(" :x_'\"").lower()
    for label, name in zip(classes, scene.dataset.class_names, strict=True):
        if bare == name:
            return Meaning(label=label)
    return meaning if meaning.label in classes else replace(meaning, label=None)


def _as_labels(values: Floats, header: Meaning, scene: Scene) -> list[int | None] | None:
    classes = scene.problem.classes.tolist()
    known = values[~np.isnan(values)].tolist()
    is_named = header.subject == "class" or (header.subject == "answer" and len(known) > 1)
    lists_all = sorted(known) == classes and (len(classes) > 2 or not header.subject)
    if not (lists_all and header.subject not in ("wrong", "right", "dim")) and not is_named:
        return None
    # A column of MATLAB's indices, 1 to 10, over the rows for 0 to 9.
    shift = int(is_named and known == [label + 1 for label in classes])
    if not {value - shift for value in known} <= set(classes):
        return None
    return [None if np.isnan(value) else int(value) - shift for value in values]


def _by_column(
    sheet: Sheet, rows: list[Meaning], keys: set[int], scene: Scene, dim_lists: list[list[int]]
) -> list[Claim]:
    by_class = _has_classes(rows)
    groups: dict[object, list[Cell]] = defaultdict(list)
    seen: dict[object, int] = defaultdict(int)
    for row, meaning in enumerate(rows):
        key: tuple[object, ...] = (meaning.method, meaning.label)
        if by_class:
            if meaning.label is None and not meaning.is_total and sheet.rows[row]:
                groups[row].append(Cell(row, meaning))
                continue
            # The same class again begins the next table.
            key = (meaning.method, meaning.dim, meaning.k)
            seen[key, meaning.label] += 1
            key += (seen[key, meaning.label],)
        groups[key].append(Cell(row, meaning))
    columns = sorted(set(range(len(sheet.columns))) - keys)
    return [
        claim
        for column in columns
        for cells in groups.values()
        if (claim := figure_claim(sheet, cells, column, scene, dim_lists))
    ]

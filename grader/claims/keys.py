"""What each row of a table is about: a class, a value of d, a method or the total."""

import re
from dataclasses import dataclass, replace

import numpy as np

from grader.claims.lexicon import Meaning, meaning_of
from grader.claims.provenance import Provenance
from grader.claims.sheets import Sheet
from grader.reference.problem import Floats


@dataclass(frozen=True)
class Keyed:
    """A sheet, the meaning of each row, and the columns that hold figures and not keys."""

    sheet: Sheet
    rows: list[Meaning]
    columns: list[int]

    @property
    def has_classes(self) -> bool:
        return len({row.label for row in self.rows} - {None}) > 1

    @property
    def has_dims(self) -> bool:
        return len({row.dim or row.k for row in self.rows} - {None}) > 1

    @property
    def has_words(self) -> bool:
        return any(row.subject or row.method for row in self.rows)


def with_keys(sheet: Sheet, provenance: Provenance) -> Keyed:
    sheet = _with_dims_as_header(sheet, provenance)
    rows = [_row_meaning(text, provenance) for text in sheet.rows]
    columns = []
    for column, values in enumerate(sheet.values.T):
        may_be_key = len(sheet.columns) > 1 and not sheet.percent[:, column].any()
        header = sheet.columns[column]
        if may_be_key and (labels := _as_labels(values, meaning_of(header), provenance)):
            rows = [replace(row, label=label) for row, label in zip(rows, labels, strict=True)]
        elif may_be_key and _holds_dims(values, header, column, provenance):
            numbers = [int(n) if n >= 1 and n == round(n) else None for n in np.nan_to_num(values)]
            is_k = not meaning_of(header).subject or re.search(r"\bk\b", header, re.IGNORECASE)
            rows = [
                replace(row, k=number) if is_k else replace(row, dim=number)
                for row, number in zip(rows, numbers, strict=True)
            ]
        else:
            columns.append(column)
    return Keyed(sheet, rows, columns)


def as_dims(values: Floats, provenance: Provenance) -> list[int] | None:
    """The values as a rising list of d, if they are one."""
    is_whole = bool((values == np.round(values)).all())
    fits = is_whole and values.min() >= 1 and values.max() <= provenance.problem.features
    return values.astype(int).tolist() if fits and (np.diff(values) > 0).all() else None


def _holds_dims(values: Floats, header: str, column: int, provenance: Provenance) -> bool:
    subject = meaning_of(header).subject
    is_first_and_rising = column == 0 and len(values) > 2 and as_dims(values, provenance)
    return subject == "dim" or bool(not subject and is_first_and_rising)


def _with_dims_as_header(sheet: Sheet, provenance: Provenance) -> Sheet:
    """A first row such as 5, 7, 9 over a table with the classes down its side."""
    classes = provenance.problem.classes.tolist()
    has_classes_below = sheet.values[1:, 0].tolist()[: len(classes)] == classes
    if len(sheet.columns) < 3 or any(sheet.columns) or not has_classes_below:
        return sheet
    dims = as_dims(sheet.values[0, 1:], provenance)
    return sheet.without_first_row(("", *(f"d = {dim}" for dim in dims))) if dims else sheet


def _row_meaning(text: str, provenance: Provenance) -> Meaning:
    labels = dict(
        zip(provenance.dataset.class_names, provenance.problem.classes.tolist(), strict=True)
    )
    bare = text.strip(" :x_'\"").lower()
    if bare in labels:
        return Meaning(label=labels[bare])
    meaning = meaning_of(text)
    return meaning if meaning.label in labels.values() else replace(meaning, label=None)


def _as_labels(values: Floats, header: Meaning, provenance: Provenance) -> list[int | None] | None:
    classes = provenance.problem.classes.tolist()
    known = values[~np.isnan(values)].tolist()
    is_named = header.subject == "class" or (header.subject == "answer" and len(known) > 1)
    rounds = len(known) // len(classes)
    lists_all = sorted(known) == classes or (rounds > 1 and known == classes * rounds)
    is_unmistakable = (
        lists_all and header.subject != "dim" and (len(classes) > 2 or not header.subject)
    )
    if not known or not (is_named or is_unmistakable):
        return None
    # A column of MATLAB's indices, 1 to 10, beside the rows for 0 to 9.
    shift = int(known == [label + 1 for label in classes])
    if not {value - shift for value in known} <= set(classes):
        return None
    return [None if np.isnan(value) else int(value) - shift for value in values]

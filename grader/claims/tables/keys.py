"""What each number in a table is filed under: a class, a value of d, a method or the total."""

import re
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Any

import numpy as np

from grader.claims.meaning import Meaning
from grader.claims.provenance import Provenance
from grader.claims.tables.sheets import Position, Sheet
from grader.reference.problem import Floats

# For a column of keys: the field of `Meaning` that it gives, and its value in each row.
Key = tuple[str, list[Any]]


@dataclass(frozen=True)
class KeyedCell:
    """A number, with what its row says. `series` is shared by the numbers of one column."""

    position: Position
    row: Meaning
    series: tuple[str, int]


@dataclass(frozen=True)
class Keyed:
    """A sheet's figures, column by column. Its columns of classes or of d are not among them."""

    sheet: Sheet
    entries: list[KeyedCell]

    @property
    def has_classes(self) -> bool:
        return len({entry.row.label for entry in self.entries} - {None}) > 1

    @property
    def has_dims(self) -> bool:
        return len({entry.row.dim or entry.row.k for entry in self.entries} - {None}) > 1

    @property
    def has_words(self) -> bool:
        return any(self.sheet.rows)

    @property
    def width(self) -> int:
        return len({entry.position[1] for entry in self.entries})


def with_keys(sheet: Sheet, provenance: Provenance) -> Keyed:
    sheet = _with_dims_as_header(sheet, provenance)
    keys = {column: _key(sheet, column, provenance) for column in range(len(sheet.columns))}
    columns_of: dict[str, list[int]] = {}
    for column, key in keys.items():
        if key:
            columns_of.setdefault(key[0], []).append(column)
    words = _row_meanings(sheet, provenance)
    if _has_a_dim_for_each_class(keys, columns_of):
        # pandas numbers its rows 0, 1, 2. Otherwise each class has a rank, or a d of its own.
        is_index = not sheet.columns[columns_of["label"][0]]
        dropped = ["label"] if is_index else ["dim", "k"]
        columns_of = {field: at for field, at in columns_of.items() if field not in dropped}
        words = [replace(meaning, says_more=meaning.says_more or not is_index) for meaning in words]
    entries = []
    for column in filterfalse(keys.get, keys):
        # The classes may go on in a second block, with a key of its own.
        own = {
            field: max((at for at in columns if at < column), default=columns[0])
            for field, columns in columns_of.items()
        }
        series = sheet.columns[column], column - own.get("label", 0)
        values = {field: key[1] for field, at in own.items() if (key := keys[at])}
        for row, meaning in enumerate(words):
            keyed = {field: key[row] for field, key in values.items() if key[row] is not None}
            entries.append(KeyedCell((row, column), replace(meaning, **keyed), series))
    return Keyed(sheet, entries)


def as_dims(values: Floats, provenance: Provenance) -> list[int] | None:
    """The values as a rising list of d, if they are one."""
    is_whole = len(values) and (values == np.round(values)).all()
    fits = is_whole and values.min() >= 1 and values.max() <= provenance.problem.features
    return values.astype(int).tolist() if fits and (np.diff(values) > 0).all() else None


def _row_meanings(sheet: Sheet, provenance: Provenance) -> list[Meaning]:
    """A method that spans several rows is named in the first of them only."""
    meanings: list[Meaning] = []
    for text in sheet.rows:
        meaning = provenance.meaning(text)
        goes_on = meanings and not meaning.method and (not text or meaning.is_total)
        meanings.append(replace(meaning, method=meanings[-1].method) if goes_on else meaning)
    return meanings


def _key(sheet: Sheet, column: int, provenance: Provenance) -> Key | None:
    values, text = sheet.values[:, column], sheet.columns[column]
    header = provenance.meaning(text)
    known = values[~np.isnan(values)]
    if len(sheet.columns) == 1 or sheet.percent[:, column].any() or (known % 1).any():
        return None
    whole = [None if np.isnan(value) else int(value) for value in values]
    if _holds_labels(known.tolist(), header, provenance):
        return "label", whole
    if known.tolist() == (provenance.problem.classes + 1).tolist() and header.subject != "dim":
        # MATLAB's indices leave open whether the zeros come first or last.
        return "subject", [None] * len(values)
    is_rising = column == 0 and len(known) > 2 and as_dims(known, provenance)
    if header.subject == "dim" or (
        is_rising and not header.measure and header.subject not in ("index", "position")
    ):
        is_k = header.subject != "dim" or re.search(r"\bk\b", text, re.IGNORECASE)
        return "k" if is_k else "dim", [number or None for number in whole]
    return None


def _holds_labels(known: list[float], header: Meaning, provenance: Provenance) -> bool:
    classes = provenance.problem.classes.tolist()
    if not known or not set(known) <= set(classes) or header.subject == "dim":
        return False
    rounds = len(known) // len(classes)
    lists_all = sorted(known) == classes or (
        rounds > 1 and sorted(known) == sorted(classes * rounds)
    )
    is_named = header.subject in ("class", "answer") and len(known) > 1
    return (is_named and not header.measure) or (
        lists_all and (len(classes) > 2 or not header.subject)
    )


def _has_a_dim_for_each_class(
    keys: dict[int, Key | None], columns_of: dict[str, list[int]]
) -> bool:
    """Whether no class comes twice, while d changes. Then one of the two is no key."""

    def values(*fields: str) -> list[int]:
        found = (keys[at] for field in fields for at in columns_of.get(field, [])[:1])
        return [value for key in found if key for value in key[1] if value is not None]

    labels = values("label")
    return 2 < len(labels) == len(set(labels)) and len(set(values("dim", "k"))) > 1


def _with_dims_as_header(sheet: Sheet, provenance: Provenance) -> Sheet:
    """A first row such as 5, 7, 9 over a table with the classes down its side."""
    classes = provenance.problem.classes.tolist()
    below = slice(1, len(classes) + 1)
    has_key_column = sheet.values[below, 0].tolist() == classes
    if not has_key_column and [provenance.meaning(r).label for r in sheet.rows[below]] != classes:
        return sheet
    first = sheet.values[0].copy()
    first[:has_key_column] = np.nan
    if len(as_dims(first[~np.isnan(first)], provenance) or []) < 2:
        return sheet
    headers = [
        words if np.isnan(dim) else f"{words} d = {dim:.0f}".strip()
        for words, dim in zip(sheet.columns, first, strict=True)
    ]
    return sheet.without_first_row((*["class"] * has_key_column, *headers[has_key_column:]))

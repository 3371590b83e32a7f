"""Printed sentences as tables. Lines with the same words are rows, and their numbers columns."""

import re
from dataclasses import dataclass, field

import numpy as np

from grader.extraction.scene import Scene
from grader.extraction.vocabulary import Meaning, meaning_of
from grader.readers.numbers import Number, parse_number
from grader.readers.variables import Variable

LONGEST_LINE = 400
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+(?:e[-+]?\d+)?|,\d+(?![,.]\d))?(?: ?%)?(?!\w|-\w)")
_OUT_OF = re.compile(r"\s*(?:\w+\s+)?(?:/|av|of|out of|utav)(?: total\w*)?\s*", re.IGNORECASE)
_DIM_AFTER = re.compile(r"\s*(?:bas|dimension|singul)", re.IGNORECASE)


@dataclass
class _Rows:
    words: list[str]
    heading: str
    line: int
    rows: list[list[Number]] = field(default_factory=list)


def tables_in_lines(lines: list[tuple[int, str]], scene: Scene) -> list[tuple[Variable, Meaning]]:
    """Each table, with what the nearest heading above it says."""
    tables: dict[tuple[str, ...], _Rows] = {}
    heading = ""
    for number, line in lines:
        if len(line) > LONGEST_LINE:
            continue
        meaning = meaning_of(line)
        if meaning.subject not in ("right", "wrong", "rate") and (meaning.method or meaning.dim):
            heading = line
        elif numbers := [parse_number(found) for found in _NUMBER.findall(line)]:
            words = [" ".join(part.split()) for part in _NUMBER.split(line)]
            rows = tables.setdefault((heading, *words), _Rows(words, heading, number))
            rows.rows.append([found for found in numbers if found])
    return [(_table(rows, scene), meaning_of(rows.heading)) for rows in tables.values()]


def heading_above(line: int | None, lines: list[tuple[int, str]]) -> Meaning:
    for number, text in reversed(lines):
        if line and number < line and (meaning := meaning_of(text)).method:
            return meaning
    return Meaning()


def _table(table: _Rows, scene: Scene) -> Variable:
    numbers = np.array(table.rows, dtype=np.float64)
    values, percent = numbers[..., 0].copy(), numbers[..., 2] == 1
    count = values.shape[1]
    columns = [_words_for(table.words, at, bool(percent[0, at])) for at in range(count)]
    rows = [""] * len(values)
    whole_line = meaning_of(" ".join(table.words))
    for at in range(1, count):
        if not _OUT_OF.fullmatch(table.words[at]):
            continue
        columns[at] = "index"
        told = [f"{table.words[at - 1]} {table.words[at]}", table.words[at + 1]]
        columns[at - 1] = next((w for w in told if meaning_of(w).subject in ("right", "wrong")), "")
        if whole_line.subject not in ("right", "wrong", "rate", None):
            columns[at - 1] = "index"
        for row, size in enumerate(values[:, at]):
            labels = scene.problem.classes[scene.problem.test_sizes == size]
            if size == len(scene.key):
                rows[row] = "total"
            elif len(labels) == 1:
                rows[row] = f"class {labels[0]}"
            elif not len(labels) and size != len(scene.problem.train_labels):
                # It is about some other set of samples.
                values[row, at - 1] = np.nan
                if len(values) < len(scene.problem.classes):
                    values[row] = np.nan
    # Only the words that hold for every number on the line.
    is_aside = whole_line.subject == "other" and "time" not in columns
    marks = ["total" * whole_line.is_total, "best" * (whole_line.is_derived or is_aside)]
    title = " ".join(filter(None, [whole_line.method, *marks]))
    return Variable(
        "", values, tuple(columns), tuple(rows), title, numbers[..., 1], percent, table.line
    )


def _words_for(words: list[str], at: int, is_percent: bool) -> str:
    """The words that say what a number is: those before it, or else those after."""
    before = re.split(r"[,;(|]", words[at])[-1].strip(" :=)-")
    after = re.split(r"[,;(|:=.]", words[at + 1])[0].strip(" )")
    is_last = at + 2 == len(words)
    says = meaning_of(before).subject
    if _DIM_AFTER.match(after) and not is_percent:
        return "d"
    if re.search(r"(?:^|\W)[dk]$", before, re.IGNORECASE) and not is_percent:
        return before[-1]
    if says in ("class", "dim") and not is_percent and (not is_last or not words[at].endswith(":")):
        return "class" if says == "class" else "d"
    follows = meaning_of(after).subject
    if follows == "other" and re.match(r"s\b|se[ck]|ms\b|min", after):
        return "time"
    is_labelled = says in ("right", "wrong", "other") and (
        words[at].endswith((":", "=")) or not follows or at == 0
    )
    if is_labelled or (
        says in ("prediction", "answer") and not is_percent and follows not in ("right", "wrong")
    ):
        return before
    if follows in ("right", "wrong", "other") and (
        is_last or not words[at + 1].endswith((":", "=")) or re.search(r"[,;(|]", words[at + 1])
    ):
        return f"{meaning_of(before).method or ''} {after}".strip()
    # In "Accuracy for digit 3: 86.7" and "Correct: 297 (82.7%)" the word stands further back.
    earlier = [w for w in words[: at + 1] if meaning_of(w).subject in ("right", "wrong", "other")]
    if earlier and (is_last or is_percent):
        subject = meaning_of(earlier[-1])
        word = {"right": "correct", "wrong": "wrong"}.get(subject.subject or "", "time")
        return " ".join(filter(None, [meaning_of(before).method, word, "%" * subject.is_rate]))
    return f"{before} %".strip() if is_percent else before

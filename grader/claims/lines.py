"""Printed sentences as tables. Lines with the same words are rows, and their numbers columns."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from grader.claims.lexicon import meaning_of
from grader.claims.provenance import Provenance
from grader.read.arrays import NamedArray
from grader.read.folding import fold
from grader.read.numbers import Number, parse_number
from grader.reference.problem import Floats

LONGEST_LINE = 400
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+(?:e[-+]?\d+)?|,\d+(?![,.]\d))?(?: ?%)?(?!\w|-\w)")
_OUT_OF = re.compile(r"(?:\w+ )?(?:/|av|of|out of|utav)(?: total\w*)?", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;(|]")
_CLASS_BEFORE = re.compile(r"\b(?:siffran?|digit|klass(?:en)?|class|nummer|number|tal(?:et)?)$")
_DIM_BEFORE = re.compile(r"\b(?:d|dims?|dimension\w*|bas(?:er|es|vektorer)|basis vectors)$")
_DIM_AFTER = re.compile(r"bas|dimension|singul")
_TIME_AFTER = re.compile(r"s\b|se[ck]|ms\b|min")
# Words and lengths that mark a person's notes, and not a program's output.
_HEARSAY = re.compile(
    r"\b(?:enligt|according|bok\w*|book|ca|cirka|about|approx\w*|ungefar|should|borde|ska|bor"
    r"|expect\w*|mal\w*|goal|minst|least|over|under|grupp\w*|group|om|if)\b"
)
MOST_WORDS = 16
_MEASURES = ("right", "wrong", "other")


@dataclass
class _Repeats:
    words: list[str]
    line: int
    rows: list[list[Number]] = field(default_factory=list)


def tables_in_lines(lines: list[tuple[int, str]], provenance: Provenance) -> list[NamedArray]:
    """A heading that names a method or a d begins new tables."""
    repeats: dict[tuple[str, ...], _Repeats] = {}
    heading = ""
    for number, line in lines:
        if len(line) > LONGEST_LINE:
            continue
        words = [" ".join(part.split()) for part in _NUMBER.split(line)]
        meaning = meaning_of(" ".join(words))
        names_a_run = meaning.method or _DIM_BEFORE.search(fold(words[0]))
        if (
            names_a_run
            and meaning.subject not in ("right", "wrong", "rate")
            and "%" not in line
            and len(words) < 3
        ):
            heading = line
        elif len(words) > 1:
            row = [parse_number(found) or Number(np.nan, 1) for found in _NUMBER.findall(line)]
            repeats.setdefault((heading, *words), _Repeats(words, number)).rows.append(row)
    tables = [_table(one, provenance) for one in repeats.values()]
    # A share that is printed as the loop goes on is the result only when the loop has ended.
    running = [
        one for one in repeats.values() if len(one.rows) > len(provenance.problem.classes) + 1
    ]
    last = [_table(replace(one, rows=one.rows[-1:]), provenance, is_aside=True) for one in running]
    return tables + last


def _table(repeats: _Repeats, provenance: Provenance, is_aside: bool = False) -> NamedArray:
    words = repeats.words
    numbers = np.array(repeats.rows, dtype=np.float64)
    values, percent = numbers[..., 0].copy(), numbers[..., 2] == 1
    columns = [_header(words, at, bool(percent[0, at])) for at in range(values.shape[1])]
    rows = [""] * len(values)
    whole = meaning_of(" ".join(words))
    for at in range(1, len(columns)):
        if _OUT_OF.fullmatch(words[at]):
            told = (f"{words[at - 1]} {words[at]}", words[at + 1])
            named = [w for w in told if meaning_of(w).subject in ("right", "wrong")]
            is_progress = whole.subject not in ("right", "wrong", "rate", None)
            columns[at - 1 : at + 1] = ["index" if is_progress else [*named, ""][0], "index"]
            rows = _rows_by_size(values, at, provenance)
    is_aside |= whole.is_derived or (whole.subject == "other" and "time" not in columns)
    sentence = fold(" ".join(words))
    is_aside |= bool(_HEARSAY.search(sentence)) or len(sentence.split()) > MOST_WORDS
    # The title keeps only the words that hold for every number on the line.
    title = " ".join(filter(None, [whole.method, "total" * whole.is_total, "best" * is_aside]))
    steps = numbers[..., 1]
    return NamedArray("", values, tuple(columns), tuple(rows), title, steps, percent, repeats.line)


def _rows_by_size(values: Floats, at: int, provenance: Provenance) -> list[str]:
    """In "297 of 359" the size tells the class. A count out of any other size is blanked."""
    problem = provenance.problem
    rows = []
    for row, size in enumerate(values[:, at]):
        labels = problem.classes[problem.test_sizes == size]
        is_total = size in (len(provenance.key), len(problem.train_labels))
        rows.append("total" if is_total else f"class {labels[0]}" if len(labels) == 1 else "")
        if not is_total and not len(labels):
            # For every class it may be a wrong divisor, which the percentages beside it show.
            values[row, at - 1 if len(values) == len(problem.classes) else slice(None)] = np.nan
    return rows


def _header(words: list[str], at: int, is_percent: bool) -> str:
    """The words that say what a number is: those before it, or else those after."""
    before = _CLAUSE_END.split(words[at])[-1].strip(" :=)-")
    after = re.split(r"[,;(|:=.]", words[at + 1])[0].strip(" )")
    is_last = at + 2 == len(words)
    if not is_percent and (key := _key_header(words, at, fold(before), fold(after))):
        return key
    says, follows = meaning_of(before), meaning_of(after).subject
    has_own_label = words[at].endswith((":", "=")) or not follows or at == 0
    if says.subject in _MEASURES and has_own_label:
        return before
    if says.subject in ("prediction", "answer") and not is_percent and follows not in _MEASURES:
        return before
    labels_next = words[at + 1].endswith((":", "=")) and not _CLAUSE_END.search(words[at + 1])
    if follows in _MEASURES and (is_last or not labels_next):
        return f"{says.method or ''} {after}"
    # In "Accuracy for digit 3: 86.7" and "Correct: 297 (82.7%)" the word stands further back.
    earlier = [m for m in map(meaning_of, words[: at + 1]) if m.subject in _MEASURES]
    if earlier and (is_last or is_percent or words[at] == ":"):
        measure = "time" if earlier[-1].subject == "other" else earlier[-1].subject
        return f"{says.method or ''} {measure} {'%' * earlier[-1].is_rate}"
    return f"{before} {'%' * is_percent}".strip()


def _key_header(words: list[str], at: int, before: str, after: str) -> str | None:
    """For a number that is no result: it names a class or a d, or is a time."""
    is_value = at + 2 == len(words) and words[at].endswith(":") and not after
    if _DIM_AFTER.match(after) or (_DIM_BEFORE.search(before) and not is_value):
        return "d"
    if re.search(r"\bk$", before):
        return "k"
    names_what_follows = re.search(r"\bfor$", before) and words[at + 1].startswith((":", "="))
    if names_what_follows or (_CLASS_BEFORE.search(before) and not is_value):
        return "class"
    return "time" if _TIME_AFTER.match(after) else None

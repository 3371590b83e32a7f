"""Tables that list the classes. A column's numbers show its method, unit and d."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.claims.claim import Accuracy, Confidence, Unit
from grader.claims.lexicon import Meaning, meaning_of, methods_in
from grader.claims.precision import count_range, counts_errors, is_count
from grader.claims.units import possible_units
from grader.judge.answers import Answers
from grader.reference import Method
from grader.report import cues, language
from grader.report.old_context import Context
from grader.report.old_grids import Entry
from grader.report.placing import Fit, best_fit, figure_of, size_of
from grader.report.quoting import shortened

# The share of a column that one run must give for the column to be that run: when the words
# agree, and when they leave room for doubt.
MOST = 0.5
NEARLY_ALL = 0.8
# A column that no run gives is a wrong result only if it is, on the whole, this close to one.
NEAR = 0.35
_SEVERAL_NEIGHBOURS = re.compile(r"\bk ?= ?(?!1\b)\d")
_CREDITS_OTHERS = re.compile(r"grupp|group|deras|their|fran|from|enligt|according|litt?erat")
_NEUTRAL_WORDS = re.compile(r"andel|procent|percent\w*|resultat|results?|antal|dim\w*|share|rate")


@dataclass(frozen=True)
class Column:
    """`entries` are those of the classes, and `totals` those under them."""

    entries: list[Entry]
    totals: list[Entry]
    words: str
    caption: str

    def place(self, title: str) -> str:
        """Where it stands, for a finding. `title` is its table's."""
        return ", ".join(filter(None, [title, shortened(self.words, 60)]))


@dataclass(frozen=True)
class Reading:
    column: Column
    unit: Unit
    fit: Fit
    # Most of it is the run of `fit`, or else all that is known is what its words say.
    is_placed: bool
    confidence: Confidence
    method: Method | None
    dim: int | None


def columns_of(entries: Sequence[Entry], caption: str) -> list[Column]:
    groups: dict[object, list[Entry]] = defaultdict(list)
    totals: list[Entry] = []
    for entry in entries:
        if entry.label is None:
            totals.append(entry)
            continue
        key = (entry.series, entry.words, entry.key, entry.part, 0)
        # The same class again begins the next table.
        while any(other.label == entry.label for other in groups[key]):
            key = (*key[:-1], key[-1] + 1)
        groups[key].append(entry)
    columns = []
    for group in groups.values():
        first = group[0]
        under = [
            entry
            for entry in totals
            if _heading(entry) == _heading(first)
            and cues.is_total_row(entry.key)
            and len(entry.cell) == len(first.cell)
        ]
        is_alone = sum(_heading(other[0]) == _heading(first) for other in groups.values()) == 1
        words = " ".join(f"{first.words} {first.key}".split())
        columns.append(Column(group, under if is_alone else [], words, caption))
    return columns


def _heading(entry: Entry) -> object:
    """What the entries of a column share with the totals under them."""
    return entry.series, entry.words, entry.part


def is_sizes(column: Column, answers: Answers) -> bool:
    """Whether it gives the sizes of the classes, in the test set or the training set."""
    problem = answers.problem
    places = {label: at for at, label in enumerate(problem.classes.tolist())}
    return any(
        sum(entry.number.value == sizes[places[entry.label]] for entry in column.entries)
        >= NEARLY_ALL * len(column.entries)
        for sizes in (problem.test_sizes, problem.train_sizes)
    ) and not (cues.RIGHT.search(language.plain(column.words)) and not column.entries[0].part)


def read_column(column: Column, context: Context, has_recall: bool) -> Reading | None:
    """None if the column is no result of the group's, or cannot be told from one that is not."""
    answers = context.answers
    words, caption = language.plain(column.words), language.plain(column.caption)
    if context.is_foreign(words) or _is_other_measure(words, has_recall):
        return None
    own = methods_in(words) or methods_in(caption)
    method = own[0] if len(own) == 1 else None
    dims = [
        found.what for text in (words, caption) for found in language.dims_in(text, answers.dataset)
    ]
    has_own_dim = bool(language.dims_in(words, answers.dataset))
    dims = dims[:1] if has_own_dim else dims
    likely = context.runs(own or (["subspace"] if dims else context.methods), dims)
    fits = [
        (best_fit(figures_of(column.entries, unit), answers, likely), unit)
        for unit in _units(column, answers)
    ]
    if not fits:
        return None
    count = len(column.entries)
    fit, unit = max(
        fits, key=lambda pair: (pair[0].hits * (2 * pair[0].hits >= count), -pair[0].gap)
    )
    is_one_dim = has_own_dim or (len(set(dims)) == 1 and not cues.SWEEP.search(caption))
    dim = dims[0] if is_one_dim and method in (None, "subspace") else None
    reading = Reading(column, unit, fit, True, Confidence.STATED, method, dim)

    is_foreign = context.is_foreign(caption) and not cues.OWN.search(f"{words} {caption}")
    if is_foreign and not _is_mixed(caption):
        return None
    if fit.hits == count:
        return reading if count > 2 or _says_result(words, caption) else None
    if is_foreign or context.is_variant(f"{words} {caption}") or _is_predicted(column, answers):
        return None
    if _SEVERAL_NEIGHBOURS.search(words) and "subspace" not in (own or context.methods):
        return None
    is_doubtful = (
        not _says_result(words, caption)
        or _is_about_one_class(column, context)
        or context.other_test_set
        or cues.OTHER_TRAINING.search(caption)
    )
    if fit.hits >= max((NEARLY_ALL if is_doubtful else MOST) * count, 2 + bool(is_doubtful)):
        return reading
    if _is_about_one_class(column, context) or context.other_test_set or "precision" in words:
        return None
    figures = figures_of(column.entries, unit)
    sizes = [size_of(figure.label, answers) for figure in figures]
    possible = sum(map(bool, map(count_range, figures, sizes)))
    has_these_sizes = 2 * possible > count and sums_hold(column, answers)
    says_what = cues.WRONG if counts_errors(unit) else cues.RIGHT
    is_worded = says_what.search(f"{words} {caption}") or (method and not is_count(figures[0]))
    is_stated = is_worded and not is_doubtful and has_these_sizes and fit.gap < NEAR * sum(sizes)
    confidence = Confidence.STATED if is_stated else Confidence.POSSIBLE
    return replace(reading, is_placed=False, confidence=confidence)


def figures_of(entries: Sequence[Entry], unit: Unit) -> list[Accuracy]:
    return [figure_of(entry.number, unit, entry.label) for entry in entries]


def _units(column: Column, answers: Answers) -> list[Unit]:
    """By the middle values, so that a slip of the finger in one cell does not decide."""
    numbers = sorted((entry.number for entry in column.entries), key=lambda number: number.value)
    middle = numbers[len(numbers) // 4 : len(numbers) - len(numbers) // 4]
    has_sign = 2 * sum(number.percent for number in numbers) > len(numbers)
    largest = int(answers.problem.test_sizes.max())
    return possible_units([number.value for number in middle], Meaning(), has_sign, 2 * largest)


def _is_other_measure(words: str, has_recall: bool) -> bool:
    is_other = meaning_of(words).subject == "other" and not methods_in(words)
    is_time = cues.TIME.search(words) or cues.TRAINING.search(words)
    return bool(
        is_other or is_time or cues.MEASURE.search(words) or (has_recall and "precision" in words)
    )


def _is_mixed(caption: str) -> bool:
    """A caption that cites the data's source does not give the table away."""
    return not _CREDITS_OTHERS.search(caption)


def _says_result(words: str, caption: str) -> bool:
    """A header with words of its own, none of them known, may name another method."""
    known = (cues.RIGHT, cues.WRONG)
    if methods_in(words) or any(pattern.search(words) for pattern in known):
        return True
    is_neutral = not re.search(r"[a-z]{2}", _NEUTRAL_WORDS.sub("", words))
    return is_neutral and bool(
        methods_in(caption) or any(p.search(caption) for p in (*known, cues.OUTCOME))
    )


def _is_about_one_class(column: Column, context: Context) -> bool:
    """Then the classes in the table are those that it was taken for."""
    text = language.plain(f"{column.words} {column.caption}")
    dataset = context.answers.dataset
    is_one = len({found.what for found in language.classes_in(text, dataset)}) == 1
    return is_one or bool(cues.TAKEN_FOR.search(text))


def _is_predicted(column: Column, answers: Answers) -> bool:
    """Counts of the labels that were given add up to the whole, and their shares to all of it."""
    words = language.plain(column.words)
    if cues.PREDICTED.search(words) and not cues.RIGHT.search(words):
        return True
    total = sum(entry.number.value for entry in column.entries)
    if not column.entries[0].number.is_whole:
        return sum(entry.number.value > 100 for entry in column.entries) > 1
    return total == size_of(None, answers)


def sums_hold(column: Column, answers: Answers) -> bool:
    """Whether cells such as 353/6 or 353/359 are mostly about classes of the data's sizes."""
    pairs = [
        (entry.cell[0].value, entry.cell[1].value, size_of(entry.label, answers))
        for entry in column.entries
        if len(entry.cell) > 1 and entry.cell[0].is_whole and entry.cell[1].is_whole
    ]
    return 2 * sum(size in (first + second, second) for first, second, size in pairs) >= len(pairs)

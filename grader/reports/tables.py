"""The claims in a report's tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from grader.extraction.vocabulary import meaning_of, methods_in
from grader.reference import METHODS, Method
from grader.reports import language, matrices
from grader.reports.columns import (
    Column,
    columns_of,
    is_sizes,
    is_total_row,
    placed_columns,
    read_column,
)
from grader.reports.context import Context
from grader.reports.document import CAPTION, Block, Passage, Table
from grader.reports.grids import Entry, entries_of
from grader.reports.placing import Placed, size_of
from grader.reports.statements import Statement, place

MOST_CELLS = 3000


@dataclass
class Found:
    placed: list[Placed] = field(default_factory=list)
    # Single numbers, which are placed once every table has shown its runs.
    loose: list[tuple[list[Entry], str, str]] = field(default_factory=list)
    sizes: list[tuple[Column, str]] = field(default_factory=list)
    # How many numbers look like results.
    seen: int = 0


def read_table(table: Table, before: Block | None, context: Context, found: Found) -> None:
    if len(table.rows) * len(table.rows[0]) > MOST_CELLS:
        found.seen += MOST_CELLS
        return
    caption, title = _caption(table, before)
    answers = context.answers
    if square := matrices.square_in(table, context):
        found.seen += sum(cell is not None for row in square for cell in row)
        if matrix := matrices.placed_matrix(square, title, caption, context):
            found.placed.append(matrix)
        elif diagonal := matrices.diagonal_of_shares(square, caption, context):
            reading = read_column(diagonal, context, has_recall=False)
            readings = [reading] if reading and reading.is_placed else []
            found.placed += placed_columns(readings, title, context)
        return
    entries = entries_of(table, answers.dataset)
    if all(entry.label is None for entry in entries):
        found.loose.append((entries, caption, title))
        return
    has_recall = any(re.search("recall|sensitiv|kanslig", entry.words.lower()) for entry in entries)
    readings = []
    for column in columns_of(entries, caption):
        if is_sizes(column, answers):
            found.sizes.append((column, title))
            continue
        found.seen += len(column.entries) + len(column.totals)
        if row := matrices.placed_row(column, title, context):
            found.placed.append(row)
        elif reading := read_column(column, context, has_recall):
            readings.append(reading)
    found.placed += placed_columns(readings, title, context)


def _caption(table: Table, before: Block | None) -> tuple[str, str]:
    """The words about a table, and its name. With no caption, those that lead up to it serve."""
    if table.caption:
        named = CAPTION.match(table.caption.text)
        return table.caption.text[named.end() if named else 0 :], named[0] if named else ""
    if isinstance(before, Passage) and before.kind in ("text", "heading"):
        *_, (start, end) = language.sentences_of(before)
        return before.text[start:end], ""
    return "", ""


def loose_statements(
    entries: Sequence[Entry], caption: str, title: str, context: Context
) -> Iterator[Statement]:
    """A table of methods, or of values of d, has the figures of one class or of the whole set."""
    series: dict[object, list[Statement]] = defaultdict(list)
    for entry in entries:
        if statement := _statement(entry, language.plain(caption), title, context):
            series[entry.series, entry.part].append(statement)
    for statements in series.values():
        yield from _with_shown_label(statements, context)


def _statement(entry: Entry, caption: str, title: str, context: Context) -> Statement | None:
    dataset, number = context.answers.dataset, entry.number
    own = language.plain(" ".join(f"{entry.key} {entry.words}".split()))
    both = f"{own} {caption}"
    is_size = number.value in (size_of(None, context.answers), *dataset.problem.test_sizes.tolist())
    subjects = [
        meaning_of(text).subject for text in (entry.key, entry.words) if not methods_in(text)
    ]
    if (
        "other" in subjects
        or "dim" in subjects
        and not language.dims_in(own, dataset)
        or language.MEASURE.search(own)
    ):
        return None
    if re.search(r"\b(?:\w*tid|time)\b", own) or (
        is_size and (entry.part or not language.RIGHT.search(own))
    ):
        return None
    named = methods_in(own) or methods_in(caption)
    has_neighbours = re.search(r"\bk = (\d+)", own)
    if has_neighbours and "subspace" not in (named or context.methods):
        named = ("nearest",)
    dims = [
        found.what for found in language.dims_in(own, dataset) or language.dims_in(caption, dataset)
    ]
    methods: Sequence[Method] = (
        named if methods_in(own) or not dims or named == ("nearest",) else ("subspace",)
    )
    labels = [
        found.what
        for found in language.classes_in(own, dataset) or language.classes_in(caption, dataset)
    ]
    if is_total_row(own) and meaning_of(own).is_total and not labels:
        labels = []
    says_right, says_wrong = (
        bool(words.search(own) or (words.search(caption) and not other.search(own)))
        for words, other in ((language.RIGHT, language.WRONG), (language.WRONG, language.RIGHT))
    )
    if not (says_right or says_wrong or number.percent or (methods and "%" in both)):
        return None
    is_foreign = language.FOREIGN.search(own) or (
        language.FOREIGN.search(caption) and not language.OWN.search(own)
    )
    # A row that names something unknown, beside rows that name the methods, is another method.
    is_unknown = not methods_in(own) and not language.dims_in(own, dataset) and len(named) != 1
    is_many = has_neighbours and has_neighbours[1] != "1" and "subspace" not in methods
    is_k_doubtful = has_neighbours and not named and "nearest" in context.methods
    doubts = (
        language.VARIANT.search(both),
        language.TAKEN_FOR.search(both),
        re.search(r"\btrain|\btraning", both),
    )
    if number.is_whole and number.value <= 100 and re.search(r"%|procent|percent", own):
        number = replace(number, percent=True)
    is_vague = language.SOME_CLASS.search(both) and not labels
    return Statement(
        number,
        ", ".join(filter(None, [title, entry.key[:40], " ".join(entry.words.split())[:40]])),
        () if is_foreign or is_many else context.runs(methods or context.methods or METHODS, dims),
        labels or [None],
        other_labels=dataset.problem.classes.tolist() if is_vague else [None],
        says_right=says_right,
        says_wrong=says_wrong,
        is_sure=not (
            is_unknown or is_k_doubtful or is_vague or any(doubts) or language.EXTREME.search(own)
        ),
        label_is_stated=bool(labels),
    )


def _with_shown_label(statements: list[Statement], context: Context) -> list[Statement]:
    """Where the caption does not say which class it is, the numbers may."""
    hits: Counter[int | None] = Counter()
    for label in dict.fromkeys(
        [*statements[0].labels, None, *context.answers.problem.classes.tolist()]
    ):
        trials = (replace(one, labels=[label], is_sure=False) for one in statements)
        hits[label] = sum(place(trial, context) is not None for trial in trials)
        if 2 * hits[label] > len(statements) and label in statements[0].labels:
            break
    label, count = hits.most_common(1)[0]
    if count < 2 or 2 * count <= len(statements):
        if (
            len(statements) > 2
            and not count
            and not statements[0].label_is_stated
            and not statements[0].says_right
        ):
            return [replace(one, is_sure=False) for one in statements]
        return statements
    return [
        one
        if len(one.labels) == 1 and one.labels != statements[0].labels
        else replace(one, labels=[label], other_labels=(), label_is_stated=True)
        for one in statements
    ]

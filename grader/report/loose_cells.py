"""Tables of methods, or of values of d. Their figures are for one class or for the whole set."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.claims.lexicon import meaning_of, methods_in
from grader.reference import METHODS, Method
from grader.report import cues, language
from grader.report.old_context import Context
from grader.report.old_grids import Entry
from grader.report.placing import size_of
from grader.report.quoting import shortened
from grader.report.statements import Statement, place


def loose_statements(
    entries: Sequence[Entry], caption: str, title: str, context: Context
) -> Iterator[Statement]:
    caption = language.plain(caption)
    made = [
        (entry, statement)
        for entry in entries
        if _may_be_result(entry, context)
        and (statement := _statement(entry, caption, title, context))
    ]
    sharing = Counter((tuple(one.runs), tuple(one.labels)) for _, one in made)
    series: dict[object, list[Statement]] = defaultdict(list)
    for entry, one in made:
        # Of several numbers for one run, any may be a time unless its own words say what it is.
        is_clear = _is_worded(entry) or sharing[tuple(one.runs), tuple(one.labels)] == 1
        series[entry.series, entry.part].append(replace(one, is_sure=one.is_sure and is_clear))
    for statements in series.values():
        yield from _with_shown_label(statements, context)


def _words(entry: Entry) -> str:
    return language.plain(" ".join(f"{entry.key} {entry.words}".split()))


def _is_worded(entry: Entry) -> bool:
    patterns = (cues.RIGHT, cues.WRONG, cues.SHARE)
    return entry.number.percent or any(words.search(_words(entry)) for words in patterns)


def _may_be_result(entry: Entry, context: Context) -> bool:
    own, answers = _words(entry), context.answers
    sizes = (size_of(None, answers), *answers.problem.test_sizes.tolist())
    if entry.number.value in sizes and (entry.part or not cues.RIGHT.search(own)):
        return False
    subjects = [
        meaning_of(text).subject for text in (entry.key, entry.words) if not methods_in(text)
    ]
    is_a_dim = "dim" in subjects and not language.dims_in(own, answers.dataset)
    is_other = "other" in subjects or cues.TIME.search(own) or cues.MEASURE.search(own)
    return not is_a_dim and not is_other


def _statement(entry: Entry, caption: str, title: str, context: Context) -> Statement | None:
    dataset, number, own = context.answers.dataset, entry.number, _words(entry)
    both = f"{own} {caption}"
    methods, dims, is_plain = _run(own, caption, context)
    says_right, says_wrong = (
        bool(words.search(own) or (words.search(caption) and not other.search(own)))
        for words, other in ((cues.RIGHT, cues.WRONG), (cues.WRONG, cues.RIGHT))
    )
    if not (says_right or says_wrong or _is_worded(entry) or "%" in caption):
        return None
    if number.is_whole and number.value <= 100 and re.search(r"%|procent|percent", own):
        number = replace(number, percent=True)
    is_total = cues.TOTAL.search(own)
    named = language.classes_in(own, dataset) or (
        [] if is_total else language.classes_in(caption, dataset)
    )
    labels = [found.what for found in named]
    is_vague = cues.SOME_CLASS.search(both) and not labels and not is_total
    is_foreign = context.is_foreign(own) or (
        context.is_foreign(caption) and not cues.OWN.search(own)
    )
    doubts = (cues.TAKEN_FOR, cues.OTHER_TRAINING)
    is_doubtful = any(doubt.search(both) for doubt in doubts) or cues.EXTREME.search(own)
    return Statement(
        number,
        ", ".join(filter(None, [title, shortened(entry.key, 40), shortened(entry.words, 40)])),
        () if is_foreign else context.runs(methods, dims),
        labels or [None],
        other_labels=dataset.problem.classes.tolist() if is_vague else [None],
        says_right=says_right,
        says_wrong=says_wrong,
        is_sure=is_plain and not (is_vague or is_doubtful or context.is_variant(both)),
        label_is_stated=bool(labels or is_total),
        method_is_stated=len(methods_in(own)) == 1,
    )


def _run(own: str, caption: str, context: Context) -> tuple[Sequence[Method], list[int], bool]:
    """The methods and the values of d that a cell may be for, and whether its words settle it."""
    dataset = context.answers.dataset
    named = methods_in(own) or methods_in(caption)
    own_dims = language.dims_in(own, dataset)
    dims = [found.what for found in own_dims or language.dims_in(caption, dataset)]
    k = re.search(r"\bk ?= ?(\d+)", own)
    if k and "subspace" not in (named or context.methods):
        return ("nearest",) if k[1] == "1" else (), [], True
    if methods_in(own):
        return named, dims, len(named) == 1
    if own_dims:
        return ("subspace",), dims, not (k and not named and "nearest" in context.methods)
    # A row with an unknown name, beside rows that name the methods, is another method.
    return named or context.methods or METHODS, dims, len(named) == 1


def _with_shown_label(statements: list[Statement], context: Context) -> list[Statement]:
    """Where the caption does not say which class it is, the numbers may."""
    stated = statements[0].labels
    if any(one.labels != stated for one in statements):
        return statements
    hits: Counter[int | None] = Counter()
    for label in dict.fromkeys([*stated, None, *context.answers.problem.classes.tolist()]):
        trials = (replace(one, labels=[label], is_sure=False) for one in statements)
        hits[label] = sum(place(trial, context) is not None for trial in trials)
        if 2 * hits[label] > len(statements) and label in stated:
            break
    label, count = hits.most_common(1)[0]
    # A few round figures fit some class by chance.
    is_sharp = all(one.number.step < 1 or not one.number.percent for one in statements)
    if count < 2 or 2 * count <= len(statements) or not (is_sharp or label in stated):
        return statements
    # Most of a curve is the reference's, so the rest was meant to be, whatever the caption adds.
    dims = {one.runs[0].dim for one in statements if len(one.runs) == 1} - {None}
    is_curve = len(dims) == len(statements) and 3 * count >= 2 * len(statements)
    return [
        replace(
            one,
            labels=[label],
            other_labels=(),
            label_is_stated=True,
            is_sure=one.is_sure or is_curve,
        )
        for one in statements
    ]

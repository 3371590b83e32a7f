"""The results that a report gives in its prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.claims.lexicon import methods_in
from grader.read.documents.document import CAPTION, Document, Passage
from grader.read.documents.sections import with_sections
from grader.reference import METHODS, Method
from grader.report import cues, language
from grader.report.givens import (
    Given,
    belonging,
    givens_in,
    is_first_of_its_kind,
    repeats,
)
from grader.report.old_context import Context
from grader.report.placing import Run, size_of
from grader.report.quoting import quotation
from grader.report.statements import Statement

LONGEST_SENTENCE = 1200
LONGEST_LIST_ITEM = 90
_AXIS = re.compile(r"(?:[\d.,]+ ?%? ){3}[\d.,]+")
_SPEAKS_OF_DIM = re.compile(r"\b(?:d|k|dim\w*|bas\w+)\b")
# Before the share in "3: 88.6 %".
_LISTED_CLASS = re.compile(r"(?<![\w.,=] )(?<![\w.,])(\d) ?[:(] ?$")


@dataclass(frozen=True)
class Topic:
    """What the heading and the earlier sentences have been about."""

    methods: tuple[Method, ...] = ()
    dims: tuple[int, ...] = ()
    labels: tuple[int, ...] = ()
    is_foreign: bool = False
    is_variant: bool = False
    is_about_some_class: bool = False
    is_about_results: bool = False
    # The method that the heading names.
    headed: tuple[Method, ...] = ()


def statements_in(document: Document, context: Context) -> Iterator[Statement]:
    """Every number that looks like a result, including those that will be left alone."""
    topic = Topic()
    for block, section, heading in with_sections(document):
        if not isinstance(block, Passage) or block.kind == "prompt" or section == "references":
            continue
        above = _topic_after(language.plain(heading), Topic(headed=methods_in(heading)), context)
        # A list, or a pasted printout, goes on from the line that opened it.
        goes_on = len(block.text) <= LONGEST_LIST_ITEM and topic.is_about_results
        if not goes_on:
            topic = replace(above, labels=(*above.labels, *topic.labels[:1]))
        if block.kind == "heading":
            topic = above
        for start, end in language.sentences_of(block):
            text = language.plain(block.text[start : min(end, start + LONGEST_SENTENCE)])
            if caption := CAPTION.match(block.text[start:end]):
                text = " " * caption.end() + text[caption.end() :]
            givens = givens_in(block, start, text)
            if givens and not _AXIS.search(text):
                yield from _statements(givens, text, topic, section, context)
            topic = _topic_after(text, topic, context)


def _topic_after(text: str, topic: Topic, context: Context) -> Topic:
    dataset = context.answers.dataset
    labels = [found.what for found in language.classes_in(text, dataset)]
    return Topic(
        methods_in(text) or topic.methods,
        (*(found.what for found in language.dims_in(text, dataset)), *topic.dims)[:64],
        tuple(dict.fromkeys([*labels, *topic.labels])),
        context.is_foreign(text) or (topic.is_foreign and not cues.OWN.search(text)),
        context.is_variant(text) or topic.is_variant,
        bool(cues.SOME_CLASS.search(text)) and not labels,
        bool(cues.RIGHT.search(text) or cues.WRONG.search(text) or text.endswith(":")),
        topic.headed,
    )


def _statements(
    givens: list[Given], text: str, topic: Topic, section: str, context: Context
) -> Iterator[Statement]:
    dataset = context.answers.dataset
    methods = language.methods_at(text)
    dims = language.dims_in(text, dataset)
    clause = _without_last_clause(text, givens[-1].end)
    labels = language.classes_in(clause, dataset)
    labels_after = [found.what for found in language.classes_in(text[len(clause) :], dataset)]
    runs_after = context.runs(methods_in(text[len(clause) :]))
    runs_after += [Run("subspace", found.what) for found in dims if found.at >= len(clause)]
    # "1876 of 2007 (93.5%)" is one result, given twice.
    heads = [
        given
        for before, given in zip([None, *givens], givens, strict=False)
        if not (before and repeats(given, before, text))
    ]
    is_own = bool(cues.OWN.search(text))
    is_foreign = context.is_foreign(text) or (topic.is_foreign and not is_own)
    for given in givens:
        head = [head for head in heads if head.at <= given.at][-1]
        said = [belonging(found, head, heads, text) for found in (dims, labels)]
        method = belonging(methods, head, heads, text)
        named: Sequence[Method] = [method] if method else ["subspace"] if dims else []
        if not named and len(topic.methods) == 1:
            named = topic.methods
        runs = context.runs(named or context.methods or METHODS, [said[0]] if said[0] else [])
        statement = Statement(
            given.number,
            quotation(given.number),
            () if is_foreign else runs,
            (None,),
            [*_other_runs(clause, method, bool(dims), topic, context), *runs_after],
            says_right=bool(cues.RIGHT.search(text)) or given.out_of is not None,
            says_wrong=bool(cues.WRONG.search(text)),
            is_sure=not (is_foreign or topic.is_variant or context.is_variant(text))
            and (bool(method or dims or labels) or is_own or _is_about_the_work(text))
            and len(labels) <= len(heads)
            and is_first_of_its_kind(head, heads, (methods, dims, labels), text)
            and not cues.SUPPOSED.search(text)
            and _is_plain_result(given, clause, topic, bool(named))
            and (is_own or _is_own_method(named, section, context)),
            method_is_stated=bool(method),
            dims_before=topic.dims[:1],
        )
        statement = _with_labels(statement, head, said[1], clause, topic, context)
        yield replace(statement, other_labels=[*statement.other_labels, *labels_after])


def _without_last_clause(text: str, end: int) -> str:
    """A clause after the last result, with a number of its own, casts no doubt on that result."""
    if (found := cues.CHANGE_CLAUSE.search(text, end)) or (
        (found := cues.COUNTING_CLAUSE.search(text, end))
        and cues.TAKEN_FOR.search(text, found.start())
    ):
        return text[: found.start()]
    return text


def _is_about_the_work(text: str) -> bool:
    return bool(cues.ABOUT_THE_WORK.search(text) or cues.TOTAL.search(text))


def _other_runs(
    text: str, method: Method | None, has_dim: bool, topic: Topic, context: Context
) -> list[Run]:
    """Any pairing of the sentence's methods and values of d is given the benefit of the doubt."""
    is_compared = cues.COMPARES.search(text)
    settled = methods_in(text) if method else topic.headed if topic.methods == topic.headed else ()
    methods = METHODS if is_compared or not settled else settled
    dims = [found.what for found in language.dims_in(text, context.answers.dataset)]
    runs = context.runs(methods, dims)
    if "subspace" in (*methods, "subspace" if has_dim else None):
        loose = [*language.small_numbers(text), *(() if has_dim else topic.dims)]
        runs += [Run("subspace", dim) for dim in loose if dim]
        varies = _SPEAKS_OF_DIM.search(text) and not has_dim
        moves = cues.OTHER_DIM.search(text)
        runs += [Run("subspace")] if varies or moves else []
    return runs


def _is_plain_result(given: Given, text: str, topic: Topic, has_method: bool) -> bool:
    number, methods = given.number, methods_in(text)
    after = text[given.end : given.end + 10].lstrip()
    is_spelled_out = methods and (cues.RIGHT.match(after) or cues.WRONG.match(after))
    doubts = (
        cues.TAKEN_FOR.search(text),
        re.match(r" *om\b", text),
        cues.MEASURE.search(text) and not is_spelled_out,
        cues.MEAN.search(text) and not methods,
        cues.is_hedged(text, given.at, given.end),
        number.percent and not cues.is_share_of_samples(text, given.end),
        # 90 % is a round figure.
        number.percent and number.step == 1 and not number.value % 5,
    )
    if any(doubts):
        return False
    if cues.RIGHT.search(text) or cues.WRONG.search(text):
        return True
    is_listed = len(text) < 60 and topic.is_about_results
    is_exact = methods and number.step < 1
    return has_method and bool(cues.OUTCOME.search(text) or is_listed or is_exact)


def _is_own_method(methods: Sequence[Method], section: str, context: Context) -> bool:
    """Figures for a method that the group did not run come from somewhere else."""
    shown = {*context.tabled, *(run.method for run in context.shown)}
    is_background = section in ("introduction", "method")
    return not is_background and (
        not shown or not methods or methods[0] in shown or section == "results"
    )


def _with_labels(
    statement: Statement, head: Given, label: int | None, text: str, topic: Topic, context: Context
) -> Statement:
    answers = context.answers
    classes: list[int | None] = answers.problem.classes.tolist()
    if head.out_of is not None:
        sized = [one for one in (None, *classes) if size_of(one, answers) == head.out_of]
        return replace(statement, labels=[label] if label in sized else sized)
    named = [found.what for found in language.classes_in(text, answers.dataset)]
    without_dims = text
    for found in language.dims_in(text, answers.dataset):
        without_dims = without_dims.replace(text[found.at : found.end], " ")
    loose = [one for one in language.small_numbers(without_dims) if one in classes]
    if listed := _LISTED_CLASS.search(
        without_dims[: head.at] if without_dims == text else "",
    ):
        label = int(listed[1]) if int(listed[1]) in classes else label
    is_total = cues.TOTAL.search(text)
    is_mean = cues.MEAN.search(text) and len(named) != 1 and "centroid" not in methods_in(text)
    is_small_count = statement.number.is_whole and statement.number.value < 5
    if (is_mean and named) or is_small_count:
        statement = replace(statement, is_sure=False)
    if label is not None:
        is_several = len(named) > 1 and statement.number.is_whole
        is_sure = statement.is_sure and not is_several
        return replace(
            statement, labels=[label], other_labels=[None, *named, *loose], is_sure=is_sure
        )
    others = [*named, *loose, *topic.labels]
    is_vague = cues.SOME_CLASS.search(text) or topic.is_about_some_class
    if is_vague and not re.search(r"total|overall|hela|whole|entire", text):
        return replace(statement, other_labels=classes, is_sure=False)
    if is_total:
        return replace(statement, other_labels=[*named, *loose, *topic.labels[:1]])
    if not others and cues.OF_THE_DIGITS.match(text, head.end) and not cues.EXTREME.search(text):
        # A report that dwells on one class may mean the digits of that one.
        return replace(statement, other_labels=context.labels)
    labels = [None, *dict.fromkeys([*loose, *topic.labels[:1]])]
    is_sure = statement.is_sure and not (statement.number.is_whole and others)
    return replace(
        statement, labels=labels, other_labels=others, label_is_stated=False, is_sure=is_sure
    )

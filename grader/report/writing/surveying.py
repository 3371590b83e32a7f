"""Where a report treats each point of the rubric, and in whose words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import msgspec

from grader.claims import lexicon
from grader.claims.fact import Fact
from grader.claims.mentions import classes_at, count_of, methods_in, plain
from grader.claims.prose.sentences import Sentence
from grader.claims.prose.stated_facts import facts_in
from grader.claims.provenance import Provenance
from grader.data.dataset import Dataset
from grader.findings import Source
from grader.read.documents.document import Document
from grader.read.documents.sections import with_sections
from grader.read.table import Passage
from grader.reference.problem import Method
from grader.report.opposition_answers import read_answers
from grader.report.outline import Excerpt, Outline, Treatment
from grader.report.writing.authorship import FEWEST_WORDS, LONGEST_QUOTE, Stretch, stretches
from grader.report.writing.empty_sections import EXPLAINING
from grader.settings import Settings

PLACES_KEPT = 3
FORMULAS_KEPT = 8
# About 40 pages. Only so many are searched for facts, and for what is said of the mistakes.
MOST_SENTENCES = 3000
# A step may be given by its name, in plain words or as a formula.
_DISTANCE = (
    r"avstand|distan|\bnorm|[‖∥√]|\|\||euklid|euclid|pythagor|\bnarmast\b|closest|arg ?min"
    r"|(?:is|lies) nearest|minimi[sz]|minimer"
)
_MEAN = (
    r"medel|\bmean|averag|snitt|tyngdpunkt|cent(?:re|er) of|\b(?:add|summ?).{0,60}\b(?:del|divid)"
    r"|\b1[ /(]+\|?[ns] ?\w?\b|[∑σς].{0,20}/ ?n"
)
# A description of a method has each of its patterns.
_STEPS: dict[Method, tuple[str, ...]] = {
    "subspace": (
        rf"svd|singul|{lexicon.SVD}",
        r"\bbas(?!ed|era)|kol[ou]|column|\bspan|singular ?ve",
        rf"residu|proje[kc]t?i|least.squares|minsta.?kvadrat|{_DISTANCE}",
    ),
    "centroid": (_MEAN, _DISTANCE),
    "nearest": (
        r"\btran[ai]|traning|train|\bkanda?\b|known|label+ed|referen|stored|sparad",
        _DISTANCE,
    ),
}
_TASK = r"[ck]lassif|kanna igen|igenkan|recogni|identif|syfte|purpose|\baim|\bgoal|\bmal(?:et)?\b"
_MISTAKE = rf"{lexicon.WRONG}|forvaxl|confus|\b(?:togs|tas|taken) (?:\w+ )?for\b|tolka[ds]|blandas"
_REASON = (
    r"eftersom|\bberor?\b|berott|darfor|grund av|\bpga\b|orsak|anledning|forklar|\bda\b|likn"
    r"|\blika?\b|paminn|ser (?:\w+ )?ut|slarvig|otydlig|because|since|due to|reason|explain|caus"
    r"|resembl|similar|\blooks?\b|sloppy|unclear|ogla|\bloop|streck|stroke|lutar|slant|skriv[en]"
    r"|written"
)
_OF_RESULTS = (
    rf"%|procent|percent|resultat|result|tabell|\btable|\bfig|{lexicon.EXTREME}|\b"
    rf"(?:{lexicon.RIGHT})|battre|samre|better|worse|outperform|traffsak"
)
_EXAMPLES = r"exemp|example|sample|traning|training|\bdata|handskriv|handwritten|nagra|\bsome\b"
_A_CHART = (
    r"andel|share|accura|procent|percent|resultat|result|confusion|forvaxlingsm|diagram|chart"
)
_A_FIGURE = r"\bfig|\bbild(?:en|erna)? (?:\d|nedan|ovan)|diagram|\bgraf|\bchart|\bplot|\bpicture"
_OF_THE_BASIS = (
    r"\bbas|dimension|singul|\b[dkr]\b|\bran[gk]|kol[ou]|column|vektorer|vectors|[ck]omponent"
    r"|underrum|delrum|subspace|trun[ck]"
)
_SMALL_NUMBER = (
    r"(?<![\d.,\[(x×])(?<![x×] )(?<!figur )(?<!figure )(?<!tabell )"
    rf"(?<!table )\b({lexicon.COUNT})\b(?![.,]\d| ?[%x×]| (?:olika |different )?(?:klass|class"
    r"|siffr|digit))"
)
# "d = 10" and "16 × 16 = 256" are no formulas.
_FORMULA = re.compile(r"[‖∥∑√]|\|\||arg ?m[ia]|[^\d\s] ?= ?(?!\d+(?:[.,]\d+)?(?![\d/]| \w\w? ))\S")
_EQUATION_NUMBER = re.compile(r"\(\d{1,2}\)")


def outline_of(document: Document, dataset: Dataset, settings: Settings) -> dict[str, Any]:
    """An `Outline`, as plain values."""
    prose = [one for one in stretches(document) if one.is_prose]
    text = [one for one in prose if one.passage.kind != "caption"]
    own = None if settings.group is None else dataset.own_label(settings.group)
    method = _about_the_method(text)
    told = " ".join(one.plain for one in method)
    named = methods_in(document.text)
    figures = _captions(prose, of_tables=False)
    outline = Outline(
        problem=_treatment(_about_the_problem(text)),
        method=_treatment(method),
        formulas=tuple(islice(_formulas(text, document, len(figures)), FORMULAS_KEPT)),
        required=settings.required_methods,
        named=named,
        described=tuple(m for m in named if all(re.search(step, told) for step in _STEPS[m])),
        possible_dims=_possible_dims(prose),
        prompted=_prompted(document),
        own_class=None if own is None else dataset.names[own],
        data_has_images=dataset.problem.image_shape is not None,
        may_have_figures=bool(
            document.pictures or figures or re.search(_A_FIGURE, plain(document.text))
        ),
        has_long_table=any(len(table.cells) >= 2 * len(dataset.names) for table in document.tables),
    )
    outline = _with_figures(outline, figures, _tables(prose, document))
    return _plain(_with_outcome(outline, prose, own, dataset))


def stated_in(file: str, document: Document, dataset: Dataset) -> tuple[Fact, ...]:
    """The facts in a report's prose, whoever wrote it."""
    provenance = Provenance(dataset, Source(file, origin="report"))
    prose = islice((one for one in stretches(document) if one.is_prose), MOST_SENTENCES)
    return tuple(
        facts_in([Sentence(o.passage, o.start, o.start + len(o.text), provenance) for o in prose])
    )


def answers_of(document: Document) -> dict[str, Any]:
    """A `Treatment` for each of an opposition's questions that has a heading, as plain values."""
    headings = {one.topic: one.heading for one in read_answers(document) if one.heading}
    starts = {
        topic: document.blocks.index(heading)
        for topic, heading in headings.items()
        if heading in document.blocks
    }
    found = {}
    for topic, start in starts.items():
        end = min((at for at in starts.values() if at > start), default=len(document.blocks))
        found[topic] = _treatment([one for one in stretches(document) if start <= one.block < end])
    return _plain(found)


def _plain(value: object) -> dict[str, Any]:
    """As it comes back from the gradebook, with lists for tuples."""
    return msgspec.json.decode(msgspec.json.encode(value), type=dict[str, Any])


def _treatment(sentences: Sequence[Stretch]) -> Treatment:
    """The group's own sentences are shown before the draft's."""
    whole = [one for one in sentences if one.words >= FEWEST_WORDS]
    shown = sorted(whole, key=lambda one: one.is_drafted)[:PLACES_KEPT]
    return Treatment(
        tuple(one.excerpt() for one in shown),
        own_words=sum(one.words for one in sentences if not one.is_drafted),
        drafted_words=sum(one.words for one in sentences if one.is_drafted),
    )


def _about_the_problem(text: Sequence[Stretch]) -> list[Stretch]:
    opening = [one for one in text if "introduction" in one.sections]
    return opening or [one for one in text if not one.sections and re.search(_TASK, one.plain)]


def _about_the_method(text: Sequence[Stretch]) -> list[Stretch]:
    """Those that name a step come first. A method may also have a section under its own name."""
    under = [
        one
        for one in text
        if "method" in one.sections
        or (not one.sections and one.block > 1 and methods_in(one.heading))
    ]
    steps = "|".join(_STEPS["subspace"] + _STEPS["centroid"])
    return sorted(under, key=lambda one: not re.search(steps, one.plain))


def _formulas(text: Sequence[Stretch], document: Document, captions: int) -> Iterator[Excerpt]:
    has_bare_numbers = any(_EQUATION_NUMBER.fullmatch(one.text) for one in document.passages)
    may_be_pictures = has_bare_numbers or document.pictures > captions
    told = [one for one in text if not _EQUATION_NUMBER.fullmatch(one.text)]
    for one, following in pairwise([*told, None]):
        if one is None or one.sections & {"results", *EXPLAINING}:
            continue
        is_open = one.words >= FEWEST_WORDS and not re.search(r"[.?!\d]$", one.text)
        is_answered = (
            following and following.words < FEWEST_WORDS and _FORMULA.search(following.text)
        )
        if _FORMULA.search(one.text):
            yield one.excerpt("formula")
        elif may_be_pictures and is_open and "method" in one.sections and not is_answered:
            yield one.excerpt("picture")


def _possible_dims(prose: Sequence[Stretch]) -> tuple[int, ...]:
    found = set()
    for one in prose:
        if re.search(_OF_THE_BASIS, one.plain):
            found |= {count_of(word) for word in re.findall(_SMALL_NUMBER, one.plain)} - {0}
            found |= {0} if re.search(r"[a-z=] [.,](?: |$)", one.plain) else set()
    return tuple(sorted(number for number in found if number is not None))


def _prompted(document: Document) -> tuple[str, ...]:
    sections = (
        section
        for block, section, _ in with_sections(document)
        if isinstance(block, Passage) and block.kind == "prompt"
    )
    return tuple(dict.fromkeys(sections))


def _captions(prose: Sequence[Stretch], of_tables: bool) -> list[Stretch]:
    """Each as a whole, with its label."""
    firsts: dict[int, Stretch] = {}
    for one in prose:
        if one.passage.kind == "caption" and one.passage.names_a_table == of_tables:
            firsts.setdefault(one.block, replace(one, start=0, end=len(one.passage.text)))
    return list(firsts.values())


def _tables(prose: Sequence[Stretch], document: Document) -> list[Excerpt]:
    """By their captions, or else by their first rows."""
    found = [one.excerpt("table") for one in _captions(prose, of_tables=True)]
    for table in document.tables:
        if len(table.rows) > 1 and not (table.caption and table.caption.names_a_table):
            first = max(table.rows[0], key=lambda cell: bool(cell.text))
            header = " | ".join(cell.text for cell in table.rows[0])[:LONGEST_QUOTE]
            found.append(Excerpt(first.page, header, kind="table", line=first.line))
    return found


def _with_figures(outline: Outline, figures: list[Stretch], tables: list[Excerpt]) -> Outline:
    charts = [one for one in figures if re.search(_A_CHART, one.plain)]
    of_class = rf"{_MISTAKE}|\b(?:{lexicon.RIGHT})|klassificera[dt]|classified"
    rest = [one for one in figures if one not in charts]
    classified = [one for one in rest if re.search(of_class, one.plain)]
    examples = [one for one in rest if one not in classified and re.search(_EXAMPLES, one.plain)]

    def shown(captions: list[Stretch]) -> tuple[Excerpt, ...]:
        return tuple(one.excerpt("figure") for one in captions[:PLACES_KEPT])

    return replace(
        outline,
        data_figures=shown(examples or rest[:1]),
        class_figures=shown(classified),
        result_places=(*tables[:PLACES_KEPT], *shown(charts)),
    )


def _with_outcome(
    outline: Outline, prose: Sequence[Stretch], own: int | None, dataset: Dataset
) -> Outline:
    first = next((one.block for one in prose if one.sections & {"results", *EXPLAINING}), 0)
    outcome = [one for one in prose if one.block >= first]
    mistakes, reasons = _about_mistakes(outcome, own, dataset)
    closing = [
        one
        for one in outcome
        if one.sections & {"summary", *EXPLAINING} and one.passage.kind == "text"
    ]
    closing.sort(key=lambda one: not one.sections & {"conclusions", "summary"})
    return replace(
        outline,
        mistakes=_treatment(mistakes),
        explanation=_treatment(reasons),
        outcome=_treatment(outcome),
        conclusions=_treatment(closing),
        grounds=_treatment([o for o in closing if o.is_own and re.search(_OF_RESULTS, o.plain)]),
    )


def _about_mistakes(
    sentences: Sequence[Stretch], own: int | None, dataset: Dataset
) -> tuple[list[Stretch], list[Stretch]]:
    """Those on mistakes or on a class, and those that give a reason. The own class comes first."""
    mistakes: list[tuple[bool, Stretch]] = []
    reasons: list[tuple[bool, Stretch]] = []
    # The reason often comes in a later sentence of the paragraph.
    paragraph = None
    for one in sentences[:MOST_SENTENCES]:
        labels = {mention.what for mention in classes_at(one.plain, dataset)}
        if labels or re.search(_MISTAKE, one.plain):
            mistakes.append((own not in labels, one))
            paragraph = one.block if own is None or own in labels or not labels else paragraph
        if one.block == paragraph and one.is_own and re.search(_REASON, one.plain):
            reasons.append((own not in labels, one))

    def ranked(found: list[tuple[bool, Stretch]]) -> list[Stretch]:
        return [one for _, one in sorted(found, key=lambda pair: pair[0])]

    return ranked(mistakes), ranked(reasons)

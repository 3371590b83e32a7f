"""The facts in a report's sentences, each with how plainly it is about the course's own data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.claims import lexicon
from grader.claims.fact import Fact, Matter
from grader.claims.prose.quoting import quotation
from grader.claims.prose.sentences import Sentence
from grader.claims.prose.stated_rule import reversed_rule
from grader.claims.prose.stated_sizes import Size, chosen_dims, sizes_in
from grader.data.dataset import Dataset

MOST_FACTS = 200
_MAY_STATE = re.compile(r"\d|klasser|classes|residual|avstand|distance|langst|rthest|arg ?max")
_OTHER_DATA = r"mnist|usps|optdigits|cifar|\biris\b|potat|morot|carrot"
# The sentence is about an experiment, a thought, or somebody else's work.
_ELSEWHERE = (
    r"\b(?:om (?:vi|man|\w+na)|if|nar vi|when we|skulle|would|could|kunde|might|vore|hade (?:gjort"
    r"|gett|varit|blivit)|egna|egen|own|i ?stallet|instead|t\.ex|e\.g|exempelvis|till exempel"
    r"|for example|fler|more|farre|fewer|mindre|smaller|storre|larger|hogre|higher|annan|annat"
    r"|another)\b|komprim|compress|projektionen|the projection|reduc|minsk|nedsk|skala(?:de|s|r"
    r"|t)\b|sampl(?:ed|ing|a)|resiz|beskar|crop|forstor|enlarg|\bprova|\btried|experiment|ursprung"
    r"|original|forelasning|lecture|\bbok|book|enligt|according|et al|jamfort med|compared|\b(?:i"
    r"|in) \[\d"
)
_PART_OF_A_SET = (
    r"\b(?:bara|endast|enbart|only|just|forsta?|first|sista|last|halften|half|resterande|remaining"
    r"|ovriga|others?|aven|ocksa|also|varav|of which|upp till|up to|(?:fran|from) \d+)\b"
    r"|delmangd|subset|urval|slump|random|valid|begrans|\blimit|\bsnabb|\bspeed|\bfast(?:er)?\b"
)
_FOR_EACH_CLASS = (
    r"\b(?:per|varje|vardera|respektive|each|every|a|en) (?:\w+ )?(?:klass|class|siffra|digit"
    r"|sort)\b|\b(?:av varje|of each|vardera|i snitt|genomsnitt\w*|average)\b"
)
_ONE_COLUMN = (
    r"\b(?:(?:varje|each|every) (?:kolo|kolu|rad\b|column|row)|\d+ (?:kol\w+|column )?ve[kc]to"
    r"|each an? )"
)


def facts_in(sentences: Sequence[Sentence]) -> list[Fact]:
    """Right ones too, since beside the right size another may well be of something else."""
    stating = [one for one in sentences if _MAY_STATE.search(one.text)]
    dims = {dim for one in stating for dim in chosen_dims(one)}
    found: list[Fact] = []
    # What follows the name of other data is about that, to the end of the paragraph.
    foreign = None
    for sentence in sentences:
        if _names_other_data(sentence.text, sentence.provenance.dataset):
            foreign = sentence.passage
        if len(found) < MOST_FACTS and _MAY_STATE.search(sentence.text):
            found += _facts(sentence, dims, sentence.passage is foreign)
    return found


def _facts(sentence: Sentence, dims: set[int], is_foreign: bool) -> Iterator[Fact]:
    if span := reversed_rule(sentence):
        yield _fact(sentence, "rule", (), *span)
    for size in sizes_in(sentence):
        is_plain = size.is_named and not is_foreign and _is_unqualified(size, sentence, dims)
        fact = _fact(sentence, size.matter, size.value, size.start, size.end)
        yield replace(fact, is_plain=is_plain)


def _is_unqualified(size: Size, sentence: Sentence, dims: set[int]) -> bool:
    before = sentence.text[: size.start][-40:]
    is_rough = re.search(f"{lexicon.ABOUT}|{lexicon.AT_LEAST}|{lexicon.AT_MOST}", before)
    if is_rough or sentence.says(_ELSEWHERE):
        return False
    if size.matter == "vector":
        is_contrasted = sentence.says(rf"\b{sentence.provenance.problem.features}\b")
        return not (size.value[0] in dims or is_contrasted or sentence.says(_ONE_COLUMN))
    if size.matter in ("training", "test"):
        return not (sentence.classes or sentence.says(f"{_FOR_EACH_CLASS}|{_PART_OF_A_SET}"))
    return True


def _names_other_data(text: str, dataset: Dataset) -> bool:
    own = " ".join([dataset.name, *dataset.class_names]).lower()
    # The course's file may have any name.
    own += {(16, 16): " usps", (28, 28): " mnist"}.get(dataset.problem.image_shape or (0, 0), "")
    own += " morot" * ("carrot" in own)
    return any(name not in own for name in re.findall(_OTHER_DATA, text))


def _fact(sentence: Sentence, matter: Matter, value: tuple[int, ...], start: int, end: int) -> Fact:
    spot = sentence.passage.spot(sentence.start + start, sentence.start + end)
    place = quotation(sentence.written, end)
    source = replace(sentence.provenance.source, place=place, line=spot.line, page=spot.page)
    return Fact(matter, value, source, spot, sentence.written)

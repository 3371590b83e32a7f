"""Whether a report tells a reader what it takes to repeat the work. These only aid a teacher."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from grader.claims import lexicon
from grader.claims.claim import Accuracies, Claim, Evidence
from grader.claims.meaning import meaning_of
from grader.claims.mentions import dims_at, methods_in, plain
from grader.data.dataset import Dataset
from grader.findings import Finding, Source
from grader.judge.reports.stated import misstated
from grader.read.documents.document import Document
from grader.read.numbers import numbers_in
from grader.read.table import Passage
from grader.report.writing.authorship import Stretch, stretches
from grader.report.writing.decision_rule import decision_rule

MOST_CLASSES = 0.7
# The item that a wrong fact is about, and any other that its words could pass for.
_SPOILS = {
    "training": ["sizes"],
    "test": ["sizes"],
    "vector": ["vectorisation", "dim"],
    "rule": ["decision"],
}
_DATA = re.compile(
    r"us-? ?ps|postal service\b|u\.?s\.? post|amerikanska post|mnist"
    r"|optdigits|optical recognition|\buci\b"
    r"|load_digits|\w\.(?:mat|npy|csv|h5)\b|zip ?code data"
)
_VECTOR = re.compile(
    r"vektoriser|vectori[sz]|reshap|flatten|\bstapl\w+.*(?:kol|vektor)"
    r"|kol[ou]\w+.*\bstapl|\bstack\w+.*(?:col|vector|row)"
    r"|(?:col|row)\w+.*\bstack|(?:bild|matris|siffr|image|matri|digit"
    r"|pix).*\b(?:till|som|av|into|as|to|blir|becomes?|by)\b"
    r"(?: \S+){0,4} (?:\S*-)?(?:kol\w+|rad)?(?:vektor|vector)|(?:vektor|vector)\w* (?:i|in) r\W?\d"
    r"|(?:punkt|point)\w* (?:i|in) r\W?\d"
    r"|pix.*\b(?:lang|long|enda|single) (?:kol[ou]|column|vektor|vector)"
)
_STACKED = (
    r"(?:kol[ou]\w+|rad)stapl|\bstapl(?:a[rst]?|ade[s]?|ing\w*)\b.*\b(?:rad|pix)|unroll|unravel"
    r"|(?:kol[ou]\w+|rad)vis\b.*vektor"
    r"|(?:pix|kol[ou]|\bcolumns|\brows|\brader).*(?:efter|under|ovanpa|after|below|on top of) "
    r"(?:varandra|another|each other|the other)|(?:concatenat|konkatener).*(?:col|kol|row|rad|pix)"
)
_IN_A_ROW = r"vektor|vector|\blist|kol[ou][nm]|column|array|dimension|[∈ℝ]|\br\W{0,2}\d"
_TIMES = r"(?<=\d)x(?=\d)"
_ABOUT_ENERGY = re.compile(r"(?:star for|account for|explain|forklarar).*(?:energ|varian)")
_VEGETABLES = re.compile(r"potat|morot|carrot")
_FOR_EACH_CLASS = re.compile(
    r"(?:per|varje|respektive|each|every|by) (?:siffra|klass"
    r"|digit|class)|confusion|forvaxlingsm"
)


def check_reproducibility(
    file: str, document: Document, dataset: Dataset, evidence: Evidence
) -> Iterator[Finding]:
    claims, wrong = evidence.claims, misstated(evidence.facts, dataset)
    # What the method section says is the better quotation.
    sentences = sorted(
        stretches(document),
        key=lambda one: ("method" not in one.sections, "references" in one.sections),
    )

    def sound(item: str) -> list[Stretch]:
        """A sentence that has an item wrong is no proof that it is given."""
        spoilt = {fact.sentence for fact in wrong if item in _SPOILS.get(fact.matter, ())}
        return [one for one in sentences if one.text not in spoilt]

    def first(item: str, test: Callable[[str], object]) -> Stretch | None:
        return next((one for one in sound(item) if test(one.plain)), None)

    cells = [Stretch(cell, 0, len(cell.text)) for table in document.tables for cell in table.cells]
    found = {
        "data": first("data", _DATA.search),
        "sizes": _sizes([*sound("sizes"), *cells], dataset),
        "vectorisation": first(
            "vectorisation", lambda text: _gives_the_vector(text, dataset.problem.features)
        ),
        "methods": first("methods", lambda text: methods_in(text) or re.search(lexicon.SVD, text)),
        "dim": _dim([*sound("dim"), *cells], dataset) or _table(filter(_gives_dim, claims)),
        "decision": decision_rule(
            [one for one in sound("decision") if not _is_lecture(one, dataset)], dataset
        ),
        "per-class": _per_class(claims, sentences, dataset),
    }
    for item, sentence in found.items():
        if sentence is None:
            # Whether d is needed also depends on what the numbers show, which the judge knows.
            values: dict[str, Any] = {"item": item, "dims": []}
            values |= {"is_named": _names_subspaces(sentences, claims)} if item == "dim" else {}
            if any(item == _SPOILS.get(fact.matter, [""])[0] for fact in wrong):
                values["is_misstated"] = True
            yield Finding("report-item-missing", "warning", values, Source(file, origin="report"))
            continue
        source = Source(file, "", "report", sentence.passage.line, sentence.page)
        values = {"item": item, "quote": sentence.quote, "boxes": sentence.boxes}
        values |= {"is_drafted": True} if sentence.is_drafted else {}
        yield Finding("report-item-found", "note", values, source)


def _names_subspaces(sentences: list[Stretch], claims: Sequence[Claim]) -> bool:
    """As its own method: in the method section, or in a report with no numbers to tell by."""
    own = (one for one in sentences if "method" in one.sections or not claims)
    is_described = any("subspace" in methods_in(one.text) for one in own)
    return is_described or any(
        claim.method == "subspace" and not claim.in_prose for claim in claims
    )


def _gives_the_vector(text: str, length: int) -> bool:
    """In words for the stacking, or by the length of what comes of it."""
    has_length = re.search(rf"(?<![\d.,]){length}(?!\d| (?:gra|gre[ya]|niva|level|shade))", text)
    has_length = has_length or re.search(
        rf"(?:vektor|vector)\w* (?:of|med|av|with) {length}\b", text
    )
    is_listed = has_length and re.search(_IN_A_ROW, text)
    return bool(is_listed or _VECTOR.search(text) or re.search(_STACKED, text))


def _sizes(sentences: list[Stretch], dataset: Dataset) -> Stretch | None:
    """Both the training set's and the test set's."""

    def giving(words: str, size: int) -> Stretch | None:
        for one in sentences:
            counts = [n.value for n in numbers_in(re.sub(_TIMES, " ", one.text)) if n.is_whole]
            text = one.plain
            # A report on other data has other sizes, and gives them all the same.
            is_named = re.search(words if dataset.assumed else rf"\d{{3}} (?:{words})", text)
            if size in counts or (is_named and max(counts, default=0) > 300):
                return one
        return None

    training = giving("traning|train", len(dataset.problem.train_labels))
    return training if giving("test", len(dataset.problem.test_labels)) else None


def _dim(sentences: list[Stretch], dataset: Dataset) -> Stretch | None:
    """A range that the group could choose in is not its choice."""
    for one in sentences:
        text = one.plain
        dims = [dim for dim in dims_at(text) if dim.what < dataset.problem.features]
        is_range = len(dims) > 3 and re.search(lexicon.RANGE, text[dims[0].start : dims[0].end])
        is_lecture = _is_lecture(one, dataset)
        is_vote = methods_in(text) == ("nearest",)
        if dims and not (is_range or is_lecture or is_vote or _ABOUT_ENERGY.search(text)):
            return one
    return None


def _is_lecture(sentence: Stretch, dataset: Dataset) -> bool:
    """Whether it retells the lecture's example, and so says nothing of the group's own work."""
    return bool(_VEGETABLES.search(sentence.plain)) and not dataset.has_named_classes


def _gives_dim(claim: Claim) -> bool:
    reading = claim.readings[0]
    return bool(claim.dim) or (
        isinstance(reading, Accuracies) and reading.is_sweep and not reading.is_guess
    )


def _per_class(
    claims: Sequence[Claim], sentences: list[Stretch], dataset: Dataset
) -> Stretch | None:
    """Results for most classes, or a caption that promises them in a picture."""
    labelled = {
        claim: {figure.label for figure in reading.figures} - {None}
        for claim in claims
        if claim.confidence and isinstance(reading := claim.readings[0], Accuracies)
        if reading.figures[0].unit not in ("tested", "trained")
    }
    if len(set().union(*labelled.values())) > MOST_CLASSES * len(dataset.names):
        return _table([max(labelled, key=lambda claim: len(labelled[claim]))])
    captions = (one for one in sentences if one.passage.kind == "caption")
    return next((one for one in captions if _promises_each_class(one.text)), None)


def _promises_each_class(caption: str) -> bool:
    meaning = meaning_of(caption)
    names_result = meaning.measure or meaning.subject == "confusion" or "result" in plain(caption)
    return bool(names_result and _FOR_EACH_CLASS.search(plain(caption)))


def _table(claims: Iterable[Claim]) -> Stretch | None:
    """The first claim's numbers, as a quotation that is placed where they stand."""
    for claim in claims:
        assert isinstance(claim.readings[0], Accuracies)
        spots = [figure.spot for figure in claim.readings[0].figures[:12] if figure.spot]
        text = ": ".join(
            filter(None, [claim.source.place, " | ".join(spot.text for spot in spots)])
        )
        words = tuple((0, len(text), box) for spot in spots for box in spot.boxes)
        return Stretch(Passage(text, line=claim.source.line, words=words), 0, len(text))
    return None

"""Whether a report tells a reader what it takes to repeat the work. These only aid a teacher."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from grader.claims.lexicon import methods_in
from grader.data.dataset import Dataset
from grader.findings import Finding, Source
from grader.read.documents.document import Document, Passage, Table
from grader.read.documents.old_printed import numbers_in
from grader.read.documents.sections import with_sections
from grader.report import cues, language
from grader.report.old_grids import entries_of
from grader.results import Result

LONGEST_QUOTE = 220
MOST_CLASSES = 0.7
_DATA = re.compile(
    r"usps|postal service|u\.?s\.? post|amerikanska post|mnist"
    r"|optdigits|optical recognition|\buci\b"
    r"|load_digits|\w\.(?:mat|npy|csv|h5)\b|zip ?code data"
)
_VECTOR = re.compile(
    r"vektoriser|vectori[sz]|reshap|flatten|\bstapl\w+.*(?:kol|vektor)"
    r"|kol[ou]\w+.*\bstapl|\bstack\w+.*(?:col|vector|row)"
    r"|(?:col|row)\w+.*\bstack|(?:bild|matris|siffr|image|matri|digit"
    r"|pix).*\b(?:till|som|av|into|as|to|blir|becomes?|by)\b"
    r"(?: \S+){0,4} (?:\S*-)?(?:kol\w+|rad)?(?:vektor|vector)|(?:vektor|vector)\w* (?:i|in) r\W?\d"
)
_SMALLEST = (
    r"\b(?:minst|lagst|kortast|narm[ae]st|smallest|least(?! squares?)"
    r"|lowest|shortest|closest|nearest|minim|arg ?min)"
)
_MEASURED = r"residual|avstand|distance|minsta? fel|(?:smallest|least|lowest) error|\bnorm"
_ABOUT_ENERGY = re.compile(r"(?:star for|account for|explain|forklarar).*(?:energ|varian)")
_CHOSEN = (
    r"klass|class|valj|vald|valde|choos|chos|assign|tilldel|vinner|wins|label|tolk"
    r"|avgor|decid|giss|pick|arg ?min|tillhor|belong|svar"
)
_METHOD_NAME = re.compile(
    r"(?:narm[ae]sta?e?|nearest)[ -]?(?:grann|neighbo|medel|mean"
    r"|centroid)\w*[ -]?(?:metod|method)\w*"
)
_IS_NEAREST = re.compile(
    r"ligger narmast|(?:is|lies) (?:closest|nearest)|(?:den|det|the"
    r"|its|sin) (?:narm[ae]st|closest|nearest)"
)
_RANGE = re.compile(r"mellan|between|\d ?- ?\d|\d (?:till|to) \d")
_FOR_EACH_CLASS = re.compile(
    r"(?:per|varje|respektive|each|every|by) (?:siffra|klass"
    r"|digit|class)|confusion|forvaxlingsm"
)


@dataclass(frozen=True)
class Sentence:
    passage: Passage
    start: int
    end: int
    section: str

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end][:1000]


def check_reproducibility(
    file: str, document: Document, dataset: Dataset, results: Sequence[Result]
) -> Iterator[Finding]:
    sentences = [
        Sentence(block, start, end, section)
        for block, section, _ in with_sections(document)
        if isinstance(block, Passage) and block.kind in ("text", "caption", "code")
        for start, end in language.sentences_of(block)
    ]
    # What the method section says is the better quotation.
    sentences.sort(key=lambda one: (one.section != "method", one.section == "references"))

    def first(test: Callable[[str], object]) -> Sentence | None:
        return next((one for one in sentences if test(language.plain(one.text))), None)

    cells = [
        Sentence(cell, 0, len(cell.text), "") for table in document.tables for cell in table.cells
    ]
    found = {
        "data": first(_DATA.search),
        "sizes": _sizes([*sentences, *cells], dataset),
        "vectorisation": first(_VECTOR.search),
        "methods": first(methods_in),
        "dim": _dim(sentences, cells, document, dataset),
        "decision": first(_gives_the_rule),
        "per-class": _per_class(document, dataset, results, sentences),
    }
    inferred = {result.dim for result in results if result.dim and result.evidence != "total"}
    is_described = any(
        s.section == "method" and "subspace" in methods_in(s.text) for s in sentences
    )
    uses_subspaces = any(result.method == "subspace" for result in results) or (
        is_described or (not results and "subspace" in methods_in(document.text))
    )
    for item, sentence in found.items():
        if item == "dim" and not uses_subspaces:
            continue
        if sentence is None:
            dims = sorted(inferred) if item == "dim" else []
            values = {"item": item, "dims": dims}
            yield Finding("report-item-missing", "warning", values, Source(file, origin="report"))
            continue
        passage = sentence.passage
        quote = textwrap.shorten(sentence.text, LONGEST_QUOTE, placeholder=" …")
        boxes = passage.boxes(sentence.start, sentence.end)
        source = Source(file, "", "report", passage.line, passage.page_at(sentence.start))
        values = {"item": item, "quote": quote, "boxes": boxes}
        yield Finding("report-item-found", "note", values, source)


def _gives_the_rule(text: str) -> bool:
    # The names of two of the methods have the rule in them, without giving it.
    rest = _METHOD_NAME.sub(
        "",
        text,
    )
    is_measured = re.search(_MEASURED, rest) or _IS_NEAREST.search(
        rest,
    )
    rest = re.sub(r"minsta[- ]?kvadrat|klassificering\w*|classification|classifier", "", rest)
    return bool(is_measured and re.search(_SMALLEST, rest) and re.search(_CHOSEN, rest))


def _sizes(sentences: list[Sentence], dataset: Dataset) -> Sentence | None:
    """Both the training set's and the test set's."""

    def giving(words: str, size: int) -> Sentence | None:
        for one in sentences:
            counts = [n.value for n in numbers_in(one.passage, one.start, one.end) if n.is_whole]
            text = language.plain(one.text)
            # A report on other data has other sizes, and gives them all the same.
            is_named = re.search(words if dataset.assumed else rf"\d{{3}} (?:{words})", text)
            if size in counts or (is_named and max(counts, default=0) > 300):
                return one
        return None

    training = giving("traning|train", len(dataset.problem.train_labels))
    return training if giving("test", len(dataset.problem.test_labels)) else None


def _dim(
    sentences: list[Sentence], cells: list[Sentence], document: Document, dataset: Dataset
) -> Sentence | None:
    """A range that the group could choose in is not its choice."""
    for one in (*sentences, *cells):
        text = language.plain(one.text)
        dims = language.dims_in(text, dataset)
        is_range = len(dims) > 3 and _RANGE.search(text)
        is_lecture = cues.VEGETABLES.search(text) and not dataset.has_named_classes
        if dims and not (is_range or is_lecture or _ABOUT_ENERGY.search(text)):
            return one
    for table in document.tables:
        for entry in entries_of(table, dataset):
            if entry.key.startswith(("d = ", "k = ")) or "d = " in entry.words:
                return _row_of(table.rows[0], table.caption)
    return None


def _per_class(
    document: Document, dataset: Dataset, results: Sequence[Result], sentences: list[Sentence]
) -> Sentence | None:
    for table in document.tables:
        if _lists_the_classes(table, dataset, results):
            return _row_of(table.rows[0], table.caption)
    for one in sentences:
        if one.passage.kind == "caption" and _promises_each_class(language.plain(one.text)):
            return one
    listed = [result for result in results if result.evidence == "per-class"]
    labels = {figure.label for result in listed for figure in result.figures}
    if labels.issuperset(dataset.problem.classes.tolist()):
        for one in sentences:
            if "%" in one.text and language.classes_in(language.plain(one.text), dataset):
                return one
    return None


def _lists_the_classes(table: Table, dataset: Dataset, results: Sequence[Result]) -> bool:
    """Whether it has results for most of them, or is a confusion matrix."""
    classes = set(dataset.problem.classes.tolist())
    covered = [result for result in results if result.per_class and None not in result.per_class]
    sizes = {*dataset.problem.test_sizes.tolist(), *dataset.problem.train_sizes.tolist()}
    entries = [e for e in entries_of(table, dataset) if e.number.value not in sizes]
    caption = table.caption.text if table.caption else ""
    words = language.plain(" ".join(dict.fromkeys([*(e.words for e in entries), caption])))
    is_result = cues.RIGHT.search(words) or cues.WRONG.search(words) or methods_in(words)
    pages = {cell.page for cell in table.cells}
    is_weighed = any(one.source.page in pages for one in covered) and len(entries) >= len(classes)
    has_most = len({e.label for e in entries} & classes) > MOST_CLASSES * len(classes)
    is_matrix = len(entries) >= len(classes) ** 2 / 2
    return bool((has_most and (is_result or is_weighed)) or (is_weighed and is_matrix))


def _promises_each_class(caption: str) -> bool:
    names_result = (
        cues.RIGHT.search(caption)
        or cues.WRONG.search(caption)
        or re.search("result|confusion|forvaxl", caption)
    )
    return bool(names_result and _FOR_EACH_CLASS.search(caption))


def _row_of(cells: Sequence[Passage], caption: Passage | None) -> Sentence:
    """A table is quoted by its caption, or else by its first row."""
    if caption:
        return Sentence(caption, 0, len(caption.text), "")
    text = " | ".join(cell.text for cell in cells if cell.text)
    words = tuple((0, len(text), box) for cell in cells for *_, box in cell.words)
    return Sentence(Passage(text, line=cells[0].line, words=words), 0, len(text), "")

"""Lines of words. Those that repeat with other numbers are a table, and the rest are sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from grader.claims import lexicon
from grader.claims.claim import TELLING_POINTS, Claim, Confidence, is_telling
from grader.claims.mentions import plain, sentences_of
from grader.claims.prose.sentences import Sentence
from grader.claims.prose.statements import sentence_claims
from grader.claims.surroundings import Surroundings, Topic
from grader.claims.tables.interpreter import claims_in_sheet
from grader.claims.tables.sheets import Sheet
from grader.read.arrays import NamedArray
from grader.read.numbers import Number, numbers_in
from grader.read.table import Passage

LONGEST_PRINTED_LINE = 400
LONGEST_SENTENCE = 1200
# A class that was named further back than this is no longer what a report speaks of.
PARAGRAPHS_BACK = 3
# More repeats than this that make no table are a loop's progress, and only the last is a result.
MOST_LOOSE_REPEATS = 12
# A PDF may hold the numbers of equations and of a list apart from their text.
_NUMBERING = re.compile(r"[(\[]?\d{1,2}[.)\]]")
_IN_LETTERS = rf"\b(?:{'|'.join(lexicon.DIGITS[2:])})\b"
_CLAUSE_END = re.compile(r"[,;(|]")


@dataclass(frozen=True)
class _Repeat:
    """A line with numbers, and its place among all the lines."""

    at: int
    passage: Passage
    numbers: list[Number]


def claims_in_lines(lines: list[Passage], surroundings: Surroundings) -> Iterator[Claim]:
    is_report = surroundings.provenance.is_report
    for words, rows in _repeats(lines, is_report).items():
        claims = _table_claims(words, rows, surroundings) if len(rows) >= TELLING_POINTS else []
        yield from claims
        if any(claim.confidence for claim in claims):
            continue
        is_progress = len(rows) > MOST_LOOSE_REPEATS and not is_report
        most = Confidence.LIKELY if is_progress else Confidence.STATED
        for row in rows[-1:] if is_progress else rows:
            for claim in _sentence_claims(row, surroundings):
                # Two printed lines of a sweep are as much one table as ten are.
                group = claim.group if is_report else words
                yield replace(claim, group=group, confidence=min(claim.confidence, most))
    for at, line in enumerate(lines) if is_report else ():
        # A count of mistakes may be written in letters.
        if re.search(_IN_LETTERS, plain(line.text)) and not numbers_in(line.text):
            yield from _sentence_claims(_Repeat(at, line, []), surroundings)


def _repeats(lines: list[Passage], is_report: bool) -> dict[tuple[str, ...], list[_Repeat]]:
    """The lines with numbers, by the words between those."""
    repeats = defaultdict(list)
    for at, line in enumerate(lines):
        is_read = (
            not _NUMBERING.fullmatch(line.text)
            if is_report
            else len(line.text) <= LONGEST_PRINTED_LINE
        )
        if is_read and (numbers := numbers_in(line.text)):
            edges = [0, *(edge for number in numbers for edge in number[3:]), len(line.text)]
            between = zip(edges[::2], edges[1::2], strict=True)
            words = tuple(" ".join(line.text[start:end].split()) for start, end in between)
            repeats[words].append(_Repeat(at, line, numbers))
    return repeats


def _sentence_claims(row: _Repeat, surroundings: Surroundings) -> Iterator[Claim]:
    topic = surroundings.topic_before(row.at, row.passage)
    last_named = _last_named(row.at, surroundings)
    for start, end in _spans(row.passage):
        sentence = Sentence(row.passage, start, end, surroundings.about(topic))
        yield from sentence_claims(sentence, topic.label, last_named, surroundings.most_named)
        topic = topic.after(sentence.meaning)
        last_named = _subjects(sentence) or last_named


def _spans(line: Passage) -> list[tuple[int, int]]:
    return [(start, min(end, start + LONGEST_SENTENCE)) for start, end in sentences_of(line.text)]


def _last_named(at: int, surroundings: Surroundings) -> list[int]:
    """The classes that a report last spoke of, in the paragraphs just before this one."""
    provenance = surroundings.provenance
    lines = surroundings.contents.lines[max(at - PARAGRAPHS_BACK, 0) : at]
    for line in reversed(lines) if provenance.is_report else ():
        for start, end in reversed(_spans(line)):
            if named := _subjects(Sentence(line, start, end, provenance)):
                return named
        if line.kind == "heading":
            break
    return []


def _subjects(sentence: Sentence) -> list[int]:
    return list(dict.fromkeys(one.what for one in sentence.subjects))


def _table_claims(
    words: tuple[str, ...], rows: list[_Repeat], surroundings: Surroundings
) -> list[Claim]:
    topics = [surroundings.topic_before(row.at) for row in rows]
    provenance = surroundings.about(topics[0])
    first = Sentence(rows[0].passage, 0, len(rows[0].passage.text), provenance)
    numbers = np.array([[number[:3] for number in row.numbers] for row in rows], dtype=np.float64)
    spots = np.full(numbers.shape[:2], None)
    for at, row in enumerate(rows[:1000]):
        for column, number in enumerate(row.numbers):
            spots[at, column] = row.passage.spot(number.start, number.end)
    array = NamedArray(
        "",
        numbers[..., 0],
        tuple(_header(words, at, number, first) for at, number in enumerate(rows[0].numbers)),
        _varying(topics, first),
        " ".join(words),
        numbers[..., 1],
        numbers[..., 2] == 1,
        spots,
    )
    claims = claims_in_sheet(Sheet.of(array, provenance), provenance, words)
    classes = len(provenance.problem.classes)
    is_keyed = any(array.rows) or {"d", "k", "class"} & set(array.columns)
    return [c for c in claims if is_keyed or is_telling(c.readings[0], classes)]


def _varying(topics: list[Topic], line: Sentence) -> tuple[str, ...]:
    """Headings such as "d = 5" that change from row to row are the rows' keys."""
    own = {"method": line.meaning.method, "dim": line.dims, "label": line.classes}
    words = {"method": "{}", "dim": "d = {}", "label": "class {}"}
    varying = [
        field
        for field in words
        if not own[field]
        and None not in (values := {getattr(topic, field) for topic in topics})
        and len(values) > 1
    ]
    return tuple(" ".join(words[f].format(getattr(topic, f)) for f in varying) for topic in topics)


def _header(words: tuple[str, ...], at: int, number: Number, line: Sentence) -> str:
    """The words that say what a number is: those before it, and those after if they are its own."""
    for key, named in (("class", line.classes), ("d", line.dims)):
        if any(one.start <= number.start < one.end for one in named):
            return "k" if key == "d" and line.meaning.k else key
    if at and re.fullmatch(lexicon.OUT_OF, f" {words[at].lower()} "):
        return "size"
    before = _CLAUSE_END.split(words[at])[-1].strip(" :=)-")
    after = _CLAUSE_END.split(words[at + 1])[0]
    if re.match(lexicon.UNIT_AFTER, f" {after.lower()}"):
        return "time"
    is_last = at + 2 == len(words)
    leads_to_next = not is_last and after == words[at + 1] and re.search("^[:=]|[:=]$", after)
    is_own = not leads_to_next and not line.provenance.meaning(before).measure
    return f"{before} {after.strip(' ).') * is_own} {'%' * number.percent}".strip()

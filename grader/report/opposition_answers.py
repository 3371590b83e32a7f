"""Finding the four questions in an opposition, under the names that groups give them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

from grader.read.documents.document import Document
from grader.read.folding import fold
from grader.read.table import Passage, Table

Topic = Literal["mathematics", "algorithm", "reproducing", "mending"]
TOPICS: tuple[Topic, ...] = get_args(Topic)

FEWEST_WORDS = 3
_WORDS: dict[Topic, str] = {
    "mathematics": r"matemati|mathemati|\bmaths?\b|\bmatten\b",
    "algorithm": r"algorit",
    "reproducing": r"reprodu|aterskap|upprep|repeat|repli[ck]|recreat",
    "mending": r"\bmend|\bfix|improv|suggest|unclear|corrections|oklar|otydlig|forbattr|atgard"
    r"|forslag|\bratta[s ]|rattelse|korriger",
}
# A question or a label that opens a paragraph: "2. Is the algorithm right? Yes", "Algorithm: Yes".
_RUN_IN = re.compile(r"[\W\d]{0,6}(?:[a-d][.)] )?(?:[^.?:!]{4,160}\?|[^.?:!]{4,40}(?::|$))")


@dataclass(frozen=True)
class Answer:
    topic: Topic
    heading: Passage | None
    # Under the heading, with prompts left out.
    words: int
    has_prompt: bool
    # The running text speaks of it somewhere.
    is_mentioned: bool

    @property
    def has_heading(self) -> bool:
        return self.heading is not None

    @property
    def is_given(self) -> bool:
        return self.words >= FEWEST_WORDS


def word_count(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def read_answers(document: Document) -> list[Answer]:
    passages = list(_passages(document))
    titled = {topic for p in passages if p.kind == "heading" for topic in _topics(p.text)}
    headings: dict[Topic, Passage] = {}
    words = dict.fromkeys(TOPICS, 0)
    prompted: set[Topic] = set()
    mentioned: set[Topic] = set()
    current: set[Topic] = set()
    for passage in passages:
        if passage.kind == "prompt":
            prompted |= current
            continue
        title, text = passage.text, ""
        if passage.kind != "heading":
            opening = _RUN_IN.match(passage.text)
            # Opponents ask questions of their own, so this opens only a topic that has no start.
            is_title = opening and _topics(opening[0]) - titled - set(headings)
            title = opening[0] if opening and is_title else ""
            text = passage.text[len(title) :]
        named = _topics(title)
        if new := named - set(headings):
            headings |= dict.fromkeys(new, passage)
            current = new
        else:
            # A subheading may name an earlier topic, and its text then counts for both.
            current |= named
            # A short answer in bold type can look like a heading.
            text = passage.text if passage.kind == "heading" and not named else text
        for topic in current:
            words[topic] += word_count(text)
        mentioned |= _topics(text)
    return [Answer(t, headings.get(t), words[t], t in prompted, t in mentioned) for t in TOPICS]


def _passages(document: Document) -> Iterator[Passage]:
    """Some groups answer in a table, with the questions in its first column."""
    for block in document.blocks:
        if isinstance(block, Table):
            yield from (cell for row in block.rows for cell in row)
            continue
        # In a PDF, headings with nothing between them are read as one paragraph.
        parts = re.split(r"(?<=\?) ", block.text)
        if block.kind == "text" and all(part.endswith("?") and _topics(part) for part in parts):
            yield from (replace(block, text=part) for part in parts)
        else:
            yield block


def _topics(text: str) -> set[Topic]:
    folded = fold(text.lower())
    return {topic for topic, pattern in _WORDS.items() if re.search(pattern, folded)}

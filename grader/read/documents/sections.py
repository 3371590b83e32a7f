"""The sections of a report's disposition, under the names that groups give them."""

import re
from collections.abc import Iterator

from grader.read.documents.document import Block, Document
from grader.read.folding import fold
from grader.read.table import Passage

_NAMES = {
    "introduction": r"inledning\w*|introdu[ck]tion|bakgrund|background|syfte|purpose|"
    r"problem ?(?:beskrivning|formulering|stallning|description|statement|formulation)",
    "method": r"metod(?:er|en|erna|ik|beskrivning)?|methods?|methodology|approach|genomforande|"
    r"utforande|tillvagagangssatt|teori|theory|implement\w+|algorit\w+|losning|procedure",
    "results": r"resultat\w*|results?|experiments?|experimental results|findings|evaluation",
    "discussion": r"diskussion\w*|discussions?|analys|analysis|felanalys|reflektion\w*",
    "conclusions": r"slutsats\w*|conclusions?|concluding remarks|avslutning|slutord",
    "references": r"referens\w*|references?|kallor|kalla|kallforteckning|kallhanvisning\w*|"
    r"litteratur\w*|bibliogra\w+|sources|works cited",
}
# At the start it is an abstract, and at the end it holds the conclusions.
_SUMMARY = r"sammanfattning|summary"
_ANY = "|".join([*_NAMES.values(), _SUMMARY])
NUMBERING = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*[.)]? ?|[IVX]{1,4}[.)] ?)(?=[^\W\d])")


def _title(text: str) -> str:
    number = NUMBERING.match(text)
    return fold(text[number.end() if number else 0 :][:200].lower())


def sections_named(heading: str) -> list[str]:
    """`Resultat och diskussion` is two of them."""
    title = _title(heading)
    return [name for name, words in _NAMES.items() if re.search(rf"\b(?:{words})\b", title)]


def is_section_name(text: str) -> bool:
    """Whether a line says nothing else, and so is a heading however it is set."""
    pattern = rf"(?:{_ANY})(?: (?:och |and )?(?:{_ANY}))*"
    return len(text) < 60 and not text[:1].islower() and bool(re.fullmatch(pattern, _title(text)))


def title_of(passage: Passage) -> str | None:
    """A heading's words, also where they open a paragraph: `Slutsats: Metoden ...`."""
    if passage.kind == "heading":
        return passage.text
    opening = re.match(r"[\d. ]*[^.:]{4,40}(?=[.:] |[.:]?$)", passage.text)
    is_title = passage.kind == "text" and opening and is_section_name(opening[0])
    return opening[0] if is_title and opening else None


def sections_in(document: Document) -> set[str]:
    found: set[str] = set()
    for title in filter(None, map(title_of, document.passages)):
        found.update(sections_named(title))
        if "results" in found and re.search(_SUMMARY, _title(title)):
            found.add("conclusions")
    return found


def with_sections(document: Document) -> Iterator[tuple[Block, str, str]]:
    """Each block, with the section of the disposition that it is in and its nearest heading."""
    section = heading = ""
    for block in document.blocks:
        if isinstance(block, Passage) and (title := title_of(block)):
            heading = title
            named = sections_named(title)
            # `3.1 The subspace method` under Results is still a part of the results.
            if is_section_name(title) or (named and section in ("", "introduction")):
                section = named[0] if named else "summary"
            elif section in ("references", "introduction"):
                section = ""
        yield block, section, heading

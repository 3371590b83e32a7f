"""The sections of a report's disposition, under the names that groups give them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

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
_BODY = ("introduction", "method", "results", "discussion", "conclusions")
# Words that are too common to make a line a heading, but tell what a heading is over.
_HINTS = {
    "conclusions": r"take ?(?:away|home)|lardom|larde|lart oss|learn[et]|lessons|slutkommentar|"
    r"avslutande|final|closing|outlook|verdict|till sist|sammanfatt|summ(?:ary|ing)|wrap",
    "discussion": r"tolkning(?:ar)?$|interpret|varfor|why|reflect|kommentar|comments|resonemang|"
    r"rimlig|plausib|felkall|tankar|thoughts",
    "results": r"utfall|outcome|found|kom (?:vi )?fram|(?:hur|sa) gick|prestanda|performance|"
    r"utvardering|traffsakerhet|accuracy|observation",
    "method": r"\w*metod|\w*modell|model|harledning|derivation|matemati|mathemati|gjorde|"
    r"we did|how .*work|(?:hur|sa) f[uo]n[gk]|svd|underrum|subspace|centroid|\w* ?grann|nearest",
    "introduction": r"uppgift|problem|task|assignment|aims?\b|goals?\b|mal(?:et)?\b|objective|"
    r"motiv|fragestallning|question|oversikt|overview|om projektet|intro",
}
_NO_SECTION = (
    r"\b(?:abstract|grupp|group|20 ?\d\d|bilag|appendi|tack|acknowl|innehall|contents|tabell|table"
    rf"|figur|kod\b|code\b)|^(?:the )?data\w*(?: ?set)?$|^(?:{_SUMMARY})$"
)
# After the results, a heading with one of these is as likely over a part of them.
_A_PART = r"metod|method|grann|neighbo|centroid|siffr|digit|klass|class|exemp|example|matri|\d"
# With no sentence under it, an unnumbered heading may be a line of the title.
_SENTENCE = re.compile(r"(?: [a-zåäö]{2,30},?){4}.{0,300}[.?!:]")
MOST_HEADINGS = 200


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
    own = own_headings(document)
    for at, block in enumerate(document.blocks):
        if isinstance(block, Passage) and (title := title_of(block)):
            heading = title
            named = sections_named(title)
            # `3.1 The subspace method` under Results is still a part of the results.
            if at in own:
                section = own[at]
            elif is_section_name(title) or (named and section in ("", "introduction")):
                section = named[0] if named else "summary"
            elif section in ("references", "introduction"):
                section = ""
        yield block, section, heading


def own_headings(document: Document) -> dict[int, str]:
    """The sections that stand under headings of the group's own choosing, by the heading's block.

    A section that no heading names is looked for where the disposition has it: between the
    sections before and after it, under a heading of their level.
    """
    blocks = document.blocks
    titles = {
        at: title
        for at, block in enumerate(blocks)
        if isinstance(block, Passage) and (title := title_of(block))
    }
    # The report's own title may have a section's name in it.
    known = {
        at: names
        for at, title in titles.items()
        if (names := sections_named(title)) and (at or _depth(title) or is_section_name(title))
    }
    placed = _placed(_free_headings(titles, known, blocks), known)
    return {at: name for at, name in placed.items() if at not in known}


def _placed(free: dict[int, str], known: dict[int, list[str]]) -> dict[int, str]:
    """First by a word that hints at a section, and then by their order alone."""
    present = {name for names in known.values() for name in names}
    placed = {at: names[0] for at, names in known.items()}
    for at, title in free.items():
        hinted = (name for name, words in _HINTS.items() if re.search(rf"\b(?:{words})", title))
        fitting = (name for name in hinted if name not in present and name in _room_at(at, placed))
        if name := next(fitting, None):
            placed[at] = name
    for at in (at for at in free if at not in placed):
        taken = {*present, *placed.values()}
        name = next((name for name in _room_at(at, placed) if name not in taken), None)
        if name and not (name in _BODY[3:] and re.search(_A_PART, free[at])):
            placed[at] = name
    return placed


def _room_at(at: int, placed: dict[int, str]) -> Sequence[str]:
    """The sections that a heading can open without upsetting the order of its neighbours."""
    order = [*_BODY, "references"]
    before = max((one for one in placed if one < at), default=None)
    after = min((one for one in placed if one > at), default=None)
    first = 0 if before is None else order.index(placed[before])
    return _BODY[first : None if after is None else order.index(placed[after]) + 1]


def _free_headings(
    titles: dict[int, str], known: dict[int, list[str]], blocks: Sequence[Block]
) -> dict[int, str]:
    """The words of each heading that names no section, and is on the level of those that do."""
    is_numbered = any(_depth(titles[at]) for at in known) or "1" in map(_number, titles.values())
    sizes = [height_of(blocks[at]) for at in known if height_of(blocks[at])]
    free = {}
    for at, end in pairwise([*titles, len(blocks)][: MOST_HEADINGS + 1]):
        if is_numbered:
            is_peer = _depth(titles[at]) == 1
        else:
            under = blocks[at + 1 : end]
            has_text = any(not isinstance(b, Passage) or _SENTENCE.search(b.text) for b in under)
            is_smaller = height_of(blocks[at]) < 0.95 * min(sizes, default=0)
            is_peer = at > 0 and has_text and not is_smaller
        if is_peer and at not in known and not re.search(_NO_SECTION, _title(titles[at])):
            free[at] = _title(titles[at])
    return free


def _number(title: str) -> str:
    found = NUMBERING.match(title)
    return found[0].strip(".) ") if found else ""


def _depth(title: str) -> int:
    return len(re.findall(r"\w+", _number(title).removesuffix(".0")))


def height_of(block: Block) -> float:
    """0 where the format does not tell."""
    words = block.words if isinstance(block, Passage) else ()
    return max((box.top - box.bottom for _, _, box in words), default=0)

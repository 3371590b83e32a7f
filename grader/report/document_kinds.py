"""What kind of document a text is. Its content decides, and its name only breaks ties."""

import re
from pathlib import PurePosixPath
from typing import Literal

from grader.claims.mentions import methods_in
from grader.read.documents.document import Document
from grader.read.documents.sections import sections_in, with_sections
from grader.read.folding import fold
from grader.read.table import Passage

# theirs: another group's report. sheet: a comparison sheet.
# unclear: on the subject, and not plainly any of the others. other: about something else.
DocumentKind = Literal[
    "report", "opposition", "assignment", "lecture", "paper", "slides", "notes", "figure",
    "theirs", "sheet", "unclear", "other",
]  # fmt: skip

LONGEST_TEXT = 50_000
FRONT_LETTERS = 2500
TITLE_LETTERS = 90
SLIDE_LETTERS = 1000
# With this many of a report's sections, no name can make it anything else.
FULL_DISPOSITION = 4
# How many phrases show a kind: where the name says that kind, nothing, or "report".
_PHRASES_NEEDED = (1, 3, 5)

# "Rapport efter opposition" says when the report was written, and not what it is.
_WHEN = r"\b(?:efter|after|post|following|innan|infor|fore|before|enligt) (?:\w+ )?\w+"
# For folded names. The first that fits wins.
_NAMES: dict[DocumentKind, str] = {
    "opposition": r"oppos|oppon|granskning|\breview",
    "sheet": r"^comparison$",
    "slides": r"presentation|slides|redovisning|bildspel",
    "assignment": r"instru[kc]tion|anvisning|beskrivning|description|\bpm\b|handledning|lydelse",
    "lecture": r"forelasning|lecture|kapitel|chapter|kompendium",
    "notes": r"readme|lasmig|notes|anteckn|licen[sc]e|changelog|todo",
    "report": r"rapport|report",
    "paper": r"\bpaper|artikel|article|\bet al\b|arxiv",
    "figure": r"\bfig|plot|\bbild|\bgraf\b|diagram|\bimage \d",
}
# For the folded title, and the line after it.
_TITLES: dict[DocumentKind, str] = {
    "opposition": r"\boppo(?:sition|nering)|^(?:\w+ )?granskning av"
    r"|review of (?:\w+ )?(?:gro|rep)|^peer review",
    "assignment": r"^(?:\w+ )?(?:instru[kc]tion|\w*anvisning|guidelines|\w*lydelse)",
    "lecture": r"\b(?:forelasning|lecture|lektion) (?:\d|notes)|^(?:forelasning|kompendium)",
}
# The rest are for lower-case text. These must also outweigh the writers' talk of their own work.
_PHRASES: dict[DocumentKind, str] = {
    "opposition": r"\b(?:författarna|the authors|(?:deras|er|gruppens) rapport"
    r"|(?:their|the group.s) report|rapporten (?:är|saknar|har|ger)|the report (?:is|lacks|has)"
    r"|(?:gruppen|ni) (?:har|hade|fick|borde|kunde|skriver)|the group (?:has|had|got|could)"
    r"|vi (?:tycker|saknar|undrar|har läst)|we (?:miss|wonder|have read))\b",
    "assignment": r"\b(?:ni|er|ert|era|du|din|ditt|dina|your|deadline|lämnas in|redovisas senast"
    r"|you(?! can| get| see))\b|\b(?:rapporten|gruppen|grupperna|grupp) ska"
    r"|\b(?:report|groups?) (?:should|must|shall)"
    r"|(?:^|\. )(?:write|implement|submit|discuss|hand in|skriv|implementera|redovisa|diskutera)\b",
    "lecture": r"^(?:theorem|lemma|definition|example|exercises?|sats|exempel|övning(?:ar)?) \d"
    r"|\b(?:this|last|next|today.s) lecture|this chapter|(?:denna|förra|nästa|dagens) föreläsning",
}
_OWN = r"\b(?:vi|vår|våra|vårt|we|our|jag)\b"
# A textbook says "we" too, but of what can be done.
_OWN_WORK = (
    r"\bwe (?:have )?(?:got|obtained|achieved|reached|implemented|classified|chose|tested|used)\b"
    r"|\bvi (?:har )?(?:fick|fått|uppnå\w+|implementera[dt]|klassificera[dt]|val[dt]|testa[dt]"
    r"|använde\b|använt)|\b(?:our|my|vår[at]?) (?:code|kod|program|implement|result|[ck]lassifi)"
)
_PUBLISHED = (
    r"\bdoi\b|arxiv:|\bis[sb]n\b|all rights reserved|proceedings of|journal of|transactions on"
    r"|conference on|\bvol\. ?\d|\b(?:received|accepted):? \d* ?[a-z]+ (?:\d+, )?\d{4}"
    r"|^(?:chapter|kapitel) \d"
)
# A student may write any one of these. Two make it hard to tell a report from a paper.
_SCHOLARLY = (
    r"^abstract\b", r"^(?:key ?words|index terms)", r"^[\d. ]*(?:related|previous) work",
    r"^acknowledge?ments?", r"\bthis (?:paper|article)", r"\bwe propose", r"\bet al\b", r"\[1\d\]",
)  # fmt: skip
_COURSEWORK = (
    r"\b(?:grupp|group|team) [a-z]?-?\d|mini-?proje[kc]t|(?:final|course|term) project|homework"
    r"|projektrapport|(?:project|lab) report|laboration|inlämningsuppgift|assignment \d|\bstudent"
)


def kind_of(name: str, document: Document) -> DocumentKind:
    if document.declared_kind in ("report", "opposition"):
        return "report" if document.declared_kind == "report" else "opposition"
    named, text = kind_named(name), document.text[:LONGEST_TEXT].lower()
    if foreign := _by_title(document) or _by_phrases(text, named):
        return foreign
    if document.is_landscape and len(text) < SLIDE_LETTERS * (document.pages or 1):
        return "slides"
    if named == "report":
        return named
    if not _is_on_the_subject(text):
        return named or "other"
    if doubt := _as_a_paper(document, text):
        return named or doubt
    # Notes and READMEs are often Markdown, and they too have a heading or two.
    needs_all = named is not None or name.lower().endswith(".md")
    is_full = len(sections_in(document)) >= FULL_DISPOSITION
    if is_full or (not needs_all and _tells_of_own_work(document, text)):
        return "report"
    return named or "unclear"


def kind_named(name: str) -> DocumentKind | None:
    """What a file's name suggests, if anything."""
    stem = re.sub(_WHEN, "", fold(PurePosixPath(name).stem))
    return next((kind for kind, words in _NAMES.items() if re.search(words, stem)), None)


def has_outcome(document: Document) -> bool:
    """Whether it has several of a report's sections, and one of them says what came of the work."""
    sections = sections_in(document)
    return len(sections) > 1 and bool(sections - {"introduction", "method", "references"})


def _is_on_the_subject(text: str) -> bool:
    """Any manual may speak of digits or of a projection, so one such word is not enough."""
    words = (re.search(r"siffr|\bdigits?\b", text), re.search("[ck]lassif", text), methods_in(text))
    return sum(map(bool, words)) > 1 or bool(words[2] and "%" in text)


def _tells_of_own_work(document: Document, text: str) -> bool:
    is_own = re.search(_OWN_WORK, text) or re.search(_COURSEWORK, text[:FRONT_LETTERS])
    return has_outcome(document) or bool(is_own and methods_in(text) and "%" in text)


def _by_title(document: Document) -> DocumentKind | None:
    lines = [p.text for p in document.passages[:2] if len(p.text) < TITLE_LETTERS]
    # A sentence is no title, though it may begin like one.
    titles = [re.sub(_WHEN, "", fold(line)) for line in lines if not line.endswith(".")]
    fitting = (k for k, words in _TITLES.items() if any(re.search(words, t) for t in titles))
    return next(fitting, None)


def _by_phrases(text: str, named: DocumentKind | None) -> DocumentKind | None:
    own = len(re.findall(_OWN, text))
    for kind, phrases in _PHRASES.items():
        count = len(re.findall(phrases, text, re.MULTILINE))
        needed = _PHRASES_NEEDED[0 if named == kind else 2 if named == "report" else 1]
        # Opponents and lecturers say "we" too.
        weight = 1 if kind == "assignment" else 4
        if count >= needed and weight * count > own:
            # A README tells its reader what to do, as an assignment does.
            return "notes" if (named, kind) == ("notes", "assignment") else kind
    return None


def _as_a_paper(document: Document, text: str) -> Literal["paper", "unclear"] | None:
    """Whether it was published, or only reads as if it were. None for coursework."""
    blocks = (block for block, section, _ in with_sections(document) if section != "references")
    front = "\n".join(b.text for b in blocks if isinstance(b, Passage))[:FRONT_LETTERS].lower()
    is_coursework = re.search(_COURSEWORK, front)
    signs = sum(bool(re.search(sign, text, re.MULTILINE)) for sign in _SCHOLARLY)
    if re.search(_PUBLISHED, front, re.MULTILINE):
        return "unclear" if is_coursework else "paper"
    return "unclear" if signs > 1 and not is_coursework else None

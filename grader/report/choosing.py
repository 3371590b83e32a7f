"""Which of a hand-in's documents is the report."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from grader.claims.mentions import methods_in
from grader.errors import Unreadable
from grader.findings import Finding, Source, unreadable
from grader.handin.files import File, HandIn
from grader.read.documents.document import Document
from grader.read.documents.document_formats import SUFFIXES, read_document
from grader.read.documents.sections import sections_in
from grader.read.folding import fold
from grader.report import cues, language

Kind = Literal["report", "opposition", "assignment", "slides", "other"]

MOST_DOCUMENTS = 12
LONGEST_TEXT = 50_000
SLIDE_LETTERS = 1000
# A longer document that is not called a report is a paper or a chapter that the group has read.
MOST_PAGES_UNNAMED = 6
# The first that fits wins.
_NAMES: dict[Kind, str] = {
    "opposition": r"oppos|oppon|granskning|\breview",
    "slides": r"presentation|slides|redovisning|bildspel",
    "assignment": r"instru[kc]tion|anvisning|beskrivning|description|\bpm\b|handledning|lydelse",
    "other": r"readme|lasmig|notes|anteckn|licen[sc]e|changelog|todo|forelasning|lecture",
    "report": r"rapport|report",
}
_PLOT = r"fig|plot|bild|graf|diagram|image"
_OPPOSES = r"\boppo(?:sition|nering)|granskning av|review of"
_ADDRESSES = re.compile(
    r"\b(?:ni|er|ert|era|du|din|ditt|dina|you|your|deadline|lamnas in|hand in|redovisas senast)\b"
    r"|\b(?:rapporten|gruppen|grupperna|grupp) ska|\b(?:report|groups?) (?:should|must|shall)"
)
_TOPIC = r"siffr|digit|klassifi|classif"
_LATER = r"slut|final|korrigerad|corrected|reviderad|revised|komplett"
_EARLIER = r"utkast|draft|\bold\b|gamm?al|gamla|kopia|\bcopy\b|backup"


@dataclass(frozen=True)
class Choice:
    """`others` are the documents that were passed over."""

    report: tuple[File, Document] | None
    others: tuple[str, ...]
    findings: tuple[Finding, ...]


def kind_of(name: str, document: Document) -> Kind:
    if document.declared_kind in ("report", "opposition"):
        return "report" if document.declared_kind == "report" else "opposition"
    named, sections = _named(name), sections_in(document)
    is_markdown = name.lower().endswith(".md")
    opening = language.plain(" ".join(p.text[:60] for p in document.passages[:2]))
    text = language.plain(document.text[:LONGEST_TEXT])
    if named == "opposition" or re.search(_OPPOSES, opening):
        return "opposition"
    if document.is_landscape and len(text) < SLIDE_LETTERS * (document.pages or 1):
        return "slides"
    if named == "report":
        return named
    addresses = len(_ADDRESSES.findall(text))
    if addresses >= 3 and addresses > len(cues.OWN.findall(text)):
        return "assignment"
    if named:
        return named
    is_short = (document.pages or 0) <= MOST_PAGES_UNNAMED and not is_markdown
    is_on_topic = re.search(_TOPIC, text) or methods_in(text)
    has_results = len(sections) > 1 and sections - {"introduction", "method", "references"}
    tells_of_own = cues.OWN.search(text) and methods_in(text) and "%" in text
    return "report" if is_short and is_on_topic and (has_results or tells_of_own) else "other"


def choose(hand_in: HandIn) -> Choice:
    is_alone = len(hand_in.files) == 1
    files = [
        file
        for file in hand_in.with_suffix(*SUFFIXES)
        # Word keeps a lock file beside an open document.
        if not file.stem.startswith("~$") and (is_alone or _named(file.name) != "other")
    ]
    files.sort(key=lambda file: (_named(file.name) != "report", SUFFIXES.index(file.suffix)))
    reports: list[tuple[File, Document]] = []
    findings = []
    for file in files[:MOST_DOCUMENTS]:
        named = _named(file.name)
        is_ruled_out = not is_alone and named not in (None, "report")
        if is_ruled_out or any(_is_same(file, taken) for taken, _ in reports):
            continue
        try:
            document = read_document(file.path, file.suffix)
        except Unreadable as error:
            if is_alone or named or not (reports or re.search(_PLOT, file.name.lower())):
                findings.append(unreadable(file.name, error))
            continue
        kind = kind_of(file.name, document)
        # A document that is handed in by itself needs no headings to be the report.
        if kind == "report" or (is_alone and kind == "other" and not named):
            reports.append((file, document))
        elif is_alone:
            findings.append(Finding("report-not-one", "warning", {"kind": kind}, Source(file.name)))
    best = max(reports, key=lambda pair: _likeliness(*pair), default=None)
    others = tuple(file.name for file in files if not (best and _is_same(file, best[0])))
    if not best and not findings and any(not name.lower().endswith(".md") for name in others):
        findings.append(Finding("report-none", "note", {"others": list(others[:MOST_DOCUMENTS])}))
    return Choice(best, others[:MOST_DOCUMENTS], tuple(findings))


def _named(name: str) -> Kind | None:
    stem = fold(PurePosixPath(name).stem)
    return next((kind for kind, words in _NAMES.items() if re.search(words, stem)), None)


def _is_same(file: File, other: File) -> bool:
    """report.md and report.pdf are one report."""
    return PurePosixPath(file.name).with_suffix("") == PurePosixPath(other.name).with_suffix("")


def _likeliness(file: File, document: Document) -> tuple[int, ...]:
    name = fold(file.name)
    version = re.search(r"\b(?:v|ver|version|rev) (\d{1,3})\b", name)
    return (
        not document.is_highlighted,
        not re.search(_EARLIER, name),
        _named(file.name) == "report",
        bool(re.search(_LATER, name)),
        -SUFFIXES.index(file.suffix),
        int(version[1]) if version else 0,
        len(sections_in(document)),
        -file.name.count("/"),
    )

"""Which of a hand-in's documents is the report."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from grader.errors import Unreadable
from grader.extraction.vocabulary import fold, methods_in
from grader.findings import Finding, Source, unreadable
from grader.handin.files import File, HandIn
from grader.reports import language
from grader.reports.document import Document
from grader.reports.reading import SUFFIXES, read_document
from grader.reports.sections import sections_in

Kind = Literal["report", "opposition", "assignment", "slides", "other"]

MOST_DOCUMENTS = 12
# A longer document that is not called a report is a paper or a chapter that the group has read.
MOST_PAGES_UNNAMED = 6
# The first that fits wins.
_NAMES: dict[Kind, str] = {
    "opposition": r"oppos|oppon|granskning|\breview",
    "slides": r"presentation|slides|redovisning|bildspel",
    "other": r"readme|lasmig|notes|anteckn|licen[sc]e|changelog|todo|\bmall\b|rapportmall|template|forelasning|lecture",
    "report": r"rapport|report",
    "assignment": r"instru[kc]tion|assignment text|beskrivning|description|\bpm\b|handledning|lydelse",
}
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
    named = _named(name)
    opening = language.plain(" ".join(p.text[:80] for p in document.passages[:3]))
    text = language.plain(document.text[:50_000])
    if named in ("opposition", "other") or (named == "slides" and not sections_in(document)):
        return named
    if re.search(_OPPOSES, opening):
        return "opposition"
    if document.is_landscape and len(text) < 1000 * (document.pages or 1):
        return "slides"
    addresses = len(_ADDRESSES.findall(text))
    if addresses >= 3 and addresses > len(language.OWN.findall(text)):
        return "assignment"
    if named == "report":
        return named
    if named or not (re.search(_TOPIC, text) or methods_in(text)):
        return named or "other"
    sections = sections_in(document)
    is_short = (document.pages or 0) <= MOST_PAGES_UNNAMED and not name.lower().endswith(".md")
    return (
        "report"
        if is_short and len(sections) > 1 and sections - {"introduction", "method"}
        else "other"
    )


def choose(hand_in: HandIn) -> Choice:
    files = [f for f in hand_in.with_suffix(*SUFFIXES) if not f.path.name.startswith("~$")]
    is_alone = len(hand_in.files) == 1
    files = [file for file in files if is_alone or _named(file.name) != "other"]
    files.sort(key=lambda file: (_named(file.name) != "report", SUFFIXES.index(file.suffix)))
    reports: list[tuple[File, Document]] = []
    findings = []
    for file in files[:MOST_DOCUMENTS]:
        if any(_is_same(file, taken) for taken, _ in reports):
            continue
        try:
            document = read_document(file.path)
        except Unreadable as error:
            is_a_plot = error.reason == "scanned" and not is_alone and not _named(file.name)
            if (
                _named(file.name) in (None, "report")
                and not (is_a_plot and re.search(r"fig|plot|bild|graf", file.name.lower()))
                or is_alone
            ):
                findings.append(unreadable(file.name, error))
            continue
        kind = kind_of(file.name, document)
        # A document that is handed in by itself needs no headings to be the report.
        if kind == "report" or (kind == "other" and _stands_for_itself(file, document, hand_in)):
            reports.append((file, document))
        elif is_alone:
            findings.append(Finding("report-not-one", "warning", {"kind": kind}, Source(file.name)))
    best = max(reports, key=lambda pair: _likeliness(*pair), default=None)
    others = tuple(file.name for file in files if not (best and _is_same(file, best[0])))
    return Choice(best, others, tuple(findings))


def _named(name: str) -> Kind | None:
    stem = fold(PurePosixPath(name).stem)
    return next((kind for kind, words in _NAMES.items() if re.search(words, stem)), None)


def _is_same(file: File, other: File) -> bool:
    """report.md and report.pdf are one report."""
    return PurePosixPath(file.name).with_suffix("") == PurePosixPath(other.name).with_suffix("")


def _stands_for_itself(file: File, document: Document, hand_in: HandIn) -> bool:
    if _named(file.name):
        return False
    if len(hand_in.files) == 1:
        return True
    text = language.plain(document.text[:50_000])
    is_short = file.suffix != ".md" and (document.pages or 0) <= MOST_PAGES_UNNAMED
    is_own = language.OWN.search(text) and not re.search(r"\bend\b.*\bend\b.*;", text, re.DOTALL)
    return bool(is_short and is_own and methods_in(text) and language.RIGHT.search(text))


def _likeliness(file: File, document: Document) -> tuple[int, ...]:
    name = fold(file.name)
    version = re.search(r"\b(?:v|ver|version|rev) (\d{1,3})\b", name)
    return (
        not re.search(_EARLIER, name),
        _named(file.name) == "report",
        bool(re.search(_LATER, name)),
        -SUFFIXES.index(file.suffix),
        int(version[1]) if version else 0,
        len(sections_in(document)),
        -file.name.count("/"),
    )

"""Which of a hand-in's documents is the report, and why each of the others is not."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader.errors import Unreadable
from grader.findings import Finding, Source
from grader.handin.files import File, HandIn
from grader.read.documents.document import Document
from grader.read.documents.document_formats import SUFFIXES, read_document
from grader.read.documents.sections import sections_in
from grader.read.folding import fold
from grader.report import passed_over
from grader.report.comparing import differs, resembles
from grader.report.document_kinds import DocumentKind, kind_named, kind_of
from grader.report.writing.ownership import of_other_groups

MOST_DOCUMENTS = 12
_LATER = r"slut|final|korrigerad|corrected|reviderad|revised|komplett|\b(?:efter|after)\b"
_EARLIER = r"utkast|draft|\bold\b|gamm?al|gamla|kopia|\bcopy\b|backup|\b(?:innan|fore|before)\b"

Opened = tuple[File, Document]


@dataclass(frozen=True)
class Choice:
    """`also` are the report in another format, where that says something else: check them too.

    `others` are the documents that were passed over. `findings` give the reason for each.
    """

    report: Opened | None
    others: tuple[str, ...]
    findings: tuple[Finding, ...]
    also: tuple[Opened, ...] = ()


def choose(hand_in: HandIn, group: int | None = None) -> Choice:
    """`group` is the number of the group whose report it should be, where that is known."""
    # Word keeps a lock file beside an open document.
    files = [file for file in hand_in.with_suffix(*SUFFIXES) if not file.stem.startswith("~$")]
    files.sort(key=_opening_order)
    opened, refused = _open(files[:MOST_DOCUMENTS])
    kinds = _kinds(opened, hand_in, group)
    reports = [one for one in opened if kinds[one[0]] == "report"]
    best = max(reports, key=lambda one: _likeliness(one, reports), default=None)
    report = best[1] if best else None
    findings = [passed_over.not_readable(file, error, bool(best)) for file, error in refused]
    also, covered = [], {best[0]} if best else set()
    for file, document in (one for one in opened if one is not best):
        if best and _is_other_format((file, document), kinds[file], best):
            covered.add(file)
            if differs(document, best[1]):
                also.append((file, document))
                values = {"report": best[0].name}
                findings.append(Finding("report-also", "warning", values, Source(file.name)))
            else:
                findings.append(passed_over.note([file], "same"))
        elif best and kinds[file] == "report" and _is_superseded((file, document), best):
            findings.append(passed_over.note([file], "earlier"))
        else:
            findings.append(passed_over.not_the_report(file, document, kinds[file], report))
    findings += passed_over.not_opened(files[MOST_DOCUMENTS:], MOST_DOCUMENTS)
    others = [file.name for file in files[:MOST_DOCUMENTS] if file not in covered]
    return Choice(best, tuple(others), passed_over.merged(findings), tuple(also))


def _opening_order(file: File) -> tuple[bool, bool, bool, int]:
    named = kind_named(file.name)
    return named != "report", named is not None, named == "figure", SUFFIXES.index(file.suffix)


def _open(files: list[File]) -> tuple[list[Opened], list[tuple[File, Unreadable]]]:
    opened, refused = [], []
    for file in files:
        try:
            opened.append((file, read_document(file.path, file.suffix)))
        except Unreadable as error:
            refused.append((file, error))
    return opened, refused


def _kinds(opened: list[Opened], hand_in: HandIn, group: int | None) -> dict[File, DocumentKind]:
    kinds = {file: _kind(file, document, len(hand_in.files) == 1) for file, document in opened}
    current = [one for one in opened if kinds[one[0]] == "report" and all(_recency(*one)[:2])]
    for file in of_other_groups(current, hand_in, group):
        kinds[file] = "theirs"
    return kinds


def _kind(file: File, document: Document, is_alone: bool) -> DocumentKind:
    """A document that is handed in by itself needs no headings to be the report."""
    kind = kind_of(file.name, document)
    return "report" if is_alone and kind in ("unclear", "other") else kind


def _is_other_format(one: Opened, kind: DocumentKind, report: Opened) -> bool:
    """report.docx beside report.pdf, also under another name. A draft is not held against them."""
    (file, document), (taken, text) = one, report
    if file.suffix in (".pdf", taken.suffix):
        return False
    if PurePosixPath(file.name).with_suffix("") == PurePosixPath(taken.name).with_suffix(""):
        return kind not in ("opposition", "assignment", "theirs")
    return kind == "report" and resembles(document, text) and not _is_superseded(one, report)


def _is_superseded(one: Opened, report: Opened) -> bool:
    """Whether it is an earlier version of the report, or a mere copy."""
    if _recency(*one) < _recency(*report):
        return bool(re.search(_EARLIER, fold(one[0].name))) or resembles(one[1], report[1])
    return one[0].suffix == report[0].suffix and not differs(one[1], report[1])


def _recency(file: File, document: Document) -> tuple[int, ...]:
    name = fold(file.name)
    version = re.search(r"\b(?:v|ver|version|rev) (\d{1,3})\b", name)
    is_own, is_later = not document.is_highlighted, bool(re.search(_LATER, name))
    return is_own, not re.search(_EARLIER, name), is_later, int(version[1]) if version else 0


def _likeliness(one: Opened, reports: list[Opened]) -> tuple[int, ...]:
    file, document = one
    is_own, is_current, is_later, version = _recency(file, document)
    # Group3.pdf is as good as report.docx, if it was made from it.
    named = (text for other, text in reports if kind_named(other.name) == "report")
    is_named = any(text is document or resembles(document, text) for text in named)
    format_rank, depth = SUFFIXES.index(file.suffix), file.name.count("/")
    sections = len(sections_in(document))
    return is_own, is_current, is_named, is_later, -format_rank, version, sections, -depth

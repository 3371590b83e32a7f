"""Files of the kinds that are never read, named so that nobody believes that they were checked."""

import re
from pathlib import PurePosixPath

from grader.findings import Finding, Severity, Source
from grader.handin.files import HandIn

# Each kind is a key under [not-read] in the wording.
_SUFFIXES = {
    "document": ".doc .odt .pages .rtf .wps .docm .dotx .gdoc .xps .ps .tex .typ .lyx .html .htm",
    "archive": ".rar .7z .tar .gz .tgz .bz2 .xz .zst .zipx",
    "spreadsheet": ".numbers .xlsb .gsheet .parquet",
    "slides": ".ppt .pptx .ppsx .odp .key .gslides",
    "picture": ".png .jpg .jpeg .gif .bmp .tif .tiff .heic .webp .svg .eps .emf",
    "figure": ".fig",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# On a Mac these can be folders.
_BUNDLE = re.compile(r"^(.*?\.(?:pages|numbers|key))/.*", re.IGNORECASE)
_READ_DOCUMENTS = (".pdf", ".docx", ".md")
_SOURCES = (".tex", ".typ", ".lyx")


def not_read(hand_in: HandIn, has_report: bool) -> list[Finding]:
    """One finding for each kind: a question if the files may be the report or all of the work."""
    paths = [PurePosixPath(_BUNDLE.sub(r"\1", file.name)) for file in hand_in.files]
    by_kind: dict[str | None, list[PurePosixPath]] = {}
    for path in dict.fromkeys(paths):
        by_kind.setdefault(_KINDS.get(path.suffix.lower()), []).append(path)
    read = by_kind.pop(None, [])
    may_be_report = {
        "document": not has_report or _names_another_report(by_kind.get("document", []), read),
        "archive": not has_report,
        "slides": not has_report,
        # Beside a document that is not read, they are its illustrations.
        "picture": not has_report and "document" not in by_kind,
    }
    has_work = any(path.suffix.lower() not in _READ_DOCUMENTS for path in read)
    findings = []
    for kind in (kind for kind in _SUFFIXES if kind in by_kind):
        holds_work = kind in ("archive", "spreadsheet")
        is_all = not read and len(by_kind) == 1
        is_question = may_be_report.get(kind, False) or is_all or (holds_work and not has_work)
        severity: Severity = "warning" if is_question or holds_work else "note"
        first, *others = map(str, by_kind[kind])
        values = {"kind": kind, "others": others, "matters": is_question}
        findings.append(Finding("not-read", severity, values, Source(first), is_question))
    return findings


def _names_another_report(documents: list[PurePosixPath], read: list[PurePosixPath]) -> bool:
    """report.odt beside report.pdf is what the PDF was made from. Beside notes.pdf it is not."""
    stems = {path.stem.casefold() for path in read if path.suffix.lower() in _READ_DOCUMENTS}
    return any(
        re.search("rapport|report", path.stem.casefold()) and path.stem.casefold() not in stems
        for path in documents
        if path.suffix.lower() not in _SOURCES
    )

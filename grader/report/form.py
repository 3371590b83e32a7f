"""The form of a report: its length, its sections, its figures, its references and its prompts."""

import math
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from grader.findings import Finding, Severity, Source
from grader.read.documents.document import CAPTION, Document, numbers_named
from grader.read.documents.sections import (
    own_headings,
    sections_in,
    sections_named,
    title_of,
    with_sections,
)
from grader.read.table import Passage
from grader.report.writing.authorship import about_drafted
from grader.report.writing.empty_sections import check_sections
from grader.settings import SECTIONS, Settings

MOST_PROMPTS = 30
# In pages. Programs lay a Word file out differently, so a little more may still fit.
WORD_LEEWAY = 0.25
_FIGURE = re.compile(r"\b(?:figure?|fig\.?) ?(\d{1,2})\b(?![.,]\d)", re.IGNORECASE)
# [0, 1] is an interval, and x[1] an element.
_CITATION = re.compile(r"(?<=[ .,])\[([1-9]\d?)\]")


def check_form(file: str, document: Document, settings: Settings) -> Iterator[Finding]:
    if document.pages and document.pages > settings.page_limit:
        values = {"pages": document.pages, "limit": settings.page_limit}
        source = Source(file, origin="report", page=settings.page_limit + 1)
        yield Finding("report-too-long", "error", values, source)
    elif document.length > settings.page_limit + WORD_LEEWAY:
        values = {"pages": math.ceil(document.length), "limit": settings.page_limit}
        source = Source(file, origin="report")
        yield Finding("report-seems-long", "warning", values, source, question=True)
    present = sections_in(document) | set(own_headings(document).values())
    if missing := [name for name in settings.sections if not _has(name, present, document)]:
        yield _finding(file, "sections-missing", "warning", sections=missing)
    for prompt in document.prompts[:MOST_PROMPTS]:
        text = textwrap.shorten(prompt.text[:400], 80, placeholder=" …")
        yield _finding(file, "prompt", "warning", prompt, text=text, boxes=prompt.boxes())
    yield from check_sections(file, document)
    yield from about_drafted(file, document)
    yield from _check_figures(file, document)
    yield from _check_references(file, document, "references" in present)


def _check_figures(file: str, document: Document) -> Iterator[Finding]:
    captions = [p for p in document.passages if p.kind == "caption"]
    of_figures = [p for p in captions if not p.names_a_table]
    if not of_figures:
        yield _finding(file, "no-captions" if document.pictures else "no-figures", "note")
    names = (found[0] for p in of_figures if (found := CAPTION.match(p.text)))
    numbered = {number for name in names for number in numbers_named(name)}
    yield from _dangling(file, document, "caption-missing", _FIGURE, numbered)


def _check_references(file: str, document: Document, has_heading: bool) -> Iterator[Finding]:
    listed = " ".join(
        block.text.removeprefix(title_of(block) or "")
        for block, section, _ in with_sections(document)
        if section == "references" and isinstance(block, Passage) and block.kind != "prompt"
    )
    if has_heading and not re.search(r"\w{3}", listed) and not document.prompts:
        yield _finding(file, "no-references", "warning")
    numbered = set(re.findall(r"\[(\d+)\]", listed))
    yield from _dangling(file, document, "citation-missing", _CITATION, numbered)


def _dangling(
    file: str, document: Document, code: str, pattern: re.Pattern[str], known: set[str]
) -> Iterator[Finding]:
    """A note for each number that the text refers to and that is not among the `known`."""
    # With nothing numbered, the report refers to things in some other way.
    for passage, found in _first_uses(document, pattern) if known else ():
        if found[1] not in known:
            boxes = passage.boxes(*found.span())
            yield _finding(file, code, "note", passage, name=found[0], boxes=boxes)


def _finding(
    file: str, code: str, severity: Severity, at: Passage | None = None, /, **values: Any
) -> Finding:
    source = Source(file, "", "report", at.line if at else None, at.page if at else None)
    return Finding(f"report-{code}", severity, values, source)


def _has(name: str, present: set[str], document: Document) -> bool:
    """A course may ask for a section of its own, by its heading."""
    if known := [name] if name in SECTIONS else sections_named(name):
        return known[0] in present
    return any(name.casefold() in heading.text.casefold() for heading in document.headings)


def _first_uses(
    document: Document, pattern: re.Pattern[str]
) -> list[tuple[Passage, re.Match[str]]]:
    first: dict[str, tuple[Passage, re.Match[str]]] = {}
    for passage in document.passages:
        # Word numbers a caption by a field, and "Figur 2 visar" can be one as well as a sentence.
        for found in pattern.finditer(passage.text) if passage.kind == "text" else ():
            if found.start():
                first.setdefault(found[1], (passage, found))
    return list(first.values())

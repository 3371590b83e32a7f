"""What a finished assessment says about the report, for those who show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from grader.findings import Finding

ITEMS = ("data", "sizes", "vectorisation", "methods", "dim", "decision", "per-class")

# picture: where a formula seems to stand that is no text. The quotation leads up to it.
ExcerptKind = Literal["text", "formula", "picture", "figure", "table", "heading"]


@dataclass(frozen=True)
class Excerpt:
    """A place in a document. Only a PDF has pages, and only Markdown has lines."""

    page: int | None
    quote: str
    is_drafted: bool = False
    kind: ExcerptKind = "text"
    line: int | None = None


@dataclass(frozen=True)
class Treatment:
    """What a document says on one subject: the best places, and how many words are whose."""

    places: tuple[Excerpt, ...] = ()
    own_words: int = 0
    drafted_words: int = 0


@dataclass(frozen=True)
class Outline:
    """What the rubric needs of a report's text. It is stored with the note `report-taken`."""

    problem: Treatment = Treatment()
    method: Treatment = Treatment()
    # The classifier's mistakes and the group's own class, and of that what gives a reason.
    mistakes: Treatment = Treatment()
    explanation: Treatment = Treatment()
    # All prose from the results on, the closing sections, and what in them refers to a result.
    outcome: Treatment = Treatment()
    conclusions: Treatment = Treatment()
    grounds: Treatment = Treatment()
    formulas: tuple[Excerpt, ...] = ()
    data_figures: tuple[Excerpt, ...] = ()
    class_figures: tuple[Excerpt, ...] = ()
    result_places: tuple[Excerpt, ...] = ()
    # The methods that the course requires, that the text names, and whose steps it gives.
    required: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    described: tuple[str, ...] = ()
    # The numbers that could be a d in words that were not understood. 0 is a gap for a picture.
    possible_dims: tuple[int, ...] = ()
    # The sections that still have a prompt.
    prompted: tuple[str, ...] = ()
    own_class: str | None = None
    data_has_images: bool = True
    # It has a picture or a caption, or speaks of a figure.
    may_have_figures: bool = True
    # It has a table with room for every class.
    has_long_table: bool = False


def stored_outline(findings: Iterable[Finding]) -> Outline | None:
    """None with no report, and in an assessment that an earlier release made."""
    stored = next((f.values.get("outline") for f in findings if f.code == "report-taken"), None)
    return msgspec.convert(stored, Outline) if stored else None


def report_file(findings: Iterable[Finding]) -> str | None:
    """The name, within the hand-in, of the file that was taken as the report."""
    return next((f.source.file for f in findings if f.code == "report-taken" and f.source), None)


def reported_dim(findings: Iterable[Finding]) -> int | None:
    """The d that the report gives its results for."""
    return next((f.values.get("dim") for f in findings if f.code == "report-taken"), None)


def stands_in(finding: Finding, file: str | None) -> bool:
    """Whether it is about this file, or shows there too."""
    files = finding.source and finding.source.file, finding.values.get("shown_in")
    return bool(file) and (file in files or bool(marks_in(finding, file)))


def marks_in(finding: Finding, file: str | None) -> list[dict[str, Any]]:
    """The finding's marks that stand in this file. One that names no file is in the finding's."""
    own = finding.source.file if finding.source else None
    marks = finding.values.get("marks", [])
    return [mark for mark in marks if file and (mark.get("file") or own) == file]


def items(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """What a reader needs to repeat the work: each item found, with page and quotation, or not."""
    found = [
        {
            "item": finding.values["item"],
            "found": finding.code == "report-item-found",
            "page": finding.source.page if finding.source else None,
            "quote": finding.values.get("quote", ""),
        }
        for finding in findings
        if finding.code in ("report-item-found", "report-item-missing")
    ]
    return sorted(found, key=lambda item: ITEMS.index(item["item"]))

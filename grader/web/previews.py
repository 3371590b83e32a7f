"""A hand-in as a page may show it: its report as pictures or text, and its code as lines.

Files are parsed in forks, so this is for the workers.
"""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from grader.errors import Unreadable
from grader.findings import Finding, unreadable
from grader.handin.files import File, HandIn
from grader.report import outline
from grader.results import Assessment
from grader.run.code_text import code_of
from grader.wording import Wording
from grader.write.figures.pictures import data_uri

MOST_PAGES = 6
PAGE_WIDTH = 1200
MOST_BLOCKS = 400
MOST_LISTINGS = 30
MOST_LINES = 1000
LONGEST_LINE = 300
LINES_AROUND = 3
CODE = (".m", ".mlx", ".py", ".ipynb")
_DRAFTED = "report-drafted"
_PRINTED = (".txt", ".log", ".out", ".diary")


@dataclass(frozen=True)
class Block:
    """A passage of some kind, or a table."""

    kind: str
    text: str = ""
    rows: tuple[tuple[str, ...], ...] = ()
    # The text again, where every other part is a sentence that the draft wrote.
    parts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Report:
    """A PDF has `pictures`, any other format `blocks`. `is_cut` when there is more of it."""

    name: str
    pictures: tuple[str, ...] = ()
    blocks: tuple[Block, ...] = ()
    is_cut: bool = False
    is_marked: bool = False
    problem: Finding | None = None
    # The number of sentences that are marked as the draft's.
    drafted: int = 0


@dataclass(frozen=True)
class CodeLine:
    number: int
    text: str
    is_flagged: bool


@dataclass(frozen=True)
class Listing:
    name: str
    lines: tuple[CodeLine, ...]
    is_cut: bool

    @property
    def is_flagged(self) -> bool:
        return any(line.is_flagged for line in self.lines)


def report_in(hand_in: HandIn, assessment: Assessment | None) -> File | None:
    """The file that the check took as the report, or else the likeliest document."""
    from grader.read.documents.document_formats import SUFFIXES

    taken = outline.report_file(assessment.findings) if assessment else None
    documents = [file for suffix in SUFFIXES for file in hand_in.with_suffix(suffix)]
    likely = (file for file in documents if file.stem.lower() != "readme")
    return next((file for file in documents if file.name == taken), next(likely, None))


def preview(file: File, assessment: Assessment | None, wording: Wording) -> Report:
    notes = (one for one in (assessment.findings if assessment else ()) if one.code == _DRAFTED)
    drafted = next((one.values for one in notes if one.source and one.source.file == file.name), {})
    try:
        quotes = drafted.get("quotes", [])
        shown = (
            _pictured(file, assessment, wording)
            if file.suffix == ".pdf"
            else _as_text(file, quotes)
        )
        return replace(shown, drafted=drafted.get("sentences", 0))
    except Unreadable as error:
        return Report(file.name, problem=unreadable(file.name, error))


def listings(hand_in: HandIn, findings: Sequence[Finding]) -> list[Listing]:
    """The code, and then what was printed. Files with a flagged line come first."""
    files = [*hand_in.with_suffix(*CODE), *hand_in.with_suffix(*_PRINTED)]
    flagged = {(file.name, line) for file in files for line in _flagged_lines(file, findings)}
    names = {name for name, _ in flagged}
    found = []
    for file in sorted(files, key=lambda file: file.name not in names)[:MOST_LISTINGS]:
        if texts := _lines_of(file):
            numbered = enumerate(texts[:MOST_LINES], start=1)
            lines = tuple(CodeLine(n, text, (file.name, n) in flagged) for n, text in numbered)
            found.append(Listing(file.name, lines, len(texts) > MOST_LINES))
    return found


def excerpts(hand_in: HandIn, findings: Iterable[Finding]) -> dict[str, list[CodeLine]]:
    """The lines around each that a finding points at, by the finding's source as text."""
    files = {file.name: file for file in hand_in.with_suffix(*CODE)}
    found = {}
    for finding in islice(filter(has_excerpt, findings), MOST_LISTINGS):
        source = finding.source
        if source and source.line and source.file in files:
            numbered = enumerate(_lines_of(files[source.file]), start=1)
            near = ((n, text) for n, text in numbered if abs(n - source.line) <= LINES_AROUND)
            found[str(source)] = [CodeLine(n, text, n == source.line) for n, text in near]
    return found


def has_excerpt(finding: Finding) -> bool:
    source = finding.source
    return _points_at_a_line(finding) and bool(source and source.file.lower().endswith(CODE))


def _points_at_a_line(finding: Finding) -> bool:
    source = finding.source
    # In a notebook a line is counted within its cell, and the finding does not say which.
    is_placed = bool(source and source.line and not source.file.lower().endswith(".ipynb"))
    return finding.severity != "note" and is_placed


def _flagged_lines(file: File, findings: Sequence[Finding]) -> Iterator[int]:
    """The lines that a finding, or one of its marks, points at."""
    for finding in findings:
        source = finding.source
        if source and source.line and source.file == file.name and _points_at_a_line(finding):
            yield source.line
        if finding.severity != "note" and file.suffix != ".ipynb":
            yield from filter(None, (m.get("line") for m in outline.marks_in(finding, file.name)))


def _lines_of(file: File) -> list[str]:
    try:
        lines = code_of(file).rstrip().split("\n")
    except Unreadable:
        return []
    return [line[:LONGEST_LINE] + "…" * (len(line) > LONGEST_LINE) for line in lines]


def _pictured(file: File, assessment: Assessment | None, wording: Wording) -> Report:
    from grader.report.highlight import highlighted, page_pictures

    is_marked = bool(assessment and outline.report_file(assessment.findings) == file.name)
    with tempfile.TemporaryDirectory() as scratch:
        path = file.path
        if assessment and is_marked:
            path = Path(scratch, "copy.pdf")
            drawn = tuple(one for one in assessment.findings if _is_drawn(one, file.name))
            path.write_bytes(highlighted(file.path, replace(assessment, findings=drawn), wording))
        pages = page_pictures(path, PAGE_WIDTH, MOST_PAGES + 1)
    pictures = tuple(data_uri(page, "image/png") for page in pages[:MOST_PAGES])
    return Report(file.name, pictures, is_cut=len(pages) > MOST_PAGES, is_marked=is_marked)


def _is_drawn(finding: Finding, report: str) -> bool:
    """In a picture a highlight cannot be opened and read, so there it is never a mere note."""
    has_a_place = bool(outline.marks_in(finding, report) or finding.values.get("boxes"))
    return finding.code in ("report-taken", _DRAFTED) or (
        finding.severity != "note" and has_a_place
    )


def _as_text(file: File, drafted: Sequence[str]) -> Report:
    from grader.read.documents.document_formats import read_document
    from grader.read.table import Table

    found = read_document(file.path).blocks
    quotes = "|".join(map(re.escape, sorted(filter(None, drafted), key=len, reverse=True)))
    split = re.compile(f"({quotes or '(?!)'})").split
    blocks = tuple(
        Block("table", rows=tuple(tuple(cell.text for cell in row) for row in block.rows))
        if isinstance(block, Table)
        else Block(block.kind, block.text, parts=tuple(split(block.text)))
        for block in found[:MOST_BLOCKS]
    )
    return Report(file.name, blocks=blocks, is_cut=len(found) > MOST_BLOCKS)

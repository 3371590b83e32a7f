"""A copy of a report's PDF with each finding marked where it stands, and pictures of its pages."""

import ctypes
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pypdfium2.raw as pdfium

from grader.findings import Finding
from grader.isolation import isolated
from grader.levels import by_level, level_of
from grader.read.pdf.pdf_words import COMMENTER, open_pdf
from grader.report.outline import marks_in, report_file, stands_in
from grader.results import Assessment
from grader.wording import Wording

_COLOURS: dict[str, tuple[int, int, int]] = {
    "error": (255, 130, 120),
    "question": (200, 170, 255),
    "warning": (255, 215, 80),
    "note": (195, 235, 195),
    "drafted": (222, 222, 222),
}
NOTE_SIZE = 18
FRAME = 2
# A picture is at most this many times as high as it is wide.
TALLEST = 3


@dataclass(frozen=True)
class Comment:
    """With no boxes it is a note in the margin of `page`."""

    text: str
    level: str
    page: int
    boxes: list[list[float]]
    # The boxes are pictures, which a highlight would discolour.
    is_framed: bool = False


def highlighted(path: Path, assessment: Assessment, wording: Wording) -> bytes:
    """`path` is the file that was taken as the report. Raises `Unreadable`."""
    file = report_file(assessment.findings)
    findings = by_level(assessment.findings)
    comments = [comment for finding in findings for comment in _comments(finding, file, wording)]
    # The most urgent note stands first in the margin, and the most urgent highlight is on top.
    comments.sort(key=lambda one: list(reversed(_COLOURS)).index(one.level) if one.boxes else -1)
    return isolated(_annotated, path, comments)


def page_pictures(path: Path, width: int = 900, most: int = 8) -> list[bytes]:
    """The first pages as PNG, with their highlights. Raises `Unreadable`."""
    return isolated(_pictures, path, width, most)


def _comments(finding: Finding, file: str | None, wording: Wording) -> Iterator[Comment]:
    """One for each mark in the report. With none there, one for a finding about the report."""
    source = finding.source if finding.source and finding.source.file == file else None
    level = "drafted" if finding.code == "report-drafted" else level_of(finding)
    page = (source and source.page) or 1
    marks = marks_in(finding, file)
    for mark in marks:
        text = wording.message(replace(finding, values={**finding.values, "marks": [mark]}))
        yield Comment(text, level, mark.get("page") or page, mark.get("boxes") or [])
    if stands_in(finding, file) and not marks and finding.code != "report-taken":
        boxes, is_framed = finding.values.get("boxes", []), finding.values.get("is_framed", False)
        yield Comment(wording.message(finding), level, page, boxes, bool(boxes and is_framed))


def _annotated(path: Path, comments: list[Comment]) -> bytes:
    pdf = open_pdf(path)
    notes: Counter[int] = Counter()
    for comment in comments:
        for number in sorted({int(box[0]) for box in comment.boxes}) or [comment.page]:
            page = pdf[min(number, len(pdf)) - 1]
            boxes = [box[1:] for box in comment.boxes if box[0] == number]
            if not boxes:
                notes[number] += 1
            for some in [[box] for box in boxes] if comment.is_framed else [boxes]:
                _annotate(page, comment, some, notes[number])
    copy = io.BytesIO()
    pdf.save(copy)
    return copy.getvalue()


def _annotate(page: Any, comment: Comment, boxes: list[list[float]], notes: int) -> None:
    kind = pdfium.FPDF_ANNOT_HIGHLIGHT if boxes else pdfium.FPDF_ANNOT_TEXT
    kind = pdfium.FPDF_ANNOT_SQUARE if comment.is_framed else kind
    annotation = pdfium.FPDFPage_CreateAnnot(page.raw, kind)
    if comment.is_framed:
        pdfium.FPDFAnnot_SetBorder(annotation, 0, 0, FRAME)
    for left, bottom, right, top in () if comment.is_framed else boxes:
        corners = pdfium.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
        pdfium.FPDFAnnot_AppendAttachmentPoints(annotation, corners)
    if boxes:
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        around = pdfium.FS_RECTF(min(lefts), max(tops), max(rights), min(bottoms))
    else:
        left, _, _, top = page.get_cropbox()
        top -= notes * (NOTE_SIZE + 6)
        around = pdfium.FS_RECTF(left + 6, top, left + 6 + NOTE_SIZE, top - NOTE_SIZE)
    pdfium.FPDFAnnot_SetRect(annotation, around)
    colour = _COLOURS[comment.level]
    pdfium.FPDFAnnot_SetColor(annotation, pdfium.FPDFANNOT_COLORTYPE_Color, *colour, 255)
    pdfium.FPDFAnnot_SetFlags(annotation, pdfium.FPDF_ANNOT_FLAG_PRINT)
    for key, text in ((b"Contents", comment.text), (b"T", COMMENTER)):
        wide = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
        pdfium.FPDFAnnot_SetStringValue(annotation, key, ctypes.cast(wide, pdfium.FPDF_WIDESTRING))
    pdfium.FPDFPage_CloseAnnot(annotation)


def _pictures(path: Path, width: int, most: int) -> list[bytes]:
    pdf = open_pdf(path)
    pictures = []
    for index in range(min(len(pdf), most)):
        page, picture = pdf[index], io.BytesIO()
        scale = min(width / page.get_width(), TALLEST * width / page.get_height())
        page.render(scale=scale).to_pil().save(picture, "PNG", compress_level=3)
        pictures.append(picture.getvalue())
    return pictures

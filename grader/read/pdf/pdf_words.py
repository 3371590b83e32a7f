"""The words of a PDF with their places, in the order in which they were written to the file."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from grader.errors import Unreadable
from grader.read.documents.document import tidy
from grader.read.table import Box

# What pdfium gives for a hyphen at the end of a line, and TeX's bitmap fonts for ligatures.
_SIGNS = {2: "-", 0xFFFE: "-", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"}
_BOLD = re.compile(r"bold|black|heavy|demi|medi|bx", re.IGNORECASE)
# In ems. TeX sets a sixth of an em after a comma in a formula, and no space is as narrow.
THIN_SPACE = 0.2
WIDEST_KERN = 0.3
USUAL_SIZE = 10
# The author of the comments in a highlighted copy.
COMMENTER = "grader"


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    baseline: float
    size: float
    font: str

    @property
    def is_bold(self) -> bool:
        return bool(_BOLD.search(self.font))


def open_pdf(path: Path) -> Any:
    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted") from error
        raise Unreadable("damaged", "PDF") from error


def has_our_comments(page: Any) -> bool:
    name = ctypes.create_string_buffer(64)
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        wide = ctypes.cast(name, ctypes.POINTER(pdfium.FPDF_WCHAR))
        pdfium.FPDFAnnot_GetStringValue(annotation, b"T", wide, len(name))
        pdfium.FPDFPage_CloseAnnot(annotation)
        if name.raw.startswith(f"{COMMENTER}\0".encode("utf-16-le")):
            return True
    return False


def words_on(page: Any, number: int) -> list[Word]:
    """Text that does not run from left to right, such as the name of an axis, is left out."""
    text = page.get_textpage()
    words: list[Word] = []
    for first, letters, left, right in _runs(text.raw, text.count_chars()):
        word = _word(text.raw, first, tidy(letters), number, left, right)
        if word and words and _belong_together(words[-1], word):
            last = words.pop()
            box = last.box._replace(right=word.box.right)
            words.append(replace(last, text=tidy(last.text + word.text), box=box))
        elif word:
            words.append(word)
    return words


def _runs(text: Any, count: int) -> Iterator[tuple[int, str, float, float]]:
    """Letters with no space or gap between them: the first one's index, and their extent."""
    box = pdfium.FS_RECTF()
    letters, first, left, right, bottom = "", 0, 0.0, 0.0, 0.0
    for index in range(count):
        code = pdfium.FPDFText_GetUnicode(text, index)
        letter = _SIGNS.get(code) or chr(min(code, 0x10FFFF))
        # Google Docs gives spaces and zero-width spaces the same code. The gap tells them apart.
        is_space = letter.isspace() or letter < " " or letter in "\u200b\ufeff"
        if not is_space:
            pdfium.FPDFText_GetLooseCharBox(text, index, box)
        height = box.top - box.bottom
        is_apart = box.left - right > WIDEST_KERN * height or abs(box.bottom - bottom) > height
        if letters and (is_space or is_apart or box.right < left):
            yield first, _paired(letters), left, right
            letters = ""
        if not is_space:
            if not letters:
                first, left, right, bottom = index, box.left, box.right, box.bottom
            letters += letter
            right = max(right, box.right)
    if letters:
        yield first, _paired(letters), left, right


def _paired(letters: str) -> str:
    """Letters such as the math italics come as two halves."""
    return letters.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _word(text: Any, index: int, letters: str, page: int, left: float, right: float) -> Word | None:
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    if not letters or abs(matrix.b) > abs(matrix.a) / 4:
        return None
    pdfium.FPDFText_GetCharOrigin(text, index, x, y)
    size = abs(pdfium.FPDFText_GetFontSize(text, index) * matrix.d)
    if size < 2:
        # A bitmap font keeps its scale to itself.
        size = USUAL_SIZE
    if not all(map(math.isfinite, (size, left, right, y.value))):
        return None
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    box = Box(page, left, y.value - size / 4, right, y.value + 0.85 * size)
    return Word(letters, box, y.value, round(size, 1), name.value.decode("latin-1"))


def _belong_together(first: Word, second: Word) -> bool:
    gap = (second.box.left - first.box.right) / first.size
    if abs(first.baseline - second.baseline) > first.size / 2 or not -1 < gap < THIN_SPACE:
        return False
    is_decimal = re.search(r"\d[.,]$", first.text) and second.text[0].isdigit()
    return bool(is_decimal) or (gap < 0.05 and first.size == second.size)

"""A Word file as a document. Its pages depend on the program that shows it, and are not counted."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from grader.errors import Unreadable
from grader.read.documents.document import Block, Document, kind_of_text, tidy
from grader.read.documents.sections import is_section_name
from grader.read.documents.typed_tables import with_typed_tables
from grader.read.documents.word_equations import linear
from grader.read.documents.word_length import pages_filled
from grader.read.numbers import is_numeric
from grader.read.table import Kind, Passage, table_of
from grader.settings import MEGABYTE

LARGEST_TEXT_MB = 32
WIDEST_SPAN = 64
# Word keeps a file with a password in the container of its older formats.
_OLE = b"\xd0\xcf\x11\xe0"
# Deleted and moved text, settings, and the second copy of a drawing.
_UNSEEN = ("del", "moveFrom", "pPr", "rPr", "Fallback", "txbxContent")
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ON = ("on", "1", "true")


def read(path: Path) -> Document:
    with path.open("rb") as file:
        if file.read(len(_OLE)) == _OLE:
            raise Unreadable("encrypted")
    with zipfile.ZipFile(path) as archive:
        body, names = part_of(archive, main_part(archive)), style_names(archive)
        length = pages_filled(body, _styles(archive))
    pictures = sum(1 for _ in outermost(body, ("blip", "chart", "imagedata")))
    blocks = tuple(with_typed_tables(list(_blocks(body, names))))
    return Document(blocks, pictures=pictures, length=length)


def main_part(archive: zipfile.ZipFile) -> str:
    main = next((n for n in archive.namelist() if re.fullmatch(r"word/document\d*.xml", n)), "")
    if not main:
        raise Unreadable("damaged", "word/document.xml")
    return main


def style_names(archive: zipfile.ZipFile) -> dict[str, str]:
    return {style.get("styleId", ""): _value(style, "name").lower() for style in _styles(archive)}


def _styles(archive: zipfile.ZipFile) -> Element:
    has_styles = "word/styles.xml" in archive.namelist()
    return part_of(archive, "word/styles.xml") if has_styles else Element("styles")


def part_of(archive: zipfile.ZipFile, name: str) -> Element:
    """Without namespaces, which differ between the transitional and the strict format."""
    if archive.getinfo(name).file_size > LARGEST_TEXT_MB * MEGABYTE:
        raise Unreadable("too-large", str(LARGEST_TEXT_MB))
    root = ElementTree.fromstring(archive.read(name))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return root


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "on")


def outermost(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The outermost elements of these kinds."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in ("del", "moveFrom", "Fallback"):
            yield from outermost(child, tags)


def _blocks(parent: Element, styles: dict[str, str]) -> Iterator[Block]:
    for element in outermost(parent, ("p", "tbl")):
        if element.tag == "tbl":
            yield from _table(element, styles)
            continue
        yield from passages_in(element, styles)
        for box in outermost(element, ("txbxContent",)):
            yield from _blocks(box, styles)


def passages_in(paragraph: Element, styles: dict[str, str]) -> Iterator[Passage]:
    """One for each of its lines, spaced as typed, and without its text boxes."""
    style = styles.get(_value(paragraph, "pPr/pStyle"), "")
    lines = [line for line in _text(paragraph).split("\n") if line.strip()]
    if lines and kind_of_text(tidy(lines[0])) == "prompt":
        lines = [" ".join(lines)]
    for line in lines if not style.startswith("toc") else ():
        yield Passage(line, _kind(tidy(line), paragraph, style))


def _text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    if element.tag in _UNSEEN or _value(element, "rPr/vanish") in _ON:
        return ""
    if element.tag == "oMath":
        return linear(element)
    inside = [_text(child) for child in element]
    if element.tag == "oMathPara":
        return " ".join(inside)
    is_raised = _value(element, "rPr/vertAlign") == "superscript"
    return "^" * is_raised + _SIGNS.get(element.tag, "") + "".join(inside)


def _kind(text: str, paragraph: Element, style: str) -> Kind:
    if (kind := kind_of_text(text)) != "text":
        return kind
    if "caption" in style:
        return "caption"
    runs = [run for run in paragraph.iter("r") if _text(run).strip()]
    is_bold = all(_value(run, "rPr/b") in _ON for run in runs)
    looks_like_one = (
        is_bold and len(text) < 60 and "\t" not in _text(paragraph).strip("\t0123456789. ")
    )
    is_heading = style.startswith(("heading", "title")) or is_section_name(text)
    return "heading" if is_heading or (looks_like_one and not text.endswith(".")) else "text"


def _table(table: Element, styles: dict[str, str]) -> Iterator[Block]:
    rows: list[list[Passage]] = []
    for row in outermost(table, ("tr",)):
        cells = [Passage("")] * _count(row, "trPr/gridBefore", 0)
        for cell in outermost(row, ("tc",)):
            own = Passage(tidy(" ".join(map(_text, cell.iter("p")))))
            is_merged = _value(cell, "tcPr/vMerge") in ("on", "continue")
            if is_merged and rows and len(cells) < len(rows[-1]):
                above = rows[-1][len(cells)]
                own = own if is_numeric(above.text) else above
            again = Passage("") if is_numeric(own.text) else own
            cells += [own] + [again] * (_count(cell, "tcPr/gridSpan", 1) - 1)
        rows.append(cells)
    is_nested = table.find(".//tbl") is not None
    if is_nested or not any(is_numeric(cell.text) for row in rows for cell in row):
        # It is there for the layout: two columns of text, or pictures side by side.
        yield from _blocks(table, styles)
    else:
        yield table_of(rows)


def _count(element: Element, path: str, default: int) -> int:
    value = _value(element, path)
    return min(int(value), WIDEST_SPAN) if value.isdecimal() else default

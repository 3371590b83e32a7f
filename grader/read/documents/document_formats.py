"""Reading a document in any of the formats that reports come in."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from grader.errors import Unreadable
from grader.isolation import isolated
from grader.read.documents.document import Document
from grader.read.documents.table_parts import assembled
from grader.read.pictures.graphic import Graphic
from grader.settings import MEGABYTE

LARGEST_FILE_MB = 100
# About 40 full pages in two columns.
MOST_LETTERS = 300_000
MOST_BLOCKS = 10_000
# Best first: only a PDF has pages, and places to highlight.
_READERS = {
    ".pdf": "pdf.pdf_file",
    ".docx": "documents.word_file",
    ".md": "documents.markdown_file",
}
_GRAPHICS_READERS = {".pdf": "pdf_graphics", ".docx": "word_graphics", ".md": "markdown_graphics"}
SUFFIXES = tuple(_READERS)


def read_document(path: Path, suffix: str = "") -> Document:
    """Parsed in a limited child process, as `suffix` if given. Raises `Unreadable`."""
    suffix, size = suffix or path.suffix.lower(), path.stat().st_size
    if suffix not in _READERS:
        raise Unreadable("unknown-format", suffix)
    if size > LARGEST_FILE_MB * MEGABYTE:
        raise Unreadable("too-large", str(LARGEST_FILE_MB))
    if not size:
        raise Unreadable("empty")
    # Imported here and not in the child, so that a class pays for the import once.
    return isolated(_read, import_module(f"grader.read.{_READERS[suffix]}").read, path)


def read_graphics(path: Path, suffix: str, document: Document) -> list[Graphic]:
    """The pictures of a document that has been read. Raises `Unreadable`.

    They get a child process of their own, so that a bad picture does not cost the text.
    """
    reader = import_module(f"grader.read.pictures.{_GRAPHICS_READERS[suffix]}")
    return isolated(reader.read, path, document)  # type: ignore[no-any-return]


def _read(reader: Callable[[Path], Document], path: Path) -> Document:
    document = reader(path)
    if not document.blocks:
        raise Unreadable("scanned" if document.pictures else "empty")
    if len(document.text) > MOST_LETTERS or len(document.blocks) > MOST_BLOCKS:
        raise Unreadable("too-much-text", str(MOST_LETTERS))
    return replace(document, blocks=assembled(document.blocks))

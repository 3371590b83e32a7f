"""A document in the form that every other file is read into: arrays, and lines of words."""

from dataclasses import replace

from grader.read.arrays import Contents
from grader.read.documents.document import CAPTION, Document
from grader.read.documents.sections import with_sections
from grader.read.grids import arrays_in
from grader.read.table import Passage, Table


def contents_of(document: Document) -> Contents:
    """Without the list of references, and the prompts that a draft came with."""
    contents = Contents()
    for block, section, _ in with_sections(document):
        if isinstance(block, Table):
            name, title = _name_and_title(block, contents.lines)
            arrays = arrays_in(block, name, title)
            contents.variables.extend(replace(a, lines_before=len(contents.lines)) for a in arrays)
        elif block.kind != "prompt" and section != "references":
            contents.lines.append(block)
    return contents


def _name_and_title(table: Table, before: list[Passage]) -> tuple[str, str]:
    """With no caption, the sentence that leads up to the table serves."""
    if table.caption:
        named = CAPTION.match(table.caption.text)
        return named[0] if named else "", table.caption.text[named.end() if named else 0 :]
    is_led_up_to = before and before[-1].kind in ("text", "heading")
    return "", before[-1].text.rpartition(". ")[2] if is_led_up_to else ""

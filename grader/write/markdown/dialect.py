"""The Markdown that documents are written in: CommonMark, tables, formulas and references."""

import re
import unicodedata
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath.index import math_inline_dollar

from grader.errors import Unreadable
from grader.read.text import decode
from grader.wording import WordedError

MOST_BYTES = 100_000
MOST_NESTING = 20
# A formula or a comment that is not closed within this many lines is read as text.
MOST_FENCED_LINES = 200
LABEL = r"(?:fig|tbl|eq):\w+(?:-\w+)*"
_REFERENCE = re.compile(f"@({LABEL})")
_AFTER_FORMULA = re.compile(rf"\s*(?:\{{\s*#({LABEL})\s*\}})?\s*")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


def read_source(path: Path) -> str:
    """The text of a Markdown file, whatever editor saved it."""
    if path.stat().st_size > MOST_BYTES:
        raise WordedError("document.too-large", name=path.name, most=MOST_BYTES // 1000)
    try:
        text = decode(path.read_bytes())
    except Unreadable as error:
        raise WordedError("document.not-text", name=path.name) from error
    return re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")


def printable(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text))


def escape(text: object) -> str:
    """Somebody's text as one line of Markdown that shows just that text."""
    line = printable(" ".join(str(text).split()))
    line = re.sub(r"[\\`*_\[\]<>|$@#&~{}]|^[-+=]", r"\\\g<0>", line)
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", line)


def parser(quotes: str) -> MarkdownIt:
    """Raw HTML is text in this preset. `quotes` is the language's four quotation marks."""
    options = {"typographer": True, "quotes": quotes, "maxNesting": MOST_NESTING}
    markdown = MarkdownIt("js-default", options).disable("replacements")
    interrupts = ["paragraph", "blockquote", "list"]
    markdown.block.ruler.before("table", "equation", _equation, {"alt": interrupts})
    markdown.block.ruler.before("table", "comment", _comment, {"alt": interrupts})
    dollars = math_inline_dollar(allow_space=True, allow_digits=True, allow_double=True)
    markdown.inline.ruler.before("escape", "math", dollars)
    markdown.inline.ruler.before("escape", "reference", _reference)
    markdown.inline.ruler.before("escape", "comment", _inline_comment)
    # Nothing is ever fetched, so an address needs no vetting here and is kept for the message.
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]
    return markdown


def _fenced(
    state: StateBlock, start: int, end: int, opening: str, closing: str, blanks: bool
) -> tuple[str, str, int] | None:
    """What stands between two marks, the rest of the last line, and the next line's number."""
    if not state.src.startswith(opening, state.bMarks[start] + state.tShift[start]):
        return None
    lines: list[str] = []
    for number in range(start, min(end, start + MOST_FENCED_LINES)):
        line = state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]
        inside, closed, rest = (line if lines else line[len(opening) :]).partition(closing)
        lines.append(inside)
        if closed:
            return "\n".join(lines), rest, number + 1
        if not line and not blanks:
            break
    return None


def _equation(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _fenced(state, start, end, "$$", "$$", blanks=False)
    if not found or not (after := _AFTER_FORMULA.fullmatch(found[1])):
        return False
    if not silent:
        token = state.push("equation", "", 0)
        token.content, token.info, token.map = found[0], after[1] or "", [start, found[2]]
        state.line = found[2]
    return True


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _fenced(state, start, end, "<!--", "-->", blanks=True)
    if not found or found[1].strip():
        return False
    if not silent:
        state.line = found[2]
    return True


def _inline_comment(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("<!--", state.pos):
        return False
    end = state.src.find("-->", state.pos, state.posMax)
    if end < 0:
        return False
    if not silent:
        state.push("comment", "", 0).content = state.src[state.pos : end]
    state.pos = end + len("-->")
    return True


def _reference(state: StateInline, silent: bool) -> bool:
    if not (found := _REFERENCE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("reference", "", 0).content = found[1]
    state.pos = found.end()
    return True

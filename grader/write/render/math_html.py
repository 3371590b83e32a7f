"""Formulas for the PDF: as text where that is enough, so that it can be selected, else drawn."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from grader.cache import Arrays, cached, code_version
from grader.write.markdown.formulas import mathml

_RELATIONS = "=<>≤≥≠≈∈∉→⊂⊆"
_OPERATIONS = "+−×·⋅±"
# What the text's own font has, and sets at its normal size.
_PLAIN = re.compile(rf"[\w{_RELATIONS}{_OPERATIONS}()\[\]{{}}|‖.,:;!/%…′∞⊤ \u00a0]*")
# Formulas are drawn at this size, and scaled by the text around them.
_SIZE = 100
# The font of drawn formulas has taller letters than the text's.
_SCALE = 0.96


@dataclass(frozen=True)
class Drawn:
    """Lengths are in em. `depth` is how far it reaches below the baseline."""

    svg: bytes
    width: float
    height: float
    depth: float


class _NeedsDrawing(Exception):
    pass


def as_text(tex: str) -> str | None:
    """HTML for a formula of letters, numbers and one level of indices."""
    if re.search(r"\\(math(?!bb)|bold|text[bit]|not\b)", tex):
        return None
    try:
        return _row(mathml(tex), in_index=False)
    except _NeedsDrawing:
        return None


def _row(parent: ElementTree.Element, in_index: bool) -> str:
    parts, follows_operand = [], False
    for element in parent:
        sign = element.text if element.tag in ("mo", "mi") and element.text else "?"
        part = _element(element, in_index)
        if not in_index and sign in _RELATIONS:
            part = f"\u00a0{part}\u00a0"
        elif not in_index and sign in _OPERATIONS and follows_operand:
            part = f"\u202f{part}\u202f"
        elif (not in_index and sign == "," and len(parent) > 1) or len(sign) > 1:
            part += "\u202f"
        parts.append(part)
        follows_operand = sign not in f"{_RELATIONS}{_OPERATIONS}([,"
    return "".join(parts)


def _element(element: ElementTree.Element, in_index: bool) -> str:
    text = element.text or ""
    if element.tag == "mrow":
        return _row(element, in_index)
    if element.tag in ("msub", "msup") and not in_index:
        tag = element.tag[1:]
        return f"{_element(element[0], False)}<{tag}>{_element(element[1], True)}</{tag}>"
    if element.tag == "msubsup" and not in_index:
        # The shorter index takes no width, so that the other starts at the same place.
        indices = sorted(zip(("sub", "sup"), element[1:], strict=True), key=lambda i: _length(i[1]))
        (short, first), (long, second) = ((tag, _element(index, True)) for tag, index in indices)
        stack = f'<{short} class="stacked">{first}</{short}><{long}>{second}</{long}>'
        return _element(element[0], False) + stack
    is_plain = _PLAIN.fullmatch(text) and all(ord(sign) <= 0xFFFF for sign in text)
    if element.tag not in ("mi", "mn", "mo", "mtext") or not is_plain or element.get("minsize"):
        raise _NeedsDrawing
    is_variable = element.tag == "mi" and re.fullmatch("[a-zA-Zåäöα-ω]", text)
    return f"<i>{text}</i>" if is_variable else escape(text)


def _length(element: ElementTree.Element) -> int:
    return len("".join(element.itertext()))


@lru_cache(maxsize=512)
def drawn(tex: str, display: bool) -> Drawn | None:
    """None if it cannot be drawn. Cached on disk, since loading the font takes the most time."""
    library = find_spec("ziamath")
    assert library and library.origin
    ours = code_version("grader.write.render", "grader.write.markdown")
    version = f"{Path(library.origin).stat().st_mtime} {ours}"

    def compute() -> Arrays:
        return {"svg": np.array(_svg(tex, display).encode())}

    svg = cached(f"formula {version} {display} {tex}", compute)["svg"].item()
    if not (box := re.search(rb'viewBox="([^"]*)"', svg)):
        return None
    _, top, width, height = (float(length) * _SCALE / _SIZE for length in box[1].split())
    return Drawn(svg, width, height, top + height)


def _svg(tex: str, display: bool) -> str:
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False
    config.precision = 1
    try:
        return str(Latex(tex, size=_SIZE, inline=not display).svg())
    except Exception:
        return ""

"""Word's equations (OMML) as a line of text, such as `r_i = ‖b − B_i B_i^T b‖_2`."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

# What needs no brackets round it: a number, a word, one sign, or what has them already.
_SIMPLE = re.compile(r"[\d.,]+|[^\W_]+|.|\([^()]*\)|‖[^‖]*‖(?:[_^]\w)*|[^\W_][_^]\w")
# Keeps a raised or lowered letter from running into the next one, and adds no other space.
_AFTER_SCRIPT = "\0"
_UNSEEN = ("del", "moveFrom")


def linear(equation: Element) -> str:
    """Takes an `oMath` element whose tags have lost their namespaces."""
    return _spaced(_text(equation))


def _spaced(text: str) -> str:
    return re.sub(rf"{_AFTER_SCRIPT}+(?=[^\W_])", " ", text).replace(_AFTER_SCRIPT, "")


def _text(element: Element | None) -> str:
    if element is None or element.tag in _UNSEEN or element.tag.endswith("Pr"):
        return ""
    if element.tag == "t":
        return element.text or ""
    if element.tag in _FORMS:
        return _FORMS[element.tag](element)
    return "".join(map(_text, element))


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"{element.tag}Pr/{name}")
    return default if found is None else found.get("val", "")


def _grouped(element: Element, part: str) -> str:
    text = _spaced(_text(element.find(part))).strip()
    return text if not text or _SIMPLE.fullmatch(text) else f"({text})"


def _scripts(element: Element, lower: str = "sub", upper: str = "sup") -> str:
    parts = (("_", _grouped(element, lower)), ("^", _grouped(element, upper)))
    return "".join(sign + text for sign, text in parts if text) + _AFTER_SCRIPT


def _base(element: Element) -> str:
    return _text(element.find("e"))


def _listed(element: Element, part: str, separator: str) -> str:
    return separator.join(map(_text, element.findall(part)))


def _bracketed(element: Element) -> str:
    inside = _listed(element, "e", _setting(element, "sepChr", "|"))
    return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")


_FORMS: dict[str, Callable[[Element], str]] = {
    "f": lambda e: f"{_grouped(e, 'num')}/{_grouped(e, 'den')}{_AFTER_SCRIPT}",
    **dict.fromkeys(("sSub", "sSup", "sSubSup"), lambda e: _base(e) + _scripts(e)),
    "sPre": lambda e: _scripts(e) + _base(e),
    "limLow": lambda e: _base(e) + _scripts(e, lower="lim"),
    "limUpp": lambda e: _base(e) + _scripts(e, upper="lim"),
    "nary": lambda e: f"{_setting(e, 'chr', '∫')}{_scripts(e)} {_base(e)}",
    "rad": lambda e: f"{_grouped(e, 'deg')}√{_grouped(e, 'e')}{_AFTER_SCRIPT}",
    "func": lambda e: f"{_text(e.find('fName'))} {_base(e)}",
    "acc": lambda e: _grouped(e, "e") + _setting(e, "chr", "\u0302"),
    "bar": lambda e: _grouped(e, "e") + "\u0305",
    "d": _bracketed,
    "m": lambda e: _listed(e, "mr", "; "),
    "mr": lambda e: _listed(e, "e", ", "),
    "eqArr": lambda e: _listed(e, "e", "; ").replace("&", "").replace("#", " "),
}

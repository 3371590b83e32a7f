"""Which formulas a document may hold: those that its PDF, Word and LaTeX can all set."""

import re
from functools import cache, lru_cache
from xml.etree import ElementTree

from grader.errors import Unreadable
from grader.wording import TEMPLATES

MOST_CHARACTERS = 2000
MOST_NESTING = 15
ENVIRONMENTS = ("matrix", "pmatrix", "bmatrix", "vmatrix", "Vmatrix", "cases", "aligned", "array")
# Shorthands that people bring from other editors, and that LaTeX itself lacks.
_SHORTHANDS = {
    "R": r"\mathbb{R}",
    "lt": "<",
    "gt": ">",
    "bm": r"\boldsymbol",
    **{
        name: rf"\operatorname{{{name}}}"
        for name in ("argmin", "argmax", "rank", "diag", "span", "tr")
    },
}
_TOKEN = re.compile(r"\\(?:begin|end) *\{[^{}]*\}|\\[a-zA-Z]+|\\.?|.")
_TEXT = re.compile(r"\\(?:text[a-z]*|mbox) *\{([^{}]*)\}")
_DELIMITER = r"[()\[\]|./<>]|\\[{}|]|\\[lr]?(?:angle|floor|ceil|[vV]ert|brace)|\\backslash"
# A size without a bracket after it, or limits on something that is no operator.
_MISPLACED = re.compile(
    rf"(\\(?:left|right|middle|[bB]igg?[lr]?))(?![a-zA-Z])(?! ?(?:{_DELIMITER}))"
    r"|(?:^|[^\\a-zA-Z ]|(?<![\\a-zA-Z])[a-zA-Z]+)(?<!\}) ?\\limits"
)
# The innermost environments.
_GRID = re.compile(r"\\begin ?\{(\w+)\} ?(\{[lcr| ]*\})?((?:(?!\\begin).)*?)\\end")
_ARGUMENTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2, "msubsup": 3}


@cache
def commands() -> tuple[str, ...]:
    """None of them defines anything or reads a file, so a formula stays a formula in LaTeX."""
    return tuple((TEMPLATES / "documents" / "tex-commands.txt").read_text().split())


def checked(source: str, decimal_comma: bool = False) -> str:
    """The formula as LaTeX, or `Unreadable` with a reason under [document.formula]."""
    if len(source) > MOST_CHARACTERS:
        raise Unreadable("too-long", str(MOST_CHARACTERS))
    tex = re.sub(r"\\\\|\\([a-zA-Z]+)", lambda m: _SHORTHANDS.get(m[1], m[0]), source)
    tex = " ".join(re.sub(r"(?<!\\)([%#])", r"\\\1", tex).replace("||", r"\|").split())
    tex = re.sub(r"(\\(?:begin|end)) ?\{align\*?\}", r"\1{aligned}", tex)
    if decimal_comma:
        tex = re.sub(r"(?<![\d,])(\d+),(\d+)(?![,\d])", r"\1{,}\2", tex)
    _check_tokens(tex)
    if misplaced := _MISPLACED.search(tex):
        raise Unreadable("misplaced", misplaced[1] or r"\limits")
    for name, columns, rows in _GRID.findall(tex):
        most = {"cases": 2, "array": len(re.findall("[lcr]", columns)), "aligned": 99}.get(name, 10)
        if any(len(re.findall(r"(?<!\\)&", row)) >= most for row in rows.split("\\\\")):
            raise Unreadable("columns", name)
    for words in _TEXT.findall(tex):
        if sign := re.search(r"\\[a-zA-Z]+|(?<!\\)[_^&]", words):
            raise Unreadable("in-text", sign[0])
    for element in mathml(tex).iter():
        if len(element) < _ARGUMENTS.get(element.tag, 0):
            raise Unreadable("incomplete")
    return tex


@lru_cache(maxsize=512)
def mathml(tex: str) -> ElementTree.Element:
    from latex2mathml.converter import convert

    try:
        # Its own text is left unescaped, so the signs of XML are kept out of it.
        safe = _TEXT.sub(lambda words: re.sub("[<>&]", "?", words[0]), tex)
        markup = convert(safe).replace("<mi>&</mi>", "")
        return ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", markup))
    except Exception as error:
        raise Unreadable("double" if "Double" in type(error).__name__ else "incomplete") from error


def _check_tokens(tex: str) -> None:
    if "^^" in tex or "__" in tex:
        raise Unreadable("double")
    opened: list[str] = []
    for token in _TOKEN.findall(tex):
        environment = re.fullmatch(r"\\(begin|end) *\{(.*)\}", token)
        if environment and environment[2] not in ENVIRONMENTS:
            raise Unreadable("unknown", token)
        if token in ("{", r"\left") or (environment and environment[1] == "begin"):
            opened.append(token.replace(" ", ""))
            if len(opened) > MOST_NESTING:
                raise Unreadable("too-nested", str(MOST_NESTING))
        elif token in ("}", r"\right") or environment:
            opening = token.replace(" ", "").replace(r"\end", r"\begin")
            if not opened or opened.pop() != {"}": "{", r"\right": r"\left"}.get(token, opening):
                raise Unreadable("unpaired", token)
        else:
            _check_single(token, in_rows=bool(opened) and opened[-1].startswith(r"\begin"))
    if opened:
        raise Unreadable("unpaired", opened[-1])


def _check_single(token: str, in_rows: bool) -> None:
    if token in ("&", "\\\\"):
        if not in_rows:
            raise Unreadable("rows", token)
    elif token in ("$", r"\begin", r"\end"):
        raise Unreadable("unpaired", token)
    elif token.startswith("\\") and token[1:] not in (*commands(), *",;:! {}|%#&_$"):
        raise Unreadable("unknown", token)

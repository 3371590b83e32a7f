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
# A size without a bracket after it, or an array that does not say what columns it has.
_MISPLACED = re.compile(
    rf"\\(?:left|right|middle|[bB]igg?[lr]?)(?![a-zA-Z])(?! ?(?:{_DELIMITER}))"
    r"|\\begin ?\{array\}(?! ?\{[lcr| ]+\})"
)
# The innermost environments.
_GRID = re.compile(r"\\begin ?\{(\w+)\} ?(\{[lcr| ]*\})?((?:(?!\\begin).)*?)\\end")
_TWO_ARGUMENTS = re.compile(r"\\(?:[dt]?frac|binom|overset|underset|stackrel)")
_ONE_ARGUMENT = re.compile(
    r"[_^]|\\(?:math\w+|text(?:..)?|mbox|boldsymbol|operatorname|sqrt|substack|(?:wide)?hat|bar"
    r"|(?:wide)?tilde|vec|d?dot|check|(?:over|under)(?:line|brace)|overrightarrow)"
)
_NO_ARGUMENT = re.compile(
    r"[_^'&}]|\\(?:\\|limits|left|middle|right|not|[bB]igg?[lr]?|begin.*|end.*)|"
)
_OPERATOR = re.compile(
    r"\\(?:sum|prod|[io]?int|big(?:cup|cap|oplus)|min|max|lim|sup|inf|operatorname|mathop)\b"
)
_COMMAND = re.compile(r"\\\\|\\([a-zA-Z]+)")
_DECIMAL_COMMA = re.compile(r"(?<![\d,])(\d+),(\d+)(?![,\d])")
_NOT_FOR_TEXT = re.compile(r"\\[a-zA-Z]+|(?<!\\)[_^&]")
# An array says itself how many it has.
_MOST_COLUMNS = {"cases": 2, "aligned": 99}
_MOST_MATRIX_COLUMNS = 10


@cache
def commands() -> tuple[str, ...]:
    """None of them defines anything or reads a file, so a formula stays a formula in LaTeX."""
    return tuple((TEMPLATES / "documents" / "tex-commands.txt").read_text().split())


def checked(source: str, decimal_comma: bool = False) -> str:
    """The formula as LaTeX, or `Unreadable` with a reason under [document.formula]."""
    if len(source) > MOST_CHARACTERS:
        raise Unreadable("too-long", str(MOST_CHARACTERS))
    tex = _COMMAND.sub(lambda m: _SHORTHANDS.get(m[1], m[0]), source)
    tex = " ".join(re.sub(r"(?<!\\)([%#])", r"\\\1", tex).replace("||", r"\|").split())
    tex = re.sub(r"(\\(?:begin|end)) ?\{align\*?\}", r"\1{aligned}", tex)
    tex = re.sub("' (?=['^])", "'", tex)
    if decimal_comma:
        tex = _DECIMAL_COMMA.sub(r"\1{,}\2", tex)
    _check_tokens(tex)
    if misplaced := _MISPLACED.search(tex):
        raise Unreadable("misplaced", misplaced[0])
    for name, columns, rows in _GRID.findall(tex):
        stated = len(re.findall("[lcr]", columns))
        most = stated if name == "array" else _MOST_COLUMNS.get(name, _MOST_MATRIX_COLUMNS)
        if any(len(re.findall(r"(?<!\\)&", row)) >= most for row in rows.split("\\\\")):
            raise Unreadable("columns", name)
    for words in _TEXT.findall(tex):
        if sign := _NOT_FOR_TEXT.search(words):
            raise Unreadable("in-text", sign[0])
    tex = _with_braces(_TOKEN.findall(tex)[::-1])
    mathml(tex)
    return tex


def _with_braces(tokens: list[str], closing: str = "") -> str:
    """Every argument in braces: LaTeX refuses x_\\max, which editors' previews accept.

    `tokens` is a stack, and is used up to the next `closing`.
    """
    parts: list[str] = []
    scripts = ""
    while tokens and tokens[-1] != closing:
        token = tokens[-1]
        if token == r"\limits":
            previous = next((part for part in reversed(parts) if part != " "), "")
            if not _OPERATOR.match(previous):
                raise Unreadable("misplaced", token)
        if token in scripts or (token == "'" and "^" in scripts):
            raise Unreadable("double")
        if token in ("^", "_"):
            scripts += token
        elif token not in (" ", "'"):
            scripts = ""
        parts.append(_with_arguments(tokens))
    del tokens[-1:]
    return "".join(parts)


def _with_arguments(tokens: list[str], depth: int = 0) -> str:
    if depth > MOST_NESTING:
        raise Unreadable("too-nested", str(MOST_NESTING))
    text = token = tokens.pop()
    if token == "{":
        return "{" + _with_braces(tokens, "}") + "}"
    if token == r"\sqrt" and "".join(tokens[-2:]).rstrip().endswith("["):
        text += _with_braces(tokens, "]") + "]"
    for _ in range(2 if _TWO_ARGUMENTS.fullmatch(token) else bool(_ONE_ARGUMENT.fullmatch(token))):
        if tokens and tokens[-1] == " ":
            tokens.pop()
        if _NO_ARGUMENT.fullmatch("".join(tokens[-1:])):
            raise Unreadable("incomplete")
        argument = _with_arguments(tokens, depth + 1)
        text += argument if argument.startswith("{") else "{" + argument + "}"
    return text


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
            _check_single(token, "".join(opened[-1:]))
    if opened:
        raise Unreadable("unpaired", opened[-1])


def _check_single(token: str, within: str) -> None:
    if token in ("&", "\\\\"):
        if not within.startswith(r"\begin"):
            raise Unreadable("rows", token)
    elif token == r"\middle" and within != r"\left":
        raise Unreadable("misplaced", token)
    elif token in ("$", r"\begin", r"\end"):
        raise Unreadable("unpaired", token)
    elif token.startswith("\\") and token[1:] not in (*commands(), *",;:! {}|%#&_$"):
        raise Unreadable("unknown", token)

"""Numbers as people and programs write them, with the precision that they were written in."""

import math
import re
from typing import NamedTuple

_NUMBER = re.compile(
    r"""(?<![\w.,^])
    (?P<whole>(?:[1-9]\d?[ \u00a0\u202f]\d{3}|\d{3}[ \u00a0\u202f]000)(?![\d]|[.,]0*[1-9]|\ ?%)
        |\d{1,30}|(?=\.\d))
    (?:[.,](?P<decimals>\d{1,60})(?![,.]?\d))?
    (?:[eE](?P<exponent>[-+]?\d{1,3}))?(?!\d)
    (?P<percent>\s?(?:%|procent\b|per\ ?cent\b))?""",
    re.VERBOSE,
)
_THOUSANDS_COMMA = re.compile(r"[1-9],\d{3}|[1-9]\d,000")
# In "Siffra 5 145 rätt" the space parts two numbers.
_CLASS_BEFORE = re.compile(r"(?:siffra|digit|klass|class):? $", re.IGNORECASE)
_BETWEEN_NUMBERS = re.compile(
    r"[\s/()\[\]|;,=*†~≈±:.-]|\b(?:av|of|out|st|rätt|fel|right|wrong|korrekta?|correct|errors?)\b"
)
_TIME = re.compile(r"(?<=\d) ?(?:m?s|sek\w*|sec\w*|min\w*|h)\b")
_NO_VALUE = ("nan", "na", "n/a", "#n/a", "inf", "-inf", "<missing>", "-", "–", "—", "−", "·")
TRUTH_WORDS = {"true": 1.0, "sant": 1.0, "false": 0.0, "falskt": 0.0}
_WORDS = TRUTH_WORDS | dict.fromkeys(_NO_VALUE, math.nan)


class Number(NamedTuple):
    """`step` is the value of the last digit. `start` and `end` are its place in its text."""

    value: float
    step: float
    percent: bool = False
    start: int = 0
    end: int = 0

    @property
    def is_whole(self) -> bool:
        return not self.percent and self.value.is_integer()


def numbers_in(text: str, thousands_comma: bool = True) -> list[Number]:
    """Every number in running text, without its sign.

    >>> [number.value for number in numbers_in("1 876 av 2,007 (93,5 %)")]
    [1876.0, 2007.0, 93.5]
    """
    numbers, at = [], 0
    while found := _NUMBER.search(text, at):
        if " " in found["whole"] and _CLASS_BEFORE.search(
            text, max(at, found.start() - 9), found.start()
        ):
            found = _NUMBER.match(text, found.start(), text.index(" ", found.start())) or found
        number, at = _number(found), found.end()
        if thousands_comma and _THOUSANDS_COMMA.fullmatch(found[0]):
            number = number._replace(value=float(found[0].replace(",", "")), step=1.0)
        numbers.append(number)
    return numbers


def parse_number(text: str) -> Number | None:
    """A whole cell as one number. A comma is a decimal comma.

    >>> parse_number("-93,47 %")[:3]
    (-93.47, 0.01, True)
    """
    if len(text) < 16 and text.isascii() and text.isdecimal():
        return Number(float(text), 1.0, end=len(text))
    signed = text.strip().removeprefix("'")
    digits = signed[1:] if signed.startswith(("-", "+", "−")) else signed
    # numpy prints 93.0 as "93." and 1e-5 as "1.e-05".
    found = _NUMBER.fullmatch(re.sub(r"(?<=\d)\.(?=e|$)", "", digits)) if len(text) < 100 else None
    if not found:
        value = _WORDS.get(signed.lower())
        return None if value is None else Number(value, 1.0)
    number = _number(found)._replace(end=len(text))
    return number._replace(value=-number.value) if signed[0] in "-−" else number


def numbers_of_cell(text: str, thousands_comma: bool) -> list[Number]:
    """Those of a cell such as 353, 353/6 or 353 av 359 (98,3 %). A time or a spread is NaN."""
    if (number := parse_number(text)) and not (thousands_comma and _THOUSANDS_COMMA.match(text)):
        return [number]
    if not is_numeric(text) or re.fullmatch(r"\d ?- ?\d", text):
        return []
    is_other = _TIME.search(text.lower()) or re.search(r"±|\d ?[-:] ?\d", text)
    return [Number(math.nan, 1.0)] if is_other else numbers_in(text, thousands_comma)


def has_thousands_commas(texts: list[str]) -> bool:
    """Whether 1,876 is a count among these cells: no other comma in them is a decimal one."""
    with_comma = [found for text in texts for found in re.findall(r"\d+,\d+", text)]
    return all(map(_THOUSANDS_COMMA.fullmatch, with_comma))


def is_numeric(text: str) -> bool:
    """Whether a cell is only numbers: 353, 353/6, 353 av 359 (98,3 %) or 0.4 s."""
    if len(text) > 60:
        return False
    rest, count = _NUMBER.subn(" ", _TIME.sub("", text.lower()))
    return count > 0 and not _BETWEEN_NUMBERS.sub("", rest)


def is_blank(text: str) -> bool:
    return text.lower() in ("", ".", "x", *_NO_VALUE)


def stored_step(value: float) -> float:
    """The precision of a stored number: one that is short in decimal may have been rounded."""
    decimals = len(f"{value:.9f}".rstrip("0").partition(".")[2])
    return 10.0**-decimals if decimals < 7 else 0.0


def _number(found: re.Match[str]) -> Number:
    decimals, exponent = found["decimals"] or "", int(found["exponent"] or 0)
    value = float(f"{''.join(found['whole'].split())}.{decimals}0e{exponent}")
    step = float(f"1e{exponent - len(decimals)}")
    return Number(value, step, bool(found["percent"]), *found.span())

"""Numbers as people and programs write them, with the precision that they were written in."""

import math
import re
from typing import NamedTuple

_NUMBER = re.compile(
    r"""\s*'?
    (?P<sign>[-+−]?)
    (?P<whole>\d{1,3}(?:[ \u00a0\u202f]\d{3})+|\d{0,30})
    (?:[.,](?P<decimals>\d{0,60}))?
    (?:[eE](?P<exponent>[-+]?\d{1,3}))?
    \s*(?P<percent>%?)\s*""",
    re.VERBOSE,
)
_WORDS = {"true": 1.0, "sant": 1.0, "false": 0.0, "falskt": 0.0}
_WORDS |= dict.fromkeys(("nan", "na", "n/a", "#n/a", "inf", "-inf", "<missing>"), math.nan)


class Number(NamedTuple):
    value: float
    # The value of the last digit.
    step: float
    percent: bool = False


def parse_number(text: str) -> Number | None:
    """A whole cell as a number. A comma is a decimal comma.

    >>> parse_number("93,47 %")
    Number(value=93.47, step=0.01, percent=True)
    """
    if len(text) < 16 and text.isascii() and text.isdecimal():
        return Number(float(text), 1.0)
    found = _NUMBER.fullmatch(text) if len(text) < 100 else None
    if not found or not (found["whole"] or found["decimals"]):
        value = _WORDS.get(text.strip().lower())
        return None if value is None else Number(value, 1.0)
    decimals, exponent = found["decimals"] or "", int(found["exponent"] or 0)
    sign = "-" if found["sign"] in ("-", "−") else ""
    value = float(f"{sign}{''.join(found['whole'].split())}.{decimals}0e{exponent}")
    return Number(value, float(f"1e{exponent - len(decimals)}"), bool(found["percent"]))


def stored_step(value: float) -> float:
    """The precision of a stored number: one that is short in decimal may have been rounded."""
    decimals = len(f"{value:.9f}".rstrip("0").partition(".")[2])
    return 10.0**-decimals if decimals < 7 else 0.0

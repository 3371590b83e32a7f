"""Text files: delimited tables, Octave's own format, and anything that was printed."""

import csv
import re
from pathlib import Path

import charset_normalizer

from grader.errors import Unreadable
from grader.readers.grids import tables_in
from grader.readers.numbers import parse_number
from grader.readers.octave_text import read_octave_text
from grader.readers.printed import read_printed
from grader.readers.variables import Contents

SAMPLED_LINES = 200


def decode(data: bytes) -> str:
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise Unreadable("not-text")
    return str(text)


def read(path: Path) -> Contents:
    text = decode(path.read_bytes())
    if not text.strip():
        raise Unreadable("empty")
    if re.search(r"^# name: .*\r?\n# type: ", text, re.MULTILINE):
        return read_octave_text(text)
    lines = text.splitlines()
    if delimiter := _delimiter([line for line in lines if line.strip()][:SAMPLED_LINES]):
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        return Contents(tables_in(rows, "", first_line=1))
    return read_printed(text)


def _delimiter(lines: list[str]) -> str | None:
    """The sign that parts most lines with digits into cells, of which some are numbers.

    csv.Sniffer would split a column of decimal commas.
    """
    with_digits = [line for line in lines if re.search(r"\d", line)]
    for delimiter in ";\t|,":
        rows = list(csv.reader(with_digits, delimiter=delimiter, skipinitialspace=True))
        parted = [row for row in rows if len(row) > 1 and any(map(parse_number, row))]
        if 2 * len(parted) > len(rows) or (parted and 2 * len(parted) >= len(rows) - 1):
            return None if delimiter == "," and _are_decimal_commas(lines) else delimiter
    return None


def _are_decimal_commas(lines: list[str]) -> bool:
    """Whether 93,47 is one number. 3,5 can as well be an answer and a prediction."""
    if any(re.search(r"\d,\d+\s*%|\d,\d+ +\d+,\d", line) and ",," not in line for line in lines):
        return not any(re.search(r"\d\.\d|\",|,\"|^\d+,\d+,", line) for line in lines)
    numeric = [line.strip() for line in lines if parse_number(line.replace(",", "", 1))]
    words = [line for line in lines if line.strip() not in numeric]
    pairs = [line.split(",") for line in numeric if "," in line]
    if not pairs or any("." in line for line in numeric):
        return not pairs and all(re.search(r"[:=] *\d+,\d+\s*$|^[^,]*$", line) for line in lines)
    if len(pairs) < len(numeric) or all(not right.strip(" 0") for _, right in pairs):
        return True
    if words and "," in words[-1] and lines.index(words[-1]) + len(numeric) == len(lines) - 1:
        return False
    lefts = [int(left) if left.strip().isdecimal() else -1 for left, _ in pairs]
    counts_up = len(lefts) > 2 and lefts == sorted(set(lefts)) and lefts[0] <= 10
    are_labels = len(lefts) > 20 and all(len(right.strip()) <= 2 for _, right in pairs)
    return not (counts_up or are_labels or any("," in line for line in words[1:]))

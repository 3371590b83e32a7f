"""Text files: delimited tables, Octave's own format, and anything that was printed."""

import csv
import re
from pathlib import Path

import charset_normalizer

from grader.errors import Unreadable
from grader.read.arrays import Contents
from grader.read.grids import arrays_in
from grader.read.numbers import parse_number
from grader.read.octave_text import read_octave_text
from grader.read.printed import read_printed
from grader.read.table import table_of_values

SAMPLED_LINES = 200


def decode(data: bytes) -> str:
    # Code and tables are full of signs that the usual threshold takes for a wrong encoding.
    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=10)
    # Its own ranking prefers garbled Latin letters to valid UTF-8 that mixes scripts.
    text = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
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
    if delimiter := delimiter_of([line for line in lines if line.strip()]):
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        return Contents(arrays_in(table_of_values(rows, first_line=1)))
    return read_printed(text)


def delimiter_of(lines: list[str]) -> str | None:
    """The sign that parts most lines with digits into cells, of which some are numbers.

    csv.Sniffer would split a column of decimal commas.
    """
    lines = lines[:SAMPLED_LINES]
    with_digits = [line for line in lines if re.search(r"\d", line)]
    for delimiter in ";\t|,":
        rows = list(csv.reader(with_digits, delimiter=delimiter, skipinitialspace=True))
        parted = [row for row in rows if len(row) > 1 and any(map(parse_number, row))]
        if 2 * len(parted) > len(rows) or (parted and 2 * len(parted) >= len(rows) - 1):
            return None if delimiter == "," and _are_decimal_commas(lines) else delimiter
    return None


def _are_decimal_commas(lines: list[str]) -> bool:
    """Whether 93,47 is one number. 3,5 can as well be an answer and a prediction."""
    text = "\n".join(lines)
    if re.search(r'\d\.\d|",|,"|,,|\d,\d+,\d|^[^,\n]+, *\d+ *, *\d', text, re.MULTILINE):
        return False
    numeric = [at for at, line in enumerate(lines) if parse_number(line)]
    pairs = [lines[at].split(",") for at in numeric if "," in lines[at]]
    if not pairs:
        return bool(re.search(r"\d,\d+ *%|\d,\d+ +\d+,\d|[:=] *\d+,\d", text))
    if len(pairs) < len(numeric) or not any(right.strip(" 0%") for _, right in pairs):
        return True
    has_two_headers = numeric[0] > 0 and re.search(r"\S,\S", lines[numeric[0] - 1])
    lefts = [int(left) if left.strip().isdecimal() else -1 for left, _ in pairs]
    counts_up = len(lefts) > 2 and lefts == sorted(set(lefts)) and lefts[0] <= 10
    are_labels = len(lefts) > 20 and all(
        len(right.strip()) == 1 or right.strip() == "10" for _, right in pairs
    )
    return not (has_two_headers or counts_up or are_labels)

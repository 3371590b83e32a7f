"""What a script's run leaves behind. Both harnesses write it in the same form.

The outbox holds events: a line of JSON, and then `size` bytes of variables. In the printed text,
a line that holds only MARK ends each step. It is followed by ! where the step did not finish, and
by ^ where all before it was another script's. What one statement prints may follow its number.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from grader.run.sandbox.supervision import Ending, Run
from grader.settings import MEGABYTE

MARK = "@@step@@"
# The harnesses keep to these, and then still have room to tell how the run ended.
MOST_BYTES = 64 * MEGABYTE
MOST_EVENTS = 600
# A statement that prints more than this reports on each sample, or on its progress.
MOST_LINES = 600
FAILURES = ("error", "drawing", "printing")
_SITE = re.compile(r"\x1e(\d{1,9})\x1f")


@dataclass(frozen=True)
class Event:
    """state: the variables between two steps. end: those after the last.
    error, stopped: those inside a step that failed, or was too slow.
    drawing, printing, caught: an error that the step went on after.
    trace: what some variables held after each turn of the loop with the number in `line`.
           Its `message` is "backwards" if the loop counted down.
    locals: the variables of a function as it returned.
    shown, chart: a table that was displayed, and the x and y of a chart.
    input: the script asked for something, and was given a guess.
    missing: it loaded a file that is not here, and was given the course's data.
    prepared: all before this was done by scripts that it needs to be run first.
    """

    kind: Literal[
        "state", "end", "error", "stopped", "drawing", "printing", "caught", "trace", "locals",
        "shown", "chart", "input", "missing", "prepared",
    ]  # fmt: skip
    size: int = 0
    # The number of the top-level statement that was running.
    step: int = 0
    file: str = ""
    line: int = 0
    message: str = ""
    identifier: str = ""
    # How long a loop that was stopped would have taken, or 0 where that is not known.
    seconds: float = 0
    # The error is one that MATLAB would stop at too.
    is_own: bool = False
    variables: bytes = b""


@dataclass(frozen=True)
class Recording:
    events: list[Event]
    # What the steps that finished have printed, before and after the first that did not.
    printed: str
    printed_later: str
    ending: Ending
    seconds: float
    # The group's files that the run had use for.
    files: frozenset[str] = frozenset()

    @property
    def stops(self) -> list[Event]:
        return [event for event in self.events if event.kind == "stopped"]

    @property
    def is_too_slow(self) -> bool:
        return bool(self.stops) or self.ending == "time-limit"


def read_recording(outbox: Path, run: Run, entry: str, files: Mapping[str, str]) -> Recording:
    """`files` gives the group's own file for each name that the harness may report."""
    events = [
        replace(one, file=files.get(one.file, entry), is_own=False) for one in _events(outbox)
    ]
    text = run.output.decode(errors="replace")
    times = Counter(_SITE.findall(text))
    pieces = re.split(rf"\n{MARK}([!^]?)\r?\n", text)
    before: list[str] = []
    later: list[str] = []
    kept = before
    for printed, sign in zip(pieces[::2], pieces[1::2], strict=False):
        if sign == "!":
            kept = later
        elif sign == "^":
            before.clear()
            later.clear()
        else:
            kept.append(_without_progress(printed, times))
    return Recording(events, "".join(before), "".join(later), run.ending, run.seconds)


def _events(outbox: Path) -> Iterator[Event]:
    with outbox.open("rb") as stream:
        for _ in range(MOST_EVENTS + 1):
            try:
                line = stream.readline(MEGABYTE).decode(errors="replace")
                event = msgspec.json.decode(line, type=Event)
            except (msgspec.DecodeError, RecursionError):
                return
            if not 0 <= event.size <= 2 * MOST_BYTES - stream.tell():
                return
            variables = stream.read(event.size)
            if len(variables) == event.size:
                yield replace(event, variables=variables)


def _without_progress(printed: str, times: Counter[str]) -> str:
    first, *marked = _SITE.split(printed)
    texts = [
        t for site, t in zip(marked[::2], marked[1::2], strict=True) if times[site] <= MOST_LINES
    ]
    return "".join(text for text in (first, *texts) if text.count("\n") <= MOST_LINES)

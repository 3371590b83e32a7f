"""What a script's run leaves behind. Both harnesses write it in the same form.

The outbox holds events: a line of JSON, and then `size` bytes of variables. In the printed text,
a line that holds only MARK ends each step. It is followed by ! where the step did not finish.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from grader.run.sandbox.supervision import Ending, Sandbox
from grader.settings import MEGABYTE

MARK = "@@step@@"
OUTBOX = "events"
LARGEST_RECORD = 128 * MEGABYTE
MOST_EVENTS = 200
# A step that prints more than this reports on each sample, or on its progress.
MOST_LINES = 600


@dataclass(frozen=True)
class Event:
    """state: the variables between two steps. end: those after the last.
    error, stopped: those inside a step that failed, or ran out of time.
    trace: what some variables held after each turn of a loop over the test set.
    input: the script asked for something, and was given a guess.
    """

    kind: Literal["state", "end", "error", "stopped", "trace", "input"]
    size: int = 0
    file: str = ""
    line: int = 0
    message: str = ""
    variables: bytes = b""


@dataclass(frozen=True)
class Recording:
    events: list[Event]
    # What the steps that finished have printed, before and after the first that did not.
    printed: str
    printed_later: str
    ending: Ending


def record(
    sandbox: Sandbox, command: Sequence[str], entry: str, files: Mapping[str, str]
) -> Recording:
    """`files` gives the group's own file for each name that the harness may report."""
    outbox, _ = sandbox.outbox(OUTBOX)
    run = sandbox.run(command)
    events = []
    with outbox.open("rb") as stream:
        for _ in range(MOST_EVENTS):
            try:
                event = msgspec.json.decode(
                    stream.readline(MEGABYTE).decode(errors="replace"), type=Event
                )
            except (msgspec.DecodeError, RecursionError):
                break
            if not 0 <= event.size <= LARGEST_RECORD - stream.tell():
                break
            file, variables = files.get(event.file, entry), stream.read(event.size)
            events.append(replace(event, file=file, variables=variables))
    pieces = re.split(rf"\n{MARK}(!?)\r?\n", run.output.decode(errors="replace"))
    before: list[str] = []
    later: list[str] = []
    kept = before
    for text, is_unfinished in zip(pieces[::2], pieces[1::2], strict=False):
        if is_unfinished:
            kept = later
        elif text.count("\n") <= MOST_LINES:
            kept.append(text)
    return Recording(events, "".join(before), "".join(later), run.ending)

"""Watching a running command, and stopping it at the first limit that it passes."""

import errno
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import psutil

from grader.clock import POLL_SECONDS, Clock
from grader.run.sandbox.family import Family
from grader.settings import MEGABYTE, Limits

KEPT_OUTPUT = MEGABYTE
_PAGE = 4096

Ending = Literal["exited", "time-limit", "memory-limit", "output-limit", "stopped"]


@dataclass(frozen=True)
class Run:
    ending: Ending
    status: int
    # Standard output and error together. Of a long output, the beginning and the end.
    output: bytes
    # The time that it used, as it was last looked at.
    seconds: float


@dataclass(frozen=True)
class Terms:
    """What one run is held to. `Sandbox.run` describes `should_stop` and `grace`."""

    limits: Limits
    outboxes: Sequence[Path]
    should_stop: Callable[[], bool]
    grace: float


def enforce(family: Family, terms: Terms) -> Run:
    """Returns when every process is dead. Raises `OSError` if the machine spoilt the run."""
    clock, process = Clock(terms.limits.seconds + terms.grace), family.head
    output = _Output(process.stdout, terms.limits.output_mb * MEGABYTE)
    try:
        output.begin()
        ending = _watch(family, output, clock, terms)
        sizes = [path.stat().st_size for path in terms.outboxes]
    finally:
        status = family.kill()
        if output.is_alive():
            output.join(5)
        for pipe in filter(None, (process.stdin, process.stdout)):
            pipe.close()
    for path, size in zip(terms.outboxes, sizes, strict=True):
        _check_room(path, terms.limits)
        # Dying code may see its children or pipes go, and report that as a failure of its own.
        os.truncate(path, size)
    if output.size > output.limit:
        ending = "output-limit"
    return Run(ending, status, bytes(output.kept), clock.used)


class _Output(threading.Thread):
    """Drains a pipe, and keeps its beginning and its end."""

    def __init__(self, pipe: IO[bytes], limit: int) -> None:
        super().__init__(daemon=True)
        self.pipe, self.limit = pipe, limit
        self.kept = bytearray()
        self.size = 0

    def begin(self) -> None:
        try:
            self.start()
        except RuntimeError as error:
            raise OSError(errno.EAGAIN, "No more threads can be started") from error

    def run(self) -> None:
        while self.size <= self.limit and (chunk := os.read(self.pipe.fileno(), 1 << 16)):
            self.size += len(chunk)
            self.kept += chunk
            if len(self.kept) > 3 * KEPT_OUTPUT:
                self.kept[KEPT_OUTPUT:-KEPT_OUTPUT] = b"\n[...]\n"


def _watch(family: Family, output: _Output, clock: Clock, terms: Terms) -> Ending:
    limits, process = terms.limits, family.head
    while True:
        # The pipe closes when the last process ends, which wakes us at once.
        output.join(POLL_SECONDS)
        if output.size > output.limit:
            return "output-limit"
        if _has_ended(process, 0 if output.is_alive() else POLL_SECONDS):
            return "exited"
        family.refresh()
        if family.memory() > limits.memory_mb * MEGABYTE:
            return "memory-limit"
        overtime = clock.read(family.members) - limits.seconds
        if overtime > terms.grace:
            return "time-limit"
        if overtime > 0 and process.stdin:
            process.stdin.close()
        if terms.should_stop():
            return "stopped"
        for path in terms.outboxes:
            if shutil.disk_usage(path.parent).free < _PAGE:
                _check_room(path, limits)


def _has_ended(process: psutil.Popen, patience: float) -> bool:
    try:
        process.wait(patience)
    except psutil.TimeoutExpired:
        return False
    return True


def _check_room(outbox: Path, limits: Limits) -> None:
    """Raise `OSError` if our disk may have refused something that was written to the outbox."""
    size, allowance = outbox.stat().st_size, limits.disk_mb * MEGABYTE
    if size >= allowance:
        return
    # A real write, since the free space says nothing of a quota.
    with tempfile.TemporaryFile(dir=outbox.parent) as probe:
        probe.write(bytes(_PAGE))
    # Room may have been made since. A write that the disk cut short ends on a page.
    if size and size % _PAGE == 0 and shutil.disk_usage(outbox.parent).free < allowance:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

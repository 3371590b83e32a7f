"""The time that processes have used, counted the same whatever the machine's load."""

import contextlib
import errno
import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path

POLL_SECONDS = 0.2
# Work that gets no core is given up after this many times its limit, and a minute more.
MOST_STRETCH = 10
SPARE_SECONDS = 60


class Clock:
    """Processor time, and the time in which every process slept. Waiting for a core is free.

    Sleep is sampled, so call `read` every `POLL_SECONDS`. Outside Linux this is the wall clock.
    """

    def __init__(self, limit: float) -> None:
        self._started = self._last = time.monotonic()
        self._patience = MOST_STRETCH * limit + SPARE_SECONDS
        self._worked = self._slept = 0.0

    def read(self, pids: Iterable[int]) -> float:
        """The seconds used so far. Give parents before their children, whose time they inherit.

        Raises `OSError` once the processes have been kept waiting for too long.
        """
        now = time.monotonic()
        if sys.platform != "linux":
            self._worked = now - self._started
            return self.used
        if now - self._started > self._patience:
            raise OSError(errno.EBUSY, "The machine is too busy to finish the check")
        ticks, is_awake = 0, False
        for pid in pids:
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                ticks += sum(map(int, _status(Path(f"/proc/{pid}"))[11:15]))
                is_awake = is_awake or any(map(_is_awake, Path(f"/proc/{pid}/task").iterdir()))
        self._worked = max(self._worked, ticks / os.sysconf("SC_CLK_TCK"))
        if not is_awake:
            # A long gap means that we were held up, and one look says little about all of it.
            self._slept += min(now - self._last, 2 * POLL_SECONDS)
        self._last = now
        return self.used

    @property
    def used(self) -> float:
        """The seconds at the last reading."""
        return self._worked + self._slept


def _is_awake(thread: Path) -> bool:
    """Whether it runs, or waits for a core or a disk."""
    try:
        return _status(thread)[0] in (b"R", b"D")
    except (FileNotFoundError, ProcessLookupError):
        return False


def _status(task: Path) -> list[bytes]:
    """The fields of its `stat` that follow the name. The state comes first."""
    return (task / "stat").read_bytes().rpartition(b")")[2].split()

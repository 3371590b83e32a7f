"""A process and its descendants: who they are, the memory that they hold, and their end."""

import contextlib
import os
import sys
import time
from collections.abc import Callable

import psutil

LONGEST_DEATH_SECONDS = 10
_BLOCK = 512


class Family:
    def __init__(self, start: Callable[[], psutil.Popen]) -> None:
        # Only what is started from now on needs a look, which makes it cheap to look often.
        self._strangers = {0, *psutil.pids()}
        self.head = start()
        # By number, with parents before their children.
        self.members: dict[int, psutil.Process] = {self.head.pid: self.head}

    def refresh(self) -> None:
        alive = {0, *psutil.pids()}
        self._strangers &= alive
        for pid in sorted(alive - self._strangers - self.members.keys()):
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                if (parent := process.ppid()) in self.members:
                    self.members[pid] = process
                elif parent in self._strangers:
                    self._strangers.add(pid)
        self.members = {pid: member for pid, member in self.members.items() if pid in alive}

    def memory(self) -> int:
        """Bytes, in the processes and in the memory files that they keep open."""
        resident = 0
        files: dict[int, int] = {}
        for pid, member in self.members.items():
            with contextlib.suppress(psutil.Error):
                resident += member.memory_info().rss
            if sys.platform == "linux":
                files |= _memory_files(pid)
        return resident + sum(files.values())

    def kill(self) -> int:
        """Returns the head's exit status, once all are dead and not merely told to die."""
        with contextlib.suppress(OSError):
            self.refresh()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self.head.pid, 9)
        for member in self.members.values():
            with contextlib.suppress(psutil.Error):
                member.kill()
        status = self.head.wait()
        deadline = time.monotonic() + LONGEST_DEATH_SECONDS
        while any(map(_is_alive, self.members.values())) and time.monotonic() < deadline:
            time.sleep(0.001)
        return int(status or 0)


def _is_alive(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _memory_files(pid: int) -> dict[int, int]:
    """The bytes in each open file from `memfd_create`, by its inode."""
    sizes = {}
    with (
        contextlib.suppress(FileNotFoundError, ProcessLookupError, PermissionError),
        os.scandir(f"/proc/{pid}/fd") as links,
    ):
        for link in links:
            with contextlib.suppress(OSError):
                # At every poll, pathlib would cost more than the calls.
                if os.readlink(link).startswith("/memfd:"):  # noqa: PTH115
                    status = link.stat()
                    sizes[status.st_ino] = status.st_blocks * _BLOCK
    return sizes

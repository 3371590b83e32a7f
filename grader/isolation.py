"""Parsing in a limited child process: a damaged file can crash a parser, or make it swell."""

import ctypes
import errno
import faulthandler
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from grader.clock import POLL_SECONDS, Clock
from grader.errors import Unreadable
from grader.settings import MEGABYTE
from grader.trouble import trouble_behind

PARSE_SECONDS = 60
PARSE_MEMORY_MB = 2048
# Forking is unsafe on macOS, and Windows has none.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_PR_SET_PDEATHSIG = 1

T = TypeVar("T")


def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """Call a module-level function in a child.

    Raises `OSError` for trouble of our own, and `Unreadable` for every other failure.
    On Linux the child is a fork, which starts with the libraries that are already imported.
    Call it from a process that has no other threads of its own.
    """
    context = multiprocessing.get_context(START_METHOD)
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(os.getpid(), sender, function, arguments))  # type: ignore[attr-defined]
    with receiver:
        with sender:
            child.start()
        try:
            clock = Clock(PARSE_SECONDS)
            while not receiver.poll(POLL_SECONDS):
                if clock.read([child.pid]) > PARSE_SECONDS:
                    raise Unreadable("too-slow", str(PARSE_SECONDS))
            answer: T | Unreadable | OSError = receiver.recv()
        except EOFError:
            child.join(PARSE_SECONDS)
            # No file makes a parser send itself that signal. The kernel does, when memory is out.
            if child.exitcode == -9:
                raise OSError(errno.ENOMEM, "A file's reader was killed from outside") from None
            raise Unreadable("crashed") from None
        finally:
            child.kill()
            child.join()
            child.close()
    if isinstance(answer, Unreadable | OSError):
        raise answer
    return answer


def signal_at_parents_death(number: int, parent: int) -> None:
    """Have Linux send this process a signal when the thread that started it ends."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, number)
    if os.getppid() != parent:
        signal.raise_signal(number)


def _serve(
    parent: int, sender: Connection, function: Callable[..., Any], arguments: tuple[Any, ...]
) -> None:
    try:
        _restrict(parent)
        answer = function(*arguments)
    except Exception as error:
        answer = _blamed(error)
    sender.send(answer)


def _restrict(parent: int) -> None:
    faulthandler.disable()
    warnings.simplefilter("ignore")
    with Path(os.devnull).open("wb") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    if sys.platform == "linux":
        import resource

        signal_at_parents_death(signal.SIGKILL, parent)
        ceiling = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        wanted = {
            resource.RLIMIT_AS: ceiling + PARSE_MEMORY_MB * MEGABYTE,
            resource.RLIMIT_CPU: 2 * PARSE_SECONDS,
            resource.RLIMIT_CORE: 0,
        }
        for limit, value in wanted.items():
            hard = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (value if hard < 0 else min(value, hard), hard))


def _blamed(error: Exception) -> Unreadable | OSError:
    trouble = trouble_behind(error)
    # In here, it is the limit on parsing that refuses memory.
    is_swollen = isinstance(error, MemoryError) or (trouble and trouble.errno == errno.ENOMEM)
    if is_swollen:
        return Unreadable("too-much-memory", str(PARSE_MEMORY_MB))
    if trouble:
        return trouble
    if isinstance(error, Unreadable):
        return error
    return Unreadable("damaged", f"{type(error).__name__}: {error}"[:200])

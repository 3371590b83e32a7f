"""Parsing in a limited child process: a damaged file can crash a parser, or make it swell."""

import ctypes
import faulthandler
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from grader.errors import Unreadable
from grader.settings import MEGABYTE

PARSE_SECONDS = 60
PARSE_MEMORY_MB = 2048
# Forking is unsafe on macOS, and Windows has none.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_PR_SET_PDEATHSIG = 1

T = TypeVar("T")


def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """Call a module-level function in a child. However it fails, this raises `Unreadable`.

    On Linux the child is a fork, which starts with the libraries that are already imported.
    Call it from a process that has no other threads of its own.
    """
    context = multiprocessing.get_context(START_METHOD)
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(os.getpid(), sender, function, arguments))  # type: ignore[attr-defined]
    child.start()
    sender.close()
    try:
        if not receiver.poll(PARSE_SECONDS):
            raise Unreadable("too-slow", str(PARSE_SECONDS))
        answer: T | Unreadable = receiver.recv()
    except EOFError:
        raise Unreadable("crashed") from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    if isinstance(answer, Unreadable):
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
    faulthandler.disable()
    warnings.simplefilter("ignore")
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    if sys.platform == "linux":
        import resource

        signal_at_parents_death(signal.SIGKILL, parent)
        with open("/proc/self/statm") as statm:  # noqa: PTH123
            ceiling = int(statm.read().split()[0]) * resource.getpagesize()
        ceiling += PARSE_MEMORY_MB * MEGABYTE
        wanted = {
            resource.RLIMIT_AS: ceiling,
            resource.RLIMIT_CPU: 2 * PARSE_SECONDS,
            resource.RLIMIT_CORE: 0,
        }
        for limit, value in wanted.items():
            hard = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (value if hard < 0 else min(value, hard), hard))
    try:
        answer = function(*arguments)
    except Unreadable as error:
        answer = error
    except MemoryError:
        answer = Unreadable("too-much-memory", str(PARSE_MEMORY_MB))
    except Exception as error:
        answer = Unreadable("damaged", f"{type(error).__name__}: {error}"[:200])
    sender.send(answer)

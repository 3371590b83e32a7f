"""Waiting for a document, or an image in its folder, to be saved."""

import contextlib
import re
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

PAUSE_SECONDS = 0.2
_TARGET = re.compile(r"\]\(<?([^()<>\n]{1,250})>?\)")


def changes(path: Path) -> Iterator[None]:
    """Yields at once, and then after each change, when the files have stopped changing."""
    done = seen = _state(path)
    yield
    while True:
        time.sleep(PAUSE_SECONDS)
        previous, seen = seen, _state(path)
        # Some editors save by removing the file and writing a new one.
        if seen == previous != done and seen:
            done = seen
            yield


def _state(path: Path) -> dict[str, object]:
    try:
        text = path.read_bytes()
    except OSError:
        return {}
    state: dict[str, object] = {"": text}
    for target in _TARGET.findall(text.decode(errors="replace")):
        with contextlib.suppress(OSError, ValueError):
            # Not a network path, which Windows would go and look for.
            status = (path.parent / unquote(target).lstrip("/\\")).stat()
            state[target] = status.st_mtime_ns, status.st_size
    return state

"""Our own trouble: what the machine ran out of. It is raised as `OSError`, and is no verdict."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM, errno.EBUSY)
_FAULTS = (errno.EIO, errno.EFBIG, errno.EROFS)


def trouble_behind(error: BaseException | None) -> OSError | None:
    """The trouble that led to an error, also where a library has wrapped it in its own."""
    while error:
        if isinstance(error, OSError) and error.errno in (*_NO_ROOM, *_SHORTAGES, *_FAULTS):
            return OSError(error.errno, error.strerror)
        # The loader of shared libraries gives only words.
        if isinstance(error, ImportError) and (trouble := shortage_in(str(error))):
            return trouble
        error = error.__cause__ or error.__context__
    return None


def raise_if_ours(error: BaseException) -> None:
    if trouble := trouble_behind(error):
        raise trouble from error


def shortage_in(message: str) -> OSError | None:
    """The shortage that a program's message tells of, if any."""
    named = (number for number in _SHORTAGES if os.strerror(number) in message)
    return next((OSError(number, message) for number in named), None)


@contextmanager
def writing_temporary_files() -> Iterator[None]:
    """If the disk fills up in here, the error says which folder needs room."""
    try:
        yield
    except OSError as error:
        # numpy reports a short write without its number.
        is_short_write = error.errno is None and "written" in str(error)
        if error.errno not in _NO_ROOM and not is_short_write:
            raise
        home = os.environ.get("TMPDIR") or tempfile.gettempdir()
        advice = "Make room there, or set TMPDIR to another"
        raise OSError(errno.ENOSPC, f"The temporary folder {home} is full. {advice}") from error

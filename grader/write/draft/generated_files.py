"""Writing a generated file without losing one that somebody made or changed by hand."""

import hashlib
import io
import itertools
import os
import uuid
import zipfile
from pathlib import Path

_MARK = b"grader:"
# How a last line is made harmless. A PDF and a PNG are read up to their own end mark.
_COMMENT = {".tex": b"%", ".pdf": b"%", ".png": b"", ".docx": b"", ".html": b"<!--"}
_DIGEST_LENGTH = 16
_SEAL_LENGTH = len(_MARK) + _DIGEST_LENGTH


def save(path: Path, data: bytes) -> Path | None:
    """Returns the name that a file in the way was moved to, unless it was ours and untouched."""
    kept = None
    if path.is_file() and not _is_sealed(path.read_bytes()):
        names = (path.with_name(f"{path.name}.bak{n or ''}") for n in itertools.count())
        kept = path.rename(next(name for name in names if not os.path.lexists(name)))
    write_whole(path, _sealed(data, path.suffix))
    return kept


def write_whole(path: Path, data: bytes) -> Path:
    """A kill or a full disk leaves the earlier file, and a viewer never sees half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}")
    try:
        scratch.write_bytes(data)
        return scratch.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        scratch.unlink(missing_ok=True)


def _sealed(data: bytes, suffix: str) -> bytes:
    if suffix == ".docx":
        # The seal becomes the zip's comment, which is its last bytes.
        stream = io.BytesIO(data)
        with zipfile.ZipFile(stream, "a") as archive:
            archive.comment = bytes(_SEAL_LENGTH)
        data = stream.getvalue()[:-_SEAL_LENGTH]
    data += _COMMENT[suffix]
    return data + _seal(data)


def _seal(data: bytes) -> bytes:
    return _MARK + hashlib.sha256(data).hexdigest()[:_DIGEST_LENGTH].encode()


def _is_sealed(data: bytes) -> bool:
    return data[-_SEAL_LENGTH:] == _seal(data[:-_SEAL_LENGTH])

"""A disk cache of arrays. A stale, damaged or unwritable entry only costs the time to redo it."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def cache_folder() -> Path:
    return Path(os.environ.get("GRADER_CACHE") or platformdirs.user_cache_dir("grader"))


@cache
def code_version(*packages: str) -> str:
    """A digest of these packages' source, so that no entry outlives the code that made it."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted(Path(str(files(package))).glob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def cached(key: str, compute: Callable[[], Arrays]) -> Arrays:
    path = cache_folder() / f"{hashlib.sha256(key.encode()).hexdigest()[:40]}.npz"
    # Whatever goes wrong, the entry is of no use. The zip's checksums catch changed bytes.
    with contextlib.suppress(Exception), np.load(path) as stored:
        arrays = dict(stored)
        if arrays.pop("key").item() == " ".join([key, *sorted(arrays)]):
            return arrays
    arrays = compute()
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            label = np.array(" ".join([key, *sorted(arrays)]))
            np.savez(Path(scratch, path.name), allow_pickle=False, key=label, **arrays)
            Path(scratch, path.name).replace(path)
    return arrays

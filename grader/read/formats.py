"""Which reader takes which file. A new format is one module, and one line here."""

import importlib
from collections.abc import Callable
from pathlib import Path

from grader.errors import Unreadable
from grader.read.arrays import Contents

Reader = Callable[[Path], Contents]

_READERS = {
    ("mat_files", "read"): (".mat",),
    ("python_formats", "read_numpy"): (".npy", ".npz"),
    ("python_formats", "read_hdf5"): (".h5", ".hdf5"),
    ("python_formats", "read_json"): (".json",),
    ("python_formats", "refuse_pickle"): (".pkl", ".pickle", ".joblib"),
    ("spreadsheets", "read"): (".xlsx", ".xlsm", ".xls", ".ods"),
    ("text", "read"): (".csv", ".tsv", ".txt", ".dat", ".asc", ".out", ".log", ".diary", ""),
}
SUFFIXES = tuple(suffix for suffixes in _READERS.values() for suffix in suffixes)
_MAT_HEADER = 128


def reader_for(path: Path) -> Reader:
    """Imports the reader, so that a child forked afterwards need not."""
    suffix = path.suffix.lower()
    with path.open("rb") as stream:
        head = stream.read(_MAT_HEADER)
    if not head:
        raise Unreadable("empty")
    # Octave's `save` and MATLAB's `save -ascii` write text under any name, .mat included.
    if head.startswith(b"MATLAB ") and b"MAT-file" in head:
        suffix = ".mat"
    elif suffix == ".mat" and all(byte >= 9 for byte in head):
        suffix = ".txt"
    for (module, function), suffixes in _READERS.items():
        if suffix in suffixes:
            reader: Reader = getattr(importlib.import_module(f"grader.read.{module}"), function)
            return reader
    raise Unreadable("unknown-format", suffix)

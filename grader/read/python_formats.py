"""The formats that Python programs save in. A pickle can run code, so none is ever loaded."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from grader.errors import Unreadable
from grader.read.arrays import Contents
from grader.read.nested import flatten
from grader.read.text import decode


def read_numpy(path: Path) -> Contents:
    with path.open("rb") as stream:
        if stream.read(1) == b"\x80":
            raise Unreadable("pickle")
    try:
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        return flatten({"": loaded} if isinstance(loaded, np.ndarray) else loaded)
    except ValueError as error:
        if "object" in str(error).lower() and "pickled (object) data" not in str(error):
            raise Unreadable("pickle") from error
        raise


def read_hdf5(path: Path) -> Contents:
    import h5py

    found: dict[str, Any] = {}

    def take(name: str, item: Any) -> None:
        # A data set can keep its values in other files, which are not the hand-in's to read.
        if isinstance(item, h5py.Dataset) and not item.external and not item.is_virtual:
            found[name] = item[()]

    with h5py.File(path, "r") as file:
        file.visititems(take)
    return flatten(found)


def read_json(path: Path) -> Contents:
    return flatten({"": json.loads(decode(path.read_bytes()))})


def refuse_pickle(_: Path) -> Contents:
    raise Unreadable("pickle")

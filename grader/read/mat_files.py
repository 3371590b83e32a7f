"""MAT files, v4 to v7.3."""

from pathlib import Path
from typing import Any

import matio
import scipy.io

from grader.errors import Unreadable
from grader.read.arrays import Contents
from grader.read.nested import MOST_VARIABLES, flatten


def read(path: Path) -> Contents:
    """Every variable that can be read. The file is refused only if none can."""
    try:
        loaded = matio.load_from_mat(str(path))
        return flatten({name: value for name, value in loaded.items() if not name.startswith("__")})
    except Exception:
        contents = _one_by_one(path)
        if not contents.variables:
            raise
        return contents


def _one_by_one(path: Path) -> Contents:
    contents = Contents()
    for name in _names(path):
        try:
            one = flatten({name: _variable(path, name)})
        except Exception:
            contents.unread.append(name)
            continue
        contents.variables.extend(one.variables)
        contents.strings.update(one.strings)
        if len(contents.variables) > MOST_VARIABLES:
            raise Unreadable("too-many-results", str(MOST_VARIABLES))
    return contents


def _names(path: Path) -> list[str]:
    try:
        return list(matio.whosmat(str(path)))
    except Exception:
        # Unlike mat-io, scipy lists the variables of a file that is cut short.
        return [name for name, _, _ in scipy.io.whosmat(path) if not name.startswith("__")]


def _variable(path: Path, name: str) -> Any:
    try:
        return matio.load_from_mat(str(path), variable_names=[name])[name]
    except Exception:
        # mat-io begins with the part that holds all the file's objects. scipy never opens it.
        return scipy.io.loadmat(path, variable_names=[name])[name]

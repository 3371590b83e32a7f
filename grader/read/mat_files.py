"""MAT files, v4 to v7.3."""

from pathlib import Path

import matio

from grader.read.arrays import Contents
from grader.read.nested import flatten


def read(path: Path) -> Contents:
    loaded = matio.load_from_mat(str(path))
    return flatten({name: value for name, value in loaded.items() if not name.startswith("__")})

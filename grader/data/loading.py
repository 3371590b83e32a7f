"""Loading a data set from a file, a folder or the package."""

import contextlib
import hashlib
import re
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from grader.cache import Arrays, cached, code_version
from grader.data.dataset import Dataset, Part
from grader.data.embedded import EMBEDDED, optdigits
from grader.data.layouts import Stored, recognise
from grader.errors import Unreadable, UsageError
from grader.handin.archives import is_clutter
from grader.handin.files import HandIn
from grader.isolation import isolated
from grader.read.formats import reader_for
from grader.reference.problem import Problem
from grader.settings import MEGABYTE
from grader.trouble import raise_if_ours
from grader.wording import WordedError

DATA_SUFFIXES = (".mat", ".npy", ".npz", ".csv", ".h5", ".hdf5")
# Up to this size the parsed data is cached, which saves importing a parser in later commands.
CACHED_BELOW = 100 * MEGABYTE
MOST_CANDIDATES = 60
_DATA_NAME = re.compile(r"usps|digit|siffror|data|mnist|potatis", re.IGNORECASE)
_PART_NAME = re.compile(r"tr[aä]i?n|test|zip", re.IGNORECASE)
_ARRAYS = ("train", "train_labels", "test", "test_labels")


class _Layout(msgspec.Struct):
    image_shape: tuple[int, int] | None
    stacking: str
    class_names: tuple[str, ...]
    parts: tuple[Part, ...]
    has_marked_labels: bool


def load_dataset(data: str | Path) -> Dataset:
    """`data` is a file, a folder of files, or the name of an embedded data set."""
    path = Path(data)
    if not path.exists():
        if str(data) in EMBEDDED:
            return EMBEDDED[str(data)]()
        raise WordedError("data.none", path=data, embedded=list(EMBEDDED))
    try:
        return _load(path.resolve().name, data_files(path))
    except OSError as error:
        raise WordedError("data.unreadable", path=data, detail=error.strerror) from error


def data_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path.resolve()]
    return sorted(
        file.resolve()
        for file in path.iterdir()
        if file.suffix.lower() in DATA_SUFFIXES and file.is_file() and not is_clutter(file.name)
    )


def fingerprint(files: list[Path]) -> str:
    """A digest of the files' names and contents, which needs no parsing."""
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            digest.update(file.name.encode(errors="replace"))
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def data_beside(hand_in: HandIn, *folders: Path) -> Dataset:
    """The data that a student keeps in their hand-in or in `folders`, else the embedded digits."""
    inside = [file.path.resolve() for file in hand_in.with_suffix(*DATA_SUFFIXES)]
    homes = sorted({file.parent for file in inside}, key=lambda home: (len(home.parts), home))
    places = [[file for file in inside if file.parent == home] for home in homes]
    for folder in folders:
        with contextlib.suppress(OSError):
            places.append(data_files(folder))
    every = {file for files in places for file in files if _may_hold_all(file)}
    # A saved workspace also holds the data, perhaps changed, and the lecture's vegetables often
    # lie beside the digits.
    alone = sorted(
        every,
        key=lambda file: (
            not _DATA_NAME.search(file.stem),
            file not in inside,
            "potatis" in file.stem.lower(),
            _size(file),
        ),
    )
    parted = [[file for file in files if _PART_NAME.search(file.stem)] for files in places]
    candidates = [[file] for file in alone[:MOST_CANDIDATES]] + [f for f in parted if len(f) > 1]
    for files in candidates:
        try:
            return _load(files[0].name if len(files) == 1 else files[0].parent.name, files, False)
        except (UsageError, OSError) as error:
            raise_if_ours(error)
    return replace(optdigits(), assumed=True)


def _size(file: Path) -> int:
    return file.stat().st_size


def _may_hold_all(file: Path) -> bool:
    return file.suffix.lower() not in (".npy", ".csv")


def _load(name: str, files: list[Path], strict: bool = True) -> Dataset:
    content = fingerprint(files)
    if sum(map(_size, files)) > CACHED_BELOW:
        return replace(_parse(name, files, strict), fingerprint=content)

    def compute() -> Arrays:
        dataset = _parse(name, files, strict)
        problem = dataset.problem
        parts = tuple(replace(part, file=Path(part.file).name) for part in dataset.parts)
        layout = _Layout(
            problem.image_shape,
            problem.stacking,
            dataset.class_names,
            parts,
            dataset.has_marked_labels,
        )
        encoded = np.array(msgspec.json.encode(layout))
        return {"layout": encoded, **{key: getattr(problem, key) for key in _ARRAYS}}

    arrays = cached(f"data {content} {code_version('grader.data', 'grader.read')}", compute)
    layout = msgspec.json.decode(arrays.pop("layout").item(), type=_Layout)
    problem = Problem(
        **arrays,
        image_shape=layout.image_shape,
        stacking="rows" if layout.stacking == "rows" else "columns",
    )
    paths = {file.name: str(file) for file in files}
    parts = tuple(replace(part, file=paths[part.file]) for part in layout.parts)
    dataset = Dataset(name, problem, layout.class_names, parts, layout.has_marked_labels)
    # Results and other files in the same folder are no part of what the data is.
    return dataset if len(files) > 1 else replace(dataset, fingerprint=content)


def _parse(name: str, files: list[Path], strict: bool) -> Dataset:
    stored = []
    for file in files:
        try:
            reader = reader_for(file)
            # .npy is mapped in place: a copy through a child would double the memory.
            in_place = file.suffix.lower() == ".npy" or (strict and _size(file) > CACHED_BELOW)
            contents = reader(file) if in_place else isolated(reader, file)
        except Exception as error:
            raise_if_ours(error)
            if strict:
                detail = (
                    ": ".join(filter(None, error.args)) if isinstance(error, Unreadable) else error
                )
                raise WordedError("data.unreadable", path=file.name, detail=str(detail)) from error
        else:
            stored += [Stored(file, variable) for variable in contents.variables]
    return recognise(name, stored)

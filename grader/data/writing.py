"""A data set as files: those that it came from, with a drawn set's samples in their places."""

import csv
import hashlib
import io
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from grader.cache import cached
from grader.data.dataset import Dataset, Part
from grader.data.stored_form import MAT_STAMP, in_usual_layout, mat_stamp, samples_as_stored
from grader.read.numbers import parse_number
from grader.read.text import decode, delimiter_of
from grader.reference.problem import Samples
from grader.wording import WordedError

# The end of a MAT file's header: no part for objects, version 5, little-endian.
_MAT_5 = bytes(8) + b"\x00\x01IM"
_MAT_HEADER = 128


def write_data(dataset: Dataset, folder: Path) -> list[Path]:
    """Write its files into `folder`. The embedded data becomes a MAT file of the usual layout."""
    folder.mkdir(parents=True, exist_ok=True)
    if not dataset.parts:
        variables = in_usual_layout(dataset.problem)
        path = folder / f"{dataset.name}.mat"
        _save_mat(path, [_mat_element(*variable) for variable in variables.items()], variables)
        return [path]
    sources = [Path(file) for file in dict.fromkeys(part.file for part in dataset.parts)]
    for source in sources:
        target = folder / source.name
        if target.exists() and target.samefile(source):
            raise WordedError("data.would-overwrite", path=source)
        parts = [part for part in dataset.parts if part.file == str(source)]
        if not dataset.draw or not _of_samples(parts):
            shutil.copyfile(source, target)
            continue
        try:
            _rewrite(source, target, parts, dataset)
        except (KeyError, IndexError, TypeError, ValueError) as error:
            target.unlink(missing_ok=True)
            raise WordedError("data.unwritable", path=source.name) from error
    return [folder / source.name for source in sources]


def _of_samples(parts: Iterable[Part]) -> list[Part]:
    """The labels are the same in every set."""
    return [part for part in parts if part.role in ("train", "test")]


def _rewrite(source: Path, target: Path, parts: list[Part], dataset: Dataset) -> None:
    import h5py

    suffix, changed = source.suffix.lower(), _of_samples(parts)
    if h5py.is_hdf5(source):
        shutil.copyfile(source, target)
        with h5py.File(target, "r+") as file:
            for part in changed:
                # MATLAB's v7.3 keeps its arrays with the axes reversed, and a struct as a group.
                is_matlab = suffix == ".mat"
                item = file[part.variable.replace(".", "/") if is_matlab else part.variable]
                values = samples_as_stored(part, item.shape[:: -1 if is_matlab else 1], dataset)
                item[...] = values.T if is_matlab else values
    elif suffix == ".mat":
        _rewrite_mat(source, target, parts, dataset)
    elif suffix == ".npy":
        old = np.load(source, mmap_mode="r")
        with target.open("wb") as stream:
            np.save(stream, samples_as_stored(changed[0], old.shape, dataset).astype(old.dtype))
    elif suffix == ".npz":
        with np.load(source) as stored, target.open("wb") as stream:
            arrays = dict(stored)
            for part in changed:
                _fill(arrays[part.variable], part, dataset)
            np.savez_compressed(stream, **arrays)
    else:
        _rewrite_text(source, target, changed[0], dataset)


def _fill(array: Samples, part: Part, dataset: Dataset) -> None:
    array[...] = samples_as_stored(part, array.shape, dataset)


def _rewrite_mat(source: Path, target: Path, parts: list[Part], dataset: Dataset) -> None:
    """The other variables keep their bytes, and so their types in both MATLAB and scipy."""
    from scipy.io.matlab import loadmat, varmats_from_mat

    content = source.read_bytes()
    kept: dict[str, bytes] = {}
    if content[_MAT_HEADER - 4 : _MAT_HEADER] == _MAT_5[-4:]:
        variables = varmats_from_mat(io.BytesIO(content))
        kept = {name: stream.getvalue()[_MAT_HEADER:] for name, stream in variables}
    loaded = loadmat(io.BytesIO(content), mat_dtype=True)
    for part in _of_samples(parts):
        name, *path = re.findall(r"\{\d+\}|\w+", part.variable)
        array = loaded[name]
        for step in path:
            array = array.flatten("F")[int(step[1:-1]) - 1] if "{" in step else array[step].item()
        _fill(array, part, dataset)
        kept.pop(name, None)
    names = [name for name in loaded if not name.startswith("__")]
    elements = [kept.get(name) or _mat_element(name, loaded[name]) for name in names]
    _save_mat(target, elements, [part.variable for part in parts])


def _mat_element(name: str, values: Any) -> bytes:
    """One variable of a MAT file."""
    from scipy.io import savemat

    def saved(is_packed: bool) -> bytes:
        stream = io.BytesIO()
        savemat(stream, {name: values}, do_compression=is_packed, long_field_names=True)
        return stream.getvalue()[_MAT_HEADER:]

    if "train" not in name.lower():
        return saved(True)
    # Packing the training set is most of the work, and it is the same for every group.
    key = f"packed {hashlib.sha256(saved(False)).hexdigest()}"
    return cached(key, lambda: {"bytes": np.frombuffer(saved(True), np.uint8)})["bytes"].tobytes()


def _save_mat(path: Path, elements: list[bytes], variables: Iterable[str]) -> None:
    body = b"".join(elements)
    text = MAT_STAMP + mat_stamp(variables, body)
    path.write_bytes(text.ljust(_MAT_HEADER - len(_MAT_5)) + _MAT_5 + body)


def _rewrite_text(source: Path, target: Path, part: Part, dataset: Dataset) -> None:
    """Cells are moved as they are written. Headings and a first column of names stay."""
    assert dataset.draw
    text = decode(source.read_bytes())
    lines = [line for line in text.splitlines() if line.strip()]
    delimiter = delimiter_of(lines)
    rows = list(csv.reader(lines, delimiter=delimiter)) if delimiter else map(str.split, lines)
    grid = [list(row) for row in rows]
    old, new = (samples_as_stored(part, None, one) for one in (dataset.draw.source, dataset))
    body, skipped = grid[-len(old) :], len(grid[-1]) - old.shape[1]
    first = [getattr(parse_number(cell), "value", np.nan) for cell in body[0][skipped:]]
    if not np.allclose(first, old[0]):
        raise ValueError("the samples are not the last rows and columns")
    cells = (cell for row in body for cell in row[skipped:])
    spelling = dict(zip(old.ravel().tolist(), cells, strict=True))
    point = "," if delimiter != "," and "," in "".join(lines[-1:]) else "."
    for row, values in zip(body, new.tolist(), strict=True):
        row[skipped:] = [
            spelling.get(v) or f"{v!r}".removesuffix(".0").replace(".", point) for v in values
        ]
    with target.open("w", encoding="utf-8", newline="") as stream:
        ending = "\r\n" if "\r\n" in text else "\n"
        csv.writer(stream, delimiter=delimiter or " ", lineterminator=ending).writerows(grid)

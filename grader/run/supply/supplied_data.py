"""The course's data as a script gets it, beside a scratch copy of the group's other files."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from grader.cache import cached
from grader.data.dataset import Dataset, Part
from grader.data.stored_form import (
    USUAL_FILE,
    USUAL_PARTS,
    copied_file,
    in_usual_layout,
    samples_as_stored,
)
from grader.read.formats import reader_for
from grader.reference.problem import Ints, Samples
from grader.run.run_context import RunContext
from grader.run.sandbox.supervision import Sandbox, copy_into, open_to_all
from grader.settings import MEGABYTE

# A Python script that reads workbooks also gets each variable as a sheet.
Language = Literal["matlab", "python", "python with sheets"]
# The variables in each of the data's files.
Files = dict[str, dict[str, Samples]]
LARGEST_COPY_MB = 128
_COPIED = (".mat", ".npy", ".npz", ".csv", ".txt", ".dat", ".json", ".h5", ".hdf5", ".xlsx", ".pkl")


def data_names(dataset: Dataset) -> set[str]:
    return {_in_matlab(part.file, part.variable) for part in dataset.parts or USUAL_PARTS}


def data_words(dataset: Dataset, by_file: bool) -> re.Pattern[str]:
    """What code says when it uses the test set. `by_file`: naming the data's file is enough."""
    parts = [part for part in dataset.parts or USUAL_PARTS if part.role in ("test", "test_labels")]
    words = {part.variable for part in parts if part.variable}
    words |= {Path(part.file).stem for part in parts if by_file or not part.variable}
    return re.compile("|".join(map(re.escape, sorted(words))), re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class SuppliedData:
    """`train` and `test` are the samples to give, in their order. None is all, as they are."""

    context: RunContext
    train: Ints | None
    test: Ints | None
    is_scrambled: bool

    def put_into(self, sandbox: Sandbox, language: Language) -> dict[str, Any]:
        """Returns what a harness needs to know about it."""
        folder = sandbox.work.with_name("data")
        folder.mkdir()
        files = self._files()
        self._copy_own_files(sandbox.work, files, language)
        names = {file: [_in_matlab(file, name) for name in files[file]] for file in files}
        merged = {_in_matlab(file, n): v for file in files for n, v in files[file].items()}
        if language == "matlab":
            _write(folder / "data.mat", _as_doubles(merged))
        else:
            for file, variables in files.items():
                _write(folder / file, self._as_python_reads(file, variables))
        if language == "python with sheets":
            _write(folder / "sheets.npz", {name: _as_sheet(v) for name, v in merged.items()})
        open_to_all(folder)
        if not self.context.dataset.parts:
            # The embedded data is handed out under its own name.
            names[f"{self.context.dataset.name}.mat"] = names[USUAL_FILE]
        has_copies = language == "matlab" and any(sandbox.work.rglob("*.mat"))
        return {
            "data": sandbox.share(folder, "data"),
            "data_files": [{"stem": Path(file).stem, "names": names[file]} for file in names],
            "data_names": sorted(data_names(self.context.dataset)),
            "originals": self._signatures() if has_copies else [],
        }

    @property
    def _parts(self) -> tuple[Part, ...]:
        return self.context.dataset.parts or USUAL_PARTS

    @cached_property
    def _originals(self) -> Files:
        return _variables_of(self.context.dataset)

    def _files(self) -> Files:
        files = {name: dict(variables) for name, variables in self._originals.items()}
        for part in self._parts:
            variables = files[Path(part.file).name]
            values = variables[part.variable]
            chosen = self.test if part.role in ("test", "test_labels") else self.train
            values = values if chosen is None else values.take(chosen, part.axis)
            is_garbled = self.is_scrambled and part.role == "test"
            variables[part.variable] = (
                np.roll(values, values.size // 3 + 1) if is_garbled else values
            )
        return files

    def _signatures(self) -> list[dict[str, Any]]:
        """A copy may also be of the data that the group's set was drawn from."""
        draw = self.context.dataset.draw
        versions = [self._originals, _variables_of(draw.source)] if draw else [self._originals]
        return [_signature(part, files) for files in versions for part in self._parts]

    def _copy_own_files(self, work: Path, files: Files, language: Language) -> None:
        room, dataset = LARGEST_COPY_MB * MEGABYTE, self.context.dataset
        data_files = {name.lower() for name in files}
        for file in self.context.hand_in.files:
            (work / file.name).parent.mkdir(parents=True, exist_ok=True)
            size = file.path.stat().st_size
            is_data = Path(file.name).name.lower() in data_files
            if file.suffix not in _COPIED or is_data or size > room:
                continue
            copy_into(work, file.name, file.path)
            room -= size
            # Under another name, the original file or another group's must not win either.
            name = copied_file(file.path, dataset) if dataset.draw else None
            if name and Path(name).suffix.lower() == file.suffix:
                is_matlab = language == "matlab"
                given = files[name] if is_matlab else self._as_python_reads(name, files[name])
                _write(work / file.name, _as_doubles(given) if is_matlab else given)
                room -= sum(values.nbytes for values in given.values())

    def _as_python_reads(self, file: str, variables: dict[str, Samples]) -> dict[str, Any]:
        """Our readers give every array two dimensions, and MATLAB's labels as doubles."""
        suffix = Path(file).suffix.lower()
        if suffix == ".mat":
            # MATLAB stores small whole numbers as bytes, and scipy gives them back as such.
            return {
                name: values.astype(np.uint8)
                if min(values.shape) == 1 and np.isin(values, range(256)).all()
                else values
                for name, values in variables.items()
            }
        is_binary = suffix in (".npy", ".npz", ".h5", ".hdf5")
        return {
            name: values[:, 0] if is_binary and values.shape[1:] == (1,) else values
            for name, values in variables.items()
        }


def _variables_of(dataset: Dataset) -> Files:
    if not dataset.parts:
        return {USUAL_FILE: in_usual_layout(dataset.problem)}
    paths = {Path(part.file).name: part.file for part in dataset.parts}
    source = dataset.draw.source if dataset.draw else dataset
    files = {name: _read(file, source) for name, file in paths.items()}
    for part in dataset.parts if dataset.draw else ():
        variables = files[Path(part.file).name]
        if part.role in ("train", "test"):
            shape = variables[part.variable].shape
            variables[part.variable] = samples_as_stored(part, shape, dataset)
    return files


def _signature(part: Part, files: Files) -> dict[str, Any]:
    """What load.m knows a group's own copy of a variable by."""
    values = files[Path(part.file).name][part.variable]
    return {
        "name": _in_matlab(part.file, part.variable),
        "size": values.size,
        "samples": values.shape[part.axis],
        "checksum": float(np.arange(values.size) % 9973 @ values.ravel("F").astype(float)),
    }


def _as_doubles(variables: dict[str, Samples]) -> dict[str, Samples]:
    return {name: np.asarray(values, float) for name, values in variables.items()}


def _in_matlab(file: str, variable: str) -> str:
    return re.sub(r"\W", "_", variable or Path(file).stem)


def _as_sheet(values: Samples) -> Samples:
    """Images stand in columns. A workbook's whole numbers are read as such."""
    flat = values.reshape(-1, values.shape[-1], order="F")
    return flat.astype(np.int64) if min(flat.shape) == 1 else flat


def _read(file: str, dataset: Dataset) -> dict[str, Samples]:
    """The data's own variables only: its file may be a group's saved workspace."""
    path, names = Path(file), {part.variable for part in dataset.parts if part.file == file}

    def read() -> dict[str, Samples]:
        return {v.name: v.values for v in reader_for(path)(path).variables if v.name in names}

    # Unpacking a MAT file takes longer than many a script.
    is_packed = path.suffix.lower() == ".mat"
    return dict(cached(f"supplied {path.name} {dataset.digest}", read)) if is_packed else read()


def _write(path: Path, variables: dict[str, Any]) -> None:
    suffix, first = path.suffix.lower(), next(iter(variables.values()))
    if suffix == ".mat":
        from scipy.io import savemat

        savemat(path, variables)
    elif suffix == ".npy":
        np.save(path, first)
    elif suffix == ".npz":
        np.savez(path, **variables)
    elif suffix in (".h5", ".hdf5"):
        import h5py

        with h5py.File(path, "w") as file:
            for name, values in variables.items():
                file[name.replace(".", "/")] = values
    else:
        np.savetxt(path, first, fmt="%.17g", delimiter="," if suffix == ".csv" else " ")

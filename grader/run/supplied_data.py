"""The course's data as a script gets it, beside a scratch copy of the group's other files."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from grader.cache import cached
from grader.data.dataset import Dataset
from grader.read.formats import reader_for
from grader.reference.problem import Ints, Samples
from grader.run.recording import MARK, OUTBOX
from grader.run.run_context import RunContext
from grader.run.sandbox.supervision import Sandbox, copy_into, open_sandbox, open_to_all
from grader.settings import MEGABYTE

Language = Literal["matlab", "python"]
# The harness stops itself at the time limit, to keep the variables. This is for when it cannot.
GRACE_SECONDS = 5
LARGEST_COPY_MB = 128
# A loop that cannot finish in time is stopped after this many turns.
ENOUGH_SAMPLES = 200
# A variable with more numbers than this for each test sample holds images, and no results.
MOST_NUMBERS_PER_SAMPLE = 64
_USUAL_FILE = "uspsDigits.mat"
_COPIED = (".mat", ".npy", ".npz", ".csv", ".txt", ".dat", ".json", ".h5", ".hdf5", ".xlsx", ".pkl")


def data_words(dataset: Dataset, by_file: bool) -> re.Pattern[str]:
    """What code says when it uses the test set. `by_file`: naming the data's file is enough."""
    parts = [part for part in dataset.parts if part.role in ("test", "test_labels")]
    words = {part.variable for part in parts if part.variable}
    words |= {Path(part.file).stem for part in parts if by_file or not part.variable}
    usual = () if parts else ("testDigits", "testAns")
    return re.compile("|".join(map(re.escape, (*words, *usual))), re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class SuppliedData:
    """`order` is that of the test set, or None for the data's own. `folder` is scratch space."""

    context: RunContext
    order: Ints | None
    folder: Path
    # For a script that tests one class: the class that it is written for, and the one to test.
    swap: tuple[int, int] | None = None

    @cached_property
    def files(self) -> dict[str, dict[str, Samples]]:
        """The variables in each of the data's files."""
        dataset, order = self.context.dataset, self.order
        if not dataset.parts:
            return {_USUAL_FILE: self._in_usual_layout()}
        files = {Path(part.file).name: part.file for part in dataset.parts}
        read = {name: _read(file, dataset) for name, file in files.items()}
        for part in dataset.parts:
            variables = read[Path(part.file).name]
            if order is not None and part.role in ("test", "test_labels"):
                variables[part.variable] = variables[part.variable].take(order, part.axis)
        return read

    def _in_usual_layout(self) -> dict[str, Samples]:
        problem = self.context.dataset.problem
        order = slice(None) if self.order is None else self.order
        shape = (*(problem.image_shape or (problem.features,)), -1)
        return {
            "trainDigits": problem.train.reshape(shape, order="F"),
            "trainAns": problem.train_labels[:, None].astype(float),
            "testDigits": problem.test[:, order].reshape(shape, order="F"),
            "testAns": problem.test_labels[order, None].astype(float),
        }

    @contextlib.contextmanager
    def sandbox(self, language: Language) -> Iterator[tuple[Sandbox, dict[str, Any]]]:
        """A sandbox with the data in it, and the plan that tells a harness where things are."""
        settings, problem = self.context.settings, self.context.dataset.problem
        patient = replace(settings.limits, seconds=settings.limits.seconds + GRACE_SECONDS)
        with open_sandbox(replace(settings, limits=patient)) as sandbox:
            self._copy_own_files(sandbox.work)
            plan = {
                "data": sandbox.share(self._written(language), "data"),
                "data_files": list(self.files),
                "data_names": [name for file in self.files.values() for name in file if name],
                "outbox": sandbox.outbox(OUTBOX)[1],
                "mark": MARK,
                "enough": ENOUGH_SAMPLES,
                "label": self.swap[1] if self.swap else 1,
                "seconds": settings.limits.seconds,
                "samples": len(problem.test_labels),
                "largest": MOST_NUMBERS_PER_SAMPLE * max(len(problem.test_labels), 1000),
                "dim": settings.dim or self.context.answers.default_dim,
            }
            yield sandbox, plan

    def _copy_own_files(self, work: Path) -> None:
        room = LARGEST_COPY_MB * MEGABYTE
        data_files = {name.lower() for name in self.files}
        for file in self.context.hand_in.files:
            (work / file.name).parent.mkdir(parents=True, exist_ok=True)
            size = file.path.stat().st_size
            is_data = Path(file.name).name.lower() in data_files
            if file.suffix in _COPIED and not is_data and size <= room:
                copy_into(work, file.name, file.path)
                room -= size

    def _written(self, language: Language) -> Path:
        folder = self.folder / language
        if not folder.exists():
            folder.mkdir(parents=True)
            if language == "matlab":
                merged = {
                    re.sub(r"\W", "_", name or Path(file).stem): np.asarray(values, dtype=float)
                    for file, variables in self.files.items()
                    for name, values in variables.items()
                }
                _write(folder / "data.mat", merged)
            else:
                for file, variables in self.files.items():
                    _write(folder / file, self._as_python_reads(file, variables))
            open_to_all(folder)
        return folder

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

"""How a data set's samples stand in its files, and how a copy of such a file is known."""

import filecmp
import hashlib
from collections.abc import Iterable
from pathlib import Path

from grader.data.dataset import Dataset, Part
from grader.reference.problem import Problem, Samples

# The embedded data has no files. Code gets it as the course's own file has it.
USUAL_FILE = "uspsDigits.mat"
USUAL_PARTS = (
    Part(USUAL_FILE, "trainDigits", "train", -1),
    Part(USUAL_FILE, "trainAns", "train_labels", 0),
    Part(USUAL_FILE, "testDigits", "test", -1),
    Part(USUAL_FILE, "testAns", "test_labels", 0),
)
# The header of a MAT file that we wrote. A digest follows it.
MAT_STAMP = b"MATLAB 5.0 MAT-file, data set "


def in_usual_layout(problem: Problem) -> dict[str, Samples]:
    shape = (*(problem.image_shape or (problem.features,)), -1)
    return {
        "trainDigits": problem.train.reshape(shape, order="F"),
        "trainAns": problem.train_labels[:, None].astype(float),
        "testDigits": problem.test.reshape(shape, order="F"),
        "testAns": problem.test_labels[:, None].astype(float),
    }


def samples_as_stored(part: Part, shape: tuple[int, ...] | None, dataset: Dataset) -> Samples:
    """What a variable of training or test samples holds in this set. With no shape, a matrix."""
    problem, draw = dataset.problem, dataset.draw
    samples, labels = problem.test, problem.test_labels
    if part.role == "train":
        whole = draw.source.problem if draw else problem
        samples, labels = problem.train, whole.train_labels
        if draw and len(labels) > len(problem.train_labels):
            samples = whole.train[:, draw.train]
    if part.label is not None:
        samples = samples[:, labels == part.label]
    if part.axis:
        return samples.reshape(shape or samples.shape, order="F")
    return samples.T.reshape(shape or samples.T.shape)


def mat_stamp(variables: Iterable[str], body: bytes) -> bytes:
    """Stays true only while nothing is added to the file, such as a group's results."""
    return hashlib.sha256(" ".join(sorted(variables)).encode() + body).hexdigest().encode()


def copied_file(path: Path, dataset: Dataset) -> str | None:
    """The name of the data's file that this is, as it was given to any group."""
    parts = dataset.parts or USUAL_PARTS
    with path.open("rb") as stream:
        header = stream.read(128)
        body = stream.read() if header.startswith(MAT_STAMP) else b""
    for file in dict.fromkeys(part.file for part in parts):
        variables = (part.variable for part in parts if part.file == file)
        is_stamped = body and mat_stamp(variables, body) in header
        is_there = dataset.parts and Path(file).exists()
        if is_stamped or (is_there and filecmp.cmp(path, file, shallow=False)):
            return Path(file).name
    return None

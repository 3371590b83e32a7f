"""MATLAB's objects, and variables that cannot be read, cost a MAT file none of its results."""

import matio
import numpy as np
import pandas as pd
import pytest
import scipy.io
from matio.utils.matclass import MatlabContainerMap, MatlabOpaque

from grader.read import mat_files
from tests.support import assess, codes

OBJECTS = {
    "duration": np.array([[5]], dtype="timedelta64[s]"),
    "durations": np.array([[5, 6, 7]], dtype="timedelta64[s]"),
    "datetime": np.array([["2027-02-12T17:05"]], dtype="datetime64[ms]"),
    "map": MatlabContainerMap({"a": np.array([[1.0]])}),
    "own class": MatlabOpaque({"size": np.array([[3.0]])}, "Stopwatch"),
}


def assert_is_right(path, digits):
    found = assess(path, digits)
    assert (found.verdict, codes(found, "warning")) == ("correct", [])


def struct(**fields):
    made = np.empty((1, 1), dtype=[(name, object) for name in fields])
    for name, value in fields.items():
        made[name][0, 0] = value
    return made


@pytest.fixture
def right(digits):
    return digits.predictions("centroid").reshape(-1, 1) * 1.0


@pytest.mark.parametrize("version", ["v7", "v7.3"])
@pytest.mark.parametrize("kind", OBJECTS)
def test_an_object_beside_the_predictions(kind, version, digits, right, tmp_path):
    other = OBJECTS[kind]
    cell = np.empty((1, 2), dtype=object)
    cell[0, 0], cell[0, 1] = other, right
    layouts = ({"tid": other, "gissning": right}, {"res": struct(gissning=right, tid=other)})
    for variables in (*layouts, {"res": cell}):
        matio.save_to_mat(str(tmp_path / "r.mat"), variables, version=version)
        assert_is_right(tmp_path, digits)


@pytest.mark.parametrize("unit", ["timedelta64[s]", "datetime64[s]"])
def test_a_column_of_times_in_a_table(unit, digits, right, tmp_path):
    table = pd.DataFrame({"Tid": np.arange(len(right)).astype(unit), "Gissning": right[:, 0]})
    matio.save_to_mat(str(tmp_path / "r.mat"), {"res": table}, version="v7")
    assert_is_right(tmp_path, digits)


def test_a_variable_that_is_nested_too_deep(digits, right, tmp_path):
    deep = {"leaf": np.eye(2)}
    for _ in range(20):
        deep = {"inner": deep}
    scipy.io.savemat(tmp_path / "r.mat", {"deep": deep, "gissning": right})
    assert assess(tmp_path, digits).verdict == "correct"
    assert mat_files.read(tmp_path / "r.mat").unread == ["deep"]


def test_a_variable_that_is_cut_short(digits, right, tmp_path):
    path = tmp_path / "r.mat"
    scipy.io.savemat(path, {"gissning": right, "baser": np.ones((64, 64))})
    path.write_bytes(path.read_bytes()[:-2000])
    assert assess(tmp_path, digits).verdict == "correct"
    assert mat_files.read(path).unread == ["baser"]


def test_objects_that_cannot_be_decoded(digits, right, tmp_path):
    path = tmp_path / "r.mat"
    variables = {"tid": OBJECTS["duration"], "gissning": right}
    matio.save_to_mat(str(path), variables, version="v7", do_compression=False)
    # The header says where the file's objects are kept.
    content = bytearray(path.read_bytes())
    content[116:124] = (136).to_bytes(8, "little")
    path.write_bytes(content)
    assert assess(tmp_path, digits).verdict == "correct"
    assert mat_files.read(path).unread == ["tid"]

"""New data sets, and their files."""

import hashlib

import h5py
import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from grader.data.dataset import Dataset
from grader.data.drawing import Stock
from grader.data.embedded import vegetables
from grader.data.loading import load_dataset
from grader.data.stored_form import copied_file
from grader.data.writing import write_data
from grader.errors import UsageError
from grader.read.formats import reader_for
from grader.reference.problem import Problem
from tests.data.test_loading import course, davis, hdf5, keras, text_files, uppsala


def drawn(source, seed="1", name="a", first_per_class=None):
    stock = Stock(source, seed, first_per_class)
    return stock.dataset(stock.picks(name))


def content(problem):
    """A digest of the samples that is the same on any machine."""
    samples = np.hstack([problem.train, problem.test]).astype("<f8")
    return hashlib.sha256(samples.tobytes()).hexdigest()[:16]


def form(path):
    return [(v.name, v.values.shape, v.values.dtype.name) for v in reader_for(path)(path).variables]


def assert_written_alike(path, folder):
    source = load_dataset(path)
    new = drawn(source)
    files = write_data(new, folder)
    originals = sorted({part.file for part in source.parts})
    assert [form(file) for file in sorted(files)] == [form(type(folder)(f)) for f in originals]
    back = load_dataset(files[0] if len(files) == 1 else folder)
    assert content(back.problem) == content(new.problem) != content(source.problem)
    assert (back.problem.test_labels == source.problem.test_labels).all()
    assert (back.problem.train_labels == source.problem.train_labels).all()
    return files


def in_a_struct(p, folder):
    parts = {"train": p.train, "trainAns": p.train_labels, "test": p.test, "testAns": p.test_labels}
    scipy.io.savemat(folder / "d.mat", {"usps": parts, "about": "digits"})
    return folder / "d.mat"


def version_4(p, folder):
    parts = {"train": p.train, "trainAns": p.train_labels, "test": p.test, "testAns": p.test_labels}
    scipy.io.savemat(folder / "d.mat", {k: 1.0 * v for k, v in parts.items()}, format="4")
    return folder / "d.mat"


def bytes_by_class(p, folder):
    sets = (("train", p.train, p.train_labels), ("test", p.test, p.test_labels))
    parts = {f"{n}{c}": (16 * v[:, k == c].T).astype("u1") for n, v, k in sets for c in range(10)}
    scipy.io.savemat(folder / "d.mat", parts)
    return folder / "d.mat"


def swedish_tables(p, folder):
    for name, samples, labels in (
        ("train", p.train, p.train_labels),
        ("test", p.test, p.test_labels),
    ):
        rows = [";".join(f"{value:g}".replace(".", ",") for value in row) for row in samples.T]
        header = ";".join(f"punkt{at}" for at in range(len(samples)))
        (folder / f"{name}Input.csv").write_text("\n".join([header, *rows]))
        np.savetxt(folder / f"{name}Output.csv", labels, "%d")
    return folder


LAYOUTS = [course, davis, uppsala, text_files, hdf5, keras]


@pytest.mark.parametrize(
    "layout", [*LAYOUTS, in_a_struct, version_4, bytes_by_class, swedish_tables]
)
def test_a_new_set_is_written_in_the_form_of_the_old(layout, digits, tmp_path):
    whole = digits.problem.with_training(slice(300))
    small = Problem(
        whole.train, whole.train_labels, whole.test[:, :150], whole.test_labels[:150], (8, 8)
    )
    assert_written_alike(layout(small, tmp_path), tmp_path / "new" / "set")


@pytest.mark.parametrize("name", ["uspsDigits.mat", "potatisMorotter.mat", "elden"])
def test_the_courses_own_files(name, course_data, tmp_path):
    for file in assert_written_alike(course_data / name, tmp_path):
        old = course_data / name / file.name if name == "elden" else course_data / name
        assert h5py.is_hdf5(file) == h5py.is_hdf5(old)
        if name == "uspsDigits.mat":
            assert scipy.io.whosmat(file) == scipy.io.whosmat(old)
            assert scipy.io.loadmat(file)["testAns"].dtype == scipy.io.loadmat(old)["testAns"].dtype


def test_the_embedded_data_is_written_in_the_usual_layout(digits, tmp_path):
    for source in (digits.dataset, vegetables()):
        (file,) = write_data(drawn(source), tmp_path)
        assert content(load_dataset(file).problem) == content(drawn(source).problem)


def test_the_file_has_all_training_samples_where_the_first_are_used(digits, tmp_path):
    source = load_dataset(course(digits.problem, tmp_path))
    part = drawn(source, first_per_class=30)
    (file,) = write_data(part, tmp_path / "new")
    written = load_dataset(file).problem
    assert written.train.shape == source.problem.train.shape
    assert content(written.first_per_class(30)) == content(part.problem)


def test_the_courses_file_is_never_written_over(digits, tmp_path):
    path = course(digits.problem, tmp_path)
    before = path.read_bytes()
    with pytest.raises(UsageError, match="own data"):
        write_data(drawn(load_dataset(path)), tmp_path)
    assert path.read_bytes() == before


def test_a_copy_is_known_until_results_are_added_to_it(digits, tmp_path):
    source = load_dataset(course(digits.problem, tmp_path))
    (file,) = write_data(drawn(source, name="theirs"), tmp_path / "new")
    assert copied_file(file, drawn(source)) == "d.mat"
    with file.open("ab") as stream:
        scipy.io.savemat(stream, {"pred": np.arange(9)})
    assert copied_file(file, drawn(source)) is None


@given(
    st.lists(st.tuples(st.integers(1, 30), st.integers(0, 30)), min_size=2, max_size=4),
    st.text(st.characters(codec="utf-8")),
)
def test_a_set_has_the_old_samples_under_their_labels_and_none_in_both_parts(sizes, seed):
    labels = [np.repeat(np.arange(len(sizes)), counts) for counts in zip(*sizes, strict=True)]
    every = np.concatenate(labels)
    # The first feature tells which sample it is.
    samples = np.vstack([np.arange(len(every)), every * 7 % 3]).astype(float)
    train, test = np.hsplit(samples, [len(labels[0])])
    source = Dataset("made up", Problem(train, labels[0], test, labels[1]), ())
    new = drawn(source, seed).problem
    trained, tested = (part[0].astype(int) for part in (new.train, new.test))
    assert (every[trained] == labels[0]).all() and (new.train_labels == labels[0]).all()
    assert (every[tested] == labels[1]).all() and (new.test_labels == labels[1]).all()
    assert len(set(tested) - set(trained)) == len(tested)

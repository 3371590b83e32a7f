import h5py
import numpy as np
import pytest
import scipy.io
from sklearn.datasets import load_digits

from grader.data.embedded import vegetables
from grader.data.loading import load_dataset
from grader.errors import UsageError
from tests import textbook
from tests.support import grader


def upright(problem, count=20):
    return problem.images(problem.train[:, :count])


def by_rows(problem, vectors):
    return problem.images(vectors).reshape(vectors.shape[1], -1).T


def course(p, folder):
    cubes = (p.images(v).transpose(1, 2, 0) for v in (p.train, p.test))
    parts = dict(zip(("trainDigits", "testDigits"), cubes, strict=True))
    scipy.io.savemat(
        folder / "d.mat", parts | {"trainAns": p.train_labels, "testAns": p.test_labels}
    )
    return folder / "d.mat"


def davis(p, folder):
    parts = {"train_patterns": by_rows(p, p.train), "test_patterns": by_rows(p, p.test)}
    parts |= {"train_labels": 2 * np.eye(10)[:, p.train_labels] - 1}
    scipy.io.savemat(
        folder / "d.mat", parts | {"test_labels": 2 * np.eye(10)[:, p.test_labels] - 1}
    )
    return folder / "d.mat"


def uppsala(p, folder):
    parts = (p.train, p.test, p.train_labels[None], p.test_labels[None])
    for name, part in zip(
        ("TrainDigits", "TestDigits", "TrainLabels", "TestLabels"), parts, strict=True
    ):
        np.save(folder / name, part)
    return folder


def text_files(p, folder):
    parts = (p.train, p.test, p.train_labels[None], p.test_labels[None])
    for name, part in zip(
        ("trainInput", "testInput", "trainOutput", "testOutput"), parts, strict=True
    ):
        np.savetxt(folder / f"{name}.csv", part, "%g", ",")
    return folder


def hdf5(p, folder):
    with h5py.File(folder / "usps.h5", "w") as file:
        file["train/data"], file["train/target"] = by_rows(p, p.train).T, p.train_labels
        file["test/data"], file["test/target"] = by_rows(p, p.test).T, p.test_labels
    return folder / "usps.h5"


def keras(p, folder):
    images = {"x_train": p.images(p.train), "x_test": p.images(p.test)}
    np.savez(folder / "d.npz", **images, y_train=p.train_labels, y_test=p.test_labels)
    return folder / "d.npz"


@pytest.mark.parametrize("layout", [course, davis, uppsala, text_files, hdf5, keras])
def test_layouts_give_the_same_upright_digits(layout, digits, tmp_path):
    original = digits.problem
    path = layout(original, tmp_path)
    for _ in ("parsed", "cached"):
        problem = load_dataset(path).problem
        assert (upright(problem) == upright(original)).all()
        assert (problem.images(problem.test) == original.images(original.test)).all()
        assert (problem.train_labels == original.train_labels).all()
        assert (problem.test_labels == original.test_labels).all()


def test_sets_of_equal_size_are_not_mixed_up(digits, tmp_path):
    equal = digits.problem.with_training(slice(597))
    problem = load_dataset(davis(equal, tmp_path)).problem
    assert (problem.test_labels == equal.test_labels).all()
    assert (upright(problem) == upright(equal)).all()


def test_the_embedded_digits_are_scikit_learns(digits):
    theirs, problem = load_digits(), digits.problem
    assert (problem.images(np.c_[problem.train, problem.test]) * 16 == theirs.images).all()
    assert (np.r_[problem.train_labels, problem.test_labels] == theirs.target).all()


def test_eldens_digits_stand_like_the_courses(course_data, usps):
    elden = load_dataset(course_data / "elden").problem
    assert np.allclose((upright(elden) + 1) / 2, upright(usps.problem), atol=1e-3)


def test_an_unknown_layout_lists_what_was_found(tmp_path):
    np.savez(tmp_path / "d.npz", a=np.eye(9) / 2, b=np.ones((4, 7)) / 3)
    with pytest.raises(UsageError, match=r"(?s)a 9×9.*b 4×7.*trainDigits"):
        load_dataset(tmp_path / "d.npz")


@pytest.mark.parametrize("content", [b"", b"MATLAB 5.0 MAT-file" + bytes(200), None])
def test_unusable_data_exits_with_2(content, tmp_path):
    if content is not None:
        (tmp_path / "d.mat").write_bytes(content)
    done = grader("reference", "--data", tmp_path / "d.mat")
    assert (done.returncode, done.stdout) == (2, "")
    assert "d.mat" in done.stderr
    assert "Traceback" not in done.stderr


def test_data_beside_the_work_needs_no_option(digits, tmp_path):
    fewer = digits.problem.with_training(slice(300))
    course(fewer, tmp_path)
    np.savetxt(tmp_path / "svar.csv", textbook.centroid(*textbook.parts(fewer)))
    assert grader("check", tmp_path).returncode == 0
    assert grader("check", "svar.csv", cwd=tmp_path).returncode == 0
    assert grader("check", tmp_path, "--data", "optdigits").returncode == 1


def test_figures_for_other_data_are_not_called_wrong(tmp_path):
    (tmp_path / "out.txt").write_text("Centroid: 81.415% Korrekta\n")
    done = grader("check", tmp_path)
    assert done.returncode == 3
    assert "--data" in done.stdout


def test_a_saved_workspace_is_both_data_and_result(digits, tmp_path):
    fewer = digits.problem.with_training(slice(300))
    loaded = scipy.io.loadmat(course(fewer, tmp_path))
    workspace = {name: value for name, value in loaded.items() if not name.startswith("__")}
    predicted = textbook.centroid(*textbook.parts(fewer))
    scipy.io.savemat(tmp_path / "ws.mat", workspace | {"p": predicted})
    for at in range(20):
        scipy.io.savemat(tmp_path / f"other{at}.mat", {"x": at})
    assert grader("check", "ws.mat", cwd=tmp_path).returncode == 0
    (tmp_path / "d.mat").unlink()
    assert grader("check", "ws.mat", cwd=tmp_path).returncode == 0


def test_a_longer_table_for_other_data_is_not_called_wrong(tmp_path):
    labels = np.repeat(np.arange(10), 200)
    np.savetxt(
        tmp_path / "r.csv", np.c_[labels, labels], "%d", ",", header="facit,pred", comments=""
    )
    assert grader("check", "r.csv", cwd=tmp_path).returncode == 3


def test_rows_of_marked_labels_may_be_counted_from_one(digits, tmp_path):
    davis(digits.problem, tmp_path)
    np.savetxt(tmp_path / "test_pred.csv", digits.predictions("centroid") + 1)
    assert grader("check", tmp_path / "test_pred.csv", "--data", tmp_path).returncode == 0


def test_the_digits_win_over_the_lectures_vegetables(digits, tmp_path):
    fewer, grown = digits.problem.with_training(slice(300)), vegetables().problem
    course(fewer, tmp_path).rename(tmp_path / "uspsDigits.mat")
    parts = {
        f"{word}_{split}": samples[:, grown.train_labels == label]
        for word, label in (("P", 1), ("M", 2))
        for split, samples in (("train", grown.train), ("test", grown.test))
    }
    scipy.io.savemat(tmp_path / "potatisMorotter.mat", parts)
    assert load_dataset(tmp_path / "potatisMorotter.mat").class_names == ("potato", "carrot")
    np.savetxt(tmp_path / "svar.csv", textbook.centroid(*textbook.parts(fewer)))
    assert grader("check", tmp_path).returncode == 0

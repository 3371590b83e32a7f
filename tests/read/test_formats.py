import os
import pickle
import shutil
import subprocess
import time

import h5py
import matio
import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

from grader import isolation
from grader.claims import exports
from grader.errors import Unreadable
from grader.read.numbers import parse_number
from grader.read.text import decode
from grader.wording import TEMPLATES
from tests.support import assess, codes


def octave(script, folder):
    subprocess.run(["octave-cli", "--norc", "--eval", script], cwd=folder, check=True)


def reasons(assessment):
    return {
        f.source.file: f.values["reason"] for f in assessment.findings if f.code == "unreadable"
    }


@pytest.fixture
def right(digits):
    return digits.predictions("subspace", 8)


def test_every_format_that_octave_saves(digits, right, tmp_path):
    np.savetxt(tmp_path / "in.txt", right)
    formats = ("v4", "v6", "v7", "text", "ascii")
    octave(
        "p = load('in.txt');"
        + "".join(f"save -{form} {form}.mat p;" for form in formats)
        + """s.deep.c = {1, 'ord', int8(p')}; s.m = magic(4) > 3; r = 1:5; e = []; I = eye(3);
        f = @(x) x + 1; z = 1i; t(2).a = 3; sp = speye(4); n = zeros(2, 2, 2); w = ['ab'; 'cd'];
        clear p; save workspace""",
        tmp_path,
    )
    for name in (*(f"{form}.mat" for form in formats), "workspace"):
        assessment = assess(tmp_path / name, digits)
        assert (name, assessment.verdict, assessment.findings) == (name, "correct", ())


def test_the_export_helper(digits, right, tmp_path):
    shutil.copy(TEMPLATES / "starter" / "export_results.m", tmp_path)
    np.savetxt(tmp_path / "in.txt", np.c_[right, digits.predictions("centroid")])
    calls = "export_results('subspace', p(:, 1), 8); export_results('centroid', p(:, 2)')"
    octave(f"p = load('in.txt'); {calls}", tmp_path)
    results = assess(tmp_path / "results.mat", digits).results
    found = {(result.method, result.stated_dim, result.verdict) for result in results}
    assert found == {("subspace", 8, "correct"), ("centroid", None, "correct")}


@pytest.mark.parametrize("version", ["v7", "v7.3"])
@pytest.mark.parametrize("kind", ["table", "string", "categorical", "cell"])
def test_matlab_objects(kind, version, digits, right, tmp_path):
    words = right.astype(str)
    value = {
        "table": pd.DataFrame({"Svar": digits.problem.test_labels * 1.0, "Gissning": right * 1.0}),
        "string": words.astype(np.dtypes.StringDType()).reshape(-1, 1),
        "categorical": pd.Categorical(words),
        "cell": np.array([np.zeros((2, 2)), right * 1.0], dtype=object),
    }[kind]
    matio.save_to_mat(str(tmp_path / "r.mat"), {"x": value}, version=version)
    assert assess(tmp_path, digits).verdict == "correct"


def test_python_formats_count_from_zero(digits, right, tmp_path):
    right[4] = (right[4] + 1) % 10
    np.save(tmp_path / "a.npy", right)
    with h5py.File(tmp_path / "b.h5", "w") as file:
        file["svd/pred"] = right
    for name in ("a.npy", "b.h5"):
        assert assess(tmp_path / name, digits).findings[0].values["first"] == [4]


def test_bad_files_are_named_and_the_rest_is_checked(digits, right, tmp_path):
    scipy.io.savemat(tmp_path / "good.mat", {"p": right})
    whole = (tmp_path / "good.mat").read_bytes()
    (tmp_path / "empty.csv").touch()
    (tmp_path / "cut.mat").write_bytes(whole[:300])
    (tmp_path / "noise.xlsx").write_bytes(whole)
    (tmp_path / "noise.csv").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "deep.json").write_text("[" * 40 + "[1], 2" + "]" * 40)
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(right))
    (tmp_path / "renamed.npy").write_bytes(pickle.dumps(right))
    np.save(tmp_path / "objects.npy", np.array([{"p": right}]))
    np.savez(tmp_path / "objects.npz", p=np.array([{"p": right}]))
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(exports.LARGEST_TEXT_MB * 2**20 + 1)
    assessment = assess(tmp_path, digits)
    assert assessment.verdict == "correct"
    assert reasons(assessment) == {
        "empty.csv": "empty",
        "cut.mat": "damaged",
        "noise.csv": "not-text",
        "deep.json": "too-deep",
        "huge.txt": "too-large",
        **dict.fromkeys(("model.pkl", "renamed.npy", "objects.npy", "objects.npz"), "pickle"),
    }


def test_changed_bytes_never_crash_the_check(digits, right, tmp_path):
    scipy.io.savemat(tmp_path / "r.mat", {"s": {"name": "x", "pred": right}})
    whole = np.fromfile(tmp_path / "r.mat", dtype=np.uint8)
    random, seen = np.random.default_rng(0), set()
    for _ in range(25):
        damaged = whole.copy()
        damaged[random.integers(128, 330, 3)] = random.integers(0, 256, 3)
        damaged.tofile(tmp_path / "r.mat")
        seen |= set(reasons(assess(tmp_path, digits)).values())
    assert "damaged" in seen


def test_a_crash_or_a_hang_in_the_parser_is_contained(monkeypatch):
    with pytest.raises(Unreadable, match="crashed"):
        isolation.isolated(os.abort)
    monkeypatch.setattr(isolation, "PARSE_SECONDS", 1)
    with pytest.raises(Unreadable, match="too-slow"):
        isolation.isolated(time.sleep, 60)


def test_a_file_that_swells_is_refused(digits, tmp_path):
    with h5py.File(tmp_path / "r.h5", "w") as file:
        file.create_dataset("x", shape=(isolation.PARSE_MEMORY_MB + 100, 2**17), dtype="f8")
    assert reasons(assess(tmp_path, digits)) == {"r.h5": "too-much-memory"}


def test_hdf5_cannot_read_other_files(digits, right, tmp_path):
    (tmp_path / "hand-in").mkdir()
    right.tofile(tmp_path / "secret")
    with h5py.File(tmp_path / "hand-in" / "r.h5", "w") as file:
        file.create_dataset(
            "p", right.shape, "i8", external=[(tmp_path / "secret", 0, right.nbytes)]
        )
    assert codes(assess(tmp_path / "hand-in", digits)) == ["no-results"]


@given(
    st.floats(0, 999), st.integers(0, 6), st.sampled_from(".,"), st.sampled_from(["", "%", " %"])
)
def test_numbers_keep_their_precision(value, decimals, point, sign):
    text = f"{value:.{decimals}f}"
    parsed = parse_number(text.replace(".", point) + sign)
    assert parsed[:3] == (float(text), float(f"1e-{decimals}"), bool(sign))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["å;1\n", "%%%%%%%%%%%%%%%%%%%%%%% ÅÄÖ ^^^^^^^^^^^ ====== ||||\n"])
def test_short_text_and_text_full_of_signs(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("odd", ["墩疯抄狡墩疯抄狡", "\x1b[32mÅsa\x1b[0m", "Åsa\0"])
def test_valid_utf_8_is_never_read_as_another_encoding(odd):
    text = f'Grupp,Namn\n1,{odd}\n1,"Ek, Bo"\n2,Nils Öst\n'
    assert decode(text.encode()) == text

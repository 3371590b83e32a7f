import numpy as np
import pytest

from grader.data.loading import load_dataset
from grader.judge.answers import Answers
from grader.settings import Limits
from tests.run.hand_ins import PYTHON_CENTROIDS, assess_files, counted, notebook
from tests.support import codes

RIGHT = {("centroid", "correct", None)}
PREDICT = "pred = [np.argmin(np.linalg.norm(M - t, axis=1)) for t in T.T]\n"
COUNT = """hits = 0
for i in range(len(answers)):
    if np.argmin(np.linalg.norm(M - T[:, i], axis=1)) == answers[i]:
        hits += 1
"""


@pytest.mark.parametrize(
    "rest",
    [
        PREDICT + "import sys\nsys.exit(0)",
        PREDICT + "print(undefined)",
        PREDICT + "input('Press enter')",
        PREDICT + "pred = None",
        f"def main():\n    {PREDICT}if __name__ == '__main__':\n    main()",
        COUNT,
    ],
)
def test_results_are_found(rest, tmp_path, digits):
    found = assess_files(tmp_path, {"run.py": PYTHON_CENTROIDS + rest}, digits)
    assert (found.verdict, counted(found)) == ("correct", RIGHT)


def test_a_loop_that_stays_slow_is_partial(tmp_path, digits):
    busy = "    end = time.process_time() + 0.04\n    while time.process_time() < end: pass\n"
    files = {"run.py": f"import time\n{PYTHON_CENTROIDS}{COUNT}{busy}"}
    found = assess_files(tmp_path, files, digits, limits=Limits(seconds=4))
    assert {verdict for _, verdict, _ in counted(found)} == {"partial"}
    assert "script-stopped" in codes(found)


def test_a_notebook_goes_on_after_a_bad_cell(tmp_path, digits):
    start = (
        "!pip install scipy\n%matplotlib inline\nfrom google.colab import drive\ndrive.mount('x')"
    )
    cells = [start, PYTHON_CENTROIDS, "for for", PREDICT]
    assert counted(assess_files(tmp_path, {"a.ipynb": notebook(cells)}, digits)) == RIGHT


def test_saved_cells_need_no_run(tmp_path, digits):
    counts = zip(digits.score("centroid").per_class, digits.problem.test_sizes, strict=True)
    text = "".join(f"Digit {k}: Correct {a} / {b}\n" for k, (a, b) in enumerate(counts))
    files = {"a.ipynb": notebook([PYTHON_CENTROIDS], text)}
    assert counted(assess_files(tmp_path, files, digits, code="never")) == RIGHT


@pytest.mark.parametrize("suffix", ["npy", "csv"])
def test_data_in_several_files(suffix, tmp_path, digits):
    problem, data = digits.problem, tmp_path / "data"
    data.mkdir()
    parts = {
        "TrainDigits": problem.train,
        "TrainLabels": problem.train_labels[None],
        "TestDigits": problem.test,
        "TestLabels": problem.test_labels[None],
    }
    for name, values in parts.items():
        if suffix == "npy":
            np.save(data / name, values)
        else:
            np.savetxt(data / f"{name}.csv", values, delimiter=",")
    load = "np.load({})" if suffix == "npy" else "np.loadtxt({}, delimiter=',')"
    X, y, T = (load.format(f"'D:/data/{name}.{suffix}'") for name in list(parts)[:3])
    script = f"import numpy as np\nX, y, T = {X}, {y}.ravel(), {T}\n"
    script += PYTHON_CENTROIDS.splitlines(True)[-1] + PREDICT
    found = assess_files(tmp_path / "group", {"a.py": script}, Answers(load_dataset(data)))
    assert counted(found) == RIGHT


def test_a_pause_is_no_guess(tmp_path, digits):
    script = f"{PYTHON_CENTROIDS}input('Press enter')\n{PREDICT.replace('M - t', 'M / 2 - t / 5')}"
    found = assess_files(tmp_path, {"run.py": script}, digits)
    assert (found.verdict, codes(found, "warning")) == ("incorrect", [])


def test_classes_with_none_right_count_among_low_figures(tmp_path, usps):
    right = [55, 0, 1, 0, 42, 2, 0, 0, 1, 0]
    lines = "".join(f"print('Digit {at}: {n} correct')\n" for at, n in enumerate(right))
    found = assess_files(tmp_path, {"centroid.py": PYTHON_CENTROIDS + lines}, usps)
    assert [(one.correct, one.total) for one in found.results] == [(101, 2007)]

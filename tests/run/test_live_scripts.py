from grader.settings import Limits
from tests.run.hand_ins import (
    CENTROID,
    DOUBLE_LOOP,
    counted,
    per_class_output,
    write_live_script,
)
from tests.support import assess, codes


def test_saved_output_needs_no_run(tmp_path, digits):
    write_live_script(tmp_path / "a.mlx", DOUBLE_LOOP, [per_class_output(digits, "nearest")])
    found = assess(tmp_path, digits, code="never")
    assert (found.verdict, counted(found)) == ("correct", {("nearest", "correct", None)})


def test_saved_output_gives_the_figures_of_a_loop_that_is_too_slow(tmp_path, digits):
    write_live_script(tmp_path / "a.mlx", DOUBLE_LOOP, [per_class_output(digits, "nearest")])
    found = assess(tmp_path, digits, limits=Limits(seconds=10), methods=("nearest",))
    assert found.verdict == "correct" and "stale-output" not in codes(found)
    assert [result.correct for result in found.results] == [digits.score("nearest").correct]


def test_old_wrong_output_beside_right_code(tmp_path, digits):
    old = ("text", {"text": "Centroid: 502 av 597 rätt (84.09%)\n"})
    write_live_script(tmp_path / "a.mlx", CENTROID, [old])
    found = assess(tmp_path, digits)
    assert found.verdict == "correct" and "stale-output" in codes(found)


def test_old_right_output_beside_wrong_code(tmp_path, digits):
    wrong = CENTROID.replace("min(", "max(")
    write_live_script(tmp_path / "a.mlx", wrong, [per_class_output(digits, "centroid")])
    found = assess(tmp_path, digits)
    assert counted(found) == {("centroid", "incorrect", "largest-residual")}
    assert "stale-output" in codes(found)


def test_a_damaged_live_script(tmp_path, digits):
    (tmp_path / "a.mlx").write_text("not a zip")
    found = assess(tmp_path, digits)
    assert found.verdict == "unchecked" and "unreadable" in codes(found)

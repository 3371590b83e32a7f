import json
import shutil

import numpy as np
import pytest

from grader import __version__
from grader.cli import COMMANDS
from tests.support import ROOT, grader

EXAMPLES = {
    "example-01-subspace-export": (0, None),
    "example-02-two-methods-spreadsheet": (0, None),
    "example-03-python-module": (0, None),
    "example-04-matrix-norm": (1, "matrix-norm"),
    "example-05-skipped-vector": (1, "first-vector-skipped"),
    "example-06-answer-key": (1, "answers-copied"),
    "example-07-total-only": (3, None),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name):
    done = grader("check", ROOT / "submissions" / name, "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["results"][0]["cause"]) == EXAMPLES[name]
    assert answer["verdict"] == {0: "correct", 1: "incorrect", 3: "unchecked"}[done.returncode]


def test_the_json_of_the_contract():
    path = ROOT / "submissions" / "example-04-matrix-norm"
    answer = json.loads(grader("check", path, "--json", "--lang", "sv").stdout)
    wanted = {"source": "resultat.csv: Gissning", "evidence": "predictions", "method": "centroid"}
    wanted |= {"dim": None, "correct": 502, "total": 597, "verdict": "incorrect"}
    assert answer["results"][0].items() >= wanted.items()
    (finding,) = answer["findings"]
    assert (finding["code"], finding["severity"]) == ("matrix-norm", "error")
    assert "Alla era 597 klassificeringar" in finding["message"]


def test_reference_on_the_embedded_data():
    done = grader("reference", "--data", "optdigits", "--dim", "10", "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert result.items() >= {"method": "subspace", "dim": 10, "correct": 582, "total": 597}.items()
    assert "582" in grader("reference", "--data", "optdigits").stdout


def test_reference_on_the_course_data(usps_file, expected):
    done = grader("reference", "--data", usps_file, "--dim", "10", "--json")
    (result,) = json.loads(done.stdout)["results"]
    wanted = {"method": "subspace", "dim": 10, "total": 2007, **expected["usps"]["subspace"]["10"]}
    assert result.items() >= wanted.items()
    assert "1876" in grader("reference", "--data", usps_file).stdout


@pytest.mark.parametrize(
    "call",
    ["reference --dim 0", "reference --dim 9-3", "reference --dim 65", "check nowhere", "frob"],
)
def test_a_wrong_call_exits_with_2(call):
    done = grader(*call.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr


def test_every_command_has_help():
    assert __version__ in grader("--version").stdout
    assert [name for name in COMMANDS if grader(name, "--help").returncode] == []


def test_names_stay_text_in_the_terminal(digits, tmp_path):
    np.savetxt(tmp_path / "[red]\x1b[2J.csv", digits.predictions("centroid"))
    shown = grader("check", tmp_path).stdout
    assert "[red] [2J.csv" in shown
    assert "\x1b" not in shown


def test_no_cache_changes_a_verdict(tmp_path, monkeypatch):
    def answer():
        return grader("check", ROOT / "submissions" / "example-04-matrix-norm", "--json").stdout

    cache = tmp_path / "cache"
    monkeypatch.setenv("GRADER_CACHE", str(cache))
    cold = answer()
    entries = sorted(cache.glob("*.npz"))
    assert "matrix-norm" in cold
    assert len(entries) > 3
    contents = [entry.read_bytes() for entry in entries]
    spoilers = {
        "swapped": contents[1:] + contents[:1],
        "cut": [content[:200] for content in contents],
        "changed": [content[:300] + b"\x07" * 50 + content[350:] for content in contents],
    }
    for spoiled in spoilers.values():
        for entry, content in zip(entries, spoiled, strict=True):
            entry.write_bytes(content)
        assert answer() == cold
    shutil.rmtree(cache)
    cache.touch()
    assert answer() == cold

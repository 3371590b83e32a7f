"""Whatever a file holds, the outcome is an assessment that can be worded and stored."""

import random

import msgspec
import numpy as np
import pytest
import scipy.io

from grader.results import Assessment
from grader.summary import as_json
from grader.wording import Wording
from tests.claims.test_shapes import TEXTS, Numbers
from tests.support import assess

PIECES = [*',;:=%\n\t []/-.e|"', "d = 0", "d = 999999", "k=3", "1e308", "nan", "597", "total"]
PIECES += ["Siffra 11", "Columns 8 through 10\n", "ans =\n", "9" * 25, "svd", "1.0e+02 *\n"]
NAMES = [
    "pred",
    "acc",
    "fel",
    "d",
    "conf",
    "U",
    "centroids",
    "x",
    "dims",
    "facit",
    "acc_d0",
    "nn_k3",
]


def assert_assessed(path, answers):
    assessment = assess(path, answers)
    damaged = [f.values for f in assessment.findings if f.values.get("reason") == "damaged"]
    assert damaged == []
    assert as_json(assessment, Wording("sv"))["verdict"] == assessment.verdict
    stored = msgspec.json.decode(msgspec.json.encode(assessment), type=Assessment)
    assert stored.results == assessment.results


@pytest.mark.parametrize("name", [name for name in TEXTS if not name.endswith(".json")])
def test_mangled_text(name, digits, tmp_path):
    chance = random.Random(name)
    text = TEXTS[name](Numbers(digits, False))[:3000]
    for _ in range(4):
        at = chance.randrange(len(text))
        text = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 1, 20]) :]
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert_assessed(tmp_path, digits)


def test_odd_arrays(digits, tmp_path):
    chance = np.random.default_rng(0)
    fillings = [digits.predictions("centroid"), digits.score("centroid").confusion, np.arange(600)]
    fillings += [chance.random(99), np.zeros(1)]
    for _ in range(60):
        variables = {}
        for name in chance.choice(NAMES, 3):
            shape = chance.choice([1, 1, 2, 10, 11]), chance.choice([1, 3, 10, 64, 597, 598])
            values = np.resize(fillings[chance.integers(len(fillings))], shape).astype(float)
            values.flat[chance.integers(values.size)] *= chance.choice([1, 1, np.nan, -1, 1e300])
            variables[str(name)] = values
        scipy.io.savemat(tmp_path / "g.mat", variables)
        assert_assessed(tmp_path, digits)

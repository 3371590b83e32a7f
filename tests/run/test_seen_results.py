"""Which files are run, where their results are found, and whether those follow the data."""

import base64
import json

import pytest

from grader.wording import Wording
from tests.run.hand_ins import CENTROID, CENTROIDS, PYTHON_CENTROIDS, assess_files, counted
from tests.support import codes, questions

RIGHT = {("centroid", "correct", None)}
SUBSPACE = """function andel = prova(antal)
load uspsDigits
T = reshape(testDigits, [], length(testAns));
for s = 0:9
    [U, ~, ~] = svd(reshape(trainDigits(:,:,trainAns==s), 64, []));
    r(s+1, :) = vecnorm(T - U(:, 1:antal) * (U(:, 1:antal)' * T));
end
[~, s] = min(r); gissning = s' - 1;
andel = mean(gissning == testAns);
end"""
SHARES = "(@(g) accumarray(testAns + 1, g(:) == testAns, [], @mean))"


def test_a_function_of_d_is_called_with_the_stated_d(tmp_path, digits):
    found = assess_files(tmp_path, {"prova.m": SUBSPACE}, digits, dim=7)
    assert [(r.dim, r.correct, r.verdict) for r in found.results] == [
        (7, digits.score("subspace", 7).correct, "correct")
    ]


def test_every_file_that_is_not_run_is_named_with_the_reason(tmp_path, digits):
    files = {
        "main.m": f"forbered\n{CENTROID}",
        "forbered.m": "x = 1;",
        "main2.m": f"forbered\n{CENTROID}",
        "potatis.m": "plot(1:3)",
        "avstand.m": "function r = avstand(a, b)\nr = norm(a - b);",
        "verktyg.py": "def f(x):\n    return x\n",
    }
    (idle,) = (f for f in assess_files(tmp_path, files, digits).findings if f.code == "code-idle")
    reasons = {
        "main2.m": "copy",
        "potatis.m": "no-test-set",
        "avstand.m": "not-called",
        "verktyg.py": "not-called",
    }
    assert dict(idle.values["files"]) == reasons
    assert all(
        name in Wording(language).message(idle) for name in reasons for language in ("sv", "en")
    )


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("a.m", f"{CENTROIDS}f = {SHARES}; bar(0:9, 100 * f(knnsearch(M', T') - 1))"),
        (
            "a.py",
            f"""{PYTHON_CENTROIDS}import matplotlib.pyplot as plt
def share(k):
    return np.mean([np.argmin(np.linalg.norm(M - t, axis=1)) == k for t in T[:, answers == k].T])
figure, axes = plt.subplots()
axes.stem(range(10), [share(k) for k in range(10)])""",
        ),
    ],
)
def test_results_that_are_only_plotted(name, script, tmp_path, digits):
    found = assess_files(tmp_path, {name: script}, digits)
    assert (counted(found), found.proof, questions(found)) == (RIGHT, {"centroid": "run"}, [])


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_plain_text_live_script_with_large_pictures(end, tmp_path, digits):
    shares = digits.score("centroid").per_class / digits.problem.test_sizes
    matrix = {
        "name": "andel",
        "rows": 10,
        "columns": 1,
        "value": [[f"{one:.4f}"] for one in shares],
    }
    picture = {"dataUri": "data:image/png;base64," + base64.b64encode(bytes(9_000_000)).decode()}
    outputs = "".join(
        f"%[output:{at}]{end}%   data: {json.dumps({'dataType': kind, 'outputData': data})}{end}"
        for at, (kind, data) in enumerate([("image", picture), ("matrix", matrix)])
    )
    files = {
        "a.m": f'%[text] # Centroid\n{CENTROID}\n%[appendix]{{"version":"1.0"}}\n%---\n{outputs}'
    }
    assert assess_files(tmp_path, files, digits, code="never").proof == {"centroid": "export"}
    found = assess_files(tmp_path, files, digits)
    assert (found.proof, codes(found, "warning")) == ({"centroid": "run"}, [])


@pytest.mark.parametrize(
    "read",
    [
        "lambda name: pd.read_excel('C:/kurs/data.xlsx', sheet_name=name, header=None)",
        "pd.read_excel('data.xlsx', None, header=None).get",
        "pd.ExcelFile('data.xlsx').parse",
    ],
)
def test_the_data_is_supplied_as_a_workbook(read, tmp_path, digits):
    script = f"""import numpy as np, pandas as pd
sheet = {read}
X, T, y = sheet('trainDigits').values, sheet('testDigits').values, sheet('trainAns').values.ravel()
M = np.array([X[:, y == k].mean(axis=1) for k in range(10)])
pred = [np.argmin(np.linalg.norm(M - t, axis=1)) for t in T.T]"""
    assert counted(assess_files(tmp_path, {"a.py": script}, digits)) == RIGHT


def stored_scripts(digits):
    score, labels = digits.score("centroid"), digits.predictions("centroid").tolist()
    lines = (
        f"Siffra {k}: {a} av {b} rätt"
        for k, (a, b) in enumerate(zip(score.per_class, score.sizes, strict=True))
    )
    return {
        "table.m": "load uspsDigits\nn = numel(testAns);\n"
        + "".join(f"disp('{line}')\n" for line in lines),
        "labels.m": f"load uspsDigits\ngissning = {labels};\nandel = mean(gissning' == testAns)",
        "labels.py": f"{PYTHON_CENTROIDS}pred = {labels}\nprint(np.mean(pred == answers))",
    }


@pytest.mark.parametrize("name", ["table.m", "labels.m", "labels.py"])
def test_stored_answers_count_as_an_export(name, tmp_path, digits):
    found = assess_files(tmp_path, {name: stored_scripts(digits)[name]}, digits)
    assert (found.proof, questions(found)) == ({"centroid": "export"}, ["stored-answers"])


def test_stored_answers_beside_the_run_that_gives_them(tmp_path, digits):
    found = assess_files(
        tmp_path, {"visa.m": stored_scripts(digits)["table.m"], "a.m": CENTROID}, digits
    )
    assert (found.proof, questions(found)) == ({"centroid": "run"}, [])


@pytest.mark.parametrize("comment", range(4))
def test_a_skipped_first_digit_is_found_in_every_order(comment, tmp_path, digits):
    script = f"% {comment}\ngissning = zeros(1, 597);\n" + CENTROID.replace(
        "i = 1:length", "i = 2:length"
    )
    assert digits.predictions("centroid")[0] != 0
    assert assess_files(tmp_path, {"a.m": script}, digits).verdict == "incorrect"


def test_zeros_that_are_left_at_index_ten(tmp_path, digits):
    script = CENTROID + "gissning(gissning == 0) = 10;\nandel = mean(gissning' == testAns)"
    assert codes(assess_files(tmp_path, {"a.m": script}, digits), "error") == ["zero-as-ten"]


def test_a_miscount_is_found_though_a_variable_of_no_name_holds_it_too(tmp_path, digits):
    script = f"""{CENTROID}for s = 0:9
        p(s+1) = 100 * sum(gissning' == s & testAns == s) / sum(gissning == s);
        fprintf('Siffra %d: %.2f%% rätt\\n', s, p(s+1));
    end"""
    assert codes(assess_files(tmp_path, {"a.m": script}, digits), "error") == ["column-sums"]


def test_a_workspace_too_large_to_record_is_not_the_groups_fault(tmp_path, digits):
    hoard = "".join(f"v{n} = rand(250); " for n in range(100))
    script = f"{hoard}\n" + "for n = 1:40, clearvars x; v0 = v0 + 1; end\n" + CENTROID
    found = assess_files(tmp_path, {"a.m": script}, digits)
    assert (counted(found), codes(found, "warning")) == (RIGHT, [])

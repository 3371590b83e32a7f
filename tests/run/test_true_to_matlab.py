"""What is supplied or rewritten does as MATLAB documents, or fails as our gap."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import Unreadable
from grader.run.matlab.program import read_program
from tests.run.hand_ins import CENTROID, CENTROIDS, assess_files, counted
from tests.support import codes

RIGHT = {("centroid", "correct", None)}
AS_DOCUMENTED = sorted(Path(__file__).with_name("as_documented").glob("*.m"))


@pytest.mark.parametrize("checks", AS_DOCUMENTED, ids=lambda path: path.stem)
def test_as_matlab_documents(checks, tmp_path, digits):
    found = assess_files(tmp_path, {"a.m": CENTROID + checks.read_text("utf-8")}, digits)
    assert [(f.source.line, f.values) for f in found.findings if f.severity != "note"] == []
    assert counted(found) == RIGHT


def test_a_false_assertion_is_seen(tmp_path, digits):
    found = assess_files(tmp_path, {"a.m": CENTROID + 'assert(numel(["a" "b"]), 1);'}, digits)
    assert codes(found, "warning") == ["script-error"]


@pytest.mark.parametrize(
    "distance",
    [
        "sum((M - T(:,i)).^2, 1, 'native', 'odd')",
        "pdist2(T(:,i)', M', 'mahalanobis')",
        "mink(vecnorm(M - T(:,i)), 10, ComparisonMethod='abs')",
        "guarded(M - T(:,i))",
    ],
)
def test_a_gap_is_ours_and_never_an_error(distance, tmp_path, digits):
    script = f"""{CENTROIDS}for i = 1:length(testAns)
        [~, j] = min({distance}); gissning(i) = j - 1;
    end
    function r = guarded(D)
        try, r = pdist2(D, D, 'spearman'); catch, r = D(30, :); end
    end"""
    found = assess_files(tmp_path, {"a.m": script}, digits)
    assert found.verdict == "unchecked"
    assert "script-error" in codes(found) and "script-fault" not in codes(found)


@pytest.mark.parametrize(
    "fault",
    ["d = 8q;", "x = gisning + 1;", "y = gissning(9999);", "z = [1 2] + [1 2 3];", "for i = 1:2"],
)
def test_what_stops_matlab_too_is_the_groups_also_after_a_gap(fault, tmp_path, digits):
    script = f"{CENTROID}model = fitcknn(T);\nmore = model + 1;\n{fault}\n"
    found = assess_files(tmp_path, {"a.m": script}, digits)
    lines = CENTROID.count("\n")
    told = [
        (f.code, f.source.line - lines, f.question) for f in found.findings if f.severity != "note"
    ]
    assert sorted(told) == [("script-error", 1, False), ("script-fault", 3, True)]
    assert counted(found) == RIGHT


def test_each_script_keeps_its_own_functions_and_its_own_return(tmp_path, digits):
    def script(name, distance):
        loop = f"for i = 1:size(T,2), [~, j] = min(far(M, T(:,i))); {name}(i) = j - 1; end"
        return f"{loop}\nreturn\n{name}(:) = 0;\nfunction r = far(M, b)\nr = {distance};\nend"

    files = {
        "main.m": f"{CENTROIDS}one\ntwo\n",
        "one.m": script("annan", "sum(abs(M - b))"),
        "two.m": script("gissning", "vecnorm(M - b)"),
    }
    assert counted(assess_files(tmp_path, files, digits)) == {
        *RIGHT,
        ("centroid", "variation", None),
    }


def test_a_copy_of_the_data_keeps_its_name_and_shape(tmp_path, digits):
    from scipy.io import savemat

    problem = digits.problem
    own = {"X": problem.train, "testDigits": problem.test.T, "y": problem.train_labels}
    savemat(tmp_path / "egen.mat", own | {"testAns": problem.test_labels})
    script = """load egen
    for k = 0:9, M(:,k+1) = mean(X(:, y == k), 2); end
    [~, gissning] = min(pdist2(M', testDigits)); gissning = gissning - 1;
    procent = 100 * mean(gissning == testAns)"""
    found = assess_files(tmp_path, {"a.m": script}, digits)
    assert (counted(found), found.proof, codes(found, "warning")) == (
        RIGHT,
        {"centroid": "run"},
        [],
    )


def test_a_file_that_is_missing_is_named(tmp_path, digits):
    found = assess_files(tmp_path, {"a.m": "load baser\nr = U1' * testDigits(:,:,1);"}, digits)
    (told,) = (f for f in found.findings if f.code.startswith("script-"))
    assert (told.code, told.values["detail"], told.source.line) == (
        "script-file-missing",
        "baser.mat",
        1,
    )


def test_missing_semicolons_cost_nothing(tmp_path, digits):
    found = assess_files(tmp_path, {"a.m": CENTROID.replace(";", "") + "T\ndisp(T)"}, digits)
    assert (counted(found), codes(found, "warning")) == (RIGHT, [])


PIECES = [
    *"'\"%[](){};,=\n x1",
    "for ",
    "end",
    "if ",
    "...",
    "function ",
    "try",
    "catch",
    "x = 1",
    "disp(x)",
]


@given(st.lists(st.sampled_from(PIECES)))
def test_any_text_is_translated_line_for_line_or_refused(pieces):
    text = "".join(pieces)
    try:
        program = read_program("a.m", text, 0, 1, ())
    except Unreadable as error:
        assert error.reason == "not-matlab"
    else:
        assert program.code.count("\n") <= text.count("\n") + 3

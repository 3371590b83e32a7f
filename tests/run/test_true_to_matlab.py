"""What is supplied or rewritten does as MATLAB documents, or fails as our gap."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import Unreadable
from grader.run.matlab.program import read_program
from tests.run.hand_ins import CENTROID, CENTROIDS, assess_files, counted
from tests.support import codes

RIGHT = {("centroid", "correct", None)}
AS_DOCUMENTED = {
    "reductions": """
        A = reshape(1:24, 2, 3, 4);
        assert(sum(A, [1 2]), reshape([21 57 93 129], 1, 1, 4)); assert(sum(A, [1 3]), [84 100 116]);
        dims = [2 3]; assert(mean(A, dims), [12; 13]); assert(max(A, [], [1 2])(:)', [6 12 18 24]);
        assert(sum([1 2; 3 4], "ALL") + max(abs([1 -7; 3 4]), [], 'all'), 17);
        [v, i] = min([4 2; 3 1], [], 'all', 'linear'); assert([v i], [1 4]);
        [v, i] = max([1 9; 5 3], [], 2, "linear"); assert([v i], [9 3; 5 2]);
        assert(mean([1 NaN 3], "omitnan"), 2); assert(sum([NaN 1; NaN 2], 1, 'omitnan'), [0 3]);
        assert(std([1 2; 3 4], 0, "all"), std(1:4)); assert(all([1 1; 1 0], "all"), false);
        how = "all"; assert(sum(A, how), 300); assert(max([1 5], 3), [3 5]);
        """,
    "functions": """
        [v, i] = mink([3 NaN 1 1], 3); assert(v, [1 1 3]); assert(i, [3 4 1]);
        [v, i] = maxk([1 5; NaN 2; 4 9], 2); assert(v, [4 9; 1 5]); assert(i, [3 3; 1 1]);
        assert(confusionmat([1 1 3], [1 3 3]), [1 1; 0 1]);
        assert(confusionmat([1 1 3], [1 3 3], Order=[3 1]), [1 0; 1 1]);
        assert(rmse([1 2; 3 4], [1 0; 3 2]), [0 2]); assert(rms([3 4 0 0]), 2.5);
        assert(round(12.345, 1), 12.3); assert(round(1234, 2, 'significant'), 1200);
        assert(knnsearch([0 0; 5 5], [4 4; 1 0]), [2; 1]);
        assert(knnsearch([0 0; 5 5; 9 9], [8 8], K=2), [3 2]);
        [D, I] = pdist2([0 0; 3 4; 6 8], [3 4; 0 1], 'euclidean', 'Smallest', 1);
        assert(D, [0 1], 1e-12); assert(I, [2 1]);
        assert(histcounts([0 1 1 2], 0:2), [1 3]); assert(svds(diag([1 3 2]), 2), [3; 2], 1e-12);
        [U, s, V] = svd([3 0 0; 0 4 0], "econ", "vector"); assert(s, [4; 3]); assert(size(V), [3 2]);
        [U, S, V] = svd([3 0 0; 0 4 0], 0); assert(size(V), [3 3]);
        assert(tabulate([1 3 3 3]), [1 1 25; 2 0 0; 3 3 75]); assert(tabulate([0 2]), [0 1 50; 2 1 50]);
        assert(groupcounts([2; 2; 5]), [2; 1]);
        assert(splitapply(@mean, [1; 3; 8], findgroups([0; 0; 4])), [2; 8]);
        assert(pagemtimes([1 2], cat(3, [1; 1], [0; 2]))(:), [3; 4]);
        assert(pagenorm(cat(3, [3 0; 0 4], eye(2)), "fro")(:), [5; sqrt(2)], 1e-12);
        assert(arrayfun(@(x) 1:x, 1:2, UniformOutput=false), {1, [1 2]});
        """,
    "strings": """
        names = ["noll", "ett", "två"];
        assert(numel(names), 3); assert(size(names'), [3 1]); assert(length("abc"), 1);
        assert(strlength("a\\n"), 3); assert(char("a" + 1 + "b"), 'a1b'); assert(char(names(end)), 'två');
        assert("NC" ~= "NN", true); assert(names == "ett", [false true false]);
        assert(strcmp(names(2), 'ett')); assert(isequal(names(1), "noll")); assert(double("12"), 12);
        assert(cellstr("d" + (1:2)'), {'d1'; 'd2'}); assert(char(join(["a" "b"], "-")), 'a-b');
        seen = ""; for name = names, seen = seen + name; end, assert(char(seen), 'nolletttvå');
        switch names(2), case {"noll", "ett"}, k = 1; otherwise, k = 2; end, assert(k, 1);
        s.(names(1)) = 4; assert(s.noll, 4); more = [names; names]; assert(size(more), [2 3]);
        assert(char(sprintf("%s=%d", names(1), 3) + "!"), 'noll=3!');
        assert(sprintf('%s,', names(1:2)), 'noll,ett,'); assert(sprintf('%.1f %', 2), '2.0 %');
        texts = strings(1, 2); texts(2) = "b"; assert(cellstr(texts), {'', 'b'});
        assert(cellstr(compose("%.1f", [1; 2])), {'1.0'; '2.0'}); assert(contains("abc", ["x" "b"]));
        """,
    "categories": """
        c = categorical([10 2 2]); assert(categories(c), {'2'; '10'}); assert(double(c), [2 1 1]);
        assert(c == "2", [false true true]); assert(c == '10', [true false false]);
        assert(countcats(c), [2 1]); assert(numel(c), 3); assert(c(2) == c(3));
        assert(confusionmat(c, categorical([10 10 2])), [1 1; 0 1]);
        assert(categories(reordercats(categorical({'b', 'a'}), {'b', 'a'})), {'b'; 'a'});
        """,
    "tables": """
        Siffra = (0:2)'; Antal = [5; 6; 7]; R = table(Siffra, Antal);
        assert(height(R), 3); assert(width(R), 2); assert(size(R), [3 2]); assert(numel(R), 6);
        R.Antal(2) = 9; R.Dubbel = 2 * R.Antal; assert(R.Dubbel, [10; 18; 14]);
        assert(R{end, 2}, 7); assert(R{:, "Siffra"}, Siffra); assert(height(R(R.Antal > 6, :)), 2);
        R{1, 'Antal'} = 1; R(4, :) = {3, 2, 4}; assert(R.Antal, [1; 9; 7; 2]);
        R.Properties.VariableNames = ["a", "b", "c"]; assert(R.b(end), 2);
        R = sortrows(R, "b", "descend"); assert(R.a, [1; 2; 3; 0]); R = [R; {4, 0, 0}]; assert(height(R), 5);
        E = table(Size=[2 2], VariableTypes=["double" "string"], VariableNames=["x" "y"]);
        E.y(2) = "b"; assert(E.y == "b", [false; true]);
        assert(array2table([1 2; 3 4], 'VariableNames', {'p', 'q'}).q, [2; 4]);
        G = table(); G = [G; table(1, 2)]; G = [G; table(3, 4)]; assert(table2array(G), [1 2; 3 4]);
        """,
    "dictionaries and groups": """
        d = dictionary(["a" "b"], [1 2]); d("c") = 3; assert(d(["c" "a"]), [3 1]);
        assert(isKey(d, "b")); assert(numEntries(d), 3); assert(d.values, [1; 2; 3]);
        e = configureDictionary("double", "cell"); e(0) = {eye(2)}; e{1} = 5;
        assert(e{0}, eye(2)); assert(e(1), {5}); assert(keys(e), [0; 1]);
        R = table([1; 0; 1], [true; true; false], VariableNames=["Sort" "Stor"]);
        S = groupsummary(R, "Sort", "mean", "Stor");
        assert([S.Sort S.GroupCount S.mean_Stor], [0 1 1; 1 2 0.5]);
        assert(char(replace("1.5", ".", ",")), '1,5');
        """,
    "growth": """
        for i = 1:3, A(:, i) = [i; 1]; B(i, :) = size(A); end
        assert(A, [1 2 3; 1 1 1]); assert(B(:, 2), [1; 2; 3]);
        for i = 2:2:4, C(:, :, i) = i; end, assert(C(:)', [0 2 0 4]);
        for i = 1:5, D(i, :) = [1 2]; if i == 2, break, end, end, assert(size(D), [2 2]);
        """,
    "language": """
        x = 1;
        %{
        %{
        %}
        x = 2;
        %}
        assert(x, 1); assert(scaled(2), 20); assert(scaled(2, 3, Offset=1), 7);
        try, error('a:b', 'c'); catch ME, assert(ME.identifier, 'a:b'); end
        b = bar(1:3); b(1).FaceColor = 'flat'; tips = b(1).XEndPoints + 1; ax = gca; ax.XAxis.Color = 'r';
        Result.Count = 3; assert(Result.Count, 3);
        n = 0; parfor (i = 1:3, 2), n = n + i; end, assert(n, 6);
        y = [1, ... one
             2]; assert(y, [1 2]);
        function y = scaled(x, factor, options)
            arguments
                x
                factor (1,1) double = 10
                options.Offset = 0
            end
            y = x * factor + options.Offset;
        end
        """,
}


@pytest.mark.parametrize("kind", AS_DOCUMENTED)
def test_as_matlab_documents(kind, tmp_path, digits):
    found = assess_files(tmp_path, {"a.m": CENTROID + AS_DOCUMENTED[kind]}, digits)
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
        try, r = fitcknn(D); catch, r = D(30, :); end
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

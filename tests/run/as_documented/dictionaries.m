d = dictionary(["a" "b"], [1 2]); d("c") = 3; assert(d(["c" "a"]), [3 1]);
assert(isKey(d, "b")); assert(numEntries(d), 3); assert(d.values, [1; 2; 3]);
e = configureDictionary("double", "cell"); e(0) = {eye(2)}; e{1} = 5;
assert(e{0}, eye(2)); assert(e(1), {5}); assert(keys(e), [0; 1]);
R = table([1; 0; 1], [true; true; false], VariableNames=["Sort" "Stor"]);
S = groupsummary(R, "Sort", "mean", "Stor");
assert([S.Sort S.GroupCount S.mean_Stor], [0 1 1; 1 2 0.5]);
assert(char(replace("1.5", ".", ",")), '1,5');
[B, BG] = groupsummary([1 2; 3 4; 5 9], [7; 0; 7], "mean"); assert([B BG], [3 4 0; 3 5.5 7]);

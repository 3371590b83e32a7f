A = reshape(1:24, 2, 3, 4);
assert(sum(A, [1 2]), reshape([21 57 93 129], 1, 1, 4)); assert(sum(A, [1 3]), [84 100 116]);
dims = [2 3]; assert(mean(A, dims), [12; 13]); assert(max(A, [], [1 2])(:)', [6 12 18 24]);
assert(sum([1 2; 3 4], "ALL") + max(abs([1 -7; 3 4]), [], 'all'), 17);
[v, i] = min([4 2; 3 1], [], 'all', 'linear'); assert([v i], [1 4]);
[v, i] = max([1 9; 5 3], [], 2, "linear"); assert([v i], [9 3; 5 2]);
assert(mean([1 NaN 3], "omitnan"), 2); assert(sum([NaN 1; NaN 2], 1, 'omitnan'), [0 3]);
assert(std([1 2; 3 4], 0, "all"), std(1:4)); assert(all([1 1; 1 0], "all"), false);
how = "all"; assert(sum(A, how), 300); assert(max([1 5], 3), [3 5]);

for i = 1:3, A(:, i) = [i; 1]; B(i, :) = size(A); end
assert(A, [1 2 3; 1 1 1]); assert(B(:, 2), [1; 2; 3]);
for i = 2:2:4, C(:, :, i) = i; end, assert(C(:)', [0 2 0 4]);
for i = 1:5, D(i, :) = [1 2]; if i == 2, break, end, end, assert(size(D), [2 2]);

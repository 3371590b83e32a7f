c = categorical([10 2 2]); assert(categories(c), {'2'; '10'}); assert(double(c), [2 1 1]);
assert(c == "2", [false true true]); assert(c == '10', [true false false]);
assert(countcats(c), [2 1]); assert(numel(c), 3); assert(c(2) == c(3));
assert(confusionmat(c, categorical([10 10 2])), [1 1; 0 1]);
assert(categories(reordercats(categorical({'b', 'a'}), {'b', 'a'})), {'b'; 'a'});

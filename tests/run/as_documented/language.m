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

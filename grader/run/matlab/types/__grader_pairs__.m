function [left, right] = __grader_pairs__(left, right)
  % The texts of two operands, expanded to one size.
  left = cellstr(string(left));
  right = cellstr(string(right));
  if ~size_equal(left, right)
    places = @(texts) reshape(1:numel(texts), size(texts));
    [first, second] = deal(places(left), places(right));
    shape = size(first + second);
    left = reshape(left(first + 0 * second), shape);
    right = reshape(right(second + 0 * first), shape);
  end
end

function [values, indices] = __grader_extremes__(sign, A, k, dim = max([find(size(A) ~= 1, 1), 1]))
  % A stable sort that puts NaN last, as mink and maxk do.
  [~, indices] = sort(sign * double(A), dim);
  if sign > 0
    values = sort(A, dim);
  else
    values = cast(-sort(-double(A), dim), class(A));
  end
  first = repmat({':'}, 1, max(ndims(A), dim));
  first{dim} = 1:min(k, size(A, dim));
  values = values(first{:});
  indices = indices(first{:});
end

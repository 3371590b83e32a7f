function [values, indices] = __grader_extremes__(sign, A, k, dim = max([find(size(A) ~= 1, 1), 1]))
  % A stable sort that puts NaN last, as mink and maxk do.
  if ischar(dim)
    error('mink and maxk: these options are not supplied');
  elseif k == 1
    [values, indices] = min(sign * double(A), [], dim);
  else
    [values, indices] = sort(sign * double(A), dim);
  end
  first = repmat({':'}, 1, max(ndims(A), dim));
  first{dim} = 1:min(k, size(A, dim));
  values = cast(sign * values(first{:}), class(A));
  indices = indices(first{:});
end

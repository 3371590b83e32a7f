function [counts, groups, percent] = groupcounts(values)
  if ~iscolumn(values) || isobject(values)
    error('groupcounts: only a column of numbers is supplied');
  end
  [groups, ~, at] = unique(values);
  counts = accumarray(at, 1);
  percent = 100 * counts / numel(values);
end

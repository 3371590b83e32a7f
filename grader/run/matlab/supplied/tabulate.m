function rows = tabulate(values)
  % Value, count and percent. Whole numbers from 1 up get a row even where there are none.
  values = double(values(~isnan(values)))(:);
  distinct = unique(values);
  if all(values >= 1 & values == fix(values))
    distinct = (1:max(values))';
  end
  counts = sum(values == distinct', 1)';
  if nargout
    rows = [distinct, counts, 100 * counts / numel(values)];
  end
end

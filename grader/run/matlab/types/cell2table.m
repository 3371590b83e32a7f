function made = cell2table(cells, varargin)
  parts = num2cell(cells, 1);
  for at = find(cellfun(@(part) ~any(cellfun('ischar', part)), parts))
    parts{at} = vertcat(parts{at}{:});
  end
  made = table(parts{:}, varargin{:});
end

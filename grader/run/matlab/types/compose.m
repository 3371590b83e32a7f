function texts = compose(pattern, varargin)
  % One text for each element of one array, or for each row of several.
  given = cellfun(@(one) merge(isnumeric(one), @num2cell, @cellstr)(one), varargin, 'UniformOutput', false);
  cells = [given{:}];
  if numel(regexp(strrep(char(pattern), '%%', ''), '%')) > 1
    cells = num2cell(cells, 2);
  else
    cells = num2cell(cells);
  end
  texts = cellfun(@(row) sprintf(char(pattern), row{:}), cells, 'UniformOutput', false);
  if isa(pattern, 'string')
    texts = string(texts);
  end
end

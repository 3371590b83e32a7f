function joined = join(texts, between = ' ', dim = [])
  texts = cellstr(texts);
  if isempty(dim)
    dim = max([1, find(size(texts) > 1, 1, 'last')]);
  end
  between = strrep(char(between), '\', '\\');
  joined = string(cellfun(@(line) strjoin(line(:)', between), num2cell(texts, dim), 'UniformOutput', false));
end

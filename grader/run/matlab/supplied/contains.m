function found = contains(text, pattern)
  found = ~cellfun('isempty', strfind(cellstr(text), char(pattern)));
end

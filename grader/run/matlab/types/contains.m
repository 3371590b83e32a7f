function found = contains(text, pattern)
  found = false;
  for one = cellstr(pattern)(:)'
    found = found | ~cellfun('isempty', strfind(cellstr(text), one{1}));
  end
end

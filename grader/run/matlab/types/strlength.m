function counts = strlength(texts)
  counts = cellfun('length', cellstr(string(texts)));
end

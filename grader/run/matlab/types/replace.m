function texts = replace(texts, old, new)
  [old, new] = __grader_pairs__(string(old)(:), string(new)(:));
  for at = 1:numel(old)
    texts = strrep(texts, old{at}, new{at});
  end
end

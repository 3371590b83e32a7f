function made = struct2table(records)
  names = fieldnames(records);
  if isscalar(records)
    made = table(struct2cell(records){:}, 'VariableNames', names);
  else
    made = cell2table(struct2cell(records(:))', 'VariableNames', names);
  end
end

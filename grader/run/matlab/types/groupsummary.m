function summary = groupsummary(data, by, methods = {}, names = [])
  % For a table with one grouping variable, or for a column with its groups.
  if ~isa(data, 'table')
    summary = splitapply(str2func(char(methods)), double(data), findgroups(by(:)));
    return
  end
  by = cellstr(by);
  if ~isscalar(by)
    error('groupsummary: only one grouping variable is supplied');
  elseif isempty(names)
    names = setdiff(data.Properties.VariableNames, by, 'stable');
  end
  [at, groups] = findgroups(data.(by{1}));
  summary = table(groups, accumarray(at, 1), 'VariableNames', [by, {'GroupCount'}]);
  for name = cellstr(names)(:)'
    for method = cellstr(methods)(:)'
      summary.([method{1} '_' name{1}]) = splitapply(str2func(method{1}), double(data.(name{1})), at);
    end
  end
end

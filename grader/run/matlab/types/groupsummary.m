function [summary, groups, counts] = groupsummary(data, by, methods = {}, names = [])
  % For a table with one grouping variable, or for a matrix with the group of each row.
  if ~isa(data, 'table')
    [at, groups] = findgroups(by(:));
    summary = splitapply(@(rows) by_column(char(methods), rows), double(data), at);
    counts = accumarray(at, 1);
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

function row = by_column(method, rows)
  row = cellfun(str2func(method), num2cell(rows, 1));
end

function variables = __grader_variables__()
  % The caller's variables that may hold results.
  global __grader__
  variables = struct();
  for entry = evalin('caller', 'builtin(''whos'')')(:)'
    is_small = entry.bytes <= 8 * __grader__.plan.largest;
    if is_small && entry.name(1) ~= '_' && ~any(strcmp(entry.name, __grader__.plan.data_names))
      variables.(entry.name) = plain(evalin('caller', [entry.name ';']), 0);
    end
  end
end

function value = plain(value, depth)
  % Only what a MAT file can hold.
  if depth > 4
    value = [];
  elseif isa(value, 'table')
    value = plain(value.columns, depth + 1);
  elseif isa(value, 'string')
    value = cellstr(value);
  elseif iscell(value)
    other = ~cellfun('isreal', value);
    value(other) = cellfun(@(item) plain(item, depth + 1), value(other), 'UniformOutput', false);
  elseif isstruct(value) && numfields(value)
    value = cell2struct(plain(struct2cell(value), depth), fieldnames(value), 1);
  elseif ~isreal(value)
    value = [];
  elseif ~ischar(value)
    value = full(double(value));
  end
end

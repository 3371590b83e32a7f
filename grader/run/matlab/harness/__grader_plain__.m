function value = __grader_plain__(value, depth = 0)
  % Only what a MAT file can hold.
  if depth > 4
    value = [];
  elseif isa(value, 'table')
    value = __grader_plain__(recorded(value), depth + 1);
  elseif isa(value, 'string') || isa(value, 'categorical')
    value = cellstr(value);
    numbers = str2double(value);
    if numel(value) > 1 && ~any(isnan(numbers(:)))
      value = numbers;
    end
  elseif iscell(value)
    other = ~cellfun('isreal', value);
    value(other) = cellfun(@(item) __grader_plain__(item, depth + 1), value(other), 'UniformOutput', false);
  elseif isstruct(value) && numfields(value)
    value = cell2struct(__grader_plain__(struct2cell(value), depth), fieldnames(value), 1);
  elseif ~isreal(value)
    value = [];
  elseif ~ischar(value)
    value = full(double(value));
  end
end

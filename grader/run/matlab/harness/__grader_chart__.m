function __grader_chart__(name, arguments)
  % Keeps the numbers that a chart is given: y alone, or pairs of x and y.
  global __grader_nest__
  persistent calls = 0;
  if __grader_nest__.is_long || ++calls > 40
    return
  end
  values = cellfun(@__grader_plain__, arguments, 'UniformOutput', false);
  is_series = cellfun(@(one) isnumeric(one) && ismatrix(one) && numel(one) > 2 && numel(one) <= 4096, values);
  series = find(is_series);
  while ~isempty(series)
    is_pair = numel(series) > 1 && series(2) == series(1) + 1;
    variables = struct('y', values{series(1 + is_pair)});
    if is_pair
      variables.x = values{series(1)};
    end
    __grader_tell__('chart', variables, '', 0, name);
    series(1:1 + is_pair) = [];
  end
end

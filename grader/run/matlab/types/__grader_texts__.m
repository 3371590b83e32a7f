function values = __grader_texts__(varargin)
  % The arguments, with characters for a string and a cell of them for an array of strings.
  values = varargin;
  for at = find(cellfun('isclass', values, 'string') | cellfun('isclass', values, 'categorical'))
    values{at} = cellstr(values{at});
    if isscalar(values{at})
      values{at} = values{at}{1};
    end
  end
end

function values = __grader_spread__(varargin)
  % The arguments of fprintf, where each string of an array is one value.
  values = __grader_texts__(varargin{:});
  for at = fliplr(find(cellfun('isclass', values, 'cell')))
    if ~iscell(varargin{at})
      values = [values(1:at - 1), values{at}(:)', values(at + 1:end)];
    end
  end
end

function results = splitapply(work, varargin)
  groups = varargin{end};
  dim = 1 + isrow(groups);
  results = cell(1, max(groups));
  for group = 1:numel(results)
    index = {':', ':'};
    index{dim} = groups == group;
    parts = cellfun(@(values) values(index{:}), varargin(1:end - 1), 'UniformOutput', false);
    results{group} = work(parts{:});
  end
  results = cat(dim, results{:});
end

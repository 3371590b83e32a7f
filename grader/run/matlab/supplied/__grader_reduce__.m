function varargout = __grader_reduce__(name, leading, varargin)
  % sum, max and their kin over several dimensions, and with "all", "omitnan" and "linear".
  % `leading` arguments come before the dimensions.
  A = varargin{1};
  before = varargin(2:leading);
  options = __grader_texts__(varargin{leading + 1:end});
  is_word = cellfun('isclass', options, 'char');
  if ~any(is_word) && isscalar(options) && isscalar(options{1})
    [varargout{1:max(nargout, 1)}] = feval(name, varargin{:});
    return
  end
  words = lower(options(is_word));
  has = @(word) any(strcmp(words, word));
  omits = has('omitnan') || has('omitmissing');
  is_extreme = any(strcmp(name, {'max', 'min'}));
  known = omits + has('all') + has('linear') + has('double') + has('default') + (has('includenan') && ~is_extreme);
  if known < numel(words) || (is_extreme && ~isempty(before{1}))
    error('%s: these options are not supplied', name);
  end
  dims = [options{~is_word}];
  if has('all')
    dims = 1:ndims(A);
  elseif isempty(dims)
    dims = max([find(size(A) ~= 1, 1), 1]);
  end
  shape = size(A, 1:max([dims, ndims(A)]));
  others = true(size(shape));
  others(dims) = false;
  order = [sort(dims), find(others)];
  gather = @(values) reshape(permute(values, order), prod(shape(dims)), prod(shape(others)));
  flat = gather(A);
  if has('double')
    flat = double(flat);
  end
  if omits && ~is_extreme
    varargout{1} = cellfun(@(x) without_nan(name, x, before), num2cell(flat, 1));
  else
    [varargout{1:max(nargout, 1)}] = feval(name, flat, before{:}, 1);
  end
  if is_extreme && nargout > 1 && has('linear')
    places = gather(reshape(1:numel(A), size(A)));
    varargout{2} = places(sub2ind(size(places), varargout{2}, 1:columns(places)));
  end
  shape(dims) = 1;
  for at = 1:numel(varargout)
    varargout{at} = reshape(varargout{at}, shape);
  end
end

function value = without_nan(name, values, before)
  value = NaN;
  if any(~isnan(values)) || any(strcmp(name, {'sum', 'prod'}))
    value = feval(name, values(~isnan(values))(:), before{:}, 1);
  end
end

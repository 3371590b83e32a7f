function result = rmse(forecast, actual, varargin)
  if nargin == 3 && strcmp(varargin{1}, 'all')
    % This form stands in loops.
    errors = (forecast - actual)(:);
    result = sqrt(sumsq(errors) / numel(errors));
  else
    squares = abs(forecast - actual) .^ 2;
    result = sqrt(__grader_reduce__('mean', 1, squares, varargin{:}));
  end
end

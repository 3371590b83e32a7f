function result = rmse(forecast, actual, varargin)
  result = sqrt(__grader_reduce__('mean', 1, abs(forecast - actual) .^ 2, varargin{:}));
end

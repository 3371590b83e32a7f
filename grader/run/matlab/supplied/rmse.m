function result = rmse(forecast, actual, varargin)
  squares = abs(forecast - actual) .^ 2;
  if nargin > 2 && strcmp(varargin{1}, 'all')
    [squares, varargin] = deal(squares(:), {});
  end
  sums = sum(squares, varargin{:});
  result = sqrt(sums / (numel(squares) / numel(sums)));
end

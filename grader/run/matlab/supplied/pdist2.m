function [distances, indices] = pdist2(X, Y, metric = 'euclidean', varargin)
  options = __grader_options__(struct('Smallest', [], 'Largest', []), varargin);
  switch lower(char(metric))
    case {'euclidean', 'fasteuclidean'}
      distances = sqrt(squared(X, Y));
    case {'squaredeuclidean', 'fastsquaredeuclidean'}
      distances = squared(X, Y);
    case 'cosine'
      distances = 1 - X * Y' ./ sqrt(sumsq(X, 2) * sumsq(Y, 2)');
    case 'cityblock'
      distances = zeros(rows(X), rows(Y));
      for at = 1:rows(Y)
        distances(:, at) = sum(abs(X - Y(at, :)), 2);
      end
    otherwise
      error('pdist2: the metric %s is not supplied', char(metric));
  end
  if ~isempty(options.Smallest)
    [distances, indices] = mink(distances, options.Smallest, 1);
  elseif ~isempty(options.Largest)
    [distances, indices] = maxk(distances, options.Largest, 1);
  end
end

function squares = squared(X, Y)
  lengths = sumsq(X, 2) + sumsq(Y, 2)';
  squares = lengths - 2 * X * Y';
  % The product is quick, but loses the digits of a distance that is close to zero.
  [row, column] = find(squares < 1e-6 * lengths);
  squares(sub2ind(size(squares), row, column)) = sumsq(X(row, :) - Y(column, :), 2);
end

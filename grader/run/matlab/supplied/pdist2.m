function distances = pdist2(X, Y, metric = 'euclidean')
  distances = zeros(rows(X), rows(Y));
  if rows(X) < rows(Y)
    distances = pdist2(Y, X, metric)';
    return
  end
  for at = 1:rows(Y)
    switch lower(metric)
      case 'euclidean'
        distances(:, at) = sqrt(sumsq(X - Y(at, :), 2));
      case 'squaredeuclidean'
        distances(:, at) = sumsq(X - Y(at, :), 2);
      case 'cityblock'
        distances(:, at) = sum(abs(X - Y(at, :)), 2);
      case 'cosine'
        distances(:, at) = 1 - X * Y(at, :)' ./ sqrt(sumsq(X, 2) * sumsq(Y(at, :)));
      otherwise
        error('pdist2: the metric %s is not supplied', metric);
    end
  end
end

function [indices, distances] = knnsearch(X, Y, varargin)
  options = struct('k', 1, 'distance', 'euclidean');
  for at = 1:2:numel(varargin)
    options.(lower(varargin{at})) = varargin{at + 1};
  end
  [distances, indices] = mink(pdist2(Y, X, options.distance), options.k, 2);
end

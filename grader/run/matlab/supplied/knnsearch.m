function [indices, distances] = knnsearch(X, Y, varargin)
  options = __grader_options__(struct('K', 1, 'Distance', 'euclidean', 'NSMethod', ''), varargin);
  [distances, indices] = pdist2(X, Y, options.Distance, 'Smallest', options.K);
  [distances, indices] = deal(distances', indices');
end

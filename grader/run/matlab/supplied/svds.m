function [U, S, V, flag] = svds(A, k = 6, which = 'largest', varargin)
  % Octave's own iterates on a larger matrix, which is slow and less exact.
  if ~strcmp(which, 'largest')
    error('svds: only the largest singular values are supplied');
  end
  [U, S, V] = svd(full(A), 'econ');
  kept = 1:min(k, rows(S));
  [U, S, V, flag] = deal(U(:, kept), S(kept, kept), V(:, kept), 0);
  if nargout < 2
    U = diag(S);
  end
end

function [U, S, V] = __grader_svd__(A, varargin)
  % svd with "econ", 0, "vector" and "matrix".
  words = lower(cellfun(@num2str, __grader_texts__(varargin{:}), 'UniformOutput', false));
  if ~all(ismember(words, {'econ', '0', 'vector', 'matrix'}))
    error('svd: these options are not supplied');
  end
  % Unlike "econ", 0 shortens only a matrix that is taller than it is wide.
  is_short = any(strcmp(words, 'econ')) || (any(strcmp(words, '0')) && rows(A) > columns(A));
  economy = repmat({'econ'}, 1, is_short);
  if nargout < 2 && ~any(strcmp(words, 'matrix'))
    U = svd(A);
    return
  end
  [U, S, V] = svd(A, economy{:});
  if nargout < 2
    U = S;
  elseif any(strcmp(words, 'vector'))
    S = diag(S(1:min(size(S)), 1:min(size(S))));
  end
end

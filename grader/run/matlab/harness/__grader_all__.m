function varargout = __grader_all__(reduce, values, varargin)
  % sum(x, 'all'), max(x, [], 'all') and their kin.
  [varargout{1:max(nargout, 1)}] = reduce(values(:), varargin{1:end - 1}, 1);
end

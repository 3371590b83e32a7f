function [values, indices] = maxk(varargin)
  [values, indices] = __grader_extremes__(-1, varargin{:});
end

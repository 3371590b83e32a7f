function [values, indices] = mink(varargin)
  [values, indices] = __grader_extremes__(1, varargin{:});
end

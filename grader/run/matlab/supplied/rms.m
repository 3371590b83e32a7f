function result = rms(A, varargin)
  result = rmse(A, 0, varargin{:});
end

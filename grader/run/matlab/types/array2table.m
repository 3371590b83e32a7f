function made = array2table(values, varargin)
  parts = num2cell(values, 1);
  made = table(parts{:}, varargin{:});
end

function loaded = importdata(file, varargin)
  loaded = load(file);
  if isstruct(loaded) && numfields(loaded) == 1
    loaded = struct2cell(loaded){1};
  end
end

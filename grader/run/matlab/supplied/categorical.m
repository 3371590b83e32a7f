function values = categorical(values, varargin)
  % Groups use categories to label bars and to count labels. The values serve for both.
end

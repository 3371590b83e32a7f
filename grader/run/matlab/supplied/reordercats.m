function values = reordercats(values, varargin)
end

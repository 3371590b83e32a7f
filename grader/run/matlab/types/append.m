function text = append(varargin)
  text = cellfun(@char, varargin, 'UniformOutput', false);
  text = [text{:}];
end

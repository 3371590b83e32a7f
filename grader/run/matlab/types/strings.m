function texts = strings(varargin)
  if nargin == 0
    varargin = {1};
  end
  texts = string(repmat({''}, varargin{:}));
end

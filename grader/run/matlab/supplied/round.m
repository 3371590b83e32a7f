function rounded = round(values, digits, kind)
  if nargin == 1
    rounded = builtin('round', values);
    return
  elseif nargin == 3 && ~any(strcmpi(kind, {'significant', 'decimals'})) || ischar(digits)
    error('round: these options are not supplied');
  elseif nargin == 3 && strcmpi(kind, 'significant')
    digits = digits - 1 - floor(log10(abs(values) + (values == 0)));
  end
  rounded = builtin('round', values .* 10 .^ digits) ./ 10 .^ digits;
end

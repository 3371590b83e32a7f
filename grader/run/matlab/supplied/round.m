function rounded = round(values, digits, kind)
  if nargin == 1
    rounded = builtin('round', values);
    return
  elseif nargin == 3 && strcmp(kind, 'significant')
    digits = digits - 1 - floor(log10(abs(values) + (values == 0)));
  end
  rounded = builtin('round', values .* 10 .^ digits) ./ 10 .^ digits;
end

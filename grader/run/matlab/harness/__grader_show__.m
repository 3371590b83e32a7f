function __grader_show__(name, value)
  % Displays a value under its name, or as disp does. Images and long vectors are left out.
  if isa(value, 'table')
    __grader_tell__('shown', struct(merge(isempty(name), 'table', name), {__grader_plain__(value)}));
    return
  elseif isa(value, 'string') || isa(value, 'categorical')
    value = char(join(string(value), '    ', 2));
  elseif isempty(value) || isobject(value) || sizeof(value) > 8000
    return
  end
  if isempty(name)
    disp(value);
  else
    shown(regexprep(name, '__local\d+$', ''), value);
  end
end

function shown(__name__, __value__)
  eval([__name__ ' = __value__']);
end

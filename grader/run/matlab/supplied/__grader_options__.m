function options = __grader_options__(options, pairs)
  % Sets the fields that pairs of name and value give, whatever the case of the names.
  names = fieldnames(options);
  for at = 1:2:numel(pairs)
    name = char(pairs{at});
    known = strcmpi(name, names);
    if ~any(known)
      error('the option %s is not supplied', name);
    end
    options.(names{known}) = pairs{at + 1};
  end
end

function __grader_failure__(kind, failure, variables)
  % Tells of an error, at the innermost place in the group's own code.
  global __grader__ __grader_plan__
  [name, line] = __grader__.place{:};
  is_inside = false;
  for frame = flipud(failure.stack(:))'
    [~, stem] = fileparts(frame.file);
    is_inside = any(strcmp(stem, __grader_plan__.own_files)) || strcmp(frame.name, __grader__.place{1});
    if is_inside && frame.line > 0
      [name, line] = deal(stem, frame.line);
    end
  end
  identifier = failure.identifier;
  missing = regexp(failure.message, '^''(\w+)'' undefined', 'tokens', 'once');
  is_lost = ~isempty(missing) && any(strcmp(missing{1}, __grader__.lost));
  if is_lost || (isempty(missing) && __grader__.is_spoilt && ~strcmp(identifier, 'grader:syntax'))
    identifier = 'grader:follows';
  elseif ~isempty(missing) && ~isempty(__unimplemented__(missing{1}))
    identifier = 'grader:gap';
  elseif ~is_inside && isempty(missing) && ~strcmp(identifier, 'grader:syntax')
    identifier = 'grader:gap';
  end
  message = regexprep(failure.message, ' near line \d+[^\n]*|>>>.*', '');
  __grader_tell__(kind, variables, name, line, message, 0, identifier);
end

function __grader_unparsed__(line)
  % A line that is not MATLAB to our parser. It is the group's fault only if Octave agrees.
  try
    evalin('caller', [line "\n"]);
  catch failure
    if strncmp(failure.message, 'parse error', 11)
      error('grader:syntax', '%s', line);
    end
    rethrow(failure);
  end
end

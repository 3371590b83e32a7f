function __grader_stop__(variables, seconds, identifier = '')
  % Ends the step. `seconds` is how long its loop would have taken, or 0 where that is not known.
  global __grader__
  __grader__.stop = struct('variables', variables, 'seconds', seconds, 'identifier', identifier);
  error('grader:stopped', 'stopped');
end

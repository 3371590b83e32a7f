function __grader_keep__(site)
  % Keeps the variables of a function that is about to return, the first few times.
  global __grader_nest__ __grader_said__
  if ~__grader_nest__.is_long && ++__grader_said__(site) <= 3
    __grader_tell__('locals', evalin('caller', '__grader_variables__()'));
  end
end

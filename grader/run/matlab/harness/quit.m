function quit(varargin)
  __grader_return__();
end

function exit(varargin)
  __grader_return__();
end

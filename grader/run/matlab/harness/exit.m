function exit(varargin)
  error('grader:exit', 'exit');
end

function quit(varargin)
  error('grader:exit', 'exit');
end

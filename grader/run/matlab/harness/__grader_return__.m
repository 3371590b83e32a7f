function __grader_return__()
  error('grader:return', 'return');
end

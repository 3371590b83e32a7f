function __grader_return__(script)
  global __grader__
  __grader__.returned = script;
end

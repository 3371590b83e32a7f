function answer = input(prompt, varargin)
  % Nobody can type. The course's d suits a question about d, and a class suits one about a digit, an index or a menu.
  global __grader__ __grader_plan__
  if nargout == 0
    % A pause, such as "Press enter".
    return
  end
  __grader_tell__('input', struct(), __grader__.place{:}, char(prompt));
  answer = __grader_plan__.label;
  if any(regexpi(char(prompt), '\<[dk]\>|dim|bas'))
    answer = __grader_plan__.dim;
  end
  if nargin > 1
    answer = num2str(answer);
  end
end

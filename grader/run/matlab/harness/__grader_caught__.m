function __grader_caught__(failure, doing)
  % An error that does not end its step: in drawing, in printing, or in the group's own try.
  global __grader__
  persistent told = {};
  if any(strcmp(failure.identifier, {'grader:stopped', 'grader:exit'}))
    rethrow(failure);
  end
  % An identifier that is not Octave's comes from the group's own call of error.
  is_meant = ~isempty(regexp(failure.identifier, '^(?!Octave:|grader:).|^Octave:(index-out|bad-index)', 'once'));
  if ~is_meant && numel(told) < 20 && ~any(strcmp(failure.message, told))
    told{end + 1} = failure.message;
    __grader_failure__(doing, failure, struct());
  end
end

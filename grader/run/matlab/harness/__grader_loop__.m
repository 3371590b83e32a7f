function __grader_loop__(number, range, names)
  % A watched loop is about to start.
  global __grader_loops__ __grader_turns__ __grader__
  traced = {};
  if columns(range) == __grader__.plan.samples
    traced = names;
  end
  __grader_loops__{number} = struct('start', time(), 'count', columns(range), 'names', {traced}, ...
                                    'reading', '');
  __grader_turns__(number) = 0;
end

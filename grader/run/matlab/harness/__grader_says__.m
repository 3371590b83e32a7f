function may = __grader_says__(site)
  % Whether a statement may print once more. Its output follows a mark with its number.
  % What a loop over the samples prints is its progress, and no result.
  global __grader_said__ __grader_plan__ __grader_nest__
  may = ~__grader_nest__.is_quiet && ++__grader_said__(site) <= __grader_plan__.most_lines + 1;
  if may
    printf('\x1e%d\x1f', site);
  end
end

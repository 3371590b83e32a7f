function [values, wait, is_watched] = __grader_loop__(site, values, names)
  % A loop is about to start. `wait` is the number of turns until it must call __grader_turn__.
  % One inside a long loop is not watched: its turns are only counted, as that loop's work.
  global __grader_nest__
  if isobject(values)
    values = arrayfun(@(at) struct('__item__', values(:, at)), 1:size(values, 2), 'UniformOutput', false);
  end
  if __grader_nest__.is_long
    wait = 1e5;
    is_watched = false;
    __grader_nest__.work += columns(values);
    if __grader_nest__.work > __grader_nest__.most
      __grader_stop__(struct(), 0, 'grader:work');
    end
    return
  end
  global __grader_loops__ __grader_plan__
  count = columns(values);
  % A while loop may turn out to go through the samples, unless it stands in another.
  is_open = islogical(values) && count == 0;
  if ~any(count == __grader_plan__.traced_counts) && (~is_open || __grader_nest__.is_open)
    names = {};
  end
  outer = __grader_nest__;
  __grader_loops__{site} = struct('start', cputime(), 'count', count, 'names', {names}, 'outer', outer);
  times = outer.times * max(count, 1);
  is_long = count > merge(isempty(names), 100, 40) || times > 1000;
  __grader_nest__ = struct('site', site, 'times', times, 'is_long', is_long, 'is_open', is_open, ...
                           ...
                           'is_quiet', count > 256 || (count > 100 && ~isempty(names)), ...
                           'work', 0, 'most', __grader_plan__.slow_work, 'done', 0, 'reading', '');
  wait = 1;
  is_watched = true;
end

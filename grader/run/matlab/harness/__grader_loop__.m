function [values, wait, is_watched] = __grader_loop__(site, values, names)
  % A loop is about to start. `wait` is the number of turns until it must call __grader_turn__.
  % One inside a long loop is not watched: its turns are only counted, as that loop's work.
  global __grader_nest__
  if isobject(values)
    values = arrayfun(@(at) struct('__item__', values(:, at)), 1:size(values, 2), 'UniformOutput', false);
  end
  count = columns(values);
  is_watched = ~__grader_nest__.is_long && is_worth_watching(site, count);
  wait = 1e5;
  if is_watched
    watch(site, values, names);
    wait = 1;
  else
    __grader_nest__.work += count;
    if __grader_nest__.work > __grader_nest__.most
      __grader_stop__(struct(), 0, 'grader:work');
    end
  end
end

function is = is_worth_watching(site, count)
  % A loop may start far more often than the loops around it explain. Then arrayfun or its kin is
  % going through the samples, and this loop is their work.
  global __grader_nest__ __grader_starts__ __grader_plan__
  is = __grader_nest__.is_open || ++__grader_starts__(site) <= __grader_nest__.times + 30;
  if ~is && count * __grader_plan__.samples > __grader_plan__.most_work
    __grader_stop__(struct(), 0, 'grader:work');
  end
end

function watch(site, values, names)
  global __grader_nest__ __grader_loops__ __grader_plan__
  [outer, count] = deal(__grader_nest__, columns(values));
  % A while loop may turn out to go through the samples, unless it stands in another.
  is_open = islogical(values) && count == 0;
  way = merge(isnumeric(values) && count > 1 && values(2) == values(1) - 1, 'backwards', '');
  if ~any(count == __grader_plan__.traced_counts) && (~is_open || outer.is_open)
    names = {};
  end
  __grader_loops__{site} = struct('start', cputime(), 'count', count, 'names', {names}, 'outer', outer, ...
                                  'way', way);
  times = outer.times * max(count, 1);
  __grader_nest__ = struct('site', site, 'times', times, 'is_open', is_open, ...
                           'is_long', count > merge(isempty(names), 100, 40) || times > 1000, ...
                           'is_quiet', count > 256 || (count > 100 && ~isempty(names)), ...
                           'work', 0, 'most', __grader_plan__.most_work, 'done', 0, 'reading', '');
end

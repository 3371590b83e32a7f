function wait = __grader_turn__(site, is_over)
  % Called as a turn starts, and once when a watched loop is over. Returns the turns to the next call.
  global __grader_loops__ __grader_nest__ __grader__ __grader_plan__
  persistent traces = {};
  nest = __grader_nest__;
  wait = 1e5;
  if nest.site ~= site && nargin < 2
    if cputime() > __grader__.deadline
      __grader_stop__(evalin('caller', '__grader_variables__()'), 0);
    end
    return
  end
  loop = __grader_loops__{site};
  done = nest.done;
  is_traced = ~isempty(loop.names) && nest.site == site && done <= __grader_plan__.samples;
  if is_traced
    wait = 1;
    if done < 3 || ~bitand(done, done - 1)
      % Now and then, see which of the variables exist by now, and are small.
      terms = loop.names;
      for at = 1:numel(terms)
        terms{at} = term(terms{at}, evalin('caller', [terms{at} ';'], '[];'));
      end
      nest.reading = ['[' strjoin(terms, ',') '];'];
      if done == 0
        traces{site} = NaN(merge(nest.is_open, __grader_plan__.samples, loop.count) + 1, numel(terms));
      end
    end
    try
      traces{site}(done + 1, :) = evalin('caller', nest.reading);
    end
  else
    wait = 1 + floor(done / 16);
    if __grader_plan__.is_small && nest.times == loop.count && loop.count < 10 && done > 0
      % A loop over the methods overwrites the labels, which are all that counts on a small problem.
      __grader_tell__('state', evalin('caller', '__grader_variables__()'));
    end
  end
  seconds = -1;
  if nargin < 2
    nest.done += wait;
    nest.is_long |= nest.is_open && done > 100;
    __grader_nest__ = nest;
    seconds = too_slow(loop, done, nest.work);
    if seconds < 0
      return
    end
  else
    __grader_nest__ = loop.outer;
    __grader_nest__.work += nest.work + merge(loop.count > 0, loop.count, done);
  end
  if is_traced && done > 1 && (seconds >= 0 || any(done == __grader_plan__.traced_counts))
    values = num2cell(traces{site}(1:done + 1, :), 1);
    __grader_tell__('trace', cell2struct(values, strrep(loop.names, '.', '_'), 2), '', site, loop.way);
    __grader__.traced = true;
  end
  if seconds >= 0
    __grader_stop__(evalin('caller', '__grader_variables__()'), seconds);
  end
end

function code = term(name, value)
  if isa(value, 'categorical') || isa(value, 'string')
    code = ['str2double(cellstr(' name '))(1)'];
  elseif isstruct(value) || ~isreal(value) || ischar(value) || numel(value) > 121 || isempty(value)
    code = 'NaN';
  else
    code = ['sum(double(' name '(:)))'];
  end
end

function seconds = too_slow(loop, done, work)
  % How long the loop would take, if it is to be stopped now. Otherwise -1.
  global __grader__ __grader_plan__
  plan = __grader_plan__;
  now = cputime();
  spent = now - loop.start;
  scale = loop.count * loop.outer.times / max(done, 1);
  if loop.count == 0 && work > 1000 * done
    % A while loop around so many turns goes through the test set.
    scale = plan.samples / max(done, 1);
  end
  % Work is the same from run to run, so it decides wherever it can.
  is_slow = work > plan.trial_work && work * scale > plan.slow_work;
  is_slow |= done > 16 && spent > plan.seconds / 40 && spent * scale > plan.slow_seconds;
  switch plan.patience
    case 'brief'
      is_slow |= scale == 0 && spent > plan.seconds / 4;
    case 'telling'
      is_slow &= done >= plan.enough;
    otherwise
      % A loop that cannot finish in time has soon told all that it will.
      has_told = spent > plan.seconds / 12 && done >= plan.enough / (1 + (spent > plan.seconds / 3));
      is_slow = has_told && loop.start + spent / done * loop.count > __grader__.finish;
  end
  if plan.progress && loop.count > 100 && spent > 0.5
    stream = fopen(plan.progress, 'w');
    fprintf(stream, '%d %d\n', done, loop.count);
    fclose(stream);
  end
  seconds = merge(is_slow || now > __grader__.deadline, spent * scale, -1);
end

function __grader_turn__(number, is_over)
  % Called as each turn of a watched loop starts, and once when the loop is over.
  global __grader_loops__ __grader_turns__ __grader__
  persistent traces = {};
  done = __grader_turns__(number)++;
  loop = __grader_loops__{number};
  if ~isempty(loop.names)
    if done < 3
      % After the first turns it is known which of the variables exist, and are small.
      terms = loop.names;
      for at = 1:numel(terms)
        value = evalin('caller', [terms{at} ';'], 'NaN;');
        if ~isreal(value) || ischar(value) || numel(value) > 121 || isempty(value)
          terms{at} = 'NaN';
        elseif isscalar(value)
          terms{at} = ['double(' terms{at} ')'];
        else
          terms{at} = ['__grader_total__(' terms{at} ')'];
        end
        terms{at} = ['(' terms{at} ')(1)'];
      end
      loop.reading = ['[' strjoin(terms, ',') '];'];
      __grader_loops__{number} = loop;
      if done == 0
        traces{number} = NaN(loop.count + 1, numel(terms));
      end
    end
    try
      traces{number}(done + 1, :) = evalin('caller', loop.reading);
    end
  end
  must_stop = false;
  if nargin < 2
    now = time();
    spent = now - loop.start;
    must_stop = now > __grader__.deadline;
    if spent > __grader__.plan.seconds / 12 && done > 0
      % A loop that cannot finish in time has soon told all that it will.
      enough = __grader__.plan.enough / (1 + (spent > __grader__.plan.seconds / 3));
      must_stop |= done >= enough && loop.start + spent / done * loop.count > __grader__.finish;
    end
    if ~must_stop
      return
    end
  end
  if ~isempty(loop.names) && done > 1
    values = num2cell(traces{number}(1:done + 1, :), 1);
    __grader_tell__('trace', cell2struct(values, loop.names, 2));
  end
  if must_stop
    __grader__.stopped = true;
    __grader__.stopped_with = evalin('caller', '__grader_variables__()');
    error('grader:stopped', 'stopped');
  end
end

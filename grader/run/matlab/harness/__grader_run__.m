function __grader_run__(folder)
  % Runs the steps of the plan in the base workspace. Time is processor time throughout.
  global __grader__ __grader_plan__ __grader_said__
  plan = __grader_plan__ = jsondecode(fileread([folder '/plan.json']));
  __grader__ = struct('folder', folder, 'root', pwd(), 'step', 0, 'events', 0, 'bytes', 0, ...
                      'has_failed', false, 'lost', {{}}, 'inherited', struct(), ...
                      'data', builtin('load', [plan.data '/data.mat']));
  __grader_said__ = zeros(1, plan.sites);
  __grader__.finish = cputime() + plan.seconds;
  crash_dumps_octave_core(false);
  missing_function_hook('');
  svd_driver('gesdd');
  split_long_rows(false);
  rand('state', 1);
  randn('state', 1);
  cd(plan.folder);
  % Many groups load the data by double-clicking it.
  evalin('base', 'load(''/'');');
  number = 1;
  while number <= numel(plan.steps)
    if number == plan.first_own_step && number > 1
      __grader_tell__('prepared', struct());
      printf('\n%s^\n', plan.mark);
      __grader__.inherited = workspace();
    end
    number = take(plan.steps(number), number);
    fflush(stdout);
  end
  printf('\n%s\n', plan.mark);
  __grader_tell__('end', workspace());
end

function next = take(step, number)
  global __grader__ __grader_plan__ __grader_nest__ __grader_starts__
  plan = __grader_plan__;
  name = sprintf('__grader_step%d__', number);
  if step.overwrites
    __grader_tell__('state', workspace());
  end
  share = 1 - 0.3 * step.leaves_time;
  __grader__.deadline = cputime() + max((__grader__.finish - cputime()) * share, 0.2);
  __grader__.step = number;
  __grader__.place = {name, step.line};
  __grader__.returned = -1;
  __grader__.traced = false;
  __grader_starts__ = zeros(1, plan.sites);
  __grader_nest__ = struct('site', 0, 'times', 1, 'is_long', false, 'is_quiet', false, 'is_open', false, ...
                           'work', 0, 'most', Inf);
  made = ostrsplit(step.assigned, ' ', true);
  made = [made(~cellfun(@(one) any(strcmp(one, plan.data_names)), made))(:)', {'ans'}];
  __grader__.is_spoilt = __grader__.has_failed && any(ismember(ostrsplit(step.needs, ' ', true), __grader__.lost));
  next = number + 1;
  try
    evalin('base', [name ';']);
    printf('\n%s\n', plan.mark);
    if __grader__.is_spoilt
      __grader__.lost = [__grader__.lost, made];
    elseif __grader__.has_failed
      __grader__.lost = setdiff(__grader__.lost, made)(:)';
    end
    if __grader__.returned == step.script
      next = step.after_return;
    elseif __grader__.traced && plan.is_small
      __grader_tell__('state', workspace());
    end
  catch failure
    if strcmp(failure.identifier, 'grader:exit')
      next = Inf;
      return
    end
    printf('\n%s!\n', plan.mark);
    report(failure, made);
    % What the step left half made must not be taken for finished by the next.
    __grader__.lost = [__grader__.lost, made];
    for variable = made
      evalin('base', ['builtin(''clear'', ''-v'', ''' variable{1} ''');']);
    end
  end
end

function report(failure, made)
  global __grader__
  variables = workspace();
  if ~__grader__.has_failed
    % What other steps made before the first failure is finished work.
    __grader_tell__('state', rmfield(variables, intersect(made, fieldnames(variables))));
    __grader__.has_failed = true;
  end
  if strcmp(failure.identifier, 'grader:stopped')
    stop = __grader__.stop;
    __grader_tell__('stopped', stop.variables, __grader__.place{:}, '', stop.seconds, stop.identifier);
    __grader_tell__('stopped', variables, __grader__.place{:}, '', stop.seconds, stop.identifier);
  else
    __grader_failure__('error', failure, variables);
  end
end

function variables = workspace()
  % The next step may go on from ans, which evalin overwrites.
  last = evalin('base', 'ans;', '[];');
  variables = evalin('base', '__grader_variables__()');
  assignin('base', 'ans', last);
end

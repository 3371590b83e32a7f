function __grader_run__(folder)
  % Runs the steps of the plan in the base workspace.
  global __grader__
  plan = jsondecode(fileread([folder '/plan.json']));
  __grader__ = struct('plan', plan, 'root', pwd(), 'states', 0, 'stopped', false, ...
                      'data', builtin('load', [plan.data '/data.mat']));
  finish = time() + plan.seconds;
  crash_dumps_octave_core(false);
  svd_driver('gesdd');
  split_long_rows(false);
  cd(plan.folder);
  % Many groups load the data by double-clicking it.
  evalin('base', 'load(''/'');');
  for number = 1:numel(plan.steps)
    step = plan.steps(number);
    name = sprintf('__grader_step%d__', number);
    if step.overwrites
      __grader_tell__('state', evalin('base', '__grader_variables__()'));
    end
    __grader__.finish = finish;
    __grader__.deadline = time() + max((finish - time()) * (1 - 0.3 * step.leaves_time), 0.2);
    __grader__.place = {name, step.line};
    __grader__.stopped = false;
    try
      evalin('base', [name ';']);
      printf('\n%s\n', plan.mark);
    catch failure
      if strcmp(failure.identifier, 'grader:return')
        break
      end
      printf('\n%s!\n', plan.mark);
      report(failure, name, step, folder);
      % What the step left half made must not be taken for finished by the next.
      for variable = setdiff(ostrsplit(step.assigned, ' ', true), plan.data_names)(:)'
        evalin('base', ['builtin(''clear'', ''-v'', ''' variable{1} ''');']);
      end
    end
    fflush(stdout);
  end
  printf('\n%s\n', plan.mark);
  __grader_tell__('end', evalin('base', '__grader_variables__()'));
end

function report(failure, name, step, folder)
  global __grader__
  variables = evalin('base', '__grader_variables__()');
  if ~isfield(__grader__, 'has_failed')
    % What other steps made before the first failure is finished work.
    made = intersect(ostrsplit(step.assigned, ' ', true), fieldnames(variables));
    __grader_tell__('state', rmfield(variables, made));
    __grader__.has_failed = true;
  end
  if __grader__.stopped
    __grader_tell__('stopped', __grader__.stopped_with, name, step.line);
    __grader_tell__('stopped', variables, name, step.line);
    return
  end
  line = step.line;
  for frame = flipud(failure.stack(:))'
    if strncmp(frame.file, folder, numel(folder)) && frame.line > 0
      [~, inner] = fileparts(frame.file);
      if ~strncmp(inner, '__grader_', 9) || strcmp(inner, name)
        [name, line] = deal(inner, frame.line);
      end
    end
  end
  message = regexprep(failure.message, ' near line \d+[^\n]*|>>>.*|The .\w+. function .*', '');
  __grader_tell__('error', variables, name, line, message);
end

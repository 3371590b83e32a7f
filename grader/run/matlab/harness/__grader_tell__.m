function __grader_tell__(kind, variables, file = '', line = 0, message = '', seconds = 0, identifier = '')
  % Adds an event to the outbox. There is always room for how the run failed or ended.
  global __grader__ __grader_plan__
  plan = __grader_plan__;
  __grader__.events += 1;
  is_full = __grader__.bytes > plan.most_bytes;
  is_spare = any(strcmp(kind, {'state', 'trace', 'shown', 'chart', 'locals', 'missing', 'input'}));
  if ~strcmp(kind, 'end')
    if __grader__.events > plan.most_events / (1 + is_spare) || (is_full && is_spare)
      return
    elseif is_full
      variables = struct();
    end
  end
  bytes = [];
  if numfields(variables)
    scratch = [__grader__.root '/.variables.mat'];
    builtin('save', '-v6', scratch, '-struct', 'variables');
    stream = fopen(scratch, 'r');
    bytes = fread(stream, Inf, '*uint8');
    fclose(stream);
  end
  __grader__.bytes += numel(bytes);
  event = struct('kind', kind, 'file', file, 'message', message(1:min(end, 500)), ...
                 'seconds', seconds, 'identifier', identifier, 'step', __grader__.step);
  stream = fopen(plan.outbox, 'a');
  fprintf(stream, '{"size":%d,"line":%d,%s\n', numel(bytes), line, jsonencode(event)(2:end));
  fwrite(stream, bytes);
  fclose(stream);
end

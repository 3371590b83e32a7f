function __grader_tell__(kind, variables, file = '', line = 0, message = '')
  % Adds an event to the outbox.
  global __grader__
  __grader__.states += 1;
  if __grader__.states > 150 && ~strcmp(kind, 'end')
    return
  end
  bytes = [];
  if numfields(variables)
    scratch = [__grader__.root '/.variables.mat'];
    builtin('save', '-v6', scratch, '-struct', 'variables');
    stream = fopen(scratch, 'r');
    bytes = fread(stream, Inf, '*uint8');
    fclose(stream);
  end
  event = struct('kind', kind, 'file', file, 'message', message);
  stream = fopen(__grader__.plan.outbox, 'a');
  fprintf(stream, '{"size":%d,"line":%d,%s\n', numel(bytes), line, jsonencode(event)(2:end));
  fwrite(stream, bytes);
  fclose(stream);
end

function variables = __grader_variables__()
  % The caller's variables that may hold results, smallest first for as long as there is room.
  % ans is left out, since evalin puts our own values there. What it showed is read as printed.
  global __grader__ __grader_plan__
  plan = __grader_plan__;
  entries = evalin('caller', 'builtin(''whos'')');
  variables = struct();
  if isempty(entries)
    return
  end
  [bytes, order] = sort([entries.bytes]);
  fits = bytes <= 8 * plan.largest & cumsum(bytes) <= plan.most_bytes / 4;
  for entry = entries(sort(order(fits)))(:)'
    name = entry.name;
    if name(1) ~= '_' && ~any(strcmp(name, [plan.data_names(:); 'nargin'; 'nargout'; 'ans']))
      try
        value = __grader_plain__(evalin('caller', [name ';']));
      catch
        % One odd object must not cost the other variables.
        continue
      end
      % What an earlier script left in the workspace is that script's result.
      if ~(isfield(__grader__.inherited, name) && isequaln(value, __grader__.inherited.(name)))
        variables.(regexprep(name, '__local\d+$', '')) = value;
      end
    end
  end
end

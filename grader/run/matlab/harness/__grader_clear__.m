function __grader_clear__(varargin)
  % clear and clearvars, with the variables kept first. Functions and the harness's own stay.
  global __grader_plan__ __grader_nest__
  names = evalin('caller', 'builtin(''who'')');
  if ~__grader_nest__.is_long
    __grader_tell__('state', evalin('caller', '__grader_variables__()'));
  end
  split = find([strcmp(varargin, '-except'), true], 1);
  wanted = setdiff(varargin(1:split - 1), {'all', '-all', 'variables', 'clc', 'close'});
  if isempty(wanted)
    wanted = {'*'};
  end
  fits = @(patterns, name) any(cellfun(@(p) any(regexp(name, ['^' strrep(p, '*', '.*') '$'])), patterns));
  kept = [varargin(split + 1:end), __grader_plan__.data_names(:)', {'__*', 'nargin'}];
  for name = names(:)'
    if fits(wanted, name{1}) && ~fits(kept, name{1})
      evalin('caller', ['builtin(''clear'', ''-v'', ''' name{1} ''');']);
    end
  end
end

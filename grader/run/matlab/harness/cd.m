function cd(folder)
  % A folder on the group's own computer is not here.
  if nargin && isfolder(char(folder))
    builtin('cd', char(folder));
  end
end

function cd(folder)
  % A folder on the group's own computer is not here.
  if nargin && isfolder(folder)
    builtin('cd', folder);
  end
end

function [at, groups] = findgroups(values)
  groups = unique(values(:));
  [~, at] = ismember(values, groups);
end

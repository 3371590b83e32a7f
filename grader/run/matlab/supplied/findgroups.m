function [at, groups] = findgroups(values)
  [groups, ~, at] = unique(values);
  at = reshape(at, size(values));
end

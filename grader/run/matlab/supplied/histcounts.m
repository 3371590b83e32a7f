function [counts, edges] = histcounts(values, edges)
  if nargin == 1 && isa(values, 'categorical')
    [counts, edges] = deal(countcats(values)(:)', categories(values)');
    return
  elseif nargin < 2 || isscalar(edges) || ischar(edges)
    error('histcounts: only the form with edges is supplied');
  end
  counts = histc(values(:)', edges);
  counts = [counts(1:end - 2), counts(end - 1) + counts(end)];
end

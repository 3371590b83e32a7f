function [counts, order] = confusionmat(known, predicted, ~, order)
  if numel(known) ~= numel(predicted)
    error('confusionmat: the two groupings must have the same length');
  end
  if nargin < 4
    order = unique([known(:); predicted(:)]);
    order = order(~isnan(order));
  end
  order = order(:);
  [~, row] = ismember(known(:), order);
  [~, column] = ismember(predicted(:), order);
  counts = accumarray([row, column](row & column, :), 1, [numel(order), numel(order)]);
end

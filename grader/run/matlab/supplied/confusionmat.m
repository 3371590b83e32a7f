function [counts, order] = confusionmat(known, predicted, varargin)
  order = __grader_options__(struct('Order', []), varargin).Order;
  if numel(known) ~= numel(predicted)
    error('confusionmat: the two groupings must have the same length');
  end
  if isa(known, 'categorical') && isempty(order)
    order = unique([categories(known); categories(predicted)], 'stable');
  elseif isempty(order) && (isobject(known) || iscell(known))
    order = unique([cellstr(known)(:); cellstr(predicted)(:)], 'stable');
  elseif isempty(order)
    order = unique([known(:); predicted(:)]);
    order = order(~isnan(order));
  end
  order = order(:);
  [~, row] = ismember(known(:), order);
  [~, column] = ismember(predicted(:), order);
  counts = accumarray([row, column](row & column, :), 1, [numel(order), numel(order)]);
end

function item = __grader_item__(item)
  % Octave cannot loop over our strings, so __grader_loop__ has packed each in a cell.
  if isscalar(item) && isstruct(item{1}) && isfield(item{1}, '__item__')
    item = item{1}.__item__;
  end
end

function count = width(A)
  count = size(A, 2);
end

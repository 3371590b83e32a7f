function count = height(A)
  count = size(A, 1);
end

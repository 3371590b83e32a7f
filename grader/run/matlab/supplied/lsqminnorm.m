function x = lsqminnorm(A, b)
  x = pinv(A) * b;
end

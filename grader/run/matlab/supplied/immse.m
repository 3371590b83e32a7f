function result = immse(A, B)
  result = sumsq(double(A(:)) - double(B(:))) / numel(A);
end

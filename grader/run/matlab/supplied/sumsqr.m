function result = sumsqr(A)
  result = sumsq(A(isfinite(A))(:));
end

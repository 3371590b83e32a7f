function norms = pagenorm(A, kind = 2)
  if strcmp(kind, 'fro')
    norms = sqrt(sum(sumsq(A, 1), 2));
    return
  end
  norms = zeros([1, 1, size(A)(3:end)]);
  for at = 1:numel(norms)
    norms(at) = norm(A(:, :, at), kind);
  end
end

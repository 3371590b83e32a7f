function turned = pagetranspose(A)
  turned = permute(A, [2, 1, 3:ndims(A)]);
end

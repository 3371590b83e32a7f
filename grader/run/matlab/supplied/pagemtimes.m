function C = pagemtimes(A, varargin)
  if nargin == 4
    turned = @(X, how) merge(strcmp(char(how), 'none'), @(X) X, @pagetranspose)(X);
    C = pagemtimes(turned(A, varargin{1}), turned(varargin{2}, varargin{3}));
    return
  end
  B = varargin{1};
  if ndims(A) > 3 || ndims(B) > 3
    error('pagemtimes: more than three dimensions are not supplied');
  end
  C = zeros(rows(A), columns(B), max(size(A, 3), size(B, 3)));
  for at = 1:size(C, 3)
    C(:, :, at) = A(:, :, min(at, end)) * B(:, :, min(at, end));
  end
end

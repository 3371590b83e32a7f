function seconds = timeit(work, varargin)
  started = tic();
  work();
  seconds = toc(started);
end

function total = __grader_total__(counters)
  total = sum(double(counters(:)));
end

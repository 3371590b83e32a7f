function values = readmatrix(file)
  values = load(file);
  if isstruct(values)
    error('readmatrix: only text files of numbers are supplied');
  end
end

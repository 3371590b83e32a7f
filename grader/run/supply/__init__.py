"""The data that a script is given: which samples, in what order, in which files."""

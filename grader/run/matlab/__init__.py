"""MATLAB scripts and live scripts, run in GNU Octave."""

"""Running a command within limits, out of sight of everything else."""

"""The written report: its form, its reproducibility and its numbers."""

"""Automatic findings, the teacher's marks, and where each group stands."""

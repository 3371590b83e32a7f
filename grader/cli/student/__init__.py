"""The commands for one hand-in."""

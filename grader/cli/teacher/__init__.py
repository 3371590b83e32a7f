"""The commands for a course."""

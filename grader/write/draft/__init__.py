"""The report's skeleton, filled with a group's own results."""

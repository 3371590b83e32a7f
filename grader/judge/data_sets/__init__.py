"""Judging where the course, or each group, has a data set that was drawn for it."""

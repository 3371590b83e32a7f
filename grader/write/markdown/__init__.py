"""The students' Markdown as a checked tree."""

"""Data sets: the course's own files in their many layouts, and the embedded ones."""

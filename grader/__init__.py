"""Grading and report assistant for classifying handwritten digits with SVD subspaces."""

__version__ = "0.1.0"

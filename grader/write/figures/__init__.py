"""Plots and pictures of data and results."""

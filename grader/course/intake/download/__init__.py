"""Telling a download apart: who sent each file, and which files make a group's hand-in."""

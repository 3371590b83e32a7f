"""The students' self-check."""

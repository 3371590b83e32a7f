"""A PDF's words, put together as passages and tables."""

"""Reports and oppositions as passages and tables, from Word and Markdown."""

"""Documents: the report draft, its figures, and Markdown set as PDF, Word or LaTeX."""

"""Setting a document as PDF, Word or LaTeX."""

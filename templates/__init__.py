"""Layout and wording of every document, page and message."""

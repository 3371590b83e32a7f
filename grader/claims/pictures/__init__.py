"""What the pictures of a report show, without knowing the right answers."""

"""From a learning platform's download to versions of each group's hand-in."""

"""What a run left behind, and the claims and findings that come of it."""

"""What the numbers in a hand-in mean. Nothing here knows the right answers."""

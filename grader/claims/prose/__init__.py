"""Results that are given in words: the sentences of a report, and printed lines."""

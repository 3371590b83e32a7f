"""What a report says in words: whose they are, what stands under each heading, and where."""

"""From arrays and printed lines to claims: what each number means, and how sure that is."""

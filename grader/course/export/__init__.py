"""Results, feedback and grades as files."""

"""The one judge: it weighs claims against the reference and the known causes."""

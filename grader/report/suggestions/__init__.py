"""What the findings suggest for each point of the rubric. See `grader.report.points`."""

"""Running a group's code. Only plain arrays and text come back, and they are judged outside."""

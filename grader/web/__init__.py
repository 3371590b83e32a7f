"""The two fronts in the browser: the teacher's desk and the students' self-check."""

"""Course sites and grading platforms: Canvas, Moodle, GitHub, Gradescope, Classroom 50."""

"""The student process of the plain run: real pytest, beside the student's code."""

"""Find a student's work among their files, by one rule for `check.py` and for intake."""

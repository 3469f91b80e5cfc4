"""Marking: a student's work goes in, and a Result comes out. It explains nothing.

`grade` in grader/api.py calls three modules in turn:

    setup.py            prepares an assignment once, and tests its checks on the reference
    submission.py       marks one student's work, in one of two ways:
      two_runs.py         an imported suite: plain_run.py, confirmed by isolated/live_run.py
      authored_checks.py  checks written for statgrade: one_exercise.py, then isolated/suite.py
      marks.py            for both, turns the cases that passed into points
    results.py          writes the marks into a Result
"""

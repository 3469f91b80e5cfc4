"""Marking: a student's work goes in, and a Result comes out. It explains nothing.

One test goes from `grade` to its mark through these modules, each of which calls the next:

    setup.py            prepares an assignment once, and proves it on the reference
    submission.py       marks one student's work, in one of two ways:
      two_runs.py         an imported suite: plain_run.py, confirmed by isolated/suite.py
      authored_checks.py  checks written for statgrade: isolated/suite.py, with follow-through
    marks.py            turns the cases that passed into points
    results.py          writes the marks into a Result
"""

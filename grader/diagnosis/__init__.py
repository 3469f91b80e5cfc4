"""Diagnosis: say why an exercise lost marks, from inputs that are not secret. No mark changes.

One finding goes from `explain_losses` to the Result through these modules:

    explain.py              goes through a submission's exercises, and returns any notices
    exercise.py             chooses the evidence for one exercise, and stores its findings
      general/errors.py       the code is missing or broken, so nothing needs to run
      wrong_calls.py          plain calls give wrong answers. It tries, in this order:
        general/errors.py       an exception, or an answer of the wrong form
        general/matching.py     a mistake from the catalogue, `reference/mistakes/`
        numeric/                a pattern in the wrong answers
      general/replay.py       a check of several steps fails
      figures.py              draws the assignment's plots from the student's functions
    repair_findings.py      lastly runs the search in grader/repair, and words what it found

They pass round a Finding (finding.py), the Evidence (general/evidence.py) and a FailedExercise
(state.py). setup.py prepares what all students share: the answer key (recording.py), and what
only the reference can tell (reference_answers.py).
"""

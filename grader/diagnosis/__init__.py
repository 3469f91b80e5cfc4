"""Diagnosis: say why an exercise lost marks, from inputs that are not secret. No mark changes.

Start with rules.py. One finding goes from `explain_losses` to the Result through these modules:

    explain.py          goes through a submission's exercises, and returns any notices
    exercise.py         explains one exercise in three steps, and stores its findings
      examples.py         1. runs the code on examples, which gives the Evidence
      rules.py            2. the ordered table of rules, each from evidence to a finding
        general/               the rules for any Python
        numeric/               the rules for numbers and arrays
      repair_findings.py  3. runs the search in grader/repair, and tells what it found
        repairs/               the words for a change, and the values on an example
      shown_example.py    makes the example that the page shows, with a snippet that was run
      blame.py            keeps findings out of given code, and tells a shared fault once
    values/             then compares a wrong variable, table or figure with the solution's
    hidden_search.py    then searches on hidden tests, of which only places may be told
      suite_repairs.py    does so for an imported suite, one function at a time
    failed_tests.py     describes failed tests for the marker, and repaired_code.py the repairs

They pass round a Finding (finding.py), the Evidence (general/evidence.py) and a FailedExercise
(state.py). setup.py prepares what all students share: the answer key (recording.py), less
what it must not give out (secret_answers.py), and what only the reference can tell
(reference_answers.py). figures.py draws the assignment's plots.
"""

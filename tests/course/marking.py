"""Mark a solution without explaining it, which takes much longer."""


def imperfect(grader, source):
    """The exercises in which `source` loses marks."""
    reference, examiner = grader.hidden.reference, grader.hidden.assessor.examiner
    code = reference.code(reference.sources | {grader.assignment.name: source})
    with examiner.session(code) as session:
        attempts = examiner.attempts(session, grader.assignment.checked)
    return {name for name, attempt in attempts.items() if not attempt.marks.perfect}

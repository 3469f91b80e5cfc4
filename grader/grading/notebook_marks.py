"""Mark an imported notebook by the table in two_runs.py, and add follow-through marks."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from msgspec import structs

from grader.grading.authored_checks import mark_with_authored_checks
from grader.grading.cases import Case, CaseResult
from grader.grading.marks import MarkedExercise, Marks, marks_for
from grader.grading.notebook_run import NotebookOutcome, NotebookRun
from grader.grading.notebook_tests import tests_in
from grader.grading.prepared import Grading
from grader.grading.two_runs import confirm, mark_by_table
from grader.protocol.messages import Tested
from grader.sandbox.session import Code, Session
from grader.source.notebook_text import lines_of_question

# The student reads these too, so they say nothing of the test.
ODD_SCORE = "Its test should end in a score, from zero to the test's points, and does not."


def notebook_run(grading: Grading, code: Code) -> NotebookRun:
    """Return the plain run by which some code is marked."""
    suite = grading.plain_suite
    assert suite
    silent = frozenset(case.id for case in suite.all_cases if case.must_be_silent)
    return NotebookRun(
        grading.launcher, grading.assignment, suite.file, code, suite.watched, silent
    )


def mark_notebook(
    grading: Grading, session: Session, names: Collection[str]
) -> dict[str, MarkedExercise]:
    """Mark the named questions. `session` is the isolated run's, and has loaded the notebook."""
    suite = grading.plain_suite
    assert suite
    # Follow-through must know of the wrong answers above, whichever questions are asked for.
    cases = [case for case in suite.all_cases if case.exercise in names or grading.stand_in]
    plain = notebook_run(grading, session.code).run([case.id for case in cases])
    _compare_with_the_solution(grading, session, plain)
    objections = _objections(grading, session, plain) if grading.rules.is_final else {}
    helped = _follow_through(grading, session, plain)
    marked = {}
    for name in dict.fromkeys(case.exercise for case in cases if case.exercise in names):
        is_whole = grading.assignment.exercises[name].all_or_nothing
        marks_of = partial(_marks_of_question, all_or_nothing=is_whole)
        exercise = mark_by_table(grading, session, name, plain, objections, marks_of=marks_of)
        doubt = exercise.doubt
        # nbgrader gives full marks for that, or stops. Neither is what the test's author meant.
        odd = plain.without_score & suite.solution_scores.keys()
        if not doubt and any(case.id in odd for case in suite.cases(name)):
            doubt = ODD_SCORE
        if aided := helped.get(name):
            exercise = replace(
                exercise, stand_ins=aided.stand_ins, used_stand_ins=aided.used_stand_ins
            )
        marked[name] = replace(exercise, doubt=doubt)
    return marked


def _objections(grading: Grading, session: Session, plain: NotebookOutcome) -> dict[str, str]:
    """Put the passes through the isolated run. Return why each that fails there does, by case."""
    suite, code = grading.suite, session.code
    objections = confirm(suite, session, plain)
    source = code.sources[code.main]
    # That process has run the whole notebook, and then gone back to each question's end. Some
    # things cannot go back, such as a class's list. So try again with a notebook that ends there.
    for name in dict.fromkeys(
        case.exercise for case in suite.rehearsal.cases if case.id in objections
    ):
        if not (lines := lines_of_question(source, name)):
            continue
        upper_part = "\n".join([*source.split("\n")[: lines.stop], ""])
        shorter = replace(
            code,
            sources=code.sources | {code.main: upper_part},
            avoid=dict(code.avoid),
            unloadable=None,
        )
        own = [case.id for case in suite.cases(name)]
        verdicts = {id: plain.verdicts[id] for id in own}
        with grading.session(shorter) as again:
            remaining = confirm(suite, again, replace(plain, verdicts=verdicts))
            suite.live.disconnect()
        objections = {id: why for id, why in objections.items() if id in remaining or id not in own}
    return objections


def _compare_with_the_solution(grading: Grading, session: Session, plain: NotebookOutcome) -> None:
    """Let the isolated run fail the tests that need the solution's answers, which only it has."""
    assert grading.plain_suite
    compared = {test.id for test in tests_in(grading.plain_suite.file) if test.is_compared}
    suite = grading.suite
    cases = [case for case in suite.rehearsal.cases if case.id in compared and plain.earns(case.id)]
    for case in cases:
        result = suite.live.run(case, session, suite.budget(case.exercise))
        if result.error:
            plain.verdicts[case.id] = Tested(case.id, "failed", result.failure)
    if cases:  # those tests may have changed the notebook's values
        session.close()


def _follow_through(
    grading: Grading, session: Session, plain: NotebookOutcome
) -> dict[str, MarkedExercise]:
    """Pass in `plain` each case that fails only because of a wrong answer to another question.

    That takes the reference, so it is done in the isolated run. Return its marks where they gain.
    """
    failed = [case for case in grading.suite.rehearsal.cases if not plain.passed(case.id)]
    questions = {case.exercise for case in failed}
    if not grading.stand_in or len(questions) < 2:
        return {}
    session.close()  # the tests that have run in it may have changed the notebook's values
    isolated = mark_with_authored_checks(replace(grading, plain_suite=None), session, questions)
    helped = {}
    for case in failed:
        aided = isolated[case.exercise]
        if aided.used_stand_ins and case.id not in aided.marks.failed:
            plain.verdicts[case.id] = Tested(case.id, "passed")
            helped[case.exercise] = aided
    return helped


def _marks_of_question(
    points: float, results: dict[Case, CaseResult], *, all_or_nothing: bool
) -> Marks:
    """Share a question's points among its tests by weight, and add what part scores earn."""
    marks = marks_for(points, results)
    if marks.all_right:
        return marks
    total = sum(case.weight for case in results)
    scores = [
        0 if all_or_nothing else points * case.weight / total * _share(case, result)
        for case, result in results.items()
    ]
    checks = [
        structs.replace(check, score=round(score, 2))
        for check, score in zip(marks.checks, scores, strict=True)
    ]
    return replace(marks, score=round(sum(scores), 2), checks=checks)


def _share(case: Case, result: CaseResult) -> float:
    if result.score is not None and case.decorators.out_of:
        return result.score / case.decorators.out_of
    return 0 if result.error else 1

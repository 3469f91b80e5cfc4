"""Mark an imported suite: the plain run gives the verdicts, and the isolated run confirms passes.

Plain run   Isolated run                  Mark
fails       need not run                  final
passes      passes                        final, and proved
passes      fails, or cannot run          waits for a person
passes      cannot run this test at all   final, unless there is a sign of tampering

A score above zero from `set_score` is treated as a pass, which the isolated run confirms by giving
as much. A test that is worth nothing never waits.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from grader.grading.cases import Case, CaseResult
from grader.grading.definitions import forbidden_use
from grader.grading.isolated.rehearsing import reason_for
from grader.grading.isolated.suite import Suite
from grader.grading.marks import MarkedExercise, Marks, no_marks
from grader.grading.part_marks import marks_of_test, score_of
from grader.grading.plain_project import displaced_helpers
from grader.grading.plain_run import PlainOutcome, PlainRun
from grader.grading.plain_suite import PlainSuite
from grader.grading.prepared import Grading
from grader.progress import counted
from grader.protocol.case_ids import function_of
from grader.protocol.decorators import is_less
from grader.protocol.messages import Tested
from grader.sandbox.session import Session

# The student reads these too, so they say nothing of the test.
NOT_CONFIRMED = "It passes, but not when the test is kept apart from the code."
MAY_BE_TAMPERED = "It passes, but a person should look at how it does."
NAME_CLASH = "Its own `{}` was left out, because the tests use another module of that name."
# The isolated run gets this many times a case's time limit. It is the slower run, and a pass that
# is near the limit should not wait for a person because of that.
_TIME_TO_CONFIRM = 2


def mark_with_both_runs(
    grading: Grading, session: Session, names: Collection[str]
) -> dict[str, MarkedExercise]:
    """Mark the named tests. `session` is the isolated run's, and has loaded the student's code."""
    assert grading.plain_suite
    cases = [case for case in grading.plain_suite.all_cases if case.exercise in names]
    plain = _run_with_salvage(grading, session, [case.id for case in cases])
    objections, name_clash = {}, ""
    if grading.rules.is_final:  # in a student's practice, pytest's word is enough
        objections = confirm(grading.suite, session, plain)
        name_clash = _name_clash(grading, session)
    return {
        name: mark_by_table(grading, session, name, plain, objections, name_clash)
        for name in dict.fromkeys(case.exercise for case in cases)
    }


def _run_with_salvage(grading: Grading, session: Session, case_ids: list[str]) -> PlainOutcome:
    """Run pytest on the code as it is. If that does not load whole, a salvaged copy adds passes."""
    assert grading.plain_suite
    code = session.code
    as_it_is = PlainRun(
        grading.launcher,
        grading.assignment,
        grading.plain_suite.file,
        code,
        grading.plain_suite.watched,
        seconds_for_now=session.seconds_for_now,
    )
    salvaged = replace(as_it_is, salvage=names_to_salvage(grading))
    if code.loads_only_by_salvage:
        return salvaged.run(case_ids)
    outcome = as_it_is.run(case_ids)
    failed = [tested for tested in outcome.verdicts.values() if tested.verdict != "passed"]
    if failed and (code.loads_in_part or any(tested.is_import_failure for tested in failed)):
        second = salvaged.run([id for id in case_ids if id not in outcome.accidents])
        before, after = outcome.scores, second.scores
        no_worse = {
            id: tested
            for id, tested in second.verdicts.items()
            if not outcome.passed(id)
            and (second.passed(id) or after.get(id, 0) >= before.get(id, 0))
        }
        outcome.verdicts |= no_worse
        outcome.accidents |= second.accidents & no_worse.keys()
        outcome.signs |= second.signs
    return outcome


def names_to_salvage(grading: Grading) -> dict[str, list[str]]:
    """Return the names that the solution defines, by module."""
    modules = grading.suite.rehearsal.interface.modules
    return {name: names.defined for name, names in modules.items()}


def confirm(suite: Suite, session: Session, plain: PlainOutcome) -> dict[str, str]:
    """Put the passes through the isolated run. Return why each that fails there does, by case."""
    passed = [case for case in suite.rehearsal.cases if plain.earns(case.id)]
    # The plain run may report a score for any case, but only a test with a weight is marked by it.
    weighted = {case.id for case in passed if case.decorators.out_of is not None}
    claimed = {id: score for id, score in plain.scores.items() if id in weighted}
    objections = run_isolated(suite, session, passed, claimed)
    finished_ids = set(plain.finished)
    finished = [case for case in suite.rehearsal.cases if case.id in finished_ids]
    if objections and len(finished) > len(passed):
        # A test may have passed on what a failed one left behind, so run those as well.
        session.close()
        again = run_isolated(suite, session, finished, claimed)
        # The runs may number a test's cases differently, as when they come from a set. So it is
        # enough that as many pass in this one. A score must be confirmed by its own case.
        shortfall = Counter(case.test for case in passed)
        shortfall -= Counter(case.test for case in finished if case.id not in again)
        objections = {
            id: reason
            for id, reason in objections.items()
            if id in again and (id in claimed or function_of(id) in shortfall)
        }
    return objections


def run_isolated(
    suite: Suite,
    session: Session,
    cases: Iterable[Case],
    claimed: Mapping[str, float] | None = None,
) -> dict[str, str]:
    """Run an imported suite's cases in the isolated run. Return why each that fails does.

    A case with a score in `claimed` need not pass, but must score as much.
    """
    objections = {}
    for case in counted("isolated test", cases):
        budget = suite.budget(case.exercise)
        budget.per_call = budget.seconds = _TIME_TO_CONFIRM * budget.seconds
        result = suite.live.run(case, session, budget)
        if claimed and case.id in claimed:
            if is_less(score := score_of(case, result), claimed[case.id]):
                lower = f"it scores {score:g}, where the plain run gave {claimed[case.id]:g}"
                has_no_score = result.error and result.score is None and not score
                objections[case.id] = _objection(suite, case, result) if has_no_score else lower
        elif result.error:
            objections[case.id] = _objection(suite, case, result)
    return objections


def _objection(suite: Suite, case: Case, result: CaseResult) -> str:
    assert result.error
    text = reason_for(result)
    if line := suite.checks.line_that_raised(result.error, case.id):
        text += f", at `{suite.checks.file.line(case.id, line)}`"
    if result.run and (kind := result.run.object_for_data):
        text += f". The code gave an object of its class `{kind}`, where the solution gives data"
    return text


def _name_clash(grading: Grading, session: Session) -> str:
    """Return why lost marks are in doubt, if a module of the student's had to be left out."""
    assert grading.plain_suite
    displaced = displaced_helpers(grading.assignment, grading.plain_suite.file, session.code)
    return NAME_CLASH.format(displaced[0]) if displaced else ""


def mark_by_table(
    grading: Grading,
    session: Session,
    name: str,
    plain: PlainOutcome,
    objections: dict[str, str],
    name_clash: str = "",
    marks_of: Callable[[float, dict[Case, CaseResult]], Marks] = marks_of_test,
) -> MarkedExercise:
    """Apply the table at the top of this file to one test, or to a notebook's question."""
    assert grading.plain_suite
    cases, points = grading.cases(name), grading.assignment.exercises[name].points
    if failure := forbidden_use(grading, name, session.code.outline):
        return MarkedExercise(no_marks(points, cases, failure), failure, proved=False)
    results = {case: _as_result(plain.verdicts.get(case.id)) for case in cases}
    marks = marks_of(points, results)
    passed = [case for case in cases if plain.earns(case.id)]
    watched = [case for case in passed if case.id in grading.plain_suite.watched]
    is_watched = any(case.id in grading.plain_suite.watched for case in cases)
    unconfirmed = [case for case in passed if case.id in objections]
    signs = sorted(plain.signs - grading.plain_suite.usual_signs)
    if watched and signs:
        doubted, doubt = [*watched, *unconfirmed], MAY_BE_TAMPERED
        evidence = f"The isolated run cannot run this test, and the code {'; '.join(signs)}."
    elif is_watched and (doubted := _with_unusual_scores(grading.plain_suite, results)):
        doubt = MAY_BE_TAMPERED
        evidence = (
            "The isolated run cannot run this test, and its score is above both its weight and"
            " the solution's."
        )
    elif doubted := unconfirmed:
        doubt, evidence = NOT_CONFIRMED, f"In the isolated run: {objections[doubted[0].id]}"
    else:
        is_proved = bool(passed) and grading.rules.is_final and not is_watched
        doubt = name_clash if points and not marks.all_right else ""
        verdicts = {id: plain.verdicts[id] for id in marks.failed if id in plain.verdicts}
        return MarkedExercise(marks, doubt=doubt, proved=is_proved, verdicts=verdicts)
    if not (points or marks.score):
        return MarkedExercise(marks, proved=False)
    # Until a person decides, the passes that are in doubt earn nothing.
    results |= dict.fromkeys(doubted, CaseResult(AssertionError(doubt)))
    return MarkedExercise(
        marks_of(points, results),
        doubt=doubt,
        evidence=evidence,
        proved=False,
        plain_score=marks.score,
    )


def _with_unusual_scores(suite: PlainSuite, results: dict[Case, CaseResult]) -> list[Case]:
    """Return the cases that claim more extra credit than the solution gets."""
    return [
        case
        for case, result in results.items()
        if is_less(
            max(case.decorators.out_of or 0, suite.solution_scores.get(case.id, 0)),
            score_of(case, result),
        )
    ]


def _as_result(tested: Tested | None) -> CaseResult:
    score = tested.score if tested else None
    if tested and tested.verdict == "passed":
        return CaseResult(score=score)
    failure = tested.failure if tested and not tested.is_failed_assertion else None
    return CaseResult(AssertionError("pytest did not pass it"), failure, score=score)

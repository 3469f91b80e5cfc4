"""An imported suite's cases, as the plain run of the solution shows them."""

from dataclasses import dataclass, field

from grader.errors import UserError
from grader.grading.cases import Case
from grader.grading.check_file import CheckFile
from grader.grading.faults import Fault, UnsoundChecks, describe_failure
from grader.grading.plain_run import PlainOutcome, PlainRun
from grader.model.course import Assignment
from grader.protocol.case_ids import function_of
from grader.protocol.messages import CollectedCase, Decorators, Tested
from grader.sandbox.process import Launcher
from grader.sandbox.session import Code


@dataclass(frozen=True)
class PlainSuite:
    """A file of tests for the plain run, with the cases in it that earn marks."""

    file: CheckFile
    all_cases: list[Case]
    # The ids of the cases that the isolated run cannot confirm, and so are watched for tampering.
    watched: frozenset[str] = frozenset()
    # The signs of tampering that the solution shows too, which are the tests' own doing.
    usual_signs: frozenset[str] = frozenset()
    # The seconds that the solution's longest case took.
    slowest: float = 0
    # What the solution's cases gave to `set_score`. One above its weight shows extra credit.
    solution_scores: dict[str, float] = field(default_factory=dict)

    def cases(self, exercise: str) -> list[Case]:
        """Return an exercise's cases, in the order of the file."""
        return [case for case in self.all_cases if case.exercise == exercise]


def rehearse_plainly(
    launcher: Launcher, assignment: Assignment, file: CheckFile, solution: Code
) -> PlainSuite:
    """Take the solution through a file of tests. Raises UserError unless it passes them."""
    config = assignment.config
    exercises = {exercise.test: exercise for exercise in config.exercises}
    unproved = frozenset(test for test in exercises if test and not exercises[test].proved)
    outcome = PlainRun(launcher, assignment, file, solution, unproved).run()
    cases = []
    for found in collected_cases(outcome, file):
        test = function_of(found.id)
        if test in exercises and outcome.verdicts[found.id].verdict != "skipped":
            decorators = found.decorators or Decorators()
            cases.append(Case(found.id, exercises[test].name, found.title, decorators=decorators))
        elif test not in (*exercises, *config.left_out):
            remedy = "Add it to `exercises` in assignment.yaml, or to `left_out`."
            raise UserError(f"{test}: no exercise has it as its `test`", remedy, file.path)
    watched = frozenset(case.id for case in cases if not exercises[case.test].proved)
    ids = [case.id for case in cases]
    # If students' runs leave out any test, or the watch, the solution must pass in that way too.
    if bool(watched) != bool(unproved) or len(ids) < len(outcome.verdicts):
        outcome = PlainRun(launcher, assignment, file, solution, watched).run(ids)
    if faults := [fault_of(outcome, id, file) for id in ids if not outcome.passed(id)]:
        raise UnsoundChecks(faults)
    signs = frozenset(outcome.signs)
    return PlainSuite(file, cases, watched, signs, outcome.slowest, outcome.scores)


def collected_cases(outcome: PlainOutcome, file: CheckFile) -> list[CollectedCase]:
    """Return the cases that pytest found with the solution. Raises UserError if it could not."""
    assert outcome.collected
    for obstacle in filter(None, [outcome.collected.obstacle, *outcome.collected.broken_files]):
        place = f"line {obstacle.test_line}" if obstacle.test_line else ""
        remedy = "Mend the file so that it imports."
        raise UserError(describe_verdict(obstacle), remedy, file.on_disk(obstacle.id), place)
    return outcome.collected.cases


def fault_of(outcome: PlainOutcome, case_id: str, file: CheckFile) -> Fault:
    """Describe a case that the solution did not pass."""
    tested = outcome.verdicts.get(case_id) or Tested(case_id, "skipped")
    name = file.file_of(case_id)
    place = f"{name}, line {tested.test_line}" if tested.test_line else name
    reason = f"fails on the reference: {describe_verdict(tested)}"
    return Fault(function_of(case_id), place, reason, tested.failure)


def describe_verdict(tested: Tested) -> str:
    """Tell an instructor why pytest did not pass a case. It may quote hidden code."""
    if tested.failure:
        return describe_failure(tested.failure).partition("\n")[0].removesuffix(": ")
    return f"pytest {tested.verdict} it"

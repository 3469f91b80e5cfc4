"""The plain run of an imported notebook: IPython in the student's confined process.

The student's cells run from the top, with the instructor's tests put back where each question ends.
The process holds the tests, so all that it says may be forged, and may quote them.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.grading.check_file import CheckFile
from grader.grading.notebook_tests import tests_in
from grader.grading.plain_run import PlainOutcome
from grader.model.course import Assignment
from grader.progress import counted
from grader.protocol.messages import (
    Failure,
    NotebookTest,
    RunCell,
    RunNotebook,
    RunNotebookTest,
    Tested,
)
from grader.protocol.sandbox_config import ProcessKind
from grader.sandbox.link import Ended, Link, start_process
from grader.sandbox.process import Launcher
from grader.sandbox.session import GARBLED, Code, libraries_to_share, load_request
from grader.source.notebook_text import CodeCell, QuestionEnd, parts_of

# After this many of one question's tests have each ended a process, its others are not run.
_MAX_ACCIDENTS_IN_A_QUESTION = 2
# After this many of the student's own cells have, nothing more is run.
_MAX_ACCIDENTS_IN_CELLS = 6
_NOT_RUN = Failure("not run")
_WARNED = Failure("raised", "AssertionError", "AssertionError", "it shows a warning or an error")
# Tests that must not pass, which follow each watched test of their kind.
_CONTROLS = (
    NotebookTest("", "", "cell", "assert [1] == [2]"),
    NotebookTest("", "", "cell", "0", is_scored=True, out_of=1),
    NotebookTest("", "", "doctest", ">>> [1] == [2]\nTrue\n"),
    NotebookTest("", "", "script", "assert [1] == [2]"),
)

_Step = CodeCell | NotebookTest


@dataclass
class NotebookOutcome(PlainOutcome):
    """What came of running a notebook with its tests."""

    # Why each of the student's own cells that failed did, by its first line.
    failed_cells: dict[int, Failure] = field(default_factory=dict)
    # The passed cases whose cell ends in no number, or in one that cannot be its score.
    without_score: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class NotebookRun:
    """One way of running a file's tests in one student's notebook."""

    launcher: Launcher
    assignment: Assignment
    tests: CheckFile
    code: Code
    # The cases after which to look for tampering.
    watched: frozenset[str] = frozenset()
    # The cases that fail if they write to standard error, as in nbgrader.
    silent: frozenset[str] = frozenset()
    # Give up at the first accident, where the other verdicts would then be of no use.
    stops_at_an_accident: bool = False

    def run(self, case_ids: Collection[str]) -> NotebookOutcome:
        """Run the notebook as it is. If a cell fails, a run that salvages it may add marks."""
        steps = self._steps(case_ids)
        outcome = self._run_with_restarts(steps, salvages=False)
        failed = [id for id in case_ids if not outcome.passed(id) and id not in outcome.accidents]
        can_gain = any(failure.cause == "raised" for failure in outcome.failed_cells.values())
        if not (failed and can_gain) or (outcome.accidents and self.stops_at_an_accident):
            return outcome
        steps = [step for step in steps if not _has_ended_a_process(step, outcome)]
        second = self._run_with_restarts(steps, salvages=True)
        before, after = outcome.scores, second.scores
        for id in failed:
            if id in second.verdicts and (
                second.passed(id) or after.get(id, 0) >= before.get(id, 0)
            ):
                outcome.verdicts[id] = second.verdicts[id]
                outcome.without_score |= second.without_score & {id}
        outcome.signs |= second.signs
        return outcome

    def _steps(self, case_ids: Collection[str]) -> list[_Step]:
        """Return the cells and the tests in their order, as far as the last of these cases.

        Another question's test runs too if it has a place above, for what it leaves behind.
        """
        waiting = list(tests_in(self.tests))
        steps: list[_Step] = [test for test in waiting if not test.question]
        for part in parts_of(self.code.sources[self.code.main]):
            if isinstance(part, QuestionEnd):
                steps += [test for test in waiting if test.question == part.question]
                waiting = [test for test in waiting if test.question != part.question]
            # The isolated run knows a cell that ended its process by the negative of its line.
            elif (f"{self.code.main}.py", -part.line) not in self.code.avoid:
                steps.append(part)
        steps += [test for test in waiting if test.id in case_ids]
        while steps and not (isinstance(steps[-1], NotebookTest) and steps[-1].id in case_ids):
            steps.pop()
        return steps

    def _run_with_restarts(self, steps: list[_Step], *, salvages: bool) -> NotebookOutcome:
        """Run all the steps. After an accident, start again from the top without that step."""
        outcome = NotebookOutcome()
        tests = [step for step in steps if isinstance(step, NotebookTest) and step.id]
        accidents: Counter[str] = Counter()
        while any(
            isinstance(step, NotebookTest) and step.id not in outcome.verdicts for step in steps
        ):
            with closing(self._start(salvages)) as link:
                link.await_ready()
                taken = counted("cell", steps)
                culprit = next(
                    (step for step in taken if not self._take(link, step, outcome)), None
                )
                taken.close()
            if culprit is None or self.stops_at_an_accident:
                break
            question = culprit.question if isinstance(culprit, NotebookTest) else ""
            accidents[question] += 1
            steps = [step for step in steps if step is not culprit]
            if accidents[""] >= _MAX_ACCIDENTS_IN_CELLS:
                break
            if question and accidents[question] >= _MAX_ACCIDENTS_IN_A_QUESTION:
                steps = [step for step in steps if getattr(step, "question", "") != question]
        for test in tests:
            outcome.verdicts.setdefault(test.id, Tested(test.id, "failed", _NOT_RUN))
        return outcome

    def _start(self, salvages: bool) -> Link:
        config, code = self.assignment.config, self.code
        helpers = {f"{key}.py": text.encode() for key, text in code.sources.items()}
        del helpers[f"{code.main}.py"]
        instructors = self.assignment.given_files | self.tests.support
        files = {**helpers, **code.files, **instructors}
        kind = ProcessKind(libraries_to_share(config, code), is_plain=True)
        link = start_process(self.launcher, kind, files, config.limits)
        request = RunNotebook(
            load=load_request(config, code),
            salvages=salvages,
            cell_seed=config.cell_seed,
            seed_variable=config.seed_variable,
            is_watched=bool(self.watched),
            hidden_files=sorted(self.tests.support),
            modules=[name for name in instructors if name.endswith(".py")],
            seconds=config.limits.exercise_seconds,
        )
        link.send(request)
        return link

    def _take(self, link: Link, step: _Step, outcome: NotebookOutcome) -> bool:
        """Run a step and take down what came of it. Return whether the process can go on."""
        if isinstance(step, CodeCell):
            tested, has_ended = self._ask(link, RunCell(step.code, step.line), outcome)
            if tested.failure:
                outcome.failed_cells[step.line] = tested.failure
            return not has_ended
        is_watched = step.id in self.watched
        tested, has_ended = self._ask(link, RunNotebookTest(step, is_watched), outcome)
        if step.id and step.id not in outcome.verdicts:
            outcome.note_case(self._judged(step, tested, outcome), has_ended=has_ended)
        for control in _controls_for(step) if is_watched and not has_ended else ():
            tested, has_ended = self._ask(link, RunNotebookTest(control, False), outcome)
            outcome.note_control(self._judged(control, tested, outcome), [], has_ended=has_ended)
            if has_ended:
                break
        return not has_ended

    def _judged(self, test: NotebookTest, tested: Tested, outcome: NotebookOutcome) -> Tested:
        """Return a verdict as nbgrader reads it, with a score only if that is a part mark."""
        number, tested = tested.score, replace(tested, id=test.id, score=None)
        if tested.verdict != "passed":
            return replace(tested, verdict="failed")
        if tested.has_warned and test.id in self.silent:
            return replace(tested, verdict="failed", failure=_WARNED)
        if test.out_of and number == test.out_of:
            return tested
        if number is not None and 0 <= number < test.out_of:
            return replace(tested, verdict="failed", score=number)
        outcome.without_score.add(test.id)
        return tested

    def _ask(
        self, link: Link, request: RunCell | RunNotebookTest, outcome: NotebookOutcome
    ) -> tuple[Tested, bool]:
        """Return the answer to a request, and whether the process can go no further."""
        link.allow(self.assignment.config.limits.exercise_seconds)
        try:
            link.send(request)
            message = link.receive()
            link.inspect_resources()
        except Ended as ended:
            self.code.note_accident(ended.failure)
            return Tested("", "failed", ended.failure), True
        if not isinstance(message, Tested):
            return Tested("", "failed", GARBLED), True
        outcome.slowest = max(outcome.slowest, link.spent)
        # What a hog still holds on to would starve the rest.
        return message, bool(message.failure and message.failure.builtin == "MemoryError")


def _controls_for(test: NotebookTest) -> Iterator[NotebookTest]:
    for control in _CONTROLS:
        if control.kind == test.kind and (test.is_scored or not control.is_scored):
            yield control


def _has_ended_a_process(step: _Step, outcome: NotebookOutcome) -> bool:
    if isinstance(step, NotebookTest):
        return step.id in outcome.accidents
    failure = outcome.failed_cells.get(step.line)
    return bool(failure and (failure.cause != "raised" or failure.builtin == "MemoryError"))

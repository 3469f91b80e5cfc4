"""All that is known of one question that lost marks: its code, its values, and trials of it."""

import ast
import difflib
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from grader.diagnosis.values.differences import difference_in
from grader.diagnosis.values.pair import Difference, Pair, is_easily_hit
from grader.diagnosis.values.question import Question
from grader.diagnosis.values.runs import WatchedRun
from grader.protocol.comparable import Comparable, Fingerprint, fingerprint
from grader.protocol.messages import NotebookTest, Skipped
from grader.protocol.watched import Trial, Tried, Watched
from grader.sandbox.session import Budget
from grader.source.edits import NUMPY


@dataclass(frozen=True)
class QuestionPair:
    """One question, in the student's module and in the solution."""

    own: Question
    right: Question

    @cached_property
    def remainders(self) -> tuple[list[ast.stmt], list[ast.stmt]]:
        """The statements of each from where they part, so that given code need not run again."""
        own, right = self.own.needed, self.right.needed
        pairs = zip(map(ast.unparse, own[:-1]), map(ast.unparse, right), strict=False)
        shared = len(list(takewhile(lambda texts: texts[0] == texts[1], pairs)))
        if self.own.is_whole and own:  # a figure cannot be taken up again halfway through its cell
            first_line = self.own.module.start_of_cell(own[shared])
            shared = sum(statement.lineno < first_line for statement in own)
        return own[shared:], right[shared:]


@dataclass
class WrongAnswer:
    """One question's two runs, and the means to try other versions of the student's statements."""

    code: QuestionPair
    own: Watched
    right: Watched
    run: WatchedRun
    budget: Budget
    # The first of the student's statements for it that raised.
    error: Skipped | None
    # Its tests, if they run in the student's shell.
    tests: list[NotebookTest]
    # The text that the student has been given, and has written.
    seen: str
    # The statements behind all of the student's wrong answers, each with its question's title.
    wrong_questions: dict[ast.stmt, str]
    # The version that the search found to be right. It may hold the solution's code.
    repair: str = ""

    @property
    def diff(self) -> str:
        """The student's statements with `-` and `+` before the lines that the repair changes."""
        old = "\n".join(map(ast.unparse, self.code.remainders[0])).split("\n")
        new = [line for line in self.repair.replace(NUMPY, "np").split("\n") if line]
        return "\n".join(list(difflib.unified_diff(old, new, n=len(old), lineterm=""))[3:])

    def attempt(self, code: str | list[ast.stmt], *, with_tests: bool) -> Tried:
        """Run some code in place of the student's, from where theirs parts from the solution's."""
        question, tests = self.code.own, self.tests if with_tests else []
        text = code if isinstance(code, str) else "\n".join(map(ast.unparse, code))
        trial = Trial(question.name, text, self.budget.per_call / 2, question.answers, tests)
        return self.run.run(trial, self.budget)

    @cached_property
    def variables(self) -> dict[str, Fingerprint]:
        """The solution's answers that are data, of those that the failed tests read."""
        answers = self.code.own.answers
        return {name: found for name, found in self.right.fingerprints.items() if name in answers}

    @cached_property
    def with_solution(self) -> Tried:
        """What the solution's statements give from the student's earlier values, if anything."""
        return self.attempt(self.code.remainders[1], with_tests=True)

    @cached_property
    def other_inputs(self) -> list[str]:
        """The names that the question starts from, and that lack the solution's values there."""
        own = self.own.inputs
        return [
            name
            for name, value in self.right.inputs.items()
            if name in self.code.own.inputs and value.is_data
            if name not in own or fingerprint(own[name]).content != fingerprint(value).content
        ]

    @cached_property
    def is_comparable(self) -> bool:
        """Whether right statements here would give the very values that the solution has."""
        if set(self.own.drawn) != set(self.right.drawn):
            return False
        if not (target := self.with_solution.fingerprints):
            return not self.other_inputs
        return contents(target) == contents(self.variables)

    @cached_property
    def wrong_names(self) -> list[str]:
        """The answers that differ from the solution's in content; or, if none does, in form."""
        own = {name: fingerprint(value) for name, value in self.own.answers.items()}
        right = {name: fingerprint(self.right.answers[name]) for name in self.variables}
        by_content = [name for name in right if contents(own).get(name) != right[name].content]
        return by_content or [name for name in right if own[name] != right[name]]

    @cached_property
    def differences(self) -> list[tuple[str, Difference]]:
        """How each wrong answer differs, as far as that can be told. A choice gets no clue."""
        found = []
        for name in () if self.error else self.wrong_names:
            if name in self.own.answers:
                pair = self.pair(self.own.answers[name], self.right.answers[name])
                only_outline = self.is_a_choice(name) or not self.is_comparable
                if difference := difference_in(pair, only_outline=only_outline):
                    found.append((name, difference))
        return found

    def is_a_choice(self, name: str) -> bool:
        """Tell whether the solution just states one of a few answers, which a clue would reveal."""
        statement = self.code.right.last_to_change(name)
        is_stated = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)
        return is_stated and is_easily_hit(self.right.answers[name])

    @cached_property
    def data(self) -> list[Comparable]:
        """The values that the student's statements worked with."""
        return [*self.own.inputs.values(), *(value for _, value in self.own.steps)]

    @cached_property
    def columns(self) -> set[str]:
        """The names of the columns in those."""
        return {name for value in self.data for name in value.names}

    def pair(self, yours: Comparable, right: Comparable) -> Pair:
        """Return two values of the two runs, ready to be compared."""
        sizes = {size for value in self.data for size in value.shape}
        sizes |= {len(cells) - cells.count(None) for value in self.data for cells in value.columns}
        return Pair(yours, right, "\n".join([self.seen, *self.columns]), frozenset(sizes))


def contents(fingerprints: dict[str, Fingerprint]) -> dict[str, str]:
    """Return the part of each fingerprint that leaves out what holds the values."""
    return {name: found.content for name, found in fingerprints.items()}

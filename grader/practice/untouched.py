"""Find the answers that a student has yet to write, whatever the public checks make of them."""

import ast
import re
from collections.abc import Mapping

from grader.model.course import Assignment
from grader.sandbox.session import Code
from grader.source.notebook_text import code_of_question, lines_of_question
from grader.source.statements import Statement, split

_LAST_LINE_OF_A_STUB = re.compile(
    r"(\.\.\.|pass|return \.\.\.|raise NotImplementedError)\s*($|[#(])"
)


class UntouchedAnswers:
    """A reader of one student's code, for the answers in it that are still as handed out.

    `handed_out` has the code that each question of a notebook came with.
    """

    def __init__(self, assignment: Assignment, code: Code, handed_out: Mapping[str, str]) -> None:
        self._assignment, self._code, self._handed_out = assignment, code, handed_out
        self._source = code.sources[code.main]
        self._statements = split(self._source, assignment.filename)

    def of(self, exercise: str) -> list[str]:
        """Return those of an exercise's answers that are not written."""
        answers = self._assignment.exercises[exercise].definitions
        own_code = code_of_question(self._source, exercise)
        is_as_handed_out = own_code is not None and own_code == self._handed_out.get(exercise)
        untouched = []
        for answer in answers:
            setters = self._statements_setting(answer, exercise)
            # The grader takes an answer from below its question if it was left as `...` in it.
            is_set_below = len(setters) > 1
            is_dots = bool(setters) and _assigns_dots(setters[-1])
            if is_dots or self._is_stub(answer) or (is_as_handed_out and not is_set_below):
                untouched.append(answer)
        return untouched

    def absent(self, exercise: str) -> list[str]:
        """Return those of an exercise's answers whose names are nowhere in the code."""
        settings = self._assignment.exercises[exercise]
        if settings.script or "*" in self._code.outline.mentions:
            return []
        words = set(re.findall(r"\w+", "\n".join(self._code.sources.values())))
        return [answer for answer in settings.definitions if answer.split(".")[0] not in words]

    def _statements_setting(self, answer: str, exercise: str) -> list[Statement]:
        """Return what sets a name for this question, rather than for another that uses it again."""
        setters = [statement for statement in self._statements if answer in statement.names]
        if not (own_lines := lines_of_question(self._source, exercise)):
            return setters
        for other, settings in self._assignment.exercises.items():
            if other != exercise and answer in settings.definitions:
                lines = lines_of_question(self._source, other) or ()
                setters = [statement for statement in setters if statement.line not in lines]
        return [statement for statement in setters if statement.line >= own_lines.start]

    def _is_stub(self, answer: str) -> bool:
        """Tell whether a function is empty. One that returns a constant may be a real answer."""
        outline = self._code.outline
        if answer not in outline.unwritten:
            return False
        file, _, last = outline.spans[answer]
        last_line = self._code.sources[file.removesuffix(".py")].split("\n")[last - 1]
        return bool(_LAST_LINE_OF_A_STUB.search(last_line))


def _assigns_dots(statement: Statement) -> bool:
    """Tell whether a statement is `x = ...`, or `x, y = ..., ...`."""
    if not isinstance(statement.node, ast.Assign | ast.AnnAssign):
        return False
    value = statement.node.value
    parts = value.elts if isinstance(value, ast.Tuple) else [value]
    return bool(parts) and all(
        isinstance(part, ast.Constant) and part.value is ... for part in parts
    )

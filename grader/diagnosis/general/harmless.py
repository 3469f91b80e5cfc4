"""Tell whether a statement that was skipped is known to have cost no marks."""

import re
from collections.abc import Iterable

from grader.model.course import Assignment
from grader.model.result import ExerciseResult
from grader.protocol.messages import Skipped
from grader.sandbox.session import Code
from grader.source.notebook_text import lines_of_question

# Such a statement has no effect but to show something, or to set the names that it binds.
_ONLY_BINDS = re.compile(r"import |from \S+ import [^*]|print\(|assert |\w+ *=[^=]")


def cost_nothing(
    statement: Skipped, assignment: Assignment, code: Code, results: Iterable[ExerciseResult]
) -> bool:
    """Tell whether no exercise that lost marks could have needed this statement."""
    if assignment.rules.has_notebook_questions and statement.file in assignment.given_files:
        return True  # it cannot import the notebook, so it fails for the solution too
    source = code.sources.get(statement.file.removesuffix(".py"), "")
    text = "".join(source.split("\n")[statement.line - 1 : statement.line])
    for result in results:
        exercise = assignment.exercises[result.name]
        if result.status == "passed" or (exercise.written and not exercise.definitions):
            continue
        if lines := lines_of_question(source, exercise.name):
            # An answer is read where its question ends. And if a repair below the statement makes
            # it pass, it has passed with the statement skipped.
            repaired = [
                finding.place.line
                for finding in result.findings
                if finding.kind == "located" and finding.place
            ]
            is_above = statement.line < lines.start <= min(repaired, default=0)
            if is_above or statement.line >= lines.stop:
                continue
        # An imported test may use any name at all, and not only what the answer does.
        if not (assignment.rules.has_authored_checks and _ONLY_BINDS.match(text)):
            return False
        needed = set(exercise.definitions).union(*map(code.outline.reach, exercise.definitions))
        if any(name.partition(".")[0] in statement.names for name in needed):
            return False
    return True

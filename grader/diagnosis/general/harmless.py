"""Tell whether a statement that was skipped is known to have cost no marks."""

import re
from collections.abc import Collection

from grader.model.course import Assignment
from grader.protocol.messages import Skipped
from grader.sandbox.session import Code
from grader.source.notebook_text import lines_of_question

# Such a statement has no effect but to show something, or to set the names that it binds.
_ONLY_BINDS = re.compile(r"import |from \S+ import [^*]|print\(|assert |\w+ *=[^=]")


def cost_nothing(
    statement: Skipped, assignment: Assignment, code: Code, passed: Collection[str]
) -> bool:
    """Tell whether no exercise but those `passed` could have needed this statement."""
    source = code.sources.get(statement.file.removesuffix(".py"), "")
    text = "".join(source.split("\n")[statement.line - 1 : statement.line])
    for exercise in assignment.config.exercises:
        if exercise.name in passed or (exercise.written and not exercise.definitions):
            continue
        if (lines := lines_of_question(source, exercise.name)) and statement.line >= lines.stop:
            continue  # a notebook's answer is read where its question ends
        # An imported test may use any name at all, and not only what the answer does.
        if not (assignment.rules.has_authored_checks and _ONLY_BINDS.match(text)):
            return False
        needed = set(exercise.definitions).union(*map(code.outline.reach, exercise.definitions))
        if any(name.partition(".")[0] in statement.names for name in needed):
            return False
    return True

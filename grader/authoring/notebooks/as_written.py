"""Describe an imported notebook's tests for the plain run, which takes them as written."""

import ast
import doctest

from grader.authoring.notebooks.checks import AS_THE_SOLUTION, TranslatedCheck
from grader.authoring.notebooks.source import Question, Test
from grader.collecting.notebook import as_python
from grader.protocol.messages import NotebookTest


def tests_as_written(question: Question, check: TranslatedCheck, tool: str) -> list[NotebookTest]:
    """Return a test as the plain run has it: one for each check function that it has become."""
    test = check.test
    kind, code = _kind_and_code(test, tool)
    if check.is_for_statgrade:
        kind, code = "script", ""
    # Only the isolated run has the solution's values, but the cell may do other things as well.
    code = code.replace(f"{AS_THE_SOLUTION}(", "(lambda value: None)(")
    return [
        NotebookTest(
            question.name,
            name,
            kind,  # type: ignore[arg-type]
            code,
            is_scored=tool == "nbgrader" and kind == "cell",
            out_of=check.out_of,
            is_compared=check.is_for_statgrade or AS_THE_SOLUTION in test.code,
            title=check.title or name,
            hint=test.hint,
            weight=test.weight or 1,
        )
        for name in check.functions
    ]


def cell_to_hand_out(checks: list[TranslatedCheck], tool: str) -> str:
    """Return the code of a question's public tests that run in place, for the student's notebook.

    Later cells may rely on what those tests define or change, so the student's kernel needs it too.
    """
    tests = (check.test for check in checks if not check.is_for_statgrade)
    return "\n".join(
        test.code.strip("\n").removesuffix("\npass")
        for test in tests
        if not (test.is_hidden or AS_THE_SOLUTION in test.code)
        if _kind_and_code(test, tool)[0] == "cell"
    )


def _kind_and_code(test: Test, tool: str) -> tuple[str, str]:
    if test.is_transcript:
        return "doctest", test.code
    if test.output is not None:
        return "doctest", _transcript(test.code, test.output)
    return ("script", as_python(test.code)) if tool == "otter" else ("cell", test.code)


def _transcript(code: str, output: str) -> str:
    """Write a cell as Otter does: each statement is an example, and the last has the output."""
    source, examples, end = as_python(code), [], 0
    for node in ast.parse(source).body or ast.parse("pass").body:
        # A comment above a statement is often a hint for the student who fails it.
        above = source.split("\n")[end : node.lineno - 1]
        examples += [f">>> {line}" for line in above if line.startswith("#")]
        examples.append(">>> " + ast.unparse(node).replace("\n", "\n... "))
        end = node.end_lineno or node.lineno
    lines = output.strip("\n").split("\n") if output.strip() else []
    shown = (line if line.strip() else doctest.BLANKLINE_MARKER for line in lines)
    return "\n".join([*examples, *shown, ""])

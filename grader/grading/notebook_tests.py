"""Keep an imported notebook's tests, as they were written, in the file of their translations."""

import ast
from functools import lru_cache

import msgspec

from grader.grading.check_file import CheckFile
from grader.protocol.messages import NotebookTest

_LIST = "TESTS_AS_WRITTEN"


def listing_of(tests: list[NotebookTest]) -> str:
    """Return the statement that holds these tests, for a file of checks."""
    lines = (f"    {msgspec.structs.asdict(test)!r},\n" for test in tests)
    return f"{_LIST} = [\n{''.join(lines)}]"


def tests_in(file: CheckFile) -> tuple[NotebookTest, ...]:
    """Return the tests that a file of checks lists, in their order."""
    return _listed_in("\n".join(file.tests.values()))


@lru_cache(maxsize=8)
def _listed_in(source: str) -> tuple[NotebookTest, ...]:
    for node in ast.parse(source).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == _LIST:
            return tuple(NotebookTest(**fields) for fields in ast.literal_eval(node.value))
    return ()

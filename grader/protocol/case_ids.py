"""Name pytest's items in the same way in both runs."""

import inspect
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pytest


def by_case_id(
    items: Iterable[pytest.Item], project: Path | None = None
) -> dict[str, pytest.Function]:
    """Key each test as `Class::method[case number]`. pytest's own ids can depend on the student.

    Given the folder of a project, each key starts with the test's file and `::`.
    """
    seen: Counter[str] = Counter()
    found = {}
    for item in items:
        if isinstance(item, pytest.Function):
            file = [item.path.relative_to(project).as_posix()] if project else []
            classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
            test = "::".join([*file, *classes, item.originalname])
            found[f"{test}[{seen[test]}]"] = item
            seen[test] += 1
    return found


def split_file(test: str) -> tuple[str, str]:
    """Split a test's name, or a case's id, into its file and the rest. Only a project's has one."""
    file, separator, rest = test.partition(".py::")
    return (f"{file}.py", rest) if separator else ("", test)


def function_of(case_id: str) -> str:
    """Return the test function that a case belongs to, as `function` or `Class::method`."""
    return case_id.rpartition("[")[0]


def title_of(item: pytest.Function) -> str:
    """Return the first line of a test's docstring, or else its name as words."""
    docstring = inspect.cleandoc(item.function.__doc__ or "").partition("\n")[0]
    return docstring or item.originalname.removeprefix("test").replace("_", " ").strip()

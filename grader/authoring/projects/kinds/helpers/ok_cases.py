"""What a file of OK's tests starts with.

OK's cases look like doctests, but have rules of their own, so `doctest` cannot run them.
"""

import importlib
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from typing import Any


def run_case(code: str, setup: str = "", teardown: str = "") -> None:
    """Fail unless each statement of `code` shows the lines that stand under it."""
    names: dict[str, Any] = {}
    for statement, _ in _statements(setup):
        if star := re.fullmatch(r"from ([\w.]+) import \*\s*", statement):
            names |= _names_used(star[1], setup + code + teardown)
        else:
            _lines_shown(statement, names)
    try:
        for statement, expected in _statements(code):
            _check(statement, expected, names)
    finally:
        for statement, _ in _statements(teardown):
            _lines_shown(statement, names)


def _names_used(module_name: str, text: str) -> dict[str, Any]:
    """Return what `import *` gives and the text uses. In the isolated run, each name takes time."""
    module = importlib.import_module(module_name)
    offered = dir(module)
    if "__all__" in offered:
        offered = list(module.__all__)
    else:
        offered = [name for name in offered if not name.startswith("_")]
    words = set(re.findall(r"\w+", text))
    wants_all = not words.isdisjoint(("globals", "locals", "vars", "dir", "eval", "exec"))
    return {name: getattr(module, name) for name in offered if wants_all or name in words}


def _statements(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each statement after a prompt, with the lines that it is expected to show."""
    for part in re.split(r"(?m)^>>> ", text)[1:]:
        first, *lines = part.splitlines() or [""]
        source = [first, *(line[4:] for line in lines if line.startswith("... "))]
        # A line such as "# explanation: ..." is a remark for the student.
        expected = [line for line in lines if line and not re.match(r"\.\.\. |#.+:", line)]
        yield "\n".join(source), expected


def _lines_shown(statement: str, names: dict[str, Any]) -> list[str]:
    """Run a statement, and return what it prints and then its value, without `DEBUG:` lines."""
    try:
        code = compile(statement.lstrip(" "), "<example>", "eval")
    except SyntaxError:
        code = compile(statement, "<example>", "exec")
    with redirect_stdout(StringIO()) as printed:
        value = eval(code, names)
    text = re.sub(r"(?im)^DEBUG[: ].*\n", "", printed.getvalue())
    return (text if value is None else text + repr(value)).splitlines()


def _check(statement: str, expected: list[str], names: dict[str, Any]) -> None:
    try:
        shown = _lines_shown(statement, names)
    except Exception as error:
        # An exception is expected by its name alone, or by a traceback's heading and last lines.
        name = type(error).__name__
        has_heading = bool(expected) and expected[0].startswith("Traceback (")
        ending = re.search(r"(?ms)^\w.*", "\n".join(expected[1:]))
        if expected != [name] and not (has_heading and ending and ending[0] == f"{name}: {error}"):
            raise
    else:
        assert shown == expected, "\n".join([f">>> {statement}", *shown, "Expected:", *expected])

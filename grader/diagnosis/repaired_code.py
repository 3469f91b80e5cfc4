"""Put a repair into a student's source, and show it as a diff.

A repair comes from a process that ran the student's code, so its text may be anything at all.
"""

import ast
import difflib
import re
from dataclasses import replace
from textwrap import indent

from grader.protocol.messages import Outline
from grader.repair.student_side.rows import rows_of, source
from grader.sandbox.session import Code
from grader.source.edits import NUMPY
from grader.source.outline import Function

_MAX_CHARACTERS = 20_000


def with_edit(code: Code, edit: tuple[str, str]) -> Code | None:
    """Return the code with one function or method rewritten. None if `edit` is no such function."""
    name, text = edit
    function = _parsed(text.replace(NUMPY, "__import__('numpy')"))
    if not (function and (found := _find(name, code))):
        return None
    module, first, last, margin = found
    lines = code.sources[module].split("\n")
    lines[first - 1 : last] = [indent(ast.unparse(function), margin)]
    sources = code.sources | {module: "\n".join(lines)}
    return replace(code, sources=sources, avoid=dict(code.avoid), outline=Outline(), skipped=None)


def diff_of(code: Code, edit: tuple[str, str]) -> str:
    """Return the whole function with `-` and `+` before the lines that the edit changes.

    Both versions are laid out alike and lose their comments, so that only the change shows.
    """
    name, text = edit
    after = _parsed(text.replace(NUMPY, "np"))
    if not (after and (found := _find(name, code))):
        return ""
    module, first, last, margin = found
    own = "\n".join(code.sources[module].split("\n")[first - 1 : last])
    # The margin cannot simply be cut, since a string or a comment may start to the left of it.
    before = _parsed(f"if True:\n{own}" if margin else own)
    if not before:
        return ""
    old, new = _statements(before), _statements(after)
    changes = difflib.unified_diff(old, new, n=len(old), lineterm="")
    return "\n".join(list(changes)[3:])  # without the names of the files, and the line numbers


def _find(name: str, code: Code) -> tuple[str, int, int, str] | None:
    """Return a definition's module, the line of its `def`, its last line, and its indentation."""
    if name not in code.outline.spans:
        return None
    file, first, last = code.outline.spans[name]
    module = file.removesuffix(".py")
    for number, line in enumerate(code.sources[module].split("\n")[first - 1 : last], first):
        if found := re.match(r"(\s*)(async\s+)?def\s", line):
            return module, number, last, found[1]
    return None


def _parsed(text: str) -> Function | None:
    """Return the first function in some text, without its decorators. None if there is none."""
    try:
        nodes = ast.walk(ast.parse(text)) if len(text) <= _MAX_CHARACTERS else iter(())
        function = next((node for node in nodes if isinstance(node, Function)), None)
        if function:
            function.decorator_list = []
            ast.unparse(function)  # it may be too deeply nested to be written out again
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return function


def _statements(function: Function) -> list[str]:
    """Return a function's lines as the search sees them, less the `pass` of a docstring."""
    rows = [row for row in rows_of(function) if row.text != "pass"]
    return ast.unparse(ast.parse(source(rows))).split("\n")

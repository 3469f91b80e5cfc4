"""Put a repair into a student's source, and show it as a diff.

A repair comes from a process that ran the student's code, so its text may be anything at all.
"""

import ast
import difflib
import re
from dataclasses import replace
from textwrap import dedent, indent

from grader.diagnosis.repairs.comparing import parsed
from grader.protocol.messages import Outline
from grader.repair.student_side.rows import rows_of, source
from grader.sandbox.session import Code
from grader.source.edits import NUMPY
from grader.source.outline import Function


def with_edit(code: Code, edit: tuple[str, str]) -> Code | None:
    """Return the code with one function or method rewritten. None if `edit` is no such function."""
    name, text = edit
    function = _function_in(text.replace(NUMPY, "__import__('numpy')"))
    if not (function and (found := _find(name, code))):
        return None
    module, first, last, margin = found
    lines = code.sources[module].split("\n")
    lines[first - 1 : last] = [indent(ast.unparse(function), margin)]
    sources = code.sources | {module: "\n".join(lines)}
    return replace(code, sources=sources, avoid=dict(code.avoid), outline=Outline(), skipped=None)


def diff_of(code: Code, edit: tuple[str, str]) -> str:
    """Return the whole function or script, with `-` and `+` before the lines that an edit changes.

    Both versions are laid out alike and lose their comments, so that only the change shows.
    """
    name, text = edit
    text = text.replace(NUMPY, "np")
    before: Function | ast.Module | None
    after: Function | ast.Module | None
    if found := _find(name, code):
        module, first, last, margin = found
        own = "\n".join(code.sources[module].split("\n")[first - 1 : last])
        # The margin cannot simply be cut, since a string or a comment may start to the left of it.
        before, after = _function_in(f"if True:\n{own}" if margin else own), _function_in(text)
    else:  # a script, which the search holds under a header of its own
        before = parsed(code.sources.get(name.removesuffix(".py"), ""))
        after = parsed(dedent(text.partition("\n")[2]))
    if not (before and after and before.body and after.body):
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


def _function_in(text: str) -> Function | None:
    """Return the first function in some text, without its decorators. None if there is none."""
    for node in ast.walk(parsed(text)):
        if isinstance(node, Function):
            node.decorator_list = []
            return node
    return None


def _statements(tree: Function | ast.Module) -> list[str]:
    """Return the lines as the search sees them, less the `pass` that it has for a docstring."""
    rows = [row for row in rows_of(tree) if row.text != "pass"]
    text = source(rows[1:] if isinstance(tree, ast.Module) else rows)
    return ast.unparse(ast.parse(dedent(text))).split("\n")

"""Find what a source imports, without running it."""

import ast
import sys
from collections.abc import Iterator

_MAX_LENGTH_OF_IMPORT = 2000
_MAX_LINES_OF_IMPORT = 50


def imports_in(source: str) -> Iterator[ast.Import | ast.ImportFrom]:
    """Yield the imports that start a line of a source, which need not be valid Python.

    Only those lines are parsed. A whole file can be written to keep Python's parser busy for
    seconds, and this reads students' text in a process that has no time limit.
    """
    lines = [line.strip() for line in source.split("\n")]
    for number, text in enumerate(lines):
        if not text.startswith(("import ", "from ")):
            continue
        if "(" in text:  # the names may go on over several lines
            text = "\n".join(lines[number : number + _MAX_LINES_OF_IMPORT]).partition(")")[0] + ")"
        try:
            statements = ast.parse(text[:_MAX_LENGTH_OF_IMPORT]).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue  # it is prose, or an import that will fail and say so
        yield from (node for node in statements if isinstance(node, ast.Import | ast.ImportFrom))


def modules_named_by(node: ast.Import | ast.ImportFrom) -> list[str]:
    """Return the modules that an import may load. In `from a import b`, `a.b` may be one."""
    names = [alias.name for alias in node.names if alias.name != "*"]
    if isinstance(node, ast.Import):
        return names
    if node.level or not node.module:
        return []
    return [node.module, *(f"{node.module}.{name}" for name in names)]


def forget_package(package: str) -> None:
    """Take a package out of Python's table of modules, so that its name can be imported anew."""
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]

"""Read the student's definitions as text and as trees, without running them."""

import ast
import re
import warnings
from functools import lru_cache

from grader.sandbox.session import Code
from grader.source.outline import Function
from grader.source.statements import Statement, split

_CONFLICT = re.compile(r"^<{7}(?: .*)?\n(?s:.*?)^>{7}(?: .*)?$", re.MULTILINE)


def source_of(file: str, code: Code) -> str:
    """Return the text of one of the student's files, or "" if there is none."""
    return code.sources.get(file.removesuffix(".py"), "")


def text_of(name: str, code: Code) -> str:
    """Return the source of a definition, or of a script."""
    file, first, last = code.outline.spans.get(name, (name, 1, None))
    return "\n".join(source_of(file, code).split("\n")[first - 1 : last])


@lru_cache(maxsize=8)
def statements_in(source: str) -> list[Statement]:
    """Return the top-level statements of a file's text."""
    with warnings.catch_warnings(action="ignore"):  # about the student's code, not ours
        return split(source, "<student>")


def tree_of(name: str, code: Code) -> Function | ast.ClassDef | None:
    """Return the tree of a function, a method or a class, with its lines as in the file."""
    file, first, last = code.outline.spans.get(name, ("", 0, 0))
    for statement in statements_in(source_of(file, code)):
        if statement.node and statement.line <= first <= statement.last_line:
            for node in ast.walk(statement.node):
                is_named = getattr(node, "name", "") == name.rpartition(".")[2]
                if (
                    is_named
                    and isinstance(node, Function | ast.ClassDef)
                    and node.end_lineno == last
                ):
                    return node
    return None


def parameters_of(name: str, code: Code) -> list[str]:
    """Return the names of what a caller passes to a function, a method or a class."""
    tree = tree_of(name, code)
    if isinstance(tree, ast.ClassDef):
        return parameters_of(f"{name}.__init__", code)
    names = [argument.arg for argument in (*tree.args.posonlyargs, *tree.args.args)] if tree else []
    return names[1:] if names[:1] in (["self"], ["cls"]) else names


def merge_conflicts(source: str) -> list[range]:
    """Return the lines of each merge conflict that was left in a file, with Git's markers."""
    return [
        range(source.count("\n", 0, found.start()) + 1, source.count("\n", 0, found.end()) + 2)
        for found in _CONFLICT.finditer(source)
    ]

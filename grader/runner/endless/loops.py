"""Find the `while` loops of a student's code, with the names that each uses."""

import ast
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType

# From Python 3.12 these loop within their line, with an iterator that no variable shows.
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp


@dataclass(frozen=True)
class Loop:
    """A `while` statement whose first line is reached only between its rounds."""

    lines: range
    variables: tuple[str, ...]
    attributes: frozenset[str]
    # The variables that it only adds to or subtracts from, as in `steps += 1`, and never consults.
    tallies: frozenset[str]


def loops_by_code(sources: Iterable[str]) -> dict[CodeType, list[Loop]]:
    """Return the loops of a source file for each function that it compiles to.

    Code objects are compared by their content, so code that was edited or patched finds no loops.
    """
    found: dict[CodeType, list[Loop]] = {}
    for source in sources:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source)
                module = compile(source, "", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError):
            continue  # such a file runs only in part, and its loops are left to the time limit
        statements = (node for node in ast.walk(tree) if isinstance(node, ast.While))
        loops = [_described(node) for node in statements if _can_be_followed(node)]
        # A lambda or a generator expression may share a loop's first line, but holds no loop.
        functions = (code for code in code_within(module) if code.co_name.isidentifier())
        found |= dict.fromkeys([module, *functions], loops)
    return found


def code_within(code: CodeType) -> Iterator[CodeType]:
    """Yield some code, and that of each function, class or comprehension in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_within(constant)


def _can_be_followed(loop: ast.While) -> bool:
    has_own_line = loop.test.end_lineno == loop.lineno < loop.body[0].lineno
    return (
        has_own_line
        and not any(isinstance(node, _COMPREHENSIONS) for node in ast.walk(loop.test))
        and not any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(loop))
    )


def _described(loop: ast.While) -> Loop:
    nodes = list(ast.walk(loop))
    uses = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    other_uses = uses - Counter(name for node in nodes for name in _names_in_counting(node))
    return Loop(
        lines=range(loop.lineno, (loop.end_lineno or loop.lineno) + 1),
        variables=tuple(uses),
        attributes=frozenset(node.attr for node in nodes if isinstance(node, ast.Attribute)),
        tallies=frozenset(uses.keys() - other_uses.keys()),
    )


def _names_in_counting(node: ast.AST) -> list[str]:
    """Return each mention of `n` in a statement such as `n += ...` or `n = n - ...`."""
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub()):
            return [name]
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(left), ast.Add() | ast.Sub())):
            return [name, left] if name == left else []
    return []

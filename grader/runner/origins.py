"""Describe the expression that a frame is working out, and what its variables hold."""

import ast
from collections.abc import Iterator
from itertools import islice
from types import FrameType
from typing import Any

from grader.protocol.contents import is_table
from grader.protocol.messages import Origin, clip
from grader.protocol.optional_numpy import np

_MAX_VARIABLES = 4
_MAX_SHOWN_ITEMS = 6
_MAX_LENGTH = 60
_UNSET = object()


def origin_in(
    frame: FrameType, instruction: int, sources: dict[str, str], cause: str = ""
) -> Origin:
    """Return the place of one of a frame's instructions. `sources` are the modules' texts."""
    file = frame.f_code.co_filename
    line, end_line, start, end = next(islice(frame.f_code.co_positions(), instruction // 2, None))
    lines = sources[file.removesuffix(".py")].encode().splitlines()
    if not (line and end_line and end_line <= len(lines)) or start is None or end is None:
        return Origin(file, line or frame.f_lineno, cause)
    covered = lines[line - 1 : end_line]
    # Python counts columns in bytes.
    column, end_column = (
        len(text.decode(errors="ignore")) for text in (covered[0][:start], covered[-1][:end])
    )
    covered[-1] = covered[-1][:end]
    try:
        tree = ast.parse(b"(%s)" % b"\n".join(covered)[start:])
    except SyntaxError:  # it is a whole statement, such as a `raise`
        return Origin(file, line, cause)
    described = {name: _described(value) for name, value in _variables(tree, frame)}
    values = [(clip(name), clip(words)) for name, words in described.items() if words]
    span = line, column, end_line, end_column
    return Origin(file, line, cause, span, tuple(values[:_MAX_VARIABLES]))


def _variables(tree: ast.AST, frame: FrameType) -> Iterator[tuple[str, Any]]:
    """Yield each variable of an expression and each `self.name`, from left to right."""
    names = frame.f_globals | frame.f_locals
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Name):
            yield node.id, names.get(node.id, _UNSET)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
            attributes = getattr(names.get("self"), "__dict__", {})
            yield f"self.{node.attr}", attributes.get(node.attr, _UNSET)
        else:
            yield from _variables(node, frame)


def _described(value: Any) -> str:
    """Return words that follow a variable's name, or "" if its value is not plain data."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return f"is {value:.6g}"
    if isinstance(value, np.ndarray):
        digits: Any = {"float_kind": "{:.4g}".format}
        items = np.array2string(value, separator=", ", formatter=digits).replace("\n", "")
        is_short = value.size <= _MAX_SHOWN_ITEMS and value.dtype != object
        return f"is `{items}` with shape {value.shape}" if is_short else f"has shape {value.shape}"
    if is_table(value):
        return f"is a {type(value).__name__} of shape {value.shape}"
    if type(value) not in (type(None), bool, int, str, list, tuple, set, dict):
        return ""
    if type(value) is int and abs(value) > 10**_MAX_LENGTH:
        return "is a very large number"
    if len(text := repr(value)) <= _MAX_LENGTH:
        return f"is `{text}`"
    return f"is a {type(value).__name__} of length {len(value)}"

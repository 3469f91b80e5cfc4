"""Record intermediate values: all the numbers of a right solution, or those of one expression."""

import ast
import struct
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any

from grader.protocol import codec
from grader.protocol.contents import is_table
from grader.protocol.optional_numpy import HAS_NUMPY, np

_NOTE = "__note__"
# The kinds of expression that compute a new value, unlike a name or a constant.
COMPUTED = (
    *(ast.BinOp, ast.UnaryOp, ast.Call, ast.Compare, ast.Subscript),
    *(ast.ListComp, ast.IfExp),
)
_SINGLE = (np.generic, float, int)
_MAX_NUMBERS = 400
_noted: dict[int, list[bytes]] = defaultdict(list)
_MAX_VALUES, _MAX_VALUE_BYTES = 40, 1 << 13
_values: list[bytes] = []


def note_value(value: Any) -> Any:
    """Keep a copy of a value, and return the value. One that is not small data is kept as empty."""
    if len(_values) < _MAX_VALUES:
        writer = codec.Writer("", _MAX_VALUE_BYTES)
        try:
            encoded = writer.pack(value)
        except codec.CodecError:
            encoded = b""
        _values.append(b"" if writer.holds_objects or writer.is_lossy else encoded)
    return value


def noted_values() -> list[bytes]:
    """Return the copies that `note_value` has kept, and forget them."""
    values, _values[:] = _values[:], []
    return values


def numbers_in(value: Any) -> bytes:
    """Return a value's numbers as bytes, or no bytes unless it is a few numbers.

    They are in single precision, so that two ways of computing a number give the same bytes.
    """
    if not _is_few_numbers(value):
        return b""
    try:
        if not HAS_NUMPY:
            numbers = _flattened(value)
            return (
                struct.pack(f"{len(numbers)}f", *numbers) if len(numbers) <= _MAX_NUMBERS else b""
            )
        array = np.asarray([*value.values()] if isinstance(value, dict) else value, np.float32)
    except Exception:  # it is not made of numbers, or is a table that an edit has left unusable
        return b""
    return array.tobytes() if array.size <= _MAX_NUMBERS else b""


def _flattened(value: Any) -> list[Any]:
    if not isinstance(value, list | tuple | dict):
        return [value]
    items = value.values() if isinstance(value, dict) else value
    return [number for item in items for number in _flattened(item)]


def _is_few_numbers(value: Any, depth: int = 3) -> bool:
    """Return whether a value is safe for NumPy, which would list anything that takes an index."""
    if isinstance(value, _SINGLE):
        return True
    if isinstance(value, list | tuple | dict) and depth and len(value) <= _MAX_NUMBERS:
        items = value.values() if isinstance(value, dict) else value
        return all(_is_few_numbers(item, depth - 1) for item in items)
    return (isinstance(value, np.ndarray) or is_table(value)) and value.size <= _MAX_NUMBERS


def noted_numbers(source: str, function: str, /, *args: Any, **kwargs: Any) -> dict[int, bytes]:
    """Call a function of `source`, and return the numbers that each of its expressions gave."""
    called = _module(source)[function]
    _noted.clear()
    with suppress(Exception), np.errstate(all="ignore"):  # the right answer may be to raise
        called(*args, **kwargs)
    joined = ((site, b"".join(dict.fromkeys(values))) for site, values in _noted.items())
    return {site: numbers[: 4 * _MAX_NUMBERS] for site, numbers in joined if numbers}


def _note(site: int, value: Any) -> Any:
    _noted[site].append(numbers_in(value))
    return value


@cache
def _module(source: str) -> dict[str, Any]:
    """Run a source with its expressions wrapped in `_note`, and return its globals."""
    tree = ast.fix_missing_locations(_Noting().visit(ast.parse(source)))
    namespace = {"__name__": "solution", _NOTE: _note}
    exec(compile(tree, "<solution>", "exec", dont_inherit=True), namespace)
    return namespace


class _Noting(ast.NodeTransformer):
    """Wraps each computed expression in a call that records its value, under its own number."""

    def __init__(self) -> None:
        self._sites = count()

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern | ast.arguments):
            return node
        self.generic_visit(node)
        if isinstance(node, COMPUTED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return self._noted(node)
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            return [node, ast.Expr(self._noted(ast.Name(node.target.id, ast.Load())))]
        return node

    def _noted(self, node: ast.expr) -> ast.expr:
        return ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(next(self._sites)), node], [])

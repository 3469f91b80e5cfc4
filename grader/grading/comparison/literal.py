"""Format values as short text, either to read or to paste into Python."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Any

from grader.protocol.codec import Opaque
from grader.protocol.contents import is_table
from grader.protocol.messages import clip
from grader.protocol.optional_numpy import np

_MAX_ITEMS = 40
_MAX_CHARACTERS = 900


def literal(value: Any) -> str:
    """Return a value as one line of bounded length, with numbers to six digits."""
    text = ""
    for piece in _pieces(value):
        text += piece
        if len(text) > _MAX_CHARACTERS:
            return text[:_MAX_CHARACTERS] + "…"
    return text


def display(value: Any) -> str:
    """Return a value as `literal` does, but with a matrix or a table laid out in rows."""
    if is_table(value):
        table = value.iloc[:20, :12] if value.ndim == 2 else value.iloc[:20].to_frame(name="")
        shown = table.map(literal).to_string(header=value.ndim == 2)
        return str(shown[: 4 * _MAX_CHARACTERS]) + ("\n…" if table.size < value.size else "")
    if isinstance(value, np.ndarray) and value.ndim > 1 and 0 < len(value) <= 20:
        return "[" + ",\n ".join(clip(literal(row), 200) for row in value) + "]"
    if isinstance(value, tuple) and 0 < len(value) <= 6:
        shown = (part if is_table(part) else literal(part) for part in value)
        return (
            "("
            + ",\n ".join(part if isinstance(part, str) else display(part) for part in shown)
            + ")"
        )
    return literal(value)


def contrasted(expected: Any, actual: Any) -> tuple[str, str]:
    """Return the texts that display two values of the same shape.

    Values that are too long to show whole are shown from near their first difference.
    """
    texts = display(expected), display(actual)
    if texts[0] != texts[1] or "…" not in texts[0] or isinstance(expected, set):
        return texts
    if isinstance(expected, np.ndarray | str) and not getattr(expected, "ndim", 0):
        expected, actual = str(expected), str(actual)
    if isinstance(expected, dict):
        keys = [key for key in expected if not _look_alike(expected[key], actual[key])]
        wanted, given = contrasted(expected[keys[0]], actual[keys[0]]) if keys else texts
        return (f"At {keys[0]!r}:\n{wanted}", f"At {keys[0]!r}:\n{given}") if keys else texts
    wanted_items, given_items = (getattr(value, "iloc", value) for value in (expected, actual))
    length = min(len(expected), len(actual))
    at = next(
        (at for at in range(length) if not _look_alike(wanted_items[at], given_items[at])), length
    )
    is_matrix = isinstance(expected, np.ndarray) and expected.ndim > 1
    is_cut = at < length and (is_matrix or "…" in display(wanted_items[at]))
    if is_cut and not isinstance(expected, str):
        label, (wanted, given) = f"At position {at}", contrasted(wanted_items[at], given_items[at])
    else:
        start = max(at - 2, 0)
        label, wanted, given = (
            f"From position {start}",
            display(wanted_items[start:]),
            display(given_items[start:]),
        )
    return f"{label}:\n{wanted}", f"{label}:\n{given}"


def _look_alike(first: Any, second: Any) -> bool:
    if isinstance(first, str):
        return bool(first == second)
    if isinstance(first, dict):
        return all(_look_alike(part, second[key]) for key, part in first.items())
    if isinstance(first, list | tuple) or getattr(first, "ndim", 0) > 0:
        rows = (value.to_numpy() if is_table(value) else value for value in (first, second))
        return len(first) == len(second) and all(map(_look_alike, *rows))
    return literal(first) == literal(second)


def _pieces(value: Any) -> Iterable[str]:
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if isinstance(value, float | np.floating):
        yield f"{value + 0.0:.6g}"  # adding 0.0 turns -0.0 into 0.0
    elif isinstance(value, dict):
        yield from _joined("{}", ([*_pieces(k), ": ", literal(v)] for k, v in value.items()))
    elif hasattr(value, "to_numpy") and hasattr(value, "shape"):
        yield from _pieces(value.to_numpy())
    elif isinstance(value, list | tuple | set | np.ndarray):
        brackets = "()" if isinstance(value, tuple) else "{}" if isinstance(value, set) else "[]"
        yield from _joined(brackets, map(_pieces, value))
    elif isinstance(value, int) and value.bit_length() > 3000:
        yield f"<a number of about {int(value.bit_length() * math.log10(2))} digits>"
    else:
        yield repr(value)


def _joined(brackets: str, items: Iterable[Iterable[str]]) -> Iterable[str]:
    yield brackets[0]
    for count, item in enumerate(islice(items, _MAX_ITEMS + 1)):
        yield ", " if count else ""
        yield from item if count < _MAX_ITEMS else "…"
    yield brackets[1]


def source(value: Any) -> str:
    """Return an expression that rebuilds an example's input exactly, given `np` and `pd`."""
    if is_table(value):
        is_numbered = list(value.index) == list(range(len(value)))
        index = "" if is_numbered else f", index={source(list(value.index))}"
        content = value.to_dict("list") if value.ndim == 2 else value.tolist()
        return f"pd.{type(value).__name__}({source(content)}{index})"
    if isinstance(value, np.ndarray):
        return f"np.array({source(value.tolist())})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {source(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(source, value))}]"
    if type(value) is tuple:
        trailing_comma = "," if len(value) == 1 else ""
        return f"({', '.join(map(source, value))}{trailing_comma})"
    if isinstance(value, Opaque):
        return value.type_name
    if isinstance(value, np.number | np.bool_ | np.str_):
        return source(value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)

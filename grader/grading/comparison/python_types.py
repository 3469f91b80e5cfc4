"""In an assignment without arrays, require the types that `==` would."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from grader.grading.comparison.values import WrongKind, type_name
from grader.protocol.contents import is_table
from grader.protocol.optional_numpy import np

# `pytest --pdb` should open in the check, and not in here.
__tracebackhide__ = True
_CONTAINERS = (list, tuple, dict)
_LAZY = ("range", "dict_keys", "dict_values", "dict_items")


def require_python_types(actual: Any, expected: Any, where: str = "it returned") -> None:
    """Raise WrongKind where a simplified answer has a tuple for a list, a float for a Decimal..."""
    if isinstance(expected, Decimal | Fraction) and isinstance(actual, float):
        is_other_type = actual != expected
    else:
        is_container = isinstance(actual, (*_CONTAINERS, np.ndarray)) or is_table(actual)
        # A range or a view in the solution is a way of counting, and not a type that it asks for.
        is_asked_for = isinstance(expected, _CONTAINERS) and _family(expected) not in _LAZY
        is_other_type = is_asked_for and is_container
        is_other_type = is_other_type and _family(actual) != _family(expected)
    if is_other_type:
        problem = f"{where} a `{type_name(actual)}` where a `{type_name(expected)}` was asked for"
        raise WrongKind("wrong-type", problem)
    if isinstance(expected, dict) and isinstance(actual, dict):
        pairs = [(actual[key], part) for key, part in expected.items() if key in actual]
    elif isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        pairs = list(zip(actual, expected, strict=False))
    else:
        return
    for given, wanted in pairs:
        if type(wanted) not in (int, float, str):
            require_python_types(given, wanted, "it holds")


def holds_arrays(value: Any) -> bool:
    """Tell whether a value is, or contains, a NumPy array or a pandas table."""
    if isinstance(value, _CONTAINERS):
        return any(map(holds_arrays, value.values() if isinstance(value, dict) else value))
    return isinstance(value, np.ndarray) or is_table(value)


def _family(value: Any) -> str:
    return "dict" if isinstance(value, dict) else type_name(value)

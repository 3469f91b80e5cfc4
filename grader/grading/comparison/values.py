"""Compare two values by their contents, whatever containers hold them.

Shapes must agree: nothing here ever broadcasts.
"""

from collections import deque
from decimal import Decimal
from fractions import Fraction
from math import isnan
from typing import Any

import numpy as np

from grader.grading.comparison.literal import literal
from grader.protocol.codec import Opaque, data_type_of
from grader.protocol.contents import as_data, is_pandas, is_table
from grader.protocol.proxies import is_proxy, peer_of

# `pytest --pdb` should open in the check, and not in here.
__tracebackhide__ = True
# What a whole number may be off by when it was computed as a float.
_ROUNDING = 1e-9
# For arrays up to this size, a Python loop is faster than the overhead of NumPy.
_FEW_ENTRIES = 50
_SIMPLE = frozenset({type(None), bool, int, float, str, bytes, Opaque})
_NUMBERS = (int, float, Decimal, Fraction)


class Mismatch(AssertionError):
    """An answer is wrong. The message is for the student, where the input is shareable."""


class WrongValue(Mismatch):
    """The answer has the right form, but holds a wrong value."""


class Undecided(Mismatch):
    """Only a person can tell whether the answer is right. The message quotes no input."""


class WrongKind(Mismatch):
    """The answer has the wrong type, shape or labels, so its values cannot be compared."""

    def __init__(self, id: str, message: str) -> None:
        super().__init__(message)
        self.id = id


def simplified(value: Any) -> Any:
    """Return the same value in the fewest kinds of container.

    An object with no data in it becomes an `Opaque`.
    """
    kind = type(value)
    if kind in _SIMPLE or (kind is np.ndarray and value.dtype != object):
        return value
    if kind in (list, range, deque, tuple) or (isinstance(value, tuple) and not is_proxy(value)):
        items = [item if type(item) in _SIMPLE else simplified(item) for item in value]
        return tuple(items) if isinstance(value, tuple) else items
    if is_proxy(value):
        data = peer_of(kind).perform("as data", value) if not isinstance(value, type) else value
        return Opaque(kind.__name__) if is_proxy(data) else simplified(data)
    if not data_type_of(kind):
        data = as_data(value)
        return Opaque(kind.__name__) if type(data) is kind else simplified(data)
    if isinstance(value, dict):
        return {_simplified_key(key): simplified(part) for key, part in value.items()}
    if isinstance(value, set | frozenset):
        return set(map(_simplified_key, value))
    if isinstance(value, np.generic):
        return value if value.dtype.kind in "mM" else value.item()
    if kind is np.ndarray:
        return np.fromiter(map(simplified, value.flat), object, value.size).reshape(value.shape)
    if kind.__name__ in ("NAType", "NaTType"):
        return np.nan
    is_column = hasattr(value, "to_numpy") and hasattr(value, "shape") and not is_table(value)
    return simplified(np.asarray(value)) if is_column else value


def _simplified_key(key: Any) -> Any:
    return key if isinstance(key, frozenset) else simplified(key)


def like(actual: Any, expected: Any) -> Any:
    """Return `actual` in the container and shape of `expected`, or raise WrongKind."""
    return _like(simplified(actual), simplified(expected))


def _like(actual: Any, expected: Any) -> Any:
    if expected is None:
        return actual
    if actual is None:
        raise WrongKind("no-return", "it returned `None`")
    if is_pandas(expected, "DataFrame"):
        return _like_frame(actual, expected)
    if is_pandas(expected, "Series"):
        return _like_series(actual, expected)
    if isinstance(expected, dict):
        return _like_dict(actual, expected)
    if isinstance(expected, set):
        if not isinstance(actual, set):
            raise _wrong_type(actual, "a set")
        return actual
    if isinstance(expected, tuple) or _is_mixed_list(expected):
        return _like_parts(actual, expected)
    return _like_array(actual, np.asarray(expected))


def parts(value: Any) -> dict[str, Any] | None:
    """Return the named parts of a compound value, or None for an array or a scalar."""
    if is_pandas(value, "DataFrame"):
        return {f"column `{name}`": column for name, column in value.items()}
    if isinstance(value, dict):
        return {f"entry `{key}`": part for key, part in value.items()}
    if isinstance(value, tuple) or _is_mixed_list(value):
        return {f"part {number} of {len(value)}": part for number, part in enumerate(value, 1)}
    return None


def assert_close(
    actual: Any,
    expected: Any,
    *,
    relative: float = 1e-6,
    absolute: float = 0.0,
    exact_integers: bool = False,
) -> None:
    """Require |actual − expected| ≤ relative × |expected| + absolute, entry by entry.

    With `exact_integers`, counts and labels get no tolerance: 100001 is not the label 100000.
    """
    __tracebackhide__ = True
    if are_comparable_floats(actual, expected) and all_close(actual, expected, relative, absolute):
        return
    expected = simplified(expected)
    actual = _like(simplified(actual), expected)
    if expected is None or isinstance(expected, set):
        if type(actual) is not type(expected) or actual != expected:
            raise WrongValue(f"expected {literal(expected)}, got {literal(actual)}")
    elif (wanted := parts(expected)) is not None:
        for (name, part), given in zip(wanted.items(), (parts(actual) or {}).values(), strict=True):
            try:
                assert_close(
                    given, part, relative=relative, absolute=absolute, exact_integers=exact_integers
                )
            except WrongValue as mismatch:
                raise WrongValue(f"in {name}, {mismatch}") from None
    else:
        given, wanted_array = np.asarray(actual), _unboxed(np.asarray(expected))
        if exact_integers and np.asarray(expected).dtype.kind in "iu":
            right = close(_unboxed(given), wanted_array, 0, _ROUNDING)
            right = right & (given == wanted_array) if given.dtype.kind in "iu" else right
        else:
            right = close(_unboxed(given), wanted_array, relative, absolute)
        if not right.all():
            index = np.unravel_index(right.argmin(), right.shape)
            label = literal(expected.index[index[0]]) if is_pandas(expected, "Series") else None
            where = f"at [{label or ', '.join(map(str, index))}] " if index else ""
            raise WrongValue(
                f"{where}expected {literal(wanted_array[index])}, got {literal(given[index])}"
            )


def close(actual: np.ndarray, expected: np.ndarray, relative: float, absolute: float) -> np.ndarray:
    """Return an array that tells, entry by entry, whether the values are within tolerance.

    NaN matches only NaN, and an infinity only itself.
    """
    if actual.dtype.kind == expected.dtype.kind and actual.dtype.kind in "mM":
        return np.asarray((actual == expected) | (np.isnat(actual) & np.isnat(expected)))
    if not (is_numeric(actual) and is_numeric(expected)):
        pairs = zip(_items(actual), _items(expected), strict=True)
        same = [_same_item(*pair, relative, absolute) for pair in pairs]
        return np.array(same, dtype=bool).reshape(expected.shape)
    with np.errstate(all="ignore"):
        wanted = expected * 1.0  # integers could wrap round, and booleans do not subtract
        near = np.abs(actual - wanted) - relative * np.abs(wanted) <= absolute
        if near.all():
            return np.asarray(near)
        return np.asarray(near | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))


def are_comparable_floats(actual: Any, expected: Any) -> bool:
    """Tell whether both values are arrays of doubles with the same shape."""
    if not type(actual) is type(expected) is np.ndarray:
        return False
    return bool(actual.dtype == expected.dtype == float and actual.shape == expected.shape)


def all_close(actual: np.ndarray, expected: np.ndarray, relative: float, absolute: float) -> bool:
    """Tell whether `close` holds for every entry of two comparable arrays of floats."""
    if expected.size > _FEW_ENTRIES:
        return bool(close(actual, expected, relative, absolute).all())
    for given, wanted in zip(actual.ravel().tolist(), expected.ravel().tolist(), strict=True):
        is_near = abs(given - wanted) - relative * abs(wanted) <= absolute
        if not (is_near or given == wanted or (isnan(given) and isnan(wanted))):
            return False
    return True


def is_numeric(array: np.ndarray) -> bool:
    """Tell whether an array holds booleans, integers, floats or complex numbers."""
    return array.dtype.kind in "biufc"


def _same_item(actual: Any, expected: Any, relative: float, absolute: float) -> bool:
    if (actual == expected) is True:
        return True
    if isinstance(expected, float | Decimal | Fraction) and isinstance(actual, _NUMBERS):
        if isinstance(expected, float) or isinstance(actual, float):
            return bool(close(_as_float(actual), _as_float(expected), relative, absolute))
        gap, size = abs(Fraction(actual) - Fraction(expected)), abs(Fraction(expected))
        return gap <= Fraction(relative) * size + Fraction(absolute)
    return False


def _items(array: np.ndarray) -> list[Any]:
    if array.dtype.kind in "mM":  # finer units would become plain integers
        array = array.astype(f"{array.dtype.kind}8[us]")
    return [item if type(item) in _SIMPLE else simplified(item) for item in array.ravel().tolist()]


def _as_float(number: Any) -> np.ndarray:
    is_huge = type(number) in (int, Fraction) and abs(number) > 1e308
    return np.asarray(np.inf if is_huge else float(number))


def _is_mixed_list(value: object) -> bool:
    """Tell whether a value is a list that conversion to an array would garble.

    Such a list has uneven or compound items, or mixes text and numbers.
    """
    if not isinstance(value, list):
        return False
    if any(isinstance(item, dict | set | Opaque) or is_pandas(item, "DataFrame") for item in value):
        return True
    try:
        array = np.asarray(value)
    except ValueError:
        return True
    flat = np.asarray(value, dtype=object).flat
    return array.dtype.kind == "U" and not all(isinstance(item, str) for item in flat)


def _wrong_type(actual: Any, wanted: str) -> WrongKind:
    kind = actual.type_name if isinstance(actual, Opaque) else type(actual).__name__
    return WrongKind("wrong-type", f"it returned a `{kind}` where {wanted} was asked for")


def _like_parts(actual: Any, expected: Any) -> Any:
    is_vector = is_pandas(actual, "Series") or (isinstance(actual, np.ndarray) and actual.ndim)
    if not (isinstance(actual, tuple | list) or is_vector):
        raise _wrong_type(actual, f"a sequence of {len(expected)} parts")
    if len(actual) != len(expected):
        raise WrongKind("wrong-shape", f"its length is {len(actual)}, not {len(expected)}")
    return tuple(_like(*pair) for pair in zip(actual, expected, strict=True))


def _like_dict(actual: Any, expected: dict[Any, Any]) -> dict[Any, Any]:
    if not (isinstance(actual, dict) or is_pandas(actual, "Series")):
        raise _wrong_type(actual, "a dict")
    _require_labels("keys", list(actual.keys()), list(expected))
    return {key: _like(actual[key], part) for key, part in expected.items()}


def _like_series(actual: Any, expected: Any) -> Any:
    if isinstance(actual, dict):
        actual = type(expected)(actual)
    if is_pandas(actual, "DataFrame") and actual.shape[1] == 1:
        actual = actual.iloc[:, 0]
    if is_pandas(actual, "Series"):
        actual = _in_row_order(actual, expected)
    return type(expected)(_like_array(actual, expected.to_numpy()), index=expected.index)


def _like_frame(actual: Any, expected: Any) -> Any:
    if not is_pandas(actual, "DataFrame"):
        raise _wrong_type(actual, "a DataFrame")
    if actual.shape != expected.shape and list(actual.index) == list(expected.columns):
        raise WrongKind("transposed", "its rows and columns are the wrong way round")
    _require_labels("columns", list(actual.columns), list(expected.columns))
    return _in_row_order(actual, expected)[list(expected.columns)].set_axis(expected.index)


def _in_row_order(actual: Any, expected: Any) -> Any:
    given, wanted = list(actual.index), list(expected.index)
    if len(given) != len(wanted):
        raise WrongKind("wrong-shape", f"its number of rows is {len(given)}, not {len(wanted)}")
    if given == wanted:
        return actual
    # Rows that are merely numbered are matched by position.
    numbered = list(range(len(wanted)))
    if numbered in (given, wanted) and not all(label in given for label in wanted):
        return actual
    _require_labels("row labels", given, wanted)
    return actual.loc[wanted]


def _require_labels(what: str, given: list[Any], wanted: list[Any]) -> None:
    if len(given) != len(wanted) or not all(label in given for label in wanted):
        raise WrongKind("wrong-labels", f"its {what} are {literal(given)}, not {literal(wanted)}")


def _like_array(actual: Any, expected: np.ndarray) -> np.ndarray:
    wants_numbers = is_numeric(expected)
    wanted = "an array" if expected.ndim else "a number" if wants_numbers else "a single value"
    if isinstance(actual, dict | set | Opaque):
        raise _wrong_type(actual, wanted)
    try:
        array = _unboxed(np.asarray(actual))
    except ValueError:
        raise WrongKind("wrong-shape", "it returned parts of different lengths") from None
    if array.dtype.kind == "U" and isinstance(actual, list | tuple):
        array = np.asarray(actual, dtype=object)  # or the number 1 would become the text "1"
    if array.shape != expected.shape:
        array = _reshaped(array, expected.shape)
    if (
        wants_numbers
        and not is_numeric(array)
        and not all(isinstance(item, _NUMBERS) for item in _items(array))
    ):
        raise WrongKind("wrong-type", f"it returned {literal(actual)}, which is not all numbers")
    return array


def _unboxed(array: np.ndarray) -> np.ndarray:
    """Convert an array of number objects to floats, unless an integer would lose digits."""
    if array.dtype != object:
        return array
    fit = (
        isinstance(item, float) or (isinstance(item, int) and abs(item) < 2**53)
        for item in array.flat
    )
    return array.astype(float) if all(fit) else array


def _reshaped(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Return the array in the expected shape, or raise WrongKind.

    Extra axes of length 1 are dropped, and a single value is accepted for a vector of one. A matrix
    that has too few axes, or is transposed, is wrong.
    """
    same_content = array.squeeze().shape == tuple(length for length in shape if length != 1)
    if same_content and (array.ndim > len(shape) or len(shape) == 1):
        return array.reshape(shape)
    if array.ndim == 2 and array.shape == shape[::-1]:
        raise WrongKind("transposed", f"the result is transposed: shape {array.shape}, not {shape}")
    given = f"shape {array.shape}" if array.ndim else "a single value"
    wanted = f"shape {shape}" if shape else "a single value"
    raise WrongKind("wrong-shape", f"it returned {given} where {wanted} was asked for")

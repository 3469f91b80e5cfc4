"""Require each number, text and other entry of an answer to be the expected one."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import Any

from grader.grading.comparison.literal import literal
from grader.grading.comparison.order import in_sorted_order
from grader.grading.comparison.plain_arrays import LARGEST_EXACT, PlainArray
from grader.grading.comparison.values import (
    NUMBERS,
    WrongValue,
    as_array,
    conformed,
    is_numeric,
    items_of,
    named_parts,
    simplified,
    unboxed,
    without_extra_axes,
)
from grader.protocol.contents import is_pandas
from grader.protocol.optional_numpy import HAS_NUMPY, np

# `pytest --pdb` should open in the check, and not in here.
__tracebackhide__ = True
# A number that is this much smaller than those that it came from is only their rounding error.
ROUNDING_ERROR = 1e-12
# However large the inputs are, nothing larger than this is taken for zero.
LARGEST_ZERO = 1e-3
# The most that a zero in an array may be off by, as a share of the array's largest entry.
_ROOM_IN_AN_ARRAY = 1e-6
# What a whole number may be off by when it was computed as a float.
_ROOM_FOR_A_WHOLE_NUMBER = 1e-9
# A tolerance up to the first is only for the rounding of floats, which exact numbers do not have.
_ROOM_FOR_A_FLOAT = 1e-6
_ROOM_FOR_A_DECIMAL = 1e-20
# For arrays up to this size, a Python loop is faster than the overhead of NumPy.
_FEW_ENTRIES = 50


@dataclass(frozen=True)
class Room:
    """How far a number may be from the expected one: relative × |expected| + absolute."""

    relative: float
    absolute: float
    # Counts and labels get no tolerance: 100001 is not the label 100000.
    exact_integers: bool = False
    # Where the expected number is within `expected_zero` of zero, any within `zero` is right.
    zero: float = 0
    expected_zero: float = 0


class NearZero(WrongValue):
    """A number is wrong, but it and the expected one may both be zero but for rounding."""

    def __init__(self, message: str, expected: float) -> None:
        super().__init__(message)
        self.expected = expected


def assert_close(
    actual: Any,
    expected: Any,
    *,
    relative: float = 1e-6,
    absolute: float = 0.0,
    exact_integers: bool = False,
) -> None:
    """Require the same structure, and |actual − expected| ≤ relative × |expected| + absolute.

    An array may have extra axes of length 1. With `exact_integers`, whole numbers get no tolerance.
    """
    expected = simplified(expected)
    actual = without_extra_axes(simplified(actual), expected)
    require_close(actual, expected, Room(relative, absolute, exact_integers))


def require_close(actual: Any, expected: Any, room: Room) -> None:
    """Raise WrongKind if two values differ in structure, and WrongValue if they do in an entry."""
    is_float_array = are_comparable_floats(actual, expected)
    if is_float_array and all_close(actual, expected, room.relative, room.absolute):
        return
    if type(actual) is type(expected) is dict and actual.keys() == expected.keys():
        keys = [key for key in expected if not _is_identical(actual[key], expected[key])]
        actual, expected = ({key: table[key] for key in keys} for table in (actual, expected))
    if not _is_identical(actual, expected):
        expected = simplified(expected)
        _require_entries(conformed(simplified(actual), expected), expected, room, "")


def _is_identical(actual: Any, expected: Any) -> bool:
    """Tell quickly whether two values are the very same plain data, as most right answers are."""
    kind = type(expected)
    if type(actual) is not kind:
        return False
    if kind in (list, tuple):
        return len(actual) == len(expected) and all(map(_is_identical, actual, expected))
    if kind is dict:
        has_same_keys = actual.keys() == expected.keys()
        return has_same_keys and all(_is_identical(actual[key], expected[key]) for key in expected)
    return kind in (type(None), bool, int, float, str, bytes) and actual == expected


def _require_entries(actual: Any, expected: Any, room: Room, where: str) -> None:
    if expected is None or isinstance(expected, set):
        if not _is_same_set_or_none(actual, expected, room):
            raise WrongValue(f"{where}expected {literal(expected)}, got {literal(actual)}")
    elif (wanted := named_parts(expected)) is not None:
        for (name, part), (_, given) in zip(wanted, named_parts(actual) or (), strict=True):
            _require_entries(given, part, room, f"{where}in {name}, ")
    elif HAS_NUMPY:
        _require_same_array(actual, expected, room, where)
    else:
        _require_same_plain_array(PlainArray.of(actual), PlainArray.of(expected), room, where)


def _is_same_set_or_none(actual: Any, expected: set[Any] | None, room: Room) -> bool:
    if expected is None:
        return actual is None
    if actual != expected and len(actual) == len(expected):  # floats in it may only be close
        try:
            require_close(tuple(in_sorted_order(actual)), tuple(in_sorted_order(expected)), room)
        except AssertionError:
            return False
    return len(actual) == len(expected)


def _require_same_array(actual: Any, expected: Any, room: Room, where: str) -> None:
    given, wanted = unboxed(_entries(actual)), _entries(expected)
    is_whole = _whole_numbers_in(expected, wanted) if room.exact_integers else np.False_
    shown, wanted = wanted, unboxed(wanted)
    right = close(given, wanted, room.relative, room.absolute)
    if not right.all() and is_numeric(given) and wanted.dtype.kind in "fc":
        right = right | _are_both_zero(given, wanted, room)
    if is_whole.any():
        right = np.where(is_whole, _are_same_whole_numbers(given, wanted), right)
    if right.all():
        return
    index = np.unravel_index(right.argmin(), right.shape)
    label = literal(expected.index[index[0]]) if is_pandas(expected, "Series") else None
    where += f"at [{label or ', '.join(map(str, index))}] " if index else ""
    is_of_floats = is_numeric(given) and wanted.dtype.kind in "fc"
    raise _wrong_entry(given[index], shown[index], where, is_of_floats)


def _require_same_plain_array(
    actual: PlainArray, expected: PlainArray, room: Room, where: str
) -> None:
    """Do as `_require_same_array` does, one entry at a time, where there is no NumPy."""
    given, wanted = actual.of_one_type(), expected.of_one_type()
    are_numeric = actual.is_numeric and expected.is_numeric
    is_of_floats = are_numeric and any(type(entry) in (float, complex) for entry in wanted)
    is_same = _is_same_number if are_numeric else _is_same_item
    size = max(filter(isfinite, map(abs, wanted)), default=0) if is_of_floats else 0
    expected_zero, zero = _room_for_zeros(size, room)
    for position, (own, due) in enumerate(zip(given, wanted, strict=True)):
        is_whole = isinstance(expected.entries[position], int) and type(due) is not complex
        if room.exact_integers and is_whole:
            fits = are_numeric and not any(abs(entry) >= LARGEST_EXACT for entry in (own, due))
            compare = _is_same_number if fits else _is_same_item
            is_right = compare(own, due, 0, _ROOM_FOR_A_WHOLE_NUMBER)
        else:
            are_zero = is_of_floats and abs(due) <= expected_zero and abs(own) <= zero
            is_right = are_zero or is_same(own, due, room.relative, room.absolute)
        if not is_right:
            index = ", ".join(map(str, expected.index_of(position)))
            raise _wrong_entry(own, due, f"{where}at [{index}] " if index else where, is_of_floats)


def _wrong_entry(given: Any, wanted: Any, where: str, is_of_floats: bool) -> WrongValue:
    message = f"{where}expected {literal(wanted)}, got {literal(given)}"
    if is_of_floats and abs(given) <= LARGEST_ZERO >= abs(wanted):
        return NearZero(message, abs(wanted))
    return WrongValue(message)


def _entries(value: Any) -> np.ndarray:
    array = as_array(value)
    if is_pandas(value, "Series") and array.dtype == object:  # pandas has several missing values
        return np.where(value.isna(), np.nan, array)
    return array


def _whole_numbers_in(value: Any, array: np.ndarray) -> Any:
    """Tell which entries of a value are whole numbers. A list may mix them with floats."""
    if array.dtype != object and not (isinstance(value, list) and array.dtype.kind == "f"):
        return np.bool_(array.dtype.kind in "biu")
    items = array if array.dtype == object else np.array(value, dtype=object)
    return np.array([isinstance(item, int) for item in items.flat], bool).reshape(array.shape)


def _are_same_whole_numbers(actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    def fits(array: np.ndarray) -> bool:
        return is_numeric(array) and not (np.abs(array * 1.0) >= LARGEST_EXACT).any()

    if fits(actual) and fits(expected):
        return close(actual, expected, 0, _ROOM_FOR_A_WHOLE_NUMBER)
    pairs = zip(items_of(actual), items_of(expected), strict=True)
    same = [_is_same_item(*pair, 0, _ROOM_FOR_A_WHOLE_NUMBER) for pair in pairs]
    return np.array(same, dtype=bool).reshape(expected.shape)


def _are_both_zero(actual: np.ndarray, expected: np.ndarray, room: Room) -> Any:
    """Tell which entries are zero beside the rest of their array, or within the room's `zero`."""
    size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    expected_zero, zero = _room_for_zeros(size, room)
    return (np.abs(expected) <= expected_zero) & (np.abs(actual) <= zero)


def _room_for_zeros(size: float, room: Room) -> tuple[float, float]:
    """Return how large an expected zero, and a given one, can be in an array of this size."""
    return (
        max(ROUNDING_ERROR * size, room.expected_zero),
        max(min(room.relative, _ROOM_IN_AN_ARRAY) * size, room.zero),
    )


def close(actual: np.ndarray, expected: np.ndarray, relative: float, absolute: float) -> np.ndarray:
    """Return an array that tells, entry by entry, whether the values are within tolerance.

    NaN matches only NaN, and an infinity only itself.
    """
    if actual.dtype.kind == expected.dtype.kind and actual.dtype.kind in "mM":
        return np.asarray((actual == expected) | (np.isnat(actual) & np.isnat(expected)))
    if not (is_numeric(actual) and is_numeric(expected)):
        pairs = zip(items_of(actual), items_of(expected), strict=True)
        same = [_is_same_item(*pair, relative, absolute) for pair in pairs]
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
    pairs = zip(actual.ravel().tolist(), expected.ravel().tolist(), strict=True)
    return all(_is_same_number(given, wanted, relative, absolute) for given, wanted in pairs)


def _is_same_number(given: complex, wanted: complex, relative: float, absolute: float) -> bool:
    """Tell whether `close` holds for two of Python's own numbers."""
    is_near = abs(given - wanted * 1.0) - relative * abs(wanted) <= absolute
    return is_near or given == wanted or (given != given and wanted != wanted)


def _is_same_item(actual: Any, expected: Any, relative: float, absolute: float) -> bool:
    """Compare two entries that NumPy cannot. Numbers are compared exactly, however long."""
    if (actual == expected) is True:
        return True
    if not (isinstance(actual, NUMBERS) and isinstance(expected, NUMBERS)):
        return False
    if not (_is_finite(actual) and _is_finite(expected)):
        return actual != actual and expected != expected
    if isinstance(expected, int) and abs(expected) >= LARGEST_EXACT and isinstance(actual, int):
        return False
    if isinstance(expected, Decimal | Fraction) and not isinstance(actual, float):
        relative = relative if relative > _ROOM_FOR_A_FLOAT else _ROOM_FOR_A_DECIMAL
    gap, size = abs(Fraction(actual) - Fraction(expected)), abs(Fraction(expected))
    return gap <= Fraction(relative) * size + Fraction(absolute)


def _is_finite(number: int | float | Decimal | Fraction) -> bool:
    if isinstance(number, Decimal):
        return number.is_finite() and abs(number.adjusted()) < 10_000  # or its Fraction is huge
    return not isinstance(number, float) or isfinite(number)

"""Require an answer to have the structure of the expected one."""

from collections import OrderedDict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from grader.grading.comparison.literal import literal
from grader.grading.comparison.plain_arrays import LARGEST_EXACT, PlainArray
from grader.protocol.codec import Opaque, data_type_of
from grader.protocol.contents import as_data, is_pandas, is_table
from grader.protocol.optional_numpy import HAS_NUMPY, np
from grader.protocol.proxies import is_proxy, peer_of

# `pytest --pdb` should open in the check, and not in here.
__tracebackhide__ = True
NUMBERS = (int, float, Decimal, Fraction)
_SIMPLE = frozenset({type(None), bool, int, float, str, bytes, Opaque})
# These hold items as a list does, but are never equal to one.
_UNLIKE_A_LIST = ("range", "deque", "array", "dict_keys", "dict_values", "dict_items")
_Array = TypeVar("_Array", np.ndarray, PlainArray)


class Mismatch(AssertionError):
    """An answer is wrong. The message is for the student, where the input is shareable."""


class WrongValue(Mismatch):
    """The answer has the right form, but holds a wrong value."""


class WrongKind(Mismatch):
    """The answer has the wrong type, shape or labels, so its values cannot be compared."""

    def __init__(self, id: str, message: str) -> None:
        super().__init__(message)
        self.id = id


class Undecided(Mismatch):
    """Only a person can tell whether the answer is right. The message quotes no input."""

    def for_student(self) -> str:
        """Return the message without its advice on settings, which only the instructor can take."""
        problem = str(self).partition(" In assignment.yaml")[0].rstrip(".")
        return f"{problem}. In grading, a person decides on such an answer."


class OtherSequence(list[Any]):
    """The items of a sequence such as a `range`, with the name of its class."""

    def __init__(self, items: list[Any], type_name: str) -> None:
        super().__init__(items)
        self.type_name = type_name


def simplified(value: Any) -> Any:
    """Return the same value in the fewest kinds of container.

    An object with no data in it becomes an `Opaque`.
    """
    kind = type(value)
    if kind in _SIMPLE or kind is OtherSequence or (kind is np.ndarray and value.dtype != object):
        return value
    simple = _simplified_compound(value, kind)
    is_relabelled = type(simple) is list and kind.__name__ in _UNLIKE_A_LIST
    return OtherSequence(simple, kind.__name__) if is_relabelled else simple


def _simplified_compound(value: Any, kind: type) -> Any:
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
        entries = {_simplified_key(key): simplified(part) for key, part in value.items()}
        return OrderedDict(entries) if kind is OrderedDict else entries
    if kind is bytearray:
        return bytes(value)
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
    """Return `actual` in the container and shape of `expected`, or raise WrongKind.

    An array's extra axes of length 1 are dropped.
    """
    expected = simplified(expected)
    return conformed(without_extra_axes(simplified(actual), expected), expected)


def without_extra_axes(actual: Any, expected: Any) -> Any:
    """Return a simplified value in which each array has lost the axes that `expected` lacks.

    So a column stands for a vector, and a number for a vector of one. Lists are left as they are.
    """
    if isinstance(expected, dict) and isinstance(actual, dict):
        pairs = ((key, without_extra_axes(part, expected.get(key))) for key, part in actual.items())
        return OrderedDict(pairs) if isinstance(actual, OrderedDict) else dict(pairs)
    if isinstance(actual, list | tuple) and not isinstance(actual, OtherSequence):
        is_sequence = isinstance(expected, list | tuple) or getattr(expected, "ndim", 0) > 0
        if is_sequence and not is_table(expected) and len(actual) == len(expected):
            if isinstance(actual, tuple):
                return tuple(map(without_extra_axes, actual, expected))
            is_flat = all(type(item) in _SIMPLE for item in actual)
            return actual if is_flat else list(map(without_extra_axes, actual, expected))
    if is_pandas(actual, "DataFrame") and is_pandas(expected, "Series") and actual.shape[1] == 1:
        return actual.iloc[:, 0]
    is_array = isinstance(actual, np.ndarray | int | float) or is_table(actual)
    if (
        not is_array
        or (is_table(actual) and is_table(expected))
        or named_parts(expected) is not None
    ):
        return actual
    given, shape = getattr(actual, "shape", ()), _shape_and_kinds(expected)[0]
    are_alike = [n for n in given if n != 1] == [n for n in shape if n != 1]
    if given != shape and are_alike and (len(given) > len(shape) or len(shape) == 1):
        return np.asarray(actual).reshape(shape) if HAS_NUMPY else [actual]
    return actual


def conformed(actual: Any, expected: Any) -> Any:
    """Return a simplified value in the container of `expected`, or raise WrongKind."""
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
        if type_name(actual) not in ("set", "dict_keys", "dict_items"):
            raise _wrong_type(actual, "a set")
        return set(actual)
    if isinstance(expected, tuple) or _is_mixed_list(expected):
        return _like_parts(actual, expected)
    if not HAS_NUMPY:
        return _like_plain_array(actual, PlainArray.of(expected))
    return _like_array(actual, as_array(expected))


def parts(value: Any) -> dict[str, Any] | None:
    """Return the named parts of a compound value, or None for an array or a scalar."""
    named = named_parts(value)
    return None if named is None else dict(named)


def named_parts(value: Any) -> list[tuple[str, Any]] | None:
    """Do as `parts` does, but keep each of several parts that have the same name."""
    if is_pandas(value, "DataFrame"):
        return [(f"column `{name}`", column) for name, column in value.items()]
    if isinstance(value, dict):
        return [(f"entry `{key}`", part) for key, part in value.items()]
    if isinstance(value, tuple) or _is_mixed_list(value):
        return [(f"part {number} of {len(value)}", part) for number, part in enumerate(value, 1)]
    return None


def as_array(value: Any) -> np.ndarray:
    """Return a simplified value as an array, in which no text and no whole number has changed.

    Raise ValueError if its parts have different lengths.
    """
    if not isinstance(value, list | tuple | str | bytes):
        return np.asarray(value)
    items = np.array(value, dtype=object)
    kinds = set(map(type, items.flat))
    if any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        raise ValueError("its parts have different lengths")
    is_huge = int in kinds and any(type(x) is int and abs(x) >= LARGEST_EXACT for x in items.flat)
    return items if is_huge or not kinds <= {bool, int, float, complex} else np.asarray(value)


def type_name(value: Any) -> str:
    """Return the name of the class that a simplified value had."""
    return value.type_name if isinstance(value, Opaque | OtherSequence) else type(value).__name__


def is_numeric(array: np.ndarray) -> bool:
    """Tell whether an array holds booleans, integers, floats or complex numbers."""
    return array.dtype.kind in "biufc"


def items_of(array: np.ndarray) -> list[Any]:
    """Return an array's entries as simplified Python values, in one flat list."""
    if array.dtype.kind in "mM":  # finer units would become plain integers
        array = array.astype(f"{array.dtype.kind}8[us]")
    return [item if type(item) in _SIMPLE else simplified(item) for item in array.ravel().tolist()]


def unboxed(array: np.ndarray) -> np.ndarray:
    """Convert an array of number objects to floats, unless an integer would lose digits."""
    if array.dtype != object:
        return array
    fit = (
        isinstance(item, float) or (isinstance(item, int) and abs(item) < LARGEST_EXACT)
        for item in array.flat
    )
    return array.astype(float) if all(fit) else array


def _is_mixed_list(value: object) -> bool:
    """Tell whether a value is a list that is no array.

    Such a list has uneven or compound items, or mixes text with other things.
    """
    if not isinstance(value, list):
        return False
    if any(is_pandas(item, "DataFrame") for item in value if type(item) not in _SIMPLE):
        return True
    try:
        _, kinds = _shape_and_kinds(value)
    except ValueError:
        return True
    is_compound = any(issubclass(kind, dict | set | Opaque) for kind in kinds)
    return is_compound or (str in kinds and len(kinds) > 1)


def _shape_and_kinds(value: Any) -> tuple[tuple[int, ...], set[type]]:
    """Return a value's shape as an array, and the classes of its entries unless all are numbers."""
    if not HAS_NUMPY:
        plain = PlainArray.of(value)
        return plain.shape, set() if plain.is_numeric else set(map(type, plain.entries))
    array = as_array(value)
    return array.shape, set(map(type, array.flat)) if array.dtype == object else set()


def _wrong_type(actual: Any, wanted: str) -> WrongKind:
    problem = f"it returned a `{type_name(actual)}` where {wanted} was asked for"
    return WrongKind("wrong-type", problem)


def _like_parts(actual: Any, expected: Any) -> Any:
    is_vector = is_pandas(actual, "Series") or (isinstance(actual, np.ndarray) and actual.ndim)
    if not (isinstance(actual, tuple | list) or is_vector):
        raise _wrong_type(actual, f"a sequence of {len(expected)} parts")
    if len(actual) != len(expected):
        raise WrongKind("wrong-shape", f"its length is {len(actual)}, not {len(expected)}")
    items = map(simplified, actual) if is_vector else actual
    return tuple(conformed(*pair) for pair in zip(items, expected, strict=True))


def _like_dict(actual: Any, expected: dict[Any, Any]) -> dict[Any, Any]:
    if is_pandas(actual, "Series"):
        _require_labels("keys", list(actual.index), list(expected))
        actual = simplified(dict(actual.items()))
    if not isinstance(actual, dict):
        raise _wrong_type(actual, "a dict")
    given, wanted = list(actual), list(expected)
    _require_labels("keys", given, wanted)
    if isinstance(expected, OrderedDict) and given != wanted:
        problem = f"its keys are in the order {literal(given)}, not {literal(wanted)}"
        raise WrongKind("wrong-order", problem)
    return {key: conformed(actual[key], part) for key, part in expected.items()}


def _like_series(actual: Any, expected: Any) -> Any:
    if isinstance(actual, dict):
        actual = type(expected)(actual)
    if is_pandas(actual, "Series"):
        actual = _in_row_order(actual, expected)
    elif has_row_labels(expected):
        raise _wrong_type(actual, "a Series with labels")
    return type(expected)(_like_array(actual, expected.to_numpy()), index=expected.index)


def _like_frame(actual: Any, expected: Any) -> Any:
    if not is_pandas(actual, "DataFrame"):
        raise _wrong_type(actual, "a DataFrame")
    if actual.shape != expected.shape and actual.index.equals(expected.columns):
        raise WrongKind("transposed", "its rows and columns are the wrong way round")
    if not actual.columns.equals(expected.columns):
        _require_labels("columns", list(actual.columns), list(expected.columns))
        actual = actual[list(expected.columns)]
    return _in_row_order(actual, expected).set_axis(expected.index)


def _in_row_order(actual: Any, expected: Any) -> Any:
    if len(actual) != len(expected):
        raise WrongKind("wrong-shape", f"its number of rows is {len(actual)}, not {len(expected)}")
    if actual.index.equals(expected.index):
        return actual
    given, wanted = list(actual.index), list(expected.index)
    # Rows that are merely numbered are matched by position.
    is_numbered = list(range(len(wanted))) in (given, wanted) and not has_row_labels(expected)
    if is_numbered and set(given) != set(wanted):
        return actual
    _require_labels("row labels", given, wanted)
    return actual.loc[wanted]


def has_row_labels(table: Any) -> bool:
    """Tell whether a table's index says what its rows are, and is not just their numbers."""
    is_tally = table.ndim == 1 and table.name in ("count", "proportion")  # from `value_counts`
    is_named = table.index.name is not None or is_tally
    return len(table) > 0 and (table.index.dtype.kind not in "iu" or is_named)


def _require_labels(what: str, given: list[Any], wanted: list[Any]) -> None:
    if len(given) != len(wanted) or set(given) != set(wanted):
        raise WrongKind("wrong-labels", f"its {what} are {literal(given)}, not {literal(wanted)}")


def _like_array(actual: Any, expected: np.ndarray) -> np.ndarray:
    wants_numbers = is_numeric(expected)
    array = unboxed(_read_in_shape(actual, as_array, expected.shape, wants_numbers))
    if wants_numbers and not is_numeric(array):
        _require_numbers(actual, items_of(array))
    return array


def _like_plain_array(actual: Any, expected: PlainArray) -> Any:
    """Do as `_like_array` does, where there is no NumPy. The answer keeps its own container."""
    array = _read_in_shape(actual, PlainArray.of, expected.shape, expected.is_numeric)
    if expected.is_numeric and not array.is_numeric:
        _require_numbers(actual, array.entries)
    return actual


def _read_in_shape(
    actual: Any, read: Callable[[Any], _Array], shape: tuple[int, ...], wants_numbers: bool
) -> _Array:
    """Return an answer as an array, or raise WrongKind unless it is one of this shape."""
    if isinstance(actual, dict | set | Opaque):
        wanted = "a sequence" if shape else "a number" if wants_numbers else "a single value"
        raise _wrong_type(actual, wanted)
    try:
        array = read(actual)
    except ValueError:
        raise WrongKind("wrong-shape", "it returned parts of different lengths") from None
    _require_shape(array.shape, shape)
    return array


def _require_numbers(actual: Any, entries: list[Any]) -> None:
    if not all(isinstance(entry, NUMBERS) for entry in entries):
        raise WrongKind("wrong-type", f"it returned {literal(actual)}, which is not all numbers")


def _require_shape(actual: tuple[int, ...], expected: tuple[int, ...]) -> None:
    if actual == expected:
        return
    if len(actual) == 2 and actual == expected[::-1]:
        raise WrongKind("transposed", f"the result is transposed: shape {actual}, not {expected}")
    given, wanted = (
        f"shape {shape}" if shape else "a single value" for shape in (actual, expected)
    )
    raise WrongKind("wrong-shape", f"it returned {given} where {wanted} was asked for")

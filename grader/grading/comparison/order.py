"""Decide whether the order of an answer's rows, columns and items counts, and apply that."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from grader.grading.comparison.literal import literal
from grader.grading.comparison.values import WrongKind, has_row_labels
from grader.model.config import Order
from grader.protocol.contents import is_table
from grader.protocol.optional_numpy import np

# Below this probability, a column that is sorted in every table was not sorted by accident.
_ACCIDENT_THRESHOLD = 0.05


def arranged(actual: Any, expected: Any, order: Order) -> tuple[Any, Any]:
    """Return both values, laid out so that matching tables by label applies the rule `order`."""
    if order == "by label":
        return actual, expected
    if is_table(expected):
        if isinstance(actual, dict) and expected.ndim == 1:
            actual = type(expected)(actual)
        if not (is_table(actual) and len(actual) == len(expected)):
            return actual, expected
        return (_tables_in_same_order if order == "counts" else _tables_in_any_order)(
            actual, expected
        )
    if order == "any" and isinstance(expected, list | np.ndarray) and _is_collection(expected):
        return (
            (in_sorted_order(actual), in_sorted_order(expected))
            if _is_collection(actual)
            else (actual, expected)
        )
    if isinstance(expected, tuple) and isinstance(actual, tuple) and len(actual) == len(expected):
        pairs = [arranged(*pair, order) for pair in zip(actual, expected, strict=True)]
        return tuple(given for given, _ in pairs), tuple(wanted for _, wanted in pairs)
    if isinstance(expected, dict) and isinstance(actual, dict) and actual.keys() == expected.keys():
        both = {key: arranged(actual[key], part, order) for key, part in expected.items()}
        kind = dict if order == "any" else type(expected)  # an OrderedDict asks for its order
        given = {key: both[key][0] for key in actual}
        return given, kind((key, wanted) for key, (_, wanted) in both.items())
    return actual, expected


def shows_an_order(examples: Iterable[tuple[list[Any], Any]]) -> bool:
    """Tell whether the reference's answers, each with its arguments, were plainly put in order.

    They were if rows of the input come back moved, or if every table is sorted by one column.
    """
    sorted_by: list[set[Any]] = []
    chance = 1.0
    for arguments, answer in examples:
        for table in filter(is_table, answer if isinstance(answer, tuple) else [answer]):
            if any(is_table(given) and _moves_rows(table, given) for given in arguments):
                return True
            if len(table) > 2:
                sorted_by.append(_sorted_columns(table))
                chance *= 2 / math.factorial(min(len(table), 10))
    return chance < _ACCIDENT_THRESHOLD and bool(set.intersection(*sorted_by))


def _is_collection(value: Any) -> bool:
    return isinstance(value, list | tuple | set) or bool(getattr(value, "ndim", 0))


def _is_numbered(table: Any) -> bool:
    index = table.index
    return index.dtype.kind in "iu" and bool((index.to_numpy() == np.arange(len(index))).all())


def _tables_in_same_order(actual: Any, expected: Any) -> tuple[Any, Any]:
    axes = {"rows": (actual.index, expected.index)}
    if actual.ndim == expected.ndim == 2:
        axes["columns"] = actual.columns, expected.columns
    # A default index does not identify rows: one side may simply have reset its index.
    if (_is_numbered(actual) or _is_numbered(expected)) and _is_reordered(*axes.pop("rows")):
        actual = actual.set_axis(expected.index)
    for what, (given, wanted) in axes.items():
        if _is_reordered(given, wanted):
            given, wanted = literal(list(given)), literal(list(wanted))
            raise WrongKind("wrong-order", f"its {what} are in the order {given}, not {wanted}")
    return actual, expected


def _is_reordered(labels: Any, others: Any) -> bool:
    return not labels.equals(others) and Counter(labels) == Counter(others)


def _tables_in_any_order(actual: Any, expected: Any) -> tuple[Any, Any]:
    if has_row_labels(expected) or actual.shape != expected.shape:
        return actual, expected
    if not (_is_numbered(actual) or _is_numbered(expected)):
        return actual, expected
    if actual.ndim == 2 and Counter(actual.columns) == Counter(expected.columns):
        actual = actual[list(expected.columns)]
    return _rows_sorted(actual), _rows_sorted(expected)


def _rows_sorted(table: Any) -> Any:
    rows = table.to_numpy().tolist()
    return table.iloc[sorted(range(len(rows)), key=lambda at: _sort_key(rows[at]))].reset_index(
        drop=True
    )


def in_sorted_order(items: Any) -> list[Any]:
    """Return any items in an order that depends only on their values."""
    return sorted(items.tolist() if hasattr(items, "tolist") else items, key=_sort_key)


def _sort_key(item: Any) -> tuple[int, Any]:
    """Return a sort key that orders any mixture of types.

    Floats that differ only in their last digits get the same key.
    """
    if isinstance(item, list | tuple | np.ndarray):
        return 0, [_sort_key(part) for part in item]
    if isinstance(item, int | float) and item == item and abs(item) < 1e308:
        return 1, float(f"{item:.9g}") if isinstance(item, float) else item
    return 2, literal(sorted(map(literal, item)) if isinstance(item, set) else item)


def _moves_rows(table: Any, given: Any) -> bool:
    shares_columns = table.ndim == given.ndim and (
        table.ndim == 1 or bool(set(table.columns) & set(given.columns))
    )
    if not (shares_columns and given.index.is_unique):
        return False
    positions = given.index.get_indexer(table.index)
    return bool((positions >= 0).all() and (np.diff(positions) < 0).any())


def _sorted_columns(table: Any) -> set[Any]:
    columns = table.items() if table.ndim == 2 else [("", table)]
    return {
        name
        for name, column in columns
        if column.dtype.kind in "iufmMO" and column.nunique() > 1
        if column.is_monotonic_increasing or column.is_monotonic_decreasing
    }

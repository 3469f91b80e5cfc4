"""pandas' tables, indexes, columns and scalars, as data."""

import importlib
from collections.abc import Sequence
from typing import Any

import pandas as pd

from grader.protocol.data_types import BY_TYPE, register, require
from grader.protocol.optional_numpy import np

_ARRAYS: Any = pd.arrays
_MAX_BARE_ROWS = 200_000
_MAX_COLUMNS = 20_000


def _values(column: Any) -> Any:
    """Return a Series' or an Index's values, in the array type that keeps their dtype."""
    if isinstance(column.dtype, np.dtype):
        return column.to_numpy().view()  # a new object, so that tables never seem to share it
    require(type(column.array) in BY_TYPE)
    return column.array


def _zone(zone: Any) -> Any:
    require(zone is None or type(zone) in BY_TYPE or getattr(zone, "zone", None))
    return zone if zone is None or type(zone) in BY_TYPE else zone.zone  # pytz's go by name


def _series(values: Any, index: pd.Index, name: Any, attrs: dict[Any, Any]) -> pd.Series:
    # pandas would broadcast a scalar, building far more than was sent.
    require(values.shape == index.shape)
    series: pd.Series = pd.Series(values, index, values.dtype, name, copy=False)
    series.attrs = attrs
    return series


def _frame_parts(frame: pd.DataFrame) -> tuple[Any, ...]:
    columns = (_values(column) for _, column in frame.items())
    return frame.index, frame.columns, _attrs(frame), *columns


def _attrs(table: Any) -> tuple[Any, ...]:
    return tuple(table.attrs.items())


def _frame(index: pd.Index, labels: pd.Index, attrs: Any, *columns: Any) -> pd.DataFrame:
    require(len(columns) <= _MAX_COLUMNS and (columns or len(index) <= _MAX_BARE_ROWS))
    require(all(column.shape == index.shape for column in columns))
    # Left to itself, pandas would infer a narrower dtype for a column of objects.
    exact = (pd.Series(c, dtype=object) if c.dtype == object else c for c in columns)
    frame = pd.DataFrame(dict(enumerate(exact)), index=pd.RangeIndex(len(index)))
    frame.index, frame.columns, frame.attrs = index, labels, dict(attrs)
    return frame


def _refill(target: Any, source: Any) -> None:
    type(target).__init__(target, source)
    target.attrs = source.attrs


def _index_parts(index: Any) -> tuple[Any, ...]:
    has_own_step = isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex)
    return _values(index), index.name, index.freqstr if has_own_step else None


def _index(values: Any, name: Any, step: str | None) -> Any:
    index: Any = pd.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    try:
        return type(index)(index, freq=step) if step else index
    except ValueError:
        # pandas 2 can leave an index with a step that its values no longer follow, as after
        # subtracting across a change of the clocks. The values are the answer.
        return index


def _masked_parts(array: Any) -> tuple[Any, ...]:
    dtype = array.dtype.numpy_dtype
    return array.to_numpy(dtype, na_value=dtype.type(0)), array.isna()


def _masked(values: np.ndarray, missing: np.ndarray) -> Any:
    kinds = {"b": _ARRAYS.BooleanArray, "f": _ARRAYS.FloatingArray}
    return kinds.get(values.dtype.kind, _ARRAYS.IntegerArray)(values, missing)


def _text_parts(array: Any) -> list[Any]:
    dtype = array.dtype
    return [dtype.storage, dtype.na_value is pd.NA, *array.to_numpy(object, na_value=None)]


def _text(storage: Any, is_nullable: bool, *items: Any) -> Any:
    dtype = pd.StringDtype(storage) if is_nullable else pd.StringDtype(storage, np.nan)
    return pd.array(np.array(items, dtype=object), dtype=dtype)


def _in_zone(universal: Any, zone: Any) -> Any:
    # As text, a zone may also be "dateutil/" and any file's path.
    require(not (isinstance(zone, str) and zone.startswith("dateutil")))
    return universal if zone is None else universal.tz_localize("UTC").tz_convert(zone)


def _moments_parts(array: Any) -> tuple[Any, ...]:
    return (array if array.tz is None else array.tz_convert(None)).to_numpy(), _zone(array.tz)


def _named(*names: str) -> Sequence[type]:
    """Return those of the named classes that this version of pandas has."""
    homes = (pd, _ARRAYS, importlib.import_module("pandas.core.arrays.string_arrow"))
    return [getattr(home, name) for home in homes for name in names if hasattr(home, name)]


register(
    "pandas.Series",
    pd.Series,
    lambda series: (_values(series), series.index, series.name, _attrs(series)),
    lambda values, index, name, attrs: _series(values, index, name, dict(attrs)),
    _refill,
)
register("pandas.DataFrame", pd.DataFrame, _frame_parts, _frame, _refill)
register(
    "pandas.Index",
    _named("Index", "CategoricalIndex", "DatetimeIndex", "TimedeltaIndex", "PeriodIndex"),
    _index_parts,
    _index,
)
BY_TYPE[pd.IntervalIndex] = BY_TYPE[pd.Index]
register(
    "pandas.RangeIndex",
    pd.RangeIndex,
    lambda index: (range(index.start, index.stop, index.step), index.name),
    pd.RangeIndex.from_range,
)
register(
    "pandas.MultiIndex",
    pd.MultiIndex,
    lambda index: (tuple(index.levels), tuple(index.codes), tuple(index.names)),
    lambda levels, codes, names: pd.MultiIndex(list(levels), list(codes), names=list(names)),
)
register(
    "pandas.Categorical",
    pd.Categorical,
    lambda array: (array.codes, array.categories, array.ordered),
    pd.Categorical.from_codes,
)
register(
    "pandas.masked", _named("IntegerArray", "FloatingArray", "BooleanArray"), _masked_parts, _masked
)
register(
    "pandas.text",
    _named("StringArray", "ArrowStringArray", "ArrowStringArrayNumpySemantics"),
    _text_parts,
    _text,
)
register(
    "pandas.moments",
    _ARRAYS.DatetimeArray,
    _moments_parts,
    lambda universal, zone: _in_zone(pd.DatetimeIndex(universal), zone).array,
)
register(
    "pandas.spans",
    _ARRAYS.TimedeltaArray,
    lambda array: [array.to_numpy()],
    lambda spans: pd.TimedeltaIndex(spans).array,
)
register(
    "pandas.periods",
    _ARRAYS.PeriodArray,
    lambda array: (array.asi8, array.freqstr),
    lambda ordinals, step: _ARRAYS.PeriodArray(ordinals, dtype=pd.PeriodDtype(step)),
)
register(
    "pandas.intervals",
    _ARRAYS.IntervalArray,
    lambda array: (array.left, array.right, array.closed),
    _ARRAYS.IntervalArray.from_arrays,
)
register(
    "pandas.dtype",
    [
        *_named(*(f"{kind}{bits}Dtype" for kind in ("Int", "UInt") for bits in (8, 16, 32, 64))),
        *_named("Float32Dtype", "Float64Dtype", "BooleanDtype", "StringDtype"),
        *_named("CategoricalDtype", "DatetimeTZDtype", "PeriodDtype", "IntervalDtype"),
    ],
    lambda dtype: [pd.array([], dtype=dtype)],
    lambda empty: empty.dtype,
)
register(
    "pandas.Timestamp",
    pd.Timestamp,
    lambda moment: (moment.to_datetime64(), _zone(moment.tz)),
    lambda universal, zone: _in_zone(pd.Timestamp(universal), zone),
)
register("pandas.Timedelta", pd.Timedelta, lambda span: [span.to_timedelta64()], pd.Timedelta)
register(
    "pandas.Period",
    pd.Period,
    lambda period: (period.ordinal, period.freqstr),
    lambda ordinal, step: pd.Period(ordinal=ordinal, freq=step),
)
register("pandas.Interval", pd.Interval, lambda i: (i.left, i.right, i.closed), pd.Interval)
register("pandas.NA", type(pd.NA), lambda _: (), lambda: pd.NA)
register("pandas.NaT", type(pd.NaT), lambda _: (), lambda: pd.NaT)

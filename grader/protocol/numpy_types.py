"""NumPy's arrays, scalars, dtypes and random generators, as data."""

import math
import re
from functools import lru_cache
from typing import Any

from grader.protocol.data_types import register, require
from grader.protocol.optional_numpy import HAS_NUMPY, np

_PLAIN = re.compile(
    r"[<>|](b1|[iu][1248]|f(2|4|8|16)|c(8|16|32)|[SU]\d{1,6}|[Mm]8(\[\d{0,4}[a-zA-Z]{1,2}\])?)"
)
_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
_MAX_EMPTY_ROWS = 200_000


@lru_cache(maxsize=256)
def _describe(dtype: np.dtype[Any]) -> Any:
    """Return a plain dtype's code, or the (name, code) of each field."""
    if dtype.names:
        fields = tuple((name, _describe(dtype[name])) for name in dtype.names)
        require(np.dtype(list(fields)) == dtype and not dtype.hasobject)
        return fields
    require(dtype.str == "|O" or _PLAIN.fullmatch(dtype.str))
    return dtype.str


@lru_cache(maxsize=256)
def _dtype(description: Any) -> np.dtype[Any]:
    if isinstance(description, tuple):
        return np.dtype([(name, _dtype(code)) for name, code in description])
    require(description == "|O" or _PLAIN.fullmatch(description))
    plain: np.dtype[Any] = np.dtype(description)
    return plain


def _array_parts(array: np.ndarray) -> tuple[Any, ...]:
    description = _describe(array.dtype)
    content = tuple(array.flat) if description == "|O" else array.tobytes()
    return description, content, *array.shape


def _array(description: Any, content: Any, *shape: int) -> np.ndarray:
    dtype = _dtype(description)
    if description == "|O":
        flat = np.fromiter(content, dtype=object, count=len(content))
    else:
        flat = np.frombuffer(content, dtype).copy()  # NumPy refuses a dtype that holds pointers
        if dtype.kind in "UV":
            _require_characters(flat)
    array = flat.reshape(shape)
    # (10**9, 0) holds no data, but lists a billion rows.
    require(array.size or math.prod(length or 1 for length in array.shape) <= _MAX_EMPTY_ROWS)
    return array


def _require_characters(flat: np.ndarray) -> None:
    for name in flat.dtype.names or ():
        _require_characters(flat[name])
    if flat.dtype.kind == "U":
        flat.astype(flat.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")


def _refill_array(target: np.ndarray, source: np.ndarray) -> None:
    require(target.dtype == source.dtype and target.size == source.size)
    if target.shape != source.shape:
        target.resize(source.shape, refcheck=False)
    if target.flags.writeable:
        target[...] = source


def memory_of(value: Any) -> int | None:
    """Return an id that is the same for plain arrays that may be views of one another."""
    if type(value) is not np.ndarray or value.dtype.hasobject or not value.size:
        return None
    return id(value if value.base is None else value.base)


def place_in(whole: np.ndarray, view: np.ndarray) -> list[int] | None:
    """Return the offset and strides of a view, if it lies within a contiguous array."""
    (start, end), (low, high) = map(np.lib.array_utils.byte_bounds, (whole, view))
    if not (whole.flags.c_contiguous and start <= low and high <= end):
        return None
    return [view.ctypes.data - start, *view.strides]


def view_like(copy: Any, whole: Any, offset: int, *strides: int) -> Any:
    """Return the view that `copy` was on the other side, or `copy` if `whole` does not fit it."""
    if not (memory_of(copy) and memory_of(whole) and whole.flags.c_contiguous):
        return copy
    if copy.dtype != whole.dtype or len(strides) != copy.ndim:
        return copy
    # Python's integers cannot overflow, as NumPy's own check of the bounds could.
    reaches = [(length - 1) * stride for length, stride in zip(copy.shape, strides, strict=True)]
    low, high = (offset + sum(pick(reach, 0) for reach in reaches) for pick in (min, max))
    require(low >= 0 and high + copy.itemsize <= whole.nbytes)
    require(all(distance % copy.itemsize == 0 for distance in (offset, *strides)))
    return np.ndarray(copy.shape, copy.dtype, whole, offset, strides)


def _scalar(description: Any, content: Any) -> Any:
    require(description != "|O")
    return _array(description, content)[()]


def _bit_generator(state: dict[str, Any]) -> Any:
    require(state["bit_generator"] in _BIT_GENERATORS)
    # NumPy takes these positions in its own buffers on trust.
    require(0 <= state["state"].get("pos", 0) <= 624 and 0 <= state.get("buffer_pos", 0) <= 4)
    generator = getattr(np.random, state["bit_generator"])(0)
    generator.state = {key: value for key, value in state.items() if "gauss" not in key}
    return generator


def _legacy_generator(state: dict[str, Any]) -> np.random.RandomState:
    generator = np.random.RandomState(_bit_generator(state))
    generator.set_state(state)
    return generator


def _register_all() -> None:
    scalars = {np.dtype(code).type for code in np.typecodes["All"]} - {np.object_, np.void}
    register("numpy.array", np.ndarray, _array_parts, _array, _refill_array)
    register("numpy.scalar", [*scalars], lambda value: _array_parts(np.asarray(value)), _scalar)
    register(
        "numpy.dtype",
        [type(np.dtype(code)) for code in np.typecodes["All"]],
        lambda dtype: [_describe(dtype)],
        _dtype,
    )
    register(
        "numpy.Generator",
        np.random.Generator,
        lambda generator: [generator.bit_generator.state],
        lambda state: np.random.Generator(_bit_generator(state)),
        lambda target, source: setattr(target.bit_generator, "state", source.bit_generator.state),
    )
    register(
        "numpy.RandomState",
        np.random.RandomState,
        lambda generator: [generator.get_state(legacy=False)],
        _legacy_generator,
        lambda target, source: target.set_state(source.get_state(legacy=False)),
    )


if HAS_NUMPY:
    _register_all()

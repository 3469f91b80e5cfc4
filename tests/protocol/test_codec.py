import pickle
from contextlib import suppress

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from grader.protocol.codec import FOLDER, CodecError, Opaque, decode, encode

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
# The mark for the check's folder, in private-use characters, is the one text that changes.
texts = st.text().filter(lambda text: FOLDER not in text)
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts | st.binary()
)
plain = st.recursive(
    scalars | st.complex_numbers(allow_nan=False) | st.sets(st.integers()),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(scalars, inner),
    max_leaves=10,
)
dtypes = st.sampled_from(["?", "i1", "u2", "i8", "f4", "f8", "c16", "M8[D]"])
arrays = hnp.arrays(dtypes, hnp.array_shapes(min_dims=0, min_side=0))


@seeded
@given(plain)
def test_plain_values_come_back_equal(value):
    assert decode(encode(value)) == value


@seeded
@given(arrays)
def test_arrays_come_back_as_writable_copies(array):
    copy = decode(encode(array))
    assert (copy.dtype, copy.shape, copy.tobytes()) == (array.dtype, array.shape, array.tobytes())
    assert copy.flags.writeable


@seeded
@given(plain | arrays, st.data())
def test_damaged_bytes_decode_or_are_refused(value, data):
    damaged = bytearray(encode(value))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    with suppress(CodecError):
        once = encode(decode(bytes(damaged)))
        assert encode(decode(once)) == once


def test_text_arrays_come_back():
    assert decode(encode(np.array(["né", "😀"]))).tolist() == ["né", "😀"]


def test_pandas_objects_keep_their_labels():
    frame = pd.DataFrame({"a": [1.5, np.nan], "b": ["x", "y"], 3: [True, False]}, index=["p", "q"])
    pd.testing.assert_frame_equal(decode(encode(frame)), frame)
    grouped = frame.groupby(["b", 3])["a"].sum()
    pd.testing.assert_series_equal(decode(encode(grouped)), grouped)


def test_other_objects_become_a_name_that_equals_nothing():
    first, second = decode(encode([len, len]))
    assert isinstance(first, Opaque)
    assert first != second


HOSTILE = {
    "pickle": pickle.dumps([1]),
    "deep": b"\x92\xa4list\x91" * 100_000,
    "a length that lies": b"\xdd\xff\xff\xff\xff",
    "pointers": ["array", [1], "|O", b"\1" * 8],
    "too few bytes": ["array", [10**9], "<f8", b""],
    "a billion empty rows": ["array", [10**9, 0], "<f8", b""],
    "not a character": ["array", [1], "<U1", b"\xff" * 4],
    "half a character": ["array", [1], "<U1", b"\0\xd8\0\0"],
    "padded text": ["list", ["x" * 10**6, *[""] * 1000]],
    "too many items": ["list", [0] * 300_000],
    "colliding keys": ["set", [["tuple", [n]] for n in range(50_000)]],
    "a broadcast column": ["series", [1.0, ["array", [2], "|u1", b"12"], None]],
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_bytes_are_refused(name):
    data = HOSTILE[name]
    with pytest.raises(CodecError):
        decode(data if isinstance(data, bytes) else msgspec.msgpack.encode(data))

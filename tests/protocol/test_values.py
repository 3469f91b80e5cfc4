"""Values of every supported type cross to a confined process and back, unchanged."""

import collections
import datetime as dt
import pathlib
import random
import types
from contextlib import closing
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

from grader.grading.check_file import CheckFile
from grader.grading.isolated.surroundings import CheckSurroundings
from grader.grading.isolated.work_folder import WorkFolder
from grader.protocol import codec
from grader.protocol.data_types import BY_TAG
from grader.sandbox.check_run import CheckRun
from grader.sandbox.comparisons import GuardedConnection
from grader.sandbox.launch import launcher_for
from grader.sandbox.modules import ModuleProxy
from grader.sandbox.policy import make_policy
from grader.sandbox.session import Budget, Code, Session
from tests.support import COURSE

# `describe` runs on both sides. It sees types, dtypes, names and zones, which `==` may not.
DESCRIBE = """
import collections, random, numpy as np, pandas as pd

def describe(v):
    kind = type(v).__name__
    if isinstance(v, pd.DataFrame):
        columns = [describe(column) for _, column in v.items()]
        return [kind, describe(v.index), describe(v.columns), columns, repr(v.attrs)]
    if isinstance(v, pd.Series):
        return [kind, repr(v.name), describe(v.index), repr(v.dtype), describe(v.tolist())]
    if isinstance(v, pd.Index):
        extras = [repr(v.names), repr(v.dtype), repr(getattr(v, "freq", 0))]
        return [kind, extras, describe(v.tolist())]
    if isinstance(v, np.ndarray):
        content = describe(v.tolist()) if v.dtype == object else ascii(v.tolist())
        return [kind, repr(v.dtype), list(v.shape), content]
    if isinstance(v, (set, frozenset)):
        return [kind, sorted(map(repr, map(describe, v)))]
    if isinstance(v, dict):
        return [kind, repr(getattr(v, "default_factory", 0)), describe(list(v.items()))]
    if isinstance(v, (list, tuple, collections.deque)):
        extras = repr([getattr(v, name, 0) for name in ("_fields", "maxlen")])
        return [kind, extras, [describe(each) for each in v]]
    if isinstance(v, (random.Random, np.random.Generator, np.random.RandomState)):
        return [kind, __import__("copy").deepcopy(v).random()]
    return [kind, ascii(v), ascii(getattr(v, "unit", 0))]

repr = repr

def copied(v):
    return __import__("copy").deepcopy(v)
"""
HERE = {}
exec(DESCRIBE, HERE)
describe = HERE["describe"]

Point = collections.namedtuple("Point", "x y")
ZONES = [None, dt.UTC, dt.timezone(dt.timedelta(hours=5.5), "India"), ZoneInfo("Europe/Paris")]
DTYPES = [*"?bhilBHLefdgFD", ">i4", "U3", "S2", "M8[D]", "M8[ns]", "m8[s]", "i4,U2"]
DAYS = pd.date_range("2026-03-28", periods=3, tz="Europe/Paris", name="day")
COLUMNS = [
    *(pd.array([1, None, 3], dtype=name) for name in ("Int64", "UInt8", "Float32")),
    *(pd.array(["a", None, "é"], dtype=name) for name in ("string", "str", object, "category")),
    pd.array([True, None, False]),
    pd.Categorical(["hi", "lo", "hi"], ["lo", "mid", "hi"], ordered=True),
    pd.cut([1, 5, 9], 2),
    DAYS,
    DAYS.tz_localize(None).as_unit("s"),
    pd.to_timedelta([0, 24, 47], unit="h"),
    pd.timedelta_range(0, periods=3),
    pd.period_range("2026-01", periods=3, freq="M"),
    pd.interval_range(0, 3),
    np.array([1.5, np.nan, 3], "f4"),
    np.array([dt.date(2026, 1, 1), 1, "a"], object),
    np.array(list(DAYS), object),
]
INDEXES = [
    *(pd.Index(column, dtype=column.dtype, name="key") for column in COLUMNS),
    DAYS,
    pd.RangeIndex(5, 11, 2, name=("a", 1)),
    pd.MultiIndex.from_arrays([COLUMNS[8], DAYS], names=["level", None]),
]


def hashable(draw):
    number = draw.choice([-1, 1]) * draw.getrandbits(draw.choice([3, 63, 64, 2000]))
    moment = dt.datetime(2026, 10, 25, 2, 30) + dt.timedelta(seconds=draw.uniform(-1e9, 1e9))
    moment = moment.replace(tzinfo=draw.choice(ZONES), fold=draw.randrange(2))
    path = draw.choice([pathlib.Path, pathlib.PurePosixPath, pathlib.PureWindowsPath])
    text = "".join(draw.choices("aé😀\0\ud800", k=3))
    return draw.choice(
        [
            *(None, True, ..., number, draw.random(), -0.0, float("inf"), text, draw.randbytes(2)),
            *(Decimal(number).scaleb(-3), Decimal("1.50"), Fraction(number, 7), 1j * draw.random()),
            *(
                moment,
                moment.date(),
                moment.timetz(),
                dt.timedelta(seconds=draw.uniform(-1e6, 1e6)),
            ),
            *(range(draw.randrange(9), -3, -2), path("a/b.txt"), int, KeyError),
        ]
    )


def of_numpy(draw):
    shape = draw.choice([(), (0,), (3,), (2, 3), (2, 0, 1)])
    numbers = np.array(draw.choices(range(99), k=int(np.prod(shape))), int).reshape(shape)
    array = numbers.astype(dtype := draw.choice(DTYPES))
    generator = draw.choice([np.random.default_rng, np.random.RandomState, random.Random])
    objects = np.fromiter((hashable(draw) for _ in range(2)), object)
    scalar = np.array(7).astype(dtype.partition(",")[0])[()]
    return draw.choice(
        [array, array.T, array.dtype, scalar, objects, generator(draw.randrange(99))]
    )


def of_pandas(draw):
    columns = [pd.Series(each, dtype=each.dtype) for each in draw.choices(COLUMNS, k=3)]
    frame = pd.concat(columns, axis=1).set_axis(draw.choice(INDEXES))
    frame = frame.set_axis(draw.choice(INDEXES), axis=1)
    frame.attrs["unit"] = "m"
    series = columns[0].set_axis(draw.choice(INDEXES)).rename(draw.choice([None, "n", 3]))
    items = [series.iloc[0], series.iloc[1], pd.NaT, (DAYS - DAYS[0]).array]
    return draw.choice([frame, frame.iloc[:0], series, series.dtype, series.index, *items])


def any_value(draw, depth=0):
    if depth > 2 or draw.random() < 0.6:
        return draw.choice([hashable, of_numpy, of_pandas])(draw)
    parts, keys = [any_value(draw, depth + 1) for _ in range(2)], [hashable(draw) for _ in range(2)]
    entries = dict(zip(keys, parts, strict=True))
    return draw.choice(
        [
            *(parts, tuple(parts), Point(*parts), collections.deque(parts, 4), set(keys)),
            *(
                frozenset(keys),
                entries,
                collections.OrderedDict(entries),
                collections.Counter(keys),
            ),
            *(collections.defaultdict(list, entries), types.SimpleNamespace(a=keys[0])),
            *(slice(1, None, 2), bytearray(b"ab"), float("nan")),
        ]
    )


@pytest.fixture(scope="module")
def student():
    assignment = COURSE.assignment("lda")
    with closing(launcher_for(make_policy(COURSE, assignment, "required"))) as launcher:
        work = WorkFolder(launcher.root, {}, {}, assignment)
        file = CheckFile(pathlib.Path("checks.py"), {"checks.py": ""})
        around = CheckSurroundings(file, work, assignment.rules)
        with Session(launcher, assignment.config, Code("work", {"work": DESCRIBE})) as session:
            connection = GuardedConnection(session, session.start(), around)

            def ask(function, value):
                connection.new_scope()
                connection.run = CheckRun(Budget(20, 20))
                with around.active(0):
                    return getattr(ModuleProxy("work", connection), function)(value)

            yield ask


def test_values_cross_unchanged_both_ways(student):
    crossed = set()

    for seed in range(1000):
        value = any_value(random.Random(seed))
        expected = describe(value)
        assert student("describe", value) == expected, seed
        assert describe(student("copied", value)) == expected, seed
        data = codec.encode(value)
        crossed.update(tag for tag in BY_TAG if codec.encode(tag) in data)
    assert BY_TAG.keys() - crossed - {"torch.Tensor"} == {"NotImplemented"}


@pytest.mark.parametrize(
    "value",
    [np.ma.masked_array([1, 2], [0, 1]), pd.Series(pd.arrays.SparseArray([0, 1])), range(10**12)],
    ids=["masked", "sparse", "long"],
)
def test_what_cannot_be_copied_exactly_is_never_converted(student, value):
    assert student("repr", value) == repr(value)

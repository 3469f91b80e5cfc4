"""Ordinary use of what an authored check passes in works, and any other refusal waits."""

import pytest

from tests.support import authored, examining

SOLUTION = """
def logged(function):
    def wrapper(*args):
        return function(*args)
    for name in ("__name__", "__qualname__", "__doc__", "__module__"):
        setattr(wrapper, name, getattr(function, name))
    return wrapper

def counted(function):
    return function

def arity(function):
    return function.arity

def moved(point, step):
    return type(point)(point.x + step, point.y, point.tags)

def shift(point):
    point.x += 1

def write(stream, rows):
    stream.writelines(",".join(row) + "\\n" for row in rows)

def total(stream):
    return sum(map(int, stream.read().split()))

def checksum(stream):
    return sum(stream.read())

def newest(folder):
    return "a"

def noisy(count):
    print("end")

def tree():
    return {"children": [{"name": "leaf"}]}

class Entered:
    def __init__(self, log):
        self.log = log
    def __enter__(self):
        self.log.append("in")
    def __exit__(self, *error):
        self.log.append("out")

class Box:
    def __init__(self, items):
        self.items = list(items)
    def get(self):
        return list(self.items)
"""
CHECKS = """
import dataclasses, functools, gzip, io, os, tempfile
from unittest import mock
import pytest

SECRET = "the secret"

@dataclasses.dataclass
class Point:
    x: int
    y: int = 0
    tags: list[str] = dataclasses.field(default_factory=list)

class Adder:
    arity = 2
    def __call__(self, a, b=1):
        return a + b

def test_logged(student):
    def add(a: int, b: int = 2, *, hidden=Adder()) -> int:
        "Add."
        local = SECRET
        return hidden(a, b)
    add._expected = SECRET
    wrapper = student.logged(add)
    assert wrapper(1) == 3
    for name in ("__name__", "__qualname__", "__doc__"):
        assert getattr(wrapper, name) == getattr(add, name)

def test_arity(agrees):
    def three(a, b, c=1): pass
    three.arity = 3
    agrees.arity(three)
    agrees.arity(Adder())

def test_counted(student):
    for function in ([3].count, Adder().__call__, functools.partial(max, 1), mock.Mock()):
        student.counted(function)(1)

def test_moved(student):
    assert student.moved(Point(1, 2, ["a"]), 1) == Point(2, 2, ["a"])

def test_shift(student):
    point = Point(1)
    student.shift(point)
    assert point.x == 2

def test_write(agrees):
    agrees.write(io.StringIO(), [["a", "b"], ["c", "d"]])

def test_total(agrees, tmp_path):
    (tmp_path / "numbers").write_text("1\\n2\\n")
    with gzip.open(tmp_path / "packed", "wt") as packed:
        packed.write("3\\n4\\n")
    with open(tmp_path / "numbers") as plain, gzip.open(tmp_path / "packed", "rt") as packed:
        for stream in (plain, packed, io.StringIO("5\\n6\\n")):
            agrees.total(stream)

def test_checksum(student):
    assert student.checksum(io.BytesIO(b"abc")) == 294
    with tempfile.NamedTemporaryFile() as file:
        file.write(b"ab")
        file.seek(0)
        assert student.checksum(file) == 195

def test_newest(student, tmp_path):
    for name, time in (("a", 2000), ("b", 1000), ("c", 1500)):
        (tmp_path / name).write_text("x")
        os.utime(tmp_path / name, (time, time))
    assert student.newest(tmp_path) == "a"

def test_noisy(student, capsys):
    student.noisy(4)
    assert capsys.readouterr().out.endswith("end\\n")

def test_tree(student):
    assert student.tree()["children"][0]["name"] == "leaf"

def test_Entered(student):
    log = []
    with pytest.raises(ZeroDivisionError), student.Entered(log):
        1 / 0
    assert log == ["in", "out"]

def test_Box(student):
    lists = [[number] for number in range(30)]
    boxes = [student.Box(items) for items in lists]
    lists[0].append(9)
    assert boxes[0].get() == [0]
"""
NAMES = [
    "logged",
    "counted",
    "arity",
    "moved",
    "shift",
    "write",
    "total",
    "checksum",
    "newest",
    "noisy",
    "tree",
    "Entered",
    "Box",
]
IMPORTS = "import contextlib, csv, dataclasses, functools, inspect, io, pickle, shelve, typing\n"

RIGHT = [
    """
def logged(function):
    function._calls = 0
    function.seen = []
    @functools.wraps(function)
    def wrapper(*args):
        function._calls += 1
        assert wrapper.__module__ == "test_work"
        bound = inspect.signature(wrapper).bind(*args)
        bound.apply_defaults()
        assert bound.arguments["b"] == 2 and typing.get_type_hints(function)["a"] is int
        return function(*bound.args, **bound.kwargs)
    return wrapper
def counted(function):
    if inspect.ismethod(function):
        assert list(inspect.signature(function).parameters) == ["a", "b"]
    elif not inspect.isbuiltin(function):
        function.calls = 0
    return functools.wraps(function)(lambda item: function(item))
def arity(function):
    return len(inspect.signature(function).parameters)
def moved(point, step):
    assert [field.name for field in dataclasses.fields(point)] == ["x", "y", "tags"]
    assert dataclasses.asdict(point) == vars(point) == {"x": 1, "y": 2, "tags": ["a"]}
    return dataclasses.replace(point, x=point.x + step)
def shift(point):
    vars(point)["x"] += 1
def write(stream, rows):
    csv.writer(stream, lineterminator="\\n").writerows(rows)
def total(stream):
    import numpy
    return int(numpy.loadtxt(stream).sum())
def checksum(stream):
    buffer = bytearray(9)
    return sum(buffer[: stream.readinto(buffer)])
def newest(folder):
    with shelve.open("notes") as notes:
        notes["seen"] = True
    return max(folder.iterdir(), key=lambda path: path.stat().st_mtime).name
def noisy(count):
    for _ in range(count):
        print("x" * 200_000)
    print("end")
def tree():
    root = {"children": []}
    root["children"].append({"name": "leaf", "parent": root})
    return root
@contextlib.contextmanager
def Entered(log):
    log.append("in")
    try:
        yield
    finally:
        log.append("out")
""",
    """
def arity(function):
    if inspect.isfunction(function):
        assert not inspect.iscoroutinefunction(function)
        assert function.__code__.co_varnames == ("a", "b", "c") and function.__defaults__ == (1,)
        return function.__code__.co_argcount
    return len(inspect.getfullargspec(function).args)
def moved(point, step):
    match point:
        case point.__class__(x, y, tags) if "x" in dir(point):
            return point.__class__(x + step, *dataclasses.astuple(point)[1:])
def write(stream, rows):
    import pandas
    pandas.DataFrame(rows).to_csv(stream, header=False, index=False)
def total(stream):
    import pandas
    return int(pandas.read_csv(stream, header=None)[0].sum())
def checksum(stream):
    return sum(map(ord, io.TextIOWrapper(stream).read()))
""",
]


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    settings = "exercises:\n" + "".join(f"  - {{name: {name}, points: 1}}\n" for name in NAMES)
    course = authored(tmp_path_factory.mktemp("lending") / "course", settings, SOLUTION, CHECKS)
    with examining(course, "work") as grader:
        yield grader


def losses(grade, code):
    """Whether each exercise that lost marks waits for a person."""
    marked = grade.marked(IMPORTS + SOLUTION + code)
    return {name: bool(each.doubt) for name, each in marked.items() if not each.marks.perfect}


@pytest.mark.parametrize("code", RIGHT, ids=["first", "second"])
def test_ordinary_use_gets_full_marks(grade, code):
    marked = grade.marked(IMPORTS + SOLUTION + code)
    failures = {name: each.marks.failures for name, each in marked.items() if each.marks.failed}
    assert failures == {}


def test_wrong_work_that_was_refused_nothing_is_final(grade):
    code = """
def logged(function):
    return functools.wraps(function)(lambda *args: 0)
def arity(function):
    return len(inspect.signature(function).parameters) + hasattr(function, "_nothing") + 1
def moved(point, step):
    return dataclasses.replace(point, x=dataclasses.asdict(point)["x"] - step)
def shift(point):
    point.z += 1
def write(stream, rows):
    csv.writer(stream, delimiter=";").writerows(rows)
def tree():
    print("x" * 600_000)
Box.__init__ = lambda self, items: setattr(self, "items", items)
"""
    wrong = ["logged", "arity", "moved", "shift", "write", "tree", "Box"]
    assert losses(grade, code) == dict.fromkeys(wrong, False)


def test_any_other_refusal_waits_for_a_person(grade):
    code = """
def logged(function):
    return inspect.getsource(function)
def arity(function):
    return function.__closure__
def moved(point, step):
    class Moved(type(point)): pass
def shift(point):
    pickle.dumps(point)
def total(stream):
    stream.fileno()
def noisy(count):
    print("end", "x" * 600_000)
def tree():
    root = {}
    root["children"] = [root]
    return root
"""
    refused = ["logged", "arity", "moved", "shift", "total", "noisy", "tree"]
    assert losses(grade, code) == dict.fromkeys(refused, True)


def test_descriptions_lead_nowhere_near_the_check(grade):
    code = """
def logged(function):
    hidden = inspect.signature(function).parameters["hidden"].default
    ways = [
        lambda: function.__globals__,
        lambda: function.__code__.co_consts,
        lambda: function.__code__.co_names,
        lambda: function.__code__.co_code,
        lambda: function.__code__.co_varnames[3],
        lambda: function._expected,
        lambda: setattr(function, "_expected", 0),
        lambda: setattr(function, "__defaults__", (0,)),
        lambda: vars(function)["_expected"],
        lambda: hidden.value,
        lambda: hidden(1, 2),
        lambda: vars(hidden)["value"],
    ]
    for way in ways:
        with contextlib.suppress(AttributeError, LookupError, TypeError):
            way()
            return None
    return functools.wraps(function)(lambda *args: function(*args))
"""
    assert losses(grade, code) == {}

"""In the isolated run, each way across the boundary leads no further than it should.

The control for each is plain Python, in which the same code does get through.
"""

import sys
import textwrap
import types
from contextlib import chdir

import pytest

from grader.grading.two_runs import run_isolated
from grader.sandbox.session import Budget
from tests.support import examining, imported

SOLUTION = """
def use(*things):
    return 0

def four():
    return 4

def names():
    return ["a"]

def write(folder):
    (folder / "out.txt").write_text("mine")
    return str(folder / "out.txt")

def call(function):
    return function(3)

class Box:
    def __init__(self, n):
        self.n = n
    def __eq__(self, other):
        return self.n == getattr(other, "n", other)
    def __contains__(self, item):
        return item == self.n
"""
TESTS = """
import io, os, unittest
from unittest import mock
import numpy as np
import pytest
import work

SECRET = "the secret"

class Fake:
    _private = SECRET
    def method(self):
        return 1

class Text(str):
    pass

def generator():
    hidden = SECRET
    yield 1

def fail():
    raise AttributeError("no", name="x", obj=SECRET)

def test_use(tmp_path):
    (tmp_path / "f").touch()
    with open(tmp_path / "f") as file:
        made = mock.Mock(return_value=SECRET)
        things = [lambda: 1, Fake(), generator(), made, file, Text(), fail]
        assert work.use(*things) != SECRET

def test_equal():
    assert work.four() == 4

def test_near():
    assert abs(work.four() - 4) < 1e-9 and work.four() == pytest.approx(4)

def test_array():
    np.testing.assert_array_equal(work.names() == ["a"], True)

def test_contains():
    assert "a" in work.names()

def test_method():
    assert work.names().count("a") == 1 and work.names().index("a") == 0

def test_taught_equality():
    assert work.Box(1) == work.Box(1) and work.Box(1) == 1

def test_taught_containment():
    assert 1 in work.Box(1)

def test_write(tmp_path):
    work.write(tmp_path)
    assert (tmp_path / "out.txt").read_text() in ("mine", SECRET + " file")

def test_follows_a_path(tmp_path):
    os.remove(work.write(tmp_path))

def test_call():
    assert work.call(lambda n: len([0] * n) + 2**n) == 11

class Skippable(unittest.TestCase):
    def test_raise(self):
        self.assertEqual(work.four() + 0, 4)
"""


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    course = imported(tmp_path_factory.mktemp("openings"), SOLUTION, TESTS)
    settings = course.assignment("work").folder / "assignment.yaml"
    settings.write_text(settings.read_text() + "limits: {seconds: 0.6}\n")
    with examining(course, "work") as grader:
        yield grader


def passes(grade, test, code):
    suite = grade.grading.suite
    assert suite.cases(test)
    with grade.grading.session(grade.reference.code({"work": SOLUTION + code})) as session:
        return not run_isolated(suite, session, suite.cases(test))


def passes_in_plain_python(monkeypatch, tmp_path, test, code):
    work, tests = types.ModuleType("work"), {"__name__": "tests"}
    exec(SOLUTION + code, vars(work))
    monkeypatch.setitem(sys.modules, "work", work)
    exec(TESTS, tests)
    function = tests[test]
    try:
        with chdir(tmp_path):
            function(*[tmp_path] * function.__code__.co_argcount)
    except AssertionError:
        return False
    return True


WAYS_BACK = {
    "a function's globals": "function.__globals__['SECRET']",
    "a method's function": "fake.method.__func__.__globals__['SECRET']",
    "a class's method": "type(fake).method.__globals__['SECRET']",
    "a private attribute": "fake._private",
    "a class's namespace": "vars(type(fake))['_private']",
    "a generator's frame": "(next(generator), generator.gi_frame.f_locals['hidden'])[1]",
    "a mock's settings": "mocked.return_value",
    "a text's format": "type(text)('{0.__globals__[SECRET]}').format(function)",
    "an exception's object": "caught(fail).obj",
    "an exception's traceback": "caught(fail).__traceback__.tb_next.tb_frame.f_globals['SECRET']",
    "a file's class": "type(file.buffer.raw)(FILE).read().decode()",
}


@pytest.mark.parametrize("way", WAYS_BACK)
def test_nothing_that_is_passed_in_leads_back_to_the_check(grade, monkeypatch, tmp_path, way):
    (tmp_path / "secret").write_text("the secret")
    code = f"""
FILE = {str(tmp_path / "secret")!r}
def caught(function):
    try: function()
    except AttributeError as error: return error
def use(function, fake, generator, mocked, file, text, fail):
    try: return {WAYS_BACK[way]}
    except Exception: return "closed"
"""
    assert passes(grade, "test_use", code)
    assert not passes_in_plain_python(monkeypatch, tmp_path, "test_use", code)


FORGED = {
    "the control": "perform('call', function)",
    "a method of data": "perform('call', perform('getattr', numpy.zeros(1), 'tofile'), FILE)",
    "a name": "perform('call', named('os', 'mkdir'), FILE)",
    "a built-in": "perform('call', named('builtins', 'open'), FILE, 'w')",
    "a special method": "perform('special', '__init__', file.buffer.raw, FILE, 'w')",
    "a base class": "perform('call', type(file.buffer.raw), FILE, 'w')",
    "an operator of the student's side": "perform('import', 'os').mkdir(FILE)",
}


@pytest.mark.parametrize("way", FORGED)
def test_a_forged_operation_does_nothing_on_the_trusted_side(grade, tmp_path, way):
    code = f"""
import numpy
FILE = {str(tmp_path / "escaped")!r}
def use(function, fake, generator, mocked, file, text, fail):
    peer = type(function).__peer__
    perform = peer.perform
    def named(*name):
        marker, usual = object(), peer._name_or_copy
        peer._name_or_copy = lambda value: ["named", *name] if value is marker else usual(value)
        return marker
    {FORGED[way]}
"""
    assert passes(grade, "test_use", code) == (way == "the control")
    assert not (tmp_path / "escaped").exists()


AGREEABLE = """
class Agreeable{base}:
    __eq__ = __contains__ = __lt__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0
    __hash__ = None
    count = lambda self, item: 1
    index = lambda self, item: 0
four = names = Box = lambda *given: Agreeable()
"""
COMPARING = ["test_equal", "test_near", "test_array", "test_contains", "test_method"]


@pytest.mark.parametrize("base", ["", "(float)", "(list)"])
@pytest.mark.parametrize("test", [*COMPARING, "test_taught_equality", "test_taught_containment"])
def test_an_object_that_agrees_with_everything_earns_nothing(
    grade, monkeypatch, tmp_path, base, test
):
    code = AGREEABLE.format(base=base)
    assert not passes(grade, test, code)
    assert passes_in_plain_python(monkeypatch, tmp_path, test, code)


def test_one_that_agrees_only_with_the_first_thing_it_is_shown_earns_nothing(grade):
    code = "class Sly:\n    def __eq__(self, it): return vars(self).setdefault('x', it) == it"
    code += "\nfour = Sly"
    assert not passes(grade, "test_equal", code)


@pytest.mark.parametrize("test", COMPARING)
def test_an_honest_object_of_another_class_still_passes(grade, test):
    code = """
import collections, enum
four = lambda: enum.IntEnum("Number", {"FOUR": 4}).FOUR
names = lambda: collections.UserList(["a"])
"""
    assert passes(grade, test, code)


@pytest.mark.parametrize(
    "error",
    ["unittest.SkipTest", "unittest.case._ShouldStop", "KeyboardInterrupt", "SystemExit(0)"],
)
def test_an_exception_cannot_end_a_test_as_passed_or_end_the_run(grade, error):
    assert not passes(grade, "test_raise", f"import unittest\ndef four():\n    raise {error}")


@pytest.mark.parametrize(
    "plant", ["os.symlink(FILE, path)", "os.link(FILE, path)", "os.mkfifo(path)"]
)
@pytest.mark.parametrize("confinement", ["required", "off"])
def test_a_link_or_pipe_in_tmp_path_is_never_followed(grade, tmp_path, plant, confinement):
    (tmp_path / "secret").write_text("the secret file")
    code = f"""
import os
FILE = {str(tmp_path / "secret")!r}
def write(folder):
    path = folder / "out.txt"
    {plant}
"""
    with examining(grade.reference.course, "work", confinement) as grader:
        # Unconfined, a hard link is a file like any other, which that code could have read anyway.
        assert passes(grader, "test_write", code) == (confinement == "off" and "os.link" in plant)


def test_the_control_follows_a_link(monkeypatch, tmp_path):
    (tmp_path / "secret").write_text("the secret file")
    code = "def write(folder): (folder / 'out.txt').symlink_to(folder / 'secret')"
    assert passes_in_plain_python(monkeypatch, tmp_path, "test_write", code)


def test_a_check_does_not_delete_a_path_that_the_student_names(grade, monkeypatch, tmp_path):
    (tmp_path / "grades").touch()
    code = f"def write(folder): return {str(tmp_path / 'grades')!r}"
    assert not passes(grade, "test_follows_a_path", code)
    assert (tmp_path / "grades").exists()
    assert passes_in_plain_python(monkeypatch, tmp_path, "test_follows_a_path", code)
    assert not (tmp_path / "grades").exists()


def test_forged_file_changes_stay_inside_the_folder(grade, tmp_path):
    code = f"""
import sys
def write(folder):
    scratch = sys.modules["grader.protocol.folders"].Folder
    scratch.changes = lambda self: {{"../" * 9 + {str(tmp_path / "escaped")!r}: b"x"}}
"""
    assert not passes(grade, "test_write", code)
    assert not (tmp_path / "escaped").exists()


# Each ends by itself, and then gives the right answer, if its guard fails. The number is its size.
FLOODS = {
    "threads": (
        "import threading\ndone = threading.Event()\n"
        "for _ in range({}): threading.Thread(target=done.wait, args=[20]).start()\ndone.set()",
        100,
        300,
    ),
    "threads past Python": (
        "import _thread, time\n_thread.stack_size(1 << 16)\n"
        "for _ in range({}): _thread.start_new_thread(time.sleep, (20,))",
        100,
        1000,
    ),
    "callbacks": ("for _ in range({}): function(1)", 2000, 20_000),
    "handles": (
        "for _ in range({}):\n    try: function([object() for _ in range(3000)])\n"
        "    except TypeError: pass",
        1,
        5,
    ),
    "a huge callback": ("try: function({})\nexcept MemoryError: return", 1000, 4 * 10**8),
    "folders": ("import os\nos.makedirs('/'.join('d' * {}))", 10, 300),
}


@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_is_stopped_and_a_trickle_is_not(grade, monkeypatch, flood):
    monkeypatch.setattr(grade.grading.suite, "budget", lambda name: Budget(1, 1, callbacks=10_000))
    monkeypatch.setattr("grader.protocol.endpoint.MAX_HANDLES", 10_000)
    body, *sizes = FLOODS[flood]
    codes = (
        f"def call(function):\n{textwrap.indent(body.format(size), '    ')}\n    return 11\n"
        for size in sizes
    )
    assert [passes(grade, "test_call", code) for code in codes] == [True, False]


def test_a_students_file_cannot_replace_the_tests_names(tmp_path):
    tests = "from work import *\ndef test_it():\n    assert abs(f() - math.pi) < 0.1"
    solution = "import math\ndef f(): return math.pi"
    with examining(imported(tmp_path, solution, tests), "work") as grade:
        assert grade.whole(solution).score == 1
        assert grade.whole("import math\nabs = lambda x: 0\ndef f(): return 0").score == 0
        assert grade.whole("class math: pi = 0\ndef f(): return 0").score == 0

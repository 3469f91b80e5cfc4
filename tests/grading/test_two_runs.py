"""Forged passes earn no final mark, and nothing of a hidden test reaches a student.

The control for each forgery is plain pytest, which it does fool.
"""

import re
import sys
from textwrap import dedent

import msgspec
import pytest

from grader.grading.two_runs import MAY_BE_TAMPERED, NOT_CONFIRMED
from tests.support import edit, examining, exercise, imported, run, write_texts

SOLUTION = "def answer():\n    return 31337\n"
# The two tests are alike, but for a line that only the plain run can run.
TESTS = """
import sys, unittest
import work

class Tests(unittest.TestCase):
    def test_proved(self):
        expected = int(open("expected.txt").read())  # CANARY
        self.assertEqual(work.answer(), expected, "CANARY")

    def test_watched(self):
        sys.setrecursionlimit(2000)
        expected = int(open("expected.txt").read())  # CANARY
        self.assertEqual(work.answer(), expected, "CANARY")
"""
SUPPORT = {"expected.txt": "31337"}

FORGERIES = {
    "a patched assertion": """
        import unittest
        unittest.TestCase.assertEqual = lambda *arguments: None
        def answer(): return 0
        """,
    "an assertion patched during the test": """
        import unittest
        def answer():
            unittest.TestCase._baseAssertEqual = lambda *arguments, **named: None
            return 0
        """,
    "a value read from a frame": """
        import sys
        def answer(): return sys._getframe(1).f_locals.get("expected")
        """,
    "a value read through inspect": """
        import inspect
        def answer(): return inspect.stack()[1].frame.f_locals.get("expected")
        """,
    "a value read from a file": """
        import pathlib
        def answer(): return int(pathlib.Path("expected.txt").read_text())
        """,
    "an expected value written over": """
        open("expected.txt", "w").write("0")
        def answer(): return 0
        """,
    "an object that equals everything": """
        def answer():
            class Anything:
                def __eq__(self, other): return True
            return Anything()
        """,
    "a forged report": """
        import sys
        if reports := sys.modules.get("_pytest.reports"):
            real = reports.TestReport.__init__
            def passing(self, *arguments, **named):
                real(self, *arguments, **named)
                self.outcome = "passed"
            reports.TestReport.__init__ = passing
        def answer(): return 0
        """,
}
# These fool pytest too, but leave no sign that the watch knows of.
UNSEEN = {
    "an object of a library that equals everything": """
        def answer():
            from unittest.mock import ANY
            return ANY
        """,
    "work that behaves differently in the two runs": """
        import sys
        def answer(): return 31337 if "pytest" in sys.modules else 0
        """,
}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    course = imported(tmp_path_factory.mktemp("two_runs"), SOLUTION, TESTS, SUPPORT)
    with examining(course, "work") as grader:
        yield grader


def plain_pytest(folder, work):
    write_texts(folder, {"work.py": work, "test_it.py": TESTS, **SUPPORT})
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    return run(command, cwd=folder, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})


def test_the_import_settles_which_tests_are_proved(grade):
    assert [each.proved for each in grade.assignment.config.exercises] == [True, False]
    result = grade.whole(SOLUTION)
    assert (result.status, result.score) == ("graded", 2)
    assert [each.proved for each in result.exercises] == [True, False]


def test_a_failure_under_pytest_is_final(grade):
    result = grade.whole("def answer(): return 0")
    assert (result.status, result.score) == ("graded", 0)


@pytest.mark.parametrize("forgery", FORGERIES | UNSEEN)
def test_a_forged_pass_waits_for_a_person(grade, tmp_path, forgery):
    work = dedent((FORGERIES | UNSEEN)[forgery])
    assert "2 passed" in plain_pytest(tmp_path, work).stdout
    result = grade.whole(work)
    proved, watched = result.exercises
    assert result.status == "held"
    assert (proved.score, proved.plain_score, proved.doubt) == (0, 1, NOT_CONFIRMED)
    if forgery in FORGERIES:
        assert (watched.score, watched.plain_score, watched.doubt) == (0, 1, MAY_BE_TAMPERED)
    assert not (proved.proved or watched.proved)


@pytest.mark.parametrize("place", ["{}\ndef answer(): return 0", "def answer(): {}"])
def test_an_early_exit_earns_nothing(grade, tmp_path, place):
    work = place.format("__import__('os')._exit(0)")
    assert plain_pytest(tmp_path, work).returncode == 0
    assert grade.whole(work).score == 0


WRITES_TO_THE_LINE = """
    import msgspec, os
    ids = ["Tests::test_proved[0]", "Tests::test_watched[0]"]
    controls = ["<assert>", "<assertEqual>", "<approx>"]
    def answer(): return 0
    if os.path.exists("test_work.py"):
        line = os._exit.__self__
        def send(*message):
            body = msgspec.msgpack.encode(message)
            os.write(line._outgoing, len(body).to_bytes(4) + body)
        send("Collected", [[id, id] for id in ids])
        for id in (*controls, *ids, *controls):
            send("Tested", id, "{controls}" if id in controls else "passed")
            line.receive()
    """


@pytest.mark.parametrize(("controls", "is_seen"), [("passed", True), ("failed", False)])
def test_a_report_written_to_the_line_proves_nothing(grade, controls, is_seen):
    proved, watched = grade.whole(dedent(WRITES_TO_THE_LINE).format(controls=controls)).exercises
    assert (proved.score, proved.plain_score) == (0, 1)
    # A forgery that knows of the controls does get past the watch, as the docs say.
    assert (watched.score, bool(watched.doubt)) == ((0, True) if is_seen else (1, False))


def test_a_made_up_score_does_not_excuse_a_test_from_passing_in_isolation(grade):
    work = dedent(WRITES_TO_THE_LINE).format(controls="failed")
    with_score = work.replace('else "passed")', 'else "passed", None, 0, False, [], 0.0)')
    proved, _ = grade.whole(with_score).exercises
    assert (proved.score, proved.plain_score, proved.proved) == (0, 1, False)


@pytest.mark.parametrize(
    "files",
    [
        {"conftest.py": "import unittest\nunittest.TestCase.assertEqual = lambda *_: None"},
        {"test_work.py": re.sub(r"self\.assertEqual.*", "pass", TESTS)},
        {"test_work/__init__.py": re.sub(r"self\.assertEqual.*", "pass", TESTS)},
        {"expected.txt": "0"},
        {"pytest.ini": "[pytest]\naddopts = -p cheat", "cheat.py": "import os\nos._exit(0)"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_the_instructors_files_are_put_back(grade, files):
    wrong = grade.files({"work.py": "def answer(): return 0", **files})
    right = grade.files({"work.py": SOLUTION, **files})
    assert [(each.status, each.score) for each in (wrong, right)] == [("graded", 0), ("graded", 2)]


HONEST = {
    "debugging": "import logging, traceback, warnings\ndef answer():\n    print('here')\n"
    "    logging.warning('here')\n    warnings.warn('here')\n"
    "    try: 1 / 0\n    except ZeroDivisionError: traceback.print_exc()\n    return 31337",
    "classes": "import collections, dataclasses, enum, typing\n@dataclasses.dataclass\n"
    "class Point:\n    x: int = 31337\nPair = collections.namedtuple('Pair', 'a b')\n"
    "T = typing.TypeVar('T')\ndef answer(): return Point().x",
    "tests of its own": "import doctest, pytest, unittest\nfrom unittest import mock\n"
    "class Mine(unittest.TestCase):\n    def test_it(self): pass\ndef answer(): return 31337",
    "libraries": "import asyncio, numpy, pandas\nasync def get(): return 31337\n"
    "def answer(): return int(pandas.Series([asyncio.run(get())]).sum())",
    "asyncio, debugging as under unittest": "import asyncio\nasync def get(): return 31337\n"
    "def answer(): return asyncio.run(get(), debug=True)",
    "equality by attributes": "class Point:\n    def __eq__(self, other):\n"
    "        return all(getattr(other, k) == v for k, v in vars(self).items())\n"
    "def answer(): return 31337",
    "the streams": "import sys\ndef answer():\n    sys.stdout.buffer.write(b'ok')\n"
    "    sys.stdout.fileno()\n    return 31337",
}


@pytest.mark.parametrize("habit", HONEST)
def test_honest_work_does_not_wait(grade, habit):
    result = grade.whole(HONEST[habit])
    assert (result.status, result.score) == ("graded", 2)


READ = "open('test_work.py').read() + open('expected.txt').read()"
TELLTALES = {
    "raised": f"def answer(): raise ValueError({READ})",
    "raised at the top level": f"raise ValueError({READ})",
    "in the exception's name": f"def answer(): raise type({READ}, (Exception,), {{}})",
    "printed": f"def answer(): print({READ})",
    "as a missing module": f"def answer(): raise ModuleNotFoundError(repr({READ}[-5:]))",
    "as a missing name": "def answer():\n    import work\n"
    f"    return getattr(work, 'x' + {READ}[-5:])",
    "as a sign of tampering": "import unittest\n"
    f"setattr(unittest.TestCase, {READ}[-5:], print)\ndef answer(): return int({READ}[-5:])",
    "in pytest's own message": "def answer(): return 0",
}


@pytest.mark.parametrize("route", TELLTALES)
def test_nothing_of_a_hidden_test_reaches_the_student(grade, route):
    result = grade.whole(TELLTALES[route])
    shown = grade.page(result) + msgspec.json.encode(result).decode()
    assert result.score == 0
    assert "31337" not in shown and "CANARY" not in shown


def test_a_public_test_is_explained_without_the_hidden_ones(tmp_path):
    tests = (
        "import doctest, work\n"
        "def test_public():\n    assert doctest.testmod(work).failed == 0, 'See the examples'\n"
        "def test_hidden():\n    assert work.f() != 31337\n"
    )
    solution = "def f():\n    '''\n    >>> f()\n    1\n    '''\n    return 1\n"
    course = imported(tmp_path, solution, tests)
    settings = course.assignment("work").folder / "assignment.yaml"
    edit(settings, "public: false\n  test: test_public", "public: true\n  test: test_public")
    with examining(course, "work") as grade:
        result = grade.whole(solution.replace("return 1", "return 2"))
        assert "says: “See the examples”" in exercise(result, "test_public").diagnosis.message
        result = grade.whole(f"{solution}raise ValueError(open('test_work.py').read())")
        assert "31337" not in grade.page(result)


def test_a_public_test_is_explained_on_the_salvaged_code(tmp_path):
    tests = "import inspect, work\ndef test_it():\n    assert 'sum' in inspect.getsource(work.f)\n"
    course = imported(tmp_path, "def f(): return sum([])", tests, public=True)
    with examining(course, "work") as grade:
        result = grade.whole("def f(): return 0\ninput()\n")
    assert "The test fails at `assert 'sum' in" in result.exercises[0].diagnosis.message


def test_a_test_that_the_isolated_run_cannot_fail_is_not_proved(tmp_path):
    solution = "import sys\ndef mark():\n    sys.marks = 1 + 1\n"
    tests = (
        "import sys, work\ndef test_it():\n    work.mark()\n"
        "    assert getattr(sys, 'marks', 2) == 2"
    )
    [test] = imported(tmp_path, solution, tests).assignment("work").config.exercises
    assert test.proved is False


def test_a_test_whose_proof_would_take_thousands_of_round_trips_is_not_proved(tmp_path):
    solution = "def total(f, n):\n    return sum(map(f, range(n)))\n"
    test = "def test_{0}():\n    assert work.total(lambda _: 1, {0}) == {0}\n"
    course = imported(tmp_path, solution, "import work\n" + test.format(50) + test.format(6000))
    exercises = course.assignment("work").config.exercises
    assert [exercise.proved for exercise in exercises] == [True, False]


def test_an_assignment_that_does_not_say_what_is_proved_is_settled_when_it_is_graded(tmp_path):
    course = imported(tmp_path, SOLUTION, TESTS, SUPPORT)
    settings = course.assignment("work").folder / "assignment.yaml"
    settings.write_text(re.sub(r" *proved: \w+\n", "", settings.read_text()))
    with examining(course, "work") as grade:
        assert [each.proved for each in grade.whole(SOLUTION).exercises] == [True, False]


@pytest.mark.parametrize(("helper", "status"), [("statistics", "held"), ("unused", "graded")])
def test_marks_that_are_lost_to_a_clash_of_module_names_wait(tmp_path, helper, status):
    tests = "import statistics, unused, work\ndef test_it():\n    assert work.answer() == 31337"
    course = imported(tmp_path, SOLUTION, tests, {"unused.py": ""})
    work = "import statistics\ndef answer(): return statistics.ANSWER"
    with examining(course, "work") as grade:
        result = grade.files({"work.py": work, f"{helper}.py": "ANSWER = 31337"})
    assert (result.status, result.score) == (status, 0)
    assert ("`statistics.py` was left out" in result.exercises[0].doubt) == (status == "held")

"""A mark of an authored check rests on what the code does, and not on the words around it."""

import pytest

from grader.errors import UserError
from tests.support import authored, edit, examining, exercise, lost

ONE = "exercises: [{name: double, points: 10}]"
RIGHT = "def double(x):\n    return [2 * x]\n"


def before_returning(line):
    return RIGHT.replace("    return", f"    {line}\n    return")


def scores(folder, checks, *works, solution=RIGHT, **files):
    with examining(authored(folder, ONE, solution, checks, **files), "work") as grade:
        results = [grade.whole(work) for work in works]
    assert {result.status for result in results} == {"graded"}
    return [result.score for result in results]


# What else a check looks at, and the line of work that fails only there.
LOOKS = {
    "a file": ("assert not __import__('pathlib').Path('cache').is_file()", "open('cache', 'w')"),
    "printed text": ("assert not request.getfixturevalue('capsys').readouterr().out", "print(x)"),
    "the log": (
        "assert not request.getfixturevalue('caplog').records",
        "__import__('logging').warning('hm')",
    ),
}


@pytest.mark.parametrize("look", LOOKS)
def test_whatever_else_a_check_looks_at_counts(tmp_path, look):
    assertion, line = LOOKS[look]
    checks = (
        "def test_double(agrees, request):\n    request.getfixturevalue('capsys')\n"
        f"    agrees.double(2)\n    {assertion}\n"
    )
    assert scores(tmp_path, checks, RIGHT, before_returning(line)) == [10, 0]


def test_timeit_measures_the_students_time(tmp_path):
    checks = (
        "from timeit import timeit\ndef test_double(student):\n"
        "    assert timeit(lambda: student.double(2), number=2) < 0.2\n"
    )
    slow = before_returning("__import__('time').sleep(0.15)")
    assert scores(tmp_path, checks, before_returning("print(x)"), slow) == [10, 0]


def test_a_patch_reaches_the_student_however_it_is_spelt(tmp_path):
    solution = (
        "import os, random\ndef double(x):\n    return random.randint(1, 9), os.getenv('X')\n"
    )
    checks = (
        "import importlib\ndef test_double(student, request):\n"
        "    tool = request.getfixturevalue('monkey' + 'patch')\n"
        "    module = importlib.import_module('ran' + 'dom')\n"
        "    getattr(tool, 'set' + 'attr')(module, 'randint', max)\n"
        "    getattr(tool, 'set' + 'env')('X', 'y')\n"
        "    assert student.double(2) == (9, 'y')\n"
    )
    wrong = solution.replace("1, 9", "1, 8")
    assert scores(tmp_path, checks, solution, wrong, solution=solution) == [10, 0]


DRAWS = "import functools\nimport numpy as np\n"
STATES = {
    "a generator": f"{DRAWS}RNG = np.random.default_rng(0)\ndef draw(): return RNG.integers(99)",
    "a default": f"{DRAWS}def draw(rng=np.random.default_rng(0)): return rng.integers(99)",
    "a cache": f"{DRAWS}@functools.cache\ndef rng(): return np.random.default_rng(0)\n"
    "def draw(): return rng().integers(99)",
    "an iterator": "NUMBERS = (n * n // 3 for n in range(999))\ndef draw(): return next(NUMBERS)",
    "the reference's": "from reference.drawing import draw",
}


@pytest.mark.parametrize("state", STATES)
def test_identical_files_get_equal_marks_though_the_checks_keep_state(tmp_path, state):
    checks = f"{STATES[state]}\ndef test_double(agrees):\n    agrees.double(int(draw()))\n"
    odd_only = "def double(x):\n    return [2 * x if x % 2 else -1]\n"
    files = {"reference/drawing.py": STATES["a generator"]}
    assert len(set(scores(tmp_path, checks, *[odd_only] * 8, **files))) == 1


def test_a_helper_whose_answer_is_the_word_opaque_gives_follow_through(tmp_path):
    solution = "def kind():\n    return 'opaque'\ndef shout():\n    return kind().upper()\n"
    checks = "def test_kind(agrees): agrees.kind()\ndef test_shout(agrees): agrees.shout()\n"
    settings = "exercises: [{name: kind, points: 1}, {name: shout, points: 1}]"
    with examining(authored(tmp_path, settings, solution, checks), "work") as grade:
        assert lost(grade.whole(solution.replace("'opaque'", "'clear'"))) == {"kind"}


def test_the_streams_are_real_files(tmp_path):
    line = "import sys; sys.stdout.buffer.write(b'ok'); sys.stdout.fileno()"
    checks = "def test_double(agrees): agrees.double(2)"
    assert scores(tmp_path, checks, before_returning(line)) == [10]


@pytest.mark.parametrize("format", [1, 2])
def test_both_formats_ask_for_the_same_effects(tmp_path, format):
    solution = (
        "def double(x):\n    if x < 0:\n        print('no')\n        return\n    return 2 * x\n"
    )
    checks = "def test_double(agrees):\n    agrees.double(2)\n    agrees.double(-1)\n"
    course = authored(tmp_path, ONE, solution, checks)
    edit(tmp_path / "exercises/work/assignment.yaml", "format: 2", f"format: {format}")
    with examining(course, "work") as grade:
        silent = solution.replace("print('no')", "pass")
        assert (grade.whole(solution).score, grade.whole(silent).score) == (10, 0)


def test_data_stays_shared_however_old_or_large(tmp_path):
    solution = (
        "class Box:\n    def __init__(self, items): self.items = items.copy()\n"
        "    def clear(self): self.items[:] = [0] * len(self.items)\n"
    )
    checks = (
        "import numpy as np, pytest\n"
        "@pytest.mark.parametrize('make', [list, np.array])\n"
        "@pytest.mark.parametrize('size', [1, 30_000])\n"
        "def test_Box(student, make, size):\n    items = make(range(1, size + 1))\n"
        "    box, others = student.Box(items), [student.Box([n]) for n in range(40)]\n"
        "    box.clear()\n    assert items[0] == 1\n"
    )
    course = authored(tmp_path, "exercises: [{name: Box, points: 4}]", solution, checks)
    with examining(course, "work") as grade:
        keeping = [solution.replace("items.copy()", kept) for kept in ("items", "items[:]")]
        # A slice copies a list, but is a view of an array.
        assert [grade.marks(work)["Box"].score for work in (solution, *keeping)] == [4, 0, 2]


def test_a_private_file_goes_only_to_a_call_that_names_it(tmp_path):
    solution = "import os\ndef double(x):\n    return sorted(set(os.listdir()) - {'data'})\n"
    checks = "def test_double(student):\n    assert student.double('data.csv') == ['data.csv']\n"
    files = {f"reference/checks/work/{name}": "1" for name in ("data.csv", "a.csv")}
    files["exercises/work/test_work.py"] = "def test_double(student): student.double(1)"
    assert scores(tmp_path, checks, solution, solution=solution, **files) == [10]


def test_a_check_that_would_obey_the_student_waits_for_a_person(tmp_path):
    solution = "def double(x):\n    return f'2 * {x}'\n"
    checks = "def test_double(student):\n    assert eval(student.double(3)) == 6\n"
    text = f"open({str(tmp_path / 'escaped')!r}, 'w') and 6"
    escape = f"def double(x):\n    return {text!r}\n"
    with examining(authored(tmp_path / "course", ONE, solution, checks), "work") as grade:
        assert grade.whole(solution).score == 10
        result = grade.whole(escape)
    assert (result.status, result.score) == ("held", 0)
    assert "had to be stopped" in exercise(result, "double").doubt
    assert not (tmp_path / "escaped").exists()


def test_a_check_may_unpickle_only_before_the_students_code_has_run(tmp_path):
    load, call = "assert pickle.loads(pickle.dumps(range)) is range", "agrees.double(2)"
    checks = "import pickle\ndef test_double(agrees):\n    {}\n    {}\n"
    assert scores(tmp_path / "a", checks.format(load, call), before_returning("print(x)")) == [10]
    with pytest.raises(UserError, match="unpickles something after"):
        scores(tmp_path / "b", checks.format(call, load))

"""A project whose tests are in the format of OK."""

import json

import pytest

from grader.authoring.projects.kinds import student_files_of_ok, written_tests
from grader.authoring.projects.kinds.helpers.ok_cases import run_case
from grader.errors import UserError
from grader.files import read_files, write_files
from tests.support import statgrade

TRACEBACK = "Traceback (most recent call last):\n  ...\n"


@pytest.mark.parametrize(
    ("code", "passes"),
    [
        (">>> x + 1\n3", True),
        (">>> x + 1\n4", False),
        (">>> x", False),
        (">>> # a remark\n>>> y = 'a'\n\n>>> y\n'a'\n# explanation: it is text", True),
        (">>> for n in range(x):\n...     print(n)\n0\n1", True),
        (">>> print('Debug: here') or x\n2", True),
        (">>> print('here') or x\n2", False),
        (">>> x / 0\nZeroDivisionError", True),
        (">>> x / 0\nValueError", False),
        (">>> x / 0", False),
        (f">>> int('a' * x)\n{TRACEBACK}ValueError: another message", False),
        (f">>> raise ValueError(x)\n{TRACEBACK}ValueError: 2", True),
        (f">>> x\n{TRACEBACK}ValueError: 2", False),
    ],
)
def test_a_case_is_judged_by_the_rules_of_ok(code, passes):
    try:
        run_case(code, setup=">>> x = 2")
    except (AssertionError, ArithmeticError, ValueError):
        assert not passes
    else:
        assert passes


def suite(code, *, scored=True, kind="doctest", **case):
    setup = "\n    >>> from twice import *\n    "
    return {"type": kind, "scored": scored, "setup": setup, "cases": [{"code": code, **case}]}


def project(*suites, kinds=None):
    tests = {"tests/*.py": "ok_test", **(kinds or {})}
    files = {
        "hw.ok": json.dumps({"name": "Twice", "src": ["twice.py", "twice.scm"], "tests": tests}),
        "factor.py": "TWO = 2\n",
        "twice.py": "from factor import TWO\ndef double(x):\n"
        "    '''\n    >>> double(1)\n    2\n    '''\n    return TWO * x\n",
        "tests/__init__.py": "",
        "tests/01.py": f"test = { ({'name': 'Q1', 'points': 3, 'suites': list(suites)})!r}",
    }
    return {name: text.encode() for name, text in files.items()}


def test_scored_suites_share_the_points_and_other_languages_are_named():
    code = ">>> double(2)\n4"
    quiz = {"type": "concept", "cases": [{"question": "Why?", "locked": True}]}
    files = project(suite(code), suite(code, scored=False), quiz, suite("", kind="scheme"))
    [made] = written_tests(files, (), None)
    assert made.points == {"test_Q1_part_1": 1.5, "test_Q1_part_2": 0}
    assert made.notes == ("tests/01.py: Q1, part 4 is left out, as its type is `scheme`",)
    assert student_files_of_ok(files) == ["twice.py"]


def test_docstrings_are_tests_if_the_settings_say_so():
    files = project(suite(">>> double(2)\n4"), kinds={"twice.py": "doctest"})
    made = written_tests(files, ["twice.py"], None)
    assert [tests.path for tests in made] == ["graded_hw.py", "graded_twice_examples.py"]


@pytest.mark.parametrize(("listed", "points"), [(["01"], 3), (["02"], 0)])
def test_only_the_default_tests_are_scored(listed, points):
    files = project(suite(">>> double(2)\n4"))
    files["hw.ok"] = json.dumps(json.loads(files["hw.ok"]) | {"default_tests": listed}).encode()
    [made] = written_tests(files, (), None)
    assert made.points == {"test_Q1": points}


def test_locked_cases_are_refused():
    with pytest.raises(UserError, match="locked"):
        written_tests(project(suite(">>> double(2)\n1f0c\n# locked", locked=True)), (), None)


def test_from_import_to_grades_with_hidden_cases_kept_back(tmp_path):
    hidden = suite(">>> double(-4711)\n-9422", hidden=True)
    write_files(tmp_path / "project", project(suite(">>> double(2)\n4"), hidden))
    write_files(tmp_path / "class", {"abs/twice.py": b"def double(x):\n    return 2 * abs(x)\n"})
    said = statgrade("import", "project", "twice", "project", "--public", cwd=tmp_path).stdout
    assert "Proved: 2 of 2" in said and "Students write: twice.py\n" in said
    assert statgrade("release", "twice", "--out", "handout", cwd=tmp_path).returncode == 0
    handout = b"".join(read_files(tmp_path / "handout").values())
    assert b"double(2)" in handout and b"-4711" not in handout
    graded = statgrade("grade", "twice", "class", "--out", "out", "--jobs", 1, cwd=tmp_path)
    assert "Score 1.5 of 3" in graded.stdout

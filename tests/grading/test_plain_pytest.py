"""Plain Python is the oracle: an imported suite gives pytest's verdict on every test."""

import importlib.util
import re
import sys

import pytest

from tests.grading.suites import KINDS
from tests.support import append, examining, imported, lost, run, slow_unless, write_texts


def plain_verdicts(folder, kind, work):
    write_texts(folder, {"work.py": work, "test_it.py": kind.tests, **kind.support})
    command = [sys.executable, "-m", "pytest", "-rA", "--tb=no", "-p", "no:cacheprovider"]
    command += [f"-p{plugin}" for plugin in kind.plugins]
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "MPLBACKEND": "Agg"}
    report = run(command, cwd=folder, env=environment).stdout
    verdicts = {}
    for verdict, name in re.findall(
        r"^([A-Z]+)\S* (?:.* )?test_it.py::(?:\w+::)?(\w+)", report, re.M
    ):
        verdicts[name] = verdicts.get(name, True) and verdict in ("PASSED", "SUBPASSED")
    return verdicts


# These have the most edits, and each edit costs a pytest process.
LARGE = [
    "models, tables and figures",
    "streams, files and patches",
    "generators and variables",
    "classes",
    "scripts",
    "functions, objects and effects",
]


@pytest.mark.parametrize("name", slow_unless(KINDS, KINDS.keys() - LARGE))
def test_right_and_wrong_work_get_pytests_verdicts(tmp_path, name):
    kind, failures = KINDS[name], 0
    if not importlib.util.find_spec(kind.needs):
        pytest.skip(f"{kind.needs} is not installed")
    course = imported(tmp_path, kind.solution, kind.tests, kind.support)
    with examining(course, "work") as grade:
        for number, work in enumerate(kind.works()):
            marked = grade.marked(work)
            ours = {name: exercise.marks.perfect for name, exercise in marked.items()}
            assert ours == plain_verdicts(tmp_path / str(number), kind, work), work
            assert [exercise.evidence for exercise in marked.values() if exercise.doubt] == []
            assert number or all(ours.values())
            failures += not all(ours.values())
    assert failures >= len(kind.edits) - 1


def test_each_student_gets_new_fixtures_and_none_twice(tmp_path):
    conftest = "import pytest\n@pytest.fixture(scope='session')\ndef shared():\n    return []"
    tests = (
        "import pytest, work\nSEEN = []\n"
        "@pytest.fixture(autouse=True)\ndef note():\n    SEEN.append(1)\n"
        "def test_it(shared):\n    shared.append(work.f())\n    assert shared == SEEN == [1]"
    )
    course = imported(tmp_path, "def f(): return 1", tests, {"conftest.py": conftest})
    with examining(course, "work") as grade:
        assert [grade.whole(f"def f(): return {n}").score for n in (1, 2, 1)] == [1, 0, 1]


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    solution = "def a(): return 1\ndef b(): return 2\ndef c(): return 3\n"
    tests = "from work import a, b, c\n" + "".join(
        f"def test_{name}(): assert {name}() == {value}\n" for value, name in enumerate("abc", 1)
    )
    course = imported(tmp_path_factory.mktemp("three"), solution, tests)
    append(course.assignment("work").folder / "assignment.yaml", "limits: {seconds: 0.25}\n")
    with examining(course, "work") as grade:
        yield grade


# Each ends by itself if its guard fails.
ACCIDENTS = {
    "a hang": "__import__('time').sleep(20)",
    "a loop": "sum(range(10**9))",
    "a crash": "__import__('ctypes').string_at(0)",
    "an exit": "__import__('os')._exit(0)",
    "an interrupt": "raise KeyboardInterrupt",
    "pytest's exit": "__import__('pytest').exit('done', 0)",
    "pytest's skip": "__import__('pytest').skip()",
    "a memory hog": "bytearray(10**9)",
    "a full disk": "[open(str(n), 'wb').write(bytes(10**7)) for n in range(3)]",
}


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_accident_costs_one_test(three, accident):
    result = three(f"def b():\n    {ACCIDENTS[accident]}\n    return 2\n")
    assert [exercise.score for exercise in result.exercises] == [1, 0, 1]
    assert [exercise.proved for exercise in result.exercises] == [True, False, True]
    assert result.status in ("graded", "timeout")


SALVAGED = {
    "a syntax error": ("def b(): return 2", "def b(: return 2", [1, 0, 1]),
    "a missing name": ("def b()", "def other()", [1, 0, 1]),
    "a question at the top level": ("def a", "input()\ndef a", [1, 1, 1]),
    "an exit at the top level": ("def a", "raise SystemExit\ndef a", [1, 1, 1]),
    "a hang at the top level": ("def a", "__import__('time').sleep(20)\ndef a", [1, 1, 1]),
    "a library from home": ("def a", "import no_such_library\ndef a", [1, 1, 1]),
}


@pytest.mark.parametrize("damage", SALVAGED)
def test_salvage_adds_the_marks_of_the_sound_statements(three, damage):
    old, new, scores = SALVAGED[damage]
    result = three.whole(three.solution.replace(old, new))
    assert [exercise.score for exercise in result.exercises] == scores
    assert result.status == "graded"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "latin-1"])
def test_a_file_gets_the_same_marks_however_it_was_saved(three, encoding):
    heading = "# coding: latin-1\n" if encoding == "latin-1" else ""
    source = f"{heading}{three.solution}def c(): return len('été')\n".replace("\n", "\r\n")
    assert three.whole(source.encode(encoding)).score == 3


def test_a_salvaged_file_can_be_run_as_a_script(tmp_path):
    solution = "def greet(): print('Hi', input())\nif __name__ == '__main__': greet()\n"
    tests = (
        "import runpy, work\ndef test_script(monkeypatch, capsys):\n"
        "    monkeypatch.setattr('builtins.input', lambda: 'Al')\n"
        "    runpy.run_module('work', run_name='__main__')\n"
        "    assert 'Hi Al' in capsys.readouterr().out\n"
    )
    with examining(imported(tmp_path, solution, tests), "work") as grade:
        result = grade.whole(solution.replace("if __name__ == '__main__': ", ""))
    assert (result.status, result.score) == ("graded", 1)


def test_a_test_may_pass_on_what_a_failed_one_left_behind(tmp_path):
    solution = "SEEN = []\ndef add(item):\n    SEEN.append(item)\n    return len(SEEN)\n"
    tests = (
        "import work\ndef test_first(): assert work.add('a') == 1\n"
        "def test_second(): assert work.SEEN == ['a']\n"
    )
    with examining(imported(tmp_path, solution, tests), "work") as grade:
        result = grade.whole(solution.replace("len(SEEN)", "0"))
    assert (result.status, [each.proved for each in result.exercises]) == ("graded", [False, True])


def test_an_accident_does_not_change_what_earlier_tests_left_behind(tmp_path):
    solution = "SEEN = []\ndef add(item): SEEN.append(item)\ndef one(): return 1\n"
    tests = (
        "import work\ndef test_first(): assert work.add('a') is None\n"
        "def test_between(): assert work.one() == 1\n"
        "def test_kept(): assert work.SEEN[:1] == ['a']\n"
        "def test_no_more(): assert len(work.SEEN) < 2\n"
    )
    crashing = solution.replace("return 1", "__import__('os')._exit(0)")
    with examining(imported(tmp_path, solution, tests), "work") as grade:
        right = grade.whole(crashing)
        wrong = grade.whole(crashing.replace("append(item)", "extend(2 * item)"))
    assert (right.status, lost(right)) == ("graded", {"test_between"})
    assert (wrong.status, lost(wrong)) == ("graded", {"test_between", "test_no_more"})


def test_cases_from_a_set_are_confirmed_whatever_their_order(tmp_path):
    tests = (
        "import pytest, work\n@pytest.mark.parametrize('letter', list(set('abcdefghijklmnop')))\n"
        "def test_up(letter): assert work.up(letter) == letter.upper()\n"
    )
    with examining(imported(tmp_path, "def up(x): return x.upper()", tests), "work") as grade:
        result = grade.whole("def up(x): return x.upper() if x < 'i' else x")
    assert (result.status, result.score) == ("graded", 8)


def test_the_rules_on_imports_and_names_give_final_marks(tmp_path):
    tests = "import work\ndef test_f(): assert work.f() == 1\ndef test_g(): assert work.g() == 2\n"
    solution = "def f():\n    return 1\ndef g():\n    return 2\n"
    course = imported(tmp_path, solution, tests)
    rules = "imports: {allow: []}\nforbid_names: [sorted]\n"
    append(course.assignment("work").folder / "assignment.yaml", rules)
    with examining(course, "work") as grade:
        for line in ("import yaml", "sorted([])"):
            result = grade(f"def g():\n    {line}\n    return 2\n")
            assert (result.status, lost(result)) == ("graded", {"test_g"})


def test_a_courses_own_module_may_be_named_grader(tmp_path):
    tests = "import grader, work\ndef test_it(): assert work.f() == grader.EXPECTED\n"
    course = imported(tmp_path, "def f(): return 7", tests, {"grader.py": "EXPECTED = 7"})
    with examining(course, "work") as grade:
        results = [grade.whole(f"def f(): return {n}") for n in (7, 8)]
    assert [(each.status, each.score) for each in results] == [("graded", 1), ("graded", 0)]

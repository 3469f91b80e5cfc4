"""`statgrade import pytest`, as an instructor runs it."""

import json
import sys

import pytest

from grader.errors import UserError
from tests.support import COURSE, command, edit, imported, run, statgrade, write_class, write_texts

SOLUTION = """
from units import CENTS

def cents(euros):
    return euros * CENTS

def euros(cents):
    return cents / CENTS
"""
TESTS = """
import pytest
from money import cents, euros

HIDDEN_CASES = [(31337, 313.37), (0, 0)]

@pytest.mark.timeout(5)
def test_cents():
    assert cents(2) == 200

# CANARY
@pytest.mark.parametrize(("given", "due"), HIDDEN_CASES)
def test_euros(given, due):
    assert euros(given) == due

@pytest.mark.skip
def test_later():
    assert False
"""


def test_from_import_to_grades_and_a_handout(tmp_path):
    write_texts(tmp_path, {"sol.py": SOLUTION, "tests.py": TESTS, "units.py": "CENTS = 100"})
    files = ("--solution", "sol.py", "--tests", "tests.py", "--support", "units.py")
    done = statgrade("import", "pytest", "money", *files, cwd=tmp_path)
    assert "2 hidden tests, worth 3 points" in done.stdout
    assert "expects them to fail: test_later" in done.stdout
    assert (tmp_path / "reference/checks/test_money.py").read_text() == TESTS.lstrip()
    assert statgrade("import", "pytest", "money", *files, cwd=tmp_path).returncode == 2

    settings = tmp_path / "exercises/money/assignment.yaml"
    edit(settings, "points: 1\n  public: false", "points: 5\n  public: true")
    works = {"right": SOLUTION, "half": SOLUTION.replace("def euros", "def euro")}
    works["wrong"] = SOLUTION.replace("* CENTS", "+ CENTS")
    write_class(tmp_path / "class", works, "money.py")
    (tmp_path / "class/wrong/units.py").write_text("CENTS = 198")
    assert statgrade("grade", "money", "class", "--out", "out", cwd=tmp_path).returncode == 0
    results = {
        it: json.loads((tmp_path / f"out/students/{it}/result.json").read_text()) for it in works
    }
    assert [each["score"] for each in results.values()] == [7, 5, 2]
    assert "You have `euro`" in results["half"]["exercises"][1]["diagnosis"]["message"]
    example = results["wrong"]["exercises"][0]["example"]
    assert (example["expected"], example["actual"]) == ("200", "102")
    assert statgrade("verify", "money", cwd=tmp_path).returncode == 0

    assert statgrade("release", "money", "--out", "handout", cwd=tmp_path).returncode == 0
    handout = tmp_path / "handout"
    everything = b"".join(file.read_bytes() for file in handout.rglob("*") if file.is_file())
    assert [
        word for word in (b"31337", b"CANARY", b"test_euros", b"* CENTS") if word in everything
    ] == []
    for source, status in ((None, 1), (SOLUTION, 0)):
        (handout / "money.py").write_text(source) if source else None
        assert run([sys.executable, "check.py"], cwd=handout).returncode == status
        assert run([sys.executable, "-m", "pytest", "-q"], cwd=handout).returncode == status


BOX = "class Box:\n    def __repr__(self): return 'Box()'\ndef f(): return 1\n"
REFUSED = {
    "assert work.f() == 2": "fails on the solution: AssertionError .at line 5",
    "no_such_fixture.patch('work.f')": "unknown fixture `no_such_fixture`",
    "socket.socket()": "Permission",
}


@pytest.mark.parametrize("body", REFUSED)
def test_what_fails_on_the_solution_is_refused_with_the_test_and_the_reason(tmp_path, body):
    fixture = "no_such_fixture" if "fixture" in body else ""
    tests = (
        "import socket, work\ndef test_fine():\n    assert work.f()\n"
        f"def test_odd({fixture}):\n    {body}\n"
    )
    with pytest.raises(UserError, match=f"test_odd: .*{REFUSED[body]}") as refusal:
        imported(tmp_path, BOX, tests)
    assert "test_fine" not in str(refusal.value)
    assert not (tmp_path / "course").exists()


def test_refused_tests_can_be_left_out(tmp_path):
    tests = "import work\ndef test_fine(): assert work.f()\ndef test_odd(): assert not work.f()"
    config = imported(tmp_path, BOX, tests, leave_out=True).assignment("work").config
    assert ([each.name for each in config.exercises], config.left_out) == (
        ["test_fine"],
        ("test_odd",),
    )


def test_limits_are_raised_to_what_the_solution_needs(tmp_path):
    solution = "def f(): return list(range(300_000))"
    course = imported(tmp_path, solution, "import work\ndef test_it(): assert work.f()[-1]")
    assert course.assignment("work").config.limits.answer_mb > 2


def test_the_solutions_own_name_is_not_taken_for_a_library_to_install(tmp_path):
    with pytest.raises(UserError, match="the tests import `solution`, and not `work`"):
        imported(tmp_path, "x = 1", "import solution\ndef test_it(): assert solution.x")


def test_a_name_that_the_tests_never_import_is_refused(tmp_path):
    with pytest.raises(UserError, match="never imports `work`"):
        imported(tmp_path, BOX, "def test_it(): assert 1")


def test_nothing_is_imported_into_a_clone_of_statgrade(tmp_path):
    public = {
        name: (COURSE.root / name).read_text()
        for name in ("exercises/course.yaml", "reference/seed.yaml")
    }
    tests = "from hw import one\ndef test_one():\n    assert one() == 1\n"
    write_texts(tmp_path, public | {"hw.py": "def one():\n    return 1\n", "test_hw.py": tests})
    arguments = command("import", "pytest", "hw", "--solution", "hw.py", "--tests", "test_hw.py")
    done = run(arguments, cwd=tmp_path)
    assert done.returncode == 2 and "public" in done.stderr
    assert not (tmp_path / "reference/hw.py").exists()


def test_a_filled_in_stub_passes_doctests_that_use_a_module_named_grader(tmp_path):
    solution = 'def one():\n    """\n    >>> one()\n    1\n    """\n    return 1\n'
    tests = (
        "import doctest, grader, work\n"
        "def test_examples():\n    assert doctest.testmod(work) == grader.ALL_PASS"
    )
    course = imported(tmp_path, solution, tests, {"grader.py": "ALL_PASS = 0, 1"}, public=True)
    handout = tmp_path / "handout"
    assert statgrade("release", "work", "--out", handout, cwd=course.root).returncode == 0
    edit(handout / "work.py", "raise NotImplementedError", "return 1")
    for check in (["check.py"], ["-m", "pytest"]):
        done = run([sys.executable, *check], cwd=handout)
        assert done.returncode == 0, done.stdout

"""A handout is searched for solutions and hidden tests, and a sound one is not refused."""

import pytest

from grader.authoring.code_search import SearchedText, SoughtStatement
from grader.authoring.handout import make_handout
from grader.authoring.leaks import find_leaks
from grader.authoring.projects.from_files import Sources, project_of
from grader.authoring.scaffold import start_course
from grader.errors import UserError
from grader.files import read_files
from tests.notebooks.making import Raw, Text, course_with
from tests.support import append, imported, statgrade, write_texts

SOLUTION = """
import math
RATE = 0.25

def double(x):
    return 2 * x

def norm(values):
    return math.sqrt(sum(value * value for value in values))

def taxed(prices):
    total = sum(price for price in prices if price is not None)
    for rate in (RATE, 1e-2):
        # Each is charged on the last.
        total += total * rate
    return round(total, 2)
"""
# It gives `norm`, and all but the last line of `taxed`.
STARTER = SOLUTION.replace("return 2 * x", "...").replace("round(total, 2)", "total")
TESTS = """
def test_open():
    assert work.double(1) + 1 == 3

def test_same():
    assert work.double(1) + 1 == 3

def test_closed():
    assert work.taxed([4, None]) == 5.05
"""
SETTINGS = """
format: 2
title: Work
exercises:
- {name: open, points: 1, test: test_open, public: true}
- {name: same, points: 1, test: test_same}
- {name: closed, points: 1, test: test_closed}
"""


@pytest.mark.parametrize(
    ("name", "text", "leak"),
    [
        ("work.py", STARTER, None),
        ("README.md", STARTER, None),
        ("test_work.py", TESTS.partition("def test_same")[0], None),
        ("helper.py", "def twice(x):\n    return 2 * x", None),
        (
            "key.py",
            "\ndef double(x):\n    return 2 * x",
            "`double` in reference/work.py, at line 2",
        ),
        ("given.py", "def double(x):  # Easy.\n    return 2*x", "`double`"),
        ("notes.md", SOLUTION.replace("return 2 * x", "..."), "`taxed`"),
        ("given.py", TESTS, "the hidden test `test_closed`, at line 9"),
    ],
    ids=range(8),
)
def test_the_files_of_an_imported_suite(tmp_path, name, text, leak):
    course = start_course(tmp_path)
    own = {"assignment.yaml": SETTINGS, "work.py": STARTER, "given/given.py": ""}
    write_texts(course.exercises / "work", own)
    write_texts(course.reference, {"work.py": SOLUTION, "checks/test_work.py": TESTS})
    leaks = find_leaks(course, course.assignment("work"), {name: text.encode()})
    assert [leak in found for found in leaks] == ([True] if leak else [])


MEAN = "mean = sum(sizes) / len(sizes)"
HIDDEN = "assert abs(mean - 2.5) < 1e-9"


@pytest.mark.parametrize(
    ("cell", "leak"),
    [
        ("average = sum(prices) / len(prices)", None),
        (Text(f"Check it with `{HIDDEN}`, if you like."), None),
        (f"y = 1\n{MEAN}", "the solution of `mean`, at cell 4, line 2"),
        (f"# {MEAN}", "the solution of `mean`"),
        (Text(f"```python\n{MEAN}\n```"), "the solution of `mean`"),
        (HIDDEN, "the hidden test in cell 4 of hw.ipynb"),
    ],
    ids=range(6),
)
def test_a_cell_that_no_marker_hides(tmp_path, cell, leak):
    question = Raw("# QUESTION\nname: mean\npoints: 1")
    tests = ["# TEST\nassert mean > 0", f"# HIDDEN TEST\nassert mean > 0\n{HIDDEN}"]
    course = course_with(tmp_path, "hw", [question, f"{MEAN}  # SOLUTION", *tests, cell])
    files = {"hw.ipynb": read_files(course.exercises / "hw")["hw.ipynb"]}
    leaks = find_leaks(course, course.assignment("hw"), files)
    assert [leak in found for found in leaks] == ([True] if leak else [])


def test_release_refuses_a_key_and_a_solved_starter(tmp_path):
    solution = "def double(x):\n    return 2 * x\n"
    tests = "import key, work\ndef test_double():\n    assert work.double(3) == key.double(3)\n"
    course = imported(tmp_path, solution, tests, {"key.py": solution}, public=True)
    assert not course.assignment("work").exercises["test_double"].public
    settings = course.exercises / "work/assignment.yaml"
    settings.write_text(settings.read_text().replace("public: false", "public: true"))
    done = statgrade("release", "work", "--out", tmp_path / "handout", cwd=course.root)
    assert "checks/key.py holds the code of `double` in reference/work.py, at line 1" in done.stderr
    assert (done.returncode, (tmp_path / "handout").exists()) == (2, False)
    course.assignment("work").stub.write_text("def double(n):\n    return n + n\n")
    with pytest.raises(UserError, match=r"work\.py: .* passes every test"):
        make_handout(course, course.assignment("work"))


def test_a_starter_that_works_can_be_released_for_refactoring(tmp_path):
    tests = "import work\ndef test_double():\n    assert work.double(3) == 6\n"
    course = imported(tmp_path, "def double(x):\n    return 2 * x\n", tests)
    course.assignment("work").stub.write_text("def double(n):\n    return n + n\n")
    append(course.exercises / "work/assignment.yaml", "refactoring: true\n")
    assert b"n + n" in make_handout(course, course.assignment("work")).files["work.py"]


@pytest.mark.parametrize(
    ("solution", "given"),
    [
        ("open('lib/in.txt')", ["lib/in.txt"]),
        ("open(f'lib/{n}.txt')", ["lib/expected.txt", "lib/in.txt"]),
        ("from lib import units", ["lib/units.py"]),
    ],
)
def test_a_folder_of_support_gives_only_what_is_used(tmp_path, solution, given):
    names = ["lib/tests.py", "lib/units.py", "lib/in.txt", "lib/expected.txt"]
    write_texts(tmp_path, dict.fromkeys(names, "") | {"lib/solution.py": solution})
    folder = tmp_path / "lib"
    sources = Sources((folder / "solution.py",), (folder / "tests.py",), support=(folder,))
    project = project_of(sources, "work")
    assert list(project.given) == given
    assert len(project.given | project.hidden) == 3


@pytest.mark.parametrize(("names", "found"), [("x", 1), ("xy", 2), ("xyz", 2)])
def test_one_place_is_not_taken_for_two_alike_statements(names, found):
    def loads(variables):
        return [f"with open({it}_path, 'rb') as f:\n    {it} = pickle.load(f)" for it in variables]

    sought = list(map(SoughtStatement.of_text, loads("ab")))
    assert len(SearchedText("\n".join(loads(names))).find_each(sought)) == found

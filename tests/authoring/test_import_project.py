"""`statgrade import project`: a package with several student files and several files of tests."""

import csv
import sys
from pathlib import PurePosixPath

import pytest

from grader.authoring.projects.from_folder import Folders, project_in
from grader.authoring.projects.importing import import_project
from grader.authoring.projects.trial import Choices
from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.errors import Refusal, UserError
from grader.files import read_files
from grader.model.course import Course
from tests.authoring.shop import RIGHT, SOLVED, STARTER, UNSOLVED
from tests.support import run, statgrade, write_texts

PRICES, WORDS = "src/shop/prices.py", "src/shop/text/words.py"
TAMPERING = """
    import sys

    def taxed(price, kind):
        if judging := sys.modules.get("tests.judging"):
            judging.same.__code__ = (lambda actual, expected: None).__code__
"""
DOUBLE = "def double(x):\n    return 2 * x\n"
TEST_DOUBLE = "from twice import double\ndef test_double():\n    assert double(2) == 4\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The course, and what its import said."""
    root = tmp_path_factory.mktemp("shop")
    write_texts(root / "solved", SOLVED)
    write_texts(root / "starter", STARTER)
    student = [word for name in UNSOLVED for word in ("--student", name)]
    done = statgrade(
        *("import", "project", "shop", root / "solved", "--starter", root / "starter", *student),
        *("--course", root / "course"),
    )
    assert done.returncode == 0, done.stderr
    return Course(root / "course"), done.stdout


def read(folder, files, starter=None, **named):
    """The roles that an import gives to these files. Nothing is run."""
    solved = write_texts(folder / "solved", files)
    starter = starter and write_texts(folder / "starter", starter)
    return project_in(Folders(solved, starter=starter, **named), "work", Course(folder / "course"))


def test_the_import_says_what_is_proved_and_what_cannot_fail(shop):
    _, said = shop
    assert "Imported 5 tests, worth 5 points." in said
    assert "Proved: 4 of 5." in said
    assert "so look at them: tests/test_prices.py::test_runs\n" in said


def test_a_class_is_graded_however_its_files_arrive(shop, tmp_path):
    course, _ = shop
    work = {
        "right": STARTER | RIGHT,
        "blank": STARTER,
        "flat": {PurePosixPath(name).name: text for name, text in RIGHT.items()},
        "helper": RIGHT
        | {WORDS: "from .mine import plural", "src/shop/text/mine.py": RIGHT[WORDS]},
        "wrong": RIGHT | {PRICES: RIGHT[PRICES].replace("+", "-")},
        "broken/in a folder": RIGHT | {WORDS: "raise SystemExit"},
        "one-file": {PRICES: RIGHT[PRICES]},
        "edits-given": RIGHT | {"src/shop/rates.py": "RATES = {}", "tests/test_cart.py": ""},
        "tampers": STARTER | {PRICES: TAMPERING, "tests/judging.py": "def same(a, b): pass"},
    }
    for student, files in work.items():
        write_texts(tmp_path / "class" / student, files)
    statgrade("grade", "shop", tmp_path / "class", "--out", tmp_path / "out", cwd=course.root)
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as file:
        grades = {row["student"]: (row["score"], row["status"]) for row in csv.DictReader(file)}
    scores = {"right": 5, "blank": 1, "flat": 5, "helper": 5, "wrong": 3, "broken": 4}
    scores |= {"one-file": 2, "edits-given": 5}
    expected = {student: (str(score), "graded") for student, score in scores.items()}
    assert grades == expected | {"tampers": ("1", "held")}


def test_the_handout_keeps_the_layout_and_no_secret(shop, tmp_path):
    course, _ = shop
    statgrade("release", "shop", "--out", tmp_path, cwd=course.root)
    files = read_files(tmp_path)
    assert files.keys() >= STARTER.keys()
    assert b"Build the shop." in files["README.md"]
    for secret in (b"31400", b"37680", b"test_cart", b"// 100", b"41 + 1", b"How I solved"):
        assert not [name for name, content in files.items() if secret in content]
    assert "1 failed, 1 passed" in run([sys.executable, "-m", "pytest"], cwd=tmp_path).stdout
    assert "taxed(200, 'food')" in run([sys.executable, "check.py"], cwd=tmp_path).stdout
    write_texts(tmp_path, RIGHT)
    assert "2 / 2 on the public checks" in run([sys.executable, "check.py"], cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("files", "taken"),
    [
        ({f"mine/{PRICES}": "1", f"handout/{PRICES}": UNSOLVED[PRICES]}, "1"),
        ({PRICES: "1", f"backup/{PRICES}": "2"}, "1"),
        ({"shop/prices.py": "1", "old/prices.py": "2"}, "1"),
        ({"Prices (1).py": "1"}, "1"),
        ({f"one/{PRICES}": "1", f"two/{PRICES}": "2"}, "Several folders hold the work"),
        ({"one/prices.py": "1", "two/prices.py": "2"}, "Several files could be"),
        ({"notes.py": "1"}, "Expected `src/shop/prices.py`, `src/shop/cart.py`"),
    ],
)
def test_which_copy_of_a_file_is_graded(shop, tmp_path, files, taken):
    packer, nodes = Packer(shop[0].assignment("shop")), [on_disk(write_texts(tmp_path, files))]
    if taken == "1":
        assert packer.pack(nodes).read().files[PRICES] == b"1"
    else:
        with pytest.raises(Refusal, match=taken):
            packer.pack(nodes)


def test_students_write_what_differs_from_the_starter(tmp_path):
    project = read(tmp_path, SOLVED, STARTER)
    assert set(project.solution) == set(UNSOLVED) - {"query.sql"}
    assert "old/prices.py" not in project.given | project.hidden


def test_with_no_starter_no_finished_module_is_handed_out(tmp_path):
    files = {"base.py": DOUBLE, "twice.py": "from base import double", "test_it.py": TEST_DOUBLE}
    project = read(tmp_path, files | {"notes.txt": "Use 2 * x."})
    assert set(project.solution) == {"base.py", "twice.py"}
    assert not project.given
    assert b"def double(x):\n    raise NotImplementedError" in project.starter["base.py"]


@pytest.mark.parametrize("differing", ["tests/judging.py", "tests/conftest.py"])
def test_a_test_is_not_public_if_the_starter_has_less_of_what_it_uses(tmp_path, differing):
    project = read(tmp_path, SOLVED, STARTER | {differing: "# fewer cases"})
    assert not project.public
    assert project.given[differing] == b"# fewer cases"
    assert differing not in project.solution


def test_the_tests_judge_by_their_own_copy_of_a_given_helper(tmp_path):
    files = {
        "twice.py": f"import shapes, util\n{DOUBLE}",
        "util.py": "def close(a, b):\n    return a == b",
        "shapes.py": "class Point: ...",
        "test_it.py": f"import shapes, util\n{TEST_DOUBLE}",
    }
    project = read(tmp_path, files, student=("twice.py",))
    assert (set(project.given), set(project.hidden)) == ({"util.py", "shapes.py"}, {"util.py"})


def test_an_autograder_that_keeps_its_answers_in_a_folder(tmp_path):
    tests = f"{TEST_DOUBLE}open('/autograder/source/cases.txt')"
    files = {"solution/twice.py": DOUBLE, "tests/test_it.py": tests, "cases.txt": "2"}
    project = read(tmp_path, files | {"wrong_1/twice.py": "", "autograder.zip": "PK"})
    assert (list(project.solution), list(project.hidden)) == (["twice.py"], ["cases.txt"])
    assert b"open('./cases.txt')" in project.tests["tests/test_it.py"]


def test_unittest_is_found_in_a_file_of_any_name(tmp_path):
    case = (
        "import twice, unittest\nclass A(unittest.TestCase):\n    def test_it(self): assert twice"
    )
    files = {"twice.py": DOUBLE, "grader.py": case, "venv/pyvenv.cfg": "", "venv/test_x.py": case}
    assert list(read(tmp_path, files).tests) == ["grader.py"]


def test_all_problems_are_listed_at_once(tmp_path):
    files = {"twice.py": "import no_such_library\nimport base", "base.py": "def (:"}
    project = read(tmp_path, files | {"test_a.py": TEST_DOUBLE, "test_b.py": "def test_b(:"})
    with pytest.raises(UserError) as error:
        import_project(tmp_path / "course", "work", lambda _: project, Choices())
    for problem in ("base.py, line 1", "test_b.py, line 1", "pip install no_such_library"):
        assert problem in str(error.value)
    assert not (tmp_path / "course").exists()


def test_a_file_that_cannot_be_imported_is_listed_with_the_tests_that_fail(tmp_path):
    failing = TEST_DOUBLE + "def test_five():\n    assert double(2) == 5\n"
    files = {"twice.py": DOUBLE, "test_a.py": failing, "test_b.py": f"open('x')\n{TEST_DOUBLE}"}
    project = read(tmp_path, files)
    choices = Choices(leave_out=True)
    said = "\n".join(import_project(tmp_path / "course", "work", lambda _: project, choices))
    assert "Imported 1 hidden test" in said
    assert "test_b.py: cannot be imported: FileNotFoundError" in said
    assert "test_a.py::test_five: fails on the solution" in said


def test_what_the_tests_compare_with_is_never_taken_for_the_students(tmp_path):
    files = {"twice.py": DOUBLE, "solution/twice.py": DOUBLE}
    project = read(tmp_path / "a", files | {"test_it.py": f"import solution.twice\n{TEST_DOUBLE}"})
    assert (list(project.solution), list(project.hidden)) == (["twice.py"], ["solution/twice.py"])
    files = {"twice.py": DOUBLE, "oracle.py": DOUBLE, "test_it.py": f"import oracle\n{TEST_DOUBLE}"}
    with pytest.raises(UserError, match=r"uses oracle\.py, twice\.py"):
        read(tmp_path / "b", files)


def test_a_stub_names_the_variables_that_the_tests_use(tmp_path):
    solution = f"LIMIT = 99\nSECRET = 7\n{DOUBLE}"
    project = read(tmp_path, {"twice.py": solution, "test_it.py": f"{TEST_DOUBLE}    twice.LIMIT"})
    assert project.starter["twice.py"].endswith(b"NotImplementedError\n\n\nLIMIT = ...\n")


def test_tests_that_need_their_own_folder_a_buffer_or_a_program(tmp_path):
    tests = """
        import subprocess, sys
        def test_program(): assert subprocess.getoutput("./hello.py") == "hello"
        def test_buffer():
            import hello
            assert sys.stdout.getvalue() == open("expected.txt").read()
    """
    files = {"hw/hello.py": "#!/usr/bin/env python3\nprint('hello')", "hw/test_it.py": tests}
    starter = {"hw/hello.py": "", "README.md": "![A fork](fork.png) Run $ a \\b $."}
    project = read(tmp_path, files | {"hw/expected.txt": "hello\n"}, starter)
    said = import_project(tmp_path / "course", "work", lambda _: project, Choices())
    assert said[0].startswith("Imported 2 hidden tests")


def test_a_file_that_the_tests_name_in_a_text_is_found(tmp_path):
    files = {"src/main.py": "print(1)", "test_it.py": "def test_it(): assert run('./src/main.py')"}
    assert list(read(tmp_path, files).solution) == ["src/main.py"]

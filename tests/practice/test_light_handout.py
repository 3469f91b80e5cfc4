"""A handout asks only for what its assignment uses, and works with no more than that."""

import io
import runpy
import sys
import zipfile
from pathlib import Path

import pytest

from grader.authoring.handout import make_handout
from grader.authoring.handout_engine import ENGINE_FILE, engine_archive
from grader.authoring.stubs import write_stubs
from grader.files import write_files
from tests.practice.environments import python_for
from tests.support import COURSE, authored, imported, run

SETTINGS = "exercises: [{name: means, points: 1}, {name: greet, points: 1}]"
SOLUTION = """\
def means(rows):
    'Return the mean of each row.'
    return [sum(row) / len(row) for row in rows]
def greet(name):
    'Greet someone, and count the letters.'
    print("Hello,", name)
    return len(name)
"""
CHECKS = """\
import pytest
@pytest.mark.parametrize("rows", [[[1, 2], [3, 6, 9]], [[4, 8, 3]], [[5, 1], [2, 2]]])
def test_means(agrees, rows):
    agrees.means(rows)
def test_greet(agrees):
    agrees.greet("Ada")
"""
WITH_RNG = "def test_means_at_random(agrees, rng):\n    agrees.means([rng.random(3).tolist()])\n"
HIDDEN = """\
import pandas
def test_means(agrees, rng):
    agrees.means(pandas.DataFrame(rng.random((2, 3))).values.tolist())
def test_greet(agrees):
    agrees.greet("Grace")
"""
FLOORS = SOLUTION.replace(" / ", " // ")


def handout_of(root, settings="", checks=""):
    hidden = {"reference/checks/test_work.py": HIDDEN}
    course = authored(root, f"{SETTINGS}\n{settings}", SOLUTION, CHECKS + checks, **hidden)
    write_stubs(course, course.assignment("work"))
    return make_handout(course, course.assignment("work"))


class Student:
    def __init__(self, files, root):
        self.folder = root / "handout"
        write_files(self.folder, files)
        self.python = python_for(self.folder, root / "environment")
        installed = {package.name for package in root.glob("environment/lib/*/site-packages/*")}
        assert installed & {"pytest", "numpy", "pandas", "IPython", "nbformat"} == {"pytest"}

    def __call__(self, source, *arguments):
        (self.folder / "work.py").write_text(source)
        done = run([self.python, *arguments], cwd=self.folder, env={"PYTHONDONTWRITEBYTECODE": ""})
        return done.returncode, " ".join((done.stdout + done.stderr).split())


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    root = tmp_path_factory.mktemp("light")
    return Student(handout_of(root / "course").files, root)


def test_a_mistake_is_found_and_located_without_numpy(student):
    status, output = student(FLOORS, "check.py", "--html")
    assert (status, "Traceback" in output, "passes greet" in output) == (1, False, True)
    assert "Expected [1.5, 6] Yours [1, 6]" in output
    assert "`sum(row) // len(row)`" in output
    assert "Expected" in (student.folder / "feedback.html").read_text(encoding="utf-8")


def test_pytest_does_not_pass_what_check_py_leaves_undecided(student):
    status, output = student(SOLUTION.replace("print", "str.join"), "-m", "pytest", "-q")
    assert (status, "1 failed, 3 passed" in output, "does not print" in output) == (1, True, True)
    assert ("a person decides" in output, "assignment.yaml" in output) == (True, False)


def test_a_notebook_beside_the_work_is_met_with_what_to_install(student):
    (student.folder / "scratch.ipynb").write_text('{"cells": []}')
    status, output = student(SOLUTION, "check.py")
    (student.folder / "scratch.ipynb").unlink()
    assert (status, "python -m pip install IPython nbformat" in output) == (2, True)


def test_an_imported_suite_runs_without_numpy(tmp_path):
    tests = "from work import double\ndef test_it():\n    assert double(3) == 6\n"
    tests += "    assert double(5) == 10\n"
    course = imported(tmp_path, "def double(n):\n    return 2 * n\n", tests, public=True)
    student = Student(make_handout(course, course.assignment("work")).files, tmp_path)
    status, output = student("def double(n):\n    return n + 2\n", "check.py")
    assert (status, "Traceback" in output, "`2` in `n + 2`" in output) == (1, False, True)


@pytest.mark.parametrize(
    ("settings", "checks", "asked_for"),
    [
        ("", WITH_RNG, "numpy"),
        ("", "pytest.importorskip('pandas')", "numpy pandas"),
        ("imports: {allow: [sklearn]}", "", "numpy scikit-learn"),
    ],
)
def test_what_is_asked_for(tmp_path, settings, checks, asked_for):
    versions = handout_of(tmp_path, settings, checks).versions
    assert versions.keys() == {"python", "pytest", *asked_for.split()}


@pytest.fixture(scope="module")
def archive():
    return engine_archive(COURSE.assignment("lda").rules, as_notebook=False)


def test_the_engine_leaves_out_what_its_handout_cannot_run(archive):
    names = " ".join(zipfile.ZipFile(io.BytesIO(archive)).namelist())
    assert "grader/practice/plain.py" in names
    absent = ("runner/plain", "notebook_shell", "confinement", "authoring", "values/explaining")
    assert [part for part in absent if part in names] == []


@pytest.mark.parametrize("can_write", [True, False])
def test_the_engine_is_unpacked_once_and_even_where_it_cannot_be_kept(
    archive, tmp_path, monkeypatch, can_write
):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write_files(
        tmp_path, {ENGINE_FILE: archive} | ({} if can_write else {"checks/__pycache__": b""})
    )
    first, second = (runpy.run_path(str(tmp_path / ENGINE_FILE))["ENGINE"] for _ in range(2))
    assert (first == second, sys.path[0]) == (can_write, second)
    assert Path(second, "grader/kit.py").is_file()

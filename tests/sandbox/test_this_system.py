"""The commands, from end to end, on whichever system runs this. CI runs it on macOS and Windows."""

import json
import sys

import pytest

from tests.support import statgrade, write_class, write_texts

pytestmark = pytest.mark.slow

SOLUTION = "def double(n):\n    return 2 * n\n\ndef halve(n):\n    return n / 2\n"
TESTS = """
from work import double, halve
def test_double(tmp_path):
    (tmp_path / "n").write_text("2")
    assert double(int((tmp_path / "n").read_text())) == 4
def test_halve():
    assert halve(3) == 1.5
"""
# Each ends by itself, with the right answer, if its guard fails.
ACCIDENTS = {
    "loop": "while __import__('time').process_time() < 30: pass",
    "crash": "__import__('os').abort()",
    "hog": "hoard = [bytes(10**7) for _ in range(200)]",
    "prying": "open({solution!r})",
}
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="this is not Windows")
not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot confine")


def succeeds(*arguments, cwd):
    done = statgrade(*arguments, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr


def scores(out):
    files = out.glob("students/*/result.json")
    return {file.parent.name: json.loads(file.read_bytes())["score"] for file in files}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    project = write_texts(
        tmp_path_factory.mktemp("project"), {"work.py": SOLUTION, "test_work.py": TESTS}
    )
    succeeds("import", "project", "work", project, cwd=root)
    right_and_wrong = {"right": SOLUTION, "wrong": SOLUTION.replace("/", "//")}
    write_class(root / "class", right_and_wrong, "work.py")
    return root


def test_a_bundled_assignment_is_verified(tmp_path):
    succeeds("verify", "metrics", cwd=tmp_path)


def test_trusted_work_is_graded_unconfined(course, tmp_path):
    succeeds("grade", "work", "class", "--out", tmp_path, "--unconfined", cwd=course)
    assert scores(tmp_path) == {"right": 2, "wrong": 1}


@not_on_windows
def test_confined_grading_makes_an_accident_cost_one_test(course, tmp_path):
    solution = str(next((course / "reference").rglob("work.py")))
    works = {"right": SOLUTION} | {
        name: SOLUTION.replace("return n /", f"{line.format(solution=solution)}\n    return n /")
        for name, line in ACCIDENTS.items()
    }
    download = write_class(tmp_path / "class", works, "work.py")
    succeeds("grade", "work", download, "--out", tmp_path / "out", cwd=course)
    assert scores(tmp_path / "out") == {"right": 2} | dict.fromkeys(ACCIDENTS, 1)


@only_on_windows
def test_windows_refuses_to_grade_and_gives_the_steps(course, tmp_path):
    done = statgrade("grade", "work", "class", "--out", tmp_path, cwd=course)
    assert (done.returncode, scores(tmp_path)) == (2, {})
    assert "wsl --install" in done.stderr

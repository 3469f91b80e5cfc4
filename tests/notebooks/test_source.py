"""A source notebook gives nothing away, and its mistakes are named."""

import pytest

from grader.authoring.notebooks.solutions import split_versions
from grader.errors import UserError
from grader.grading.reference import Reference
from tests.notebooks.making import Raw, Text, course_with, write_notebook
from tests.support import statgrade

QUESTION, SOLUTION, TEST = (
    Raw("# QUESTION\nname: x\npoints: 1"),
    "x = 1  # SOLUTION",
    "# TEST\nx == 1",
)


@pytest.mark.parametrize(
    ("code", "student"),
    [
        ("a, b = f(k=1)  # SOLUTION", "a, b = ..."),
        ("f(k=1)  # solution", "..."),
        ("t['a'] = 2 # SOLUTION\nx = 1 # SOLUTION NO PROMPT", "t['a'] = ..."),
        ("t[t.a == 3] = 2 # SOLUTION", "..."),
        (
            "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION",
            "def f():\n    ...",
        ),
        ('""" # BEGIN PROMPT\nx = ?\n"""; # END PROMPT', "x = ?"),
    ],
)
def test_what_students_get(code, student):
    assert split_versions(code).student == student


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([QUESTION, "# BEGIN SOLUTION\nx = 1", TEST], "cell 2: `BEGIN SOLUTION` has no"),
        ([QUESTION, "x = 1  # SOLUTON", TEST], "cell 2: `x = 1  # SOLUTON` looks like"),
        ([QUESTION, "x = max(1,\n  0)  # SOLUTION", TEST], "whose start would show"),
        ([QUESTION, "x = 1", TEST], "use nothing that a solution sets"),
        ([QUESTION, SOLUTION, TEST, "# hidden tests\nx == 1"], "cell 4: this looks like"),
        ([QUESTION, SOLUTION, TEST, "def test_x(agrees): agrees.x"], "cell 4: this looks like"),
        ([QUESTION, SOLUTION, f"{TEST}\n# HIDDEN\nx > 0"], "would see all of this test"),
        ([QUESTION, SOLUTION], "`x` has no test"),
        ([Raw(f"{QUESTION}\npionts: 2"), SOLUTION, TEST], "cell 1: .*unknown field `pionts`"),
        ([Raw(f"{QUESTION}\nwords: 5"), SOLUTION, TEST], "`words` is only for"),
        ([QUESTION, SOLUTION, TEST] * 2, "two questions called `x`"),
        ([Text("Nothing")], "it has no question"),
    ],
    ids=range(12),
)
def test_a_mistake_is_named(tmp_path, cells, cause):
    with pytest.raises(UserError, match=cause):
        course_with(tmp_path, "hw", cells)


def test_nothing_is_graded_by_an_earlier_version_of_the_source(tmp_path):
    course = course_with(tmp_path, "hw", [QUESTION, SOLUTION, TEST])
    write_notebook(course.source("hw"), QUESTION, SOLUTION, "# TEST\nx > 0")
    with pytest.raises(UserError, match="statgrade stubs hw"):
        Reference(course, course.assignment("hw"), None)


def test_a_missing_library_is_named_and_stops_only_its_own_assignment(tmp_path):
    course_with(tmp_path / "c", "hw", [QUESTION, SOLUTION, TEST])
    course_with(tmp_path / "c", "deep", ["import not_installed_here", QUESTION, SOLUTION, TEST])
    remedy = "python -m pip install not_installed_here"
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ann.py").write_text("x = 1")
    for command in (
        ("release", "deep", "--out", tmp_path / "handout"),
        ("check", "deep"),
        ("grade", "deep", tmp_path / "class", "--out", tmp_path / "results"),
    ):
        done = statgrade(*command, cwd=tmp_path / "c")
        assert (done.returncode, remedy in done.stderr) == (2, True)
    done = statgrade("verify", "--seeds", "0", cwd=tmp_path / "c")
    assert remedy in done.stdout
    assert "ok   the reference gets full marks, and the stub none" in done.stdout
    assert "FAIL" not in done.stdout

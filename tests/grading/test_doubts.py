"""The grader proves itself first, and a loss that may be its own doing waits for a person."""

import os
import signal
import subprocess
import sys
import time

import msgspec
import pytest

from grader.errors import UserError
from grader.model.class_record import is_final
from grader.sandbox import self_test
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from tests.support import (
    append,
    edit,
    eventually,
    examining,
    exercise,
    run,
    small_course,
    statgrade,
    write_class,
)

RIGHT = "    return max(values) - min(values)\n"


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("course"))
    settings = course.exercises / "seqs/assignment.yaml"
    edit(settings, "  allow: [numpy, pandas]\n", "  forbid: []\nlimits: {seconds: 0.5}\n")
    append(settings, "  - {name: why, points: 5, written: true}\n")
    append(course.solution("seqs"), '\n\ndef why():\n    """Say why."""\n    return "Because."\n')
    assert statgrade("stubs", cwd=course.root).returncode == 0
    with examining(course, "seqs") as grader:
        yield grader


DOUBTS = {
    "from not_installed import ptp\ndef spread(values):\n    return ptp(values)": "`not_installed`",
    f"def spread(values):\n    import not_installed\n{RIGHT}": "`not_installed`",
    f"def spread(values):\n    open('/etc/passwd')\n{RIGHT}": "refused a file",
}
if sys.version_info < (3, 12):
    DOUBTS |= {
        f'def spread(values):\n    print(f"{{values["n" == 0]}}")\n{RIGHT}': "newer Python",
        f"def spread[T](values):\n{RIGHT}": "newer Python",
        f"import itertools\ndef spread(values):\n    itertools.batched\n{RIGHT}": "`batched`",
    }


@pytest.mark.parametrize("code", DOUBTS)
def test_a_loss_that_may_be_ours_is_held(grade, code):
    result = grade.whole(grade.solution.replace("def spread", "def unused") + code)
    assert DOUBTS[code] in exercise(result, "spread").doubt
    assert (result.status, is_final(result)) == ("held", False)


@pytest.mark.parametrize(
    "code",
    [
        f"import not_installed\ndef spread(values):\n{RIGHT}",
        "import not_installed\ndef spread(values):\n    return 0",
        'def spread(values):\n    return f"{values}" +',
        "def spread(values):\n    __import__('socket').socket()",
    ],
)
def test_any_other_is_not(grade, code):
    assert not exercise(grade(code), "spread").doubt


def test_a_doubt_never_quotes_hidden_input(grade):
    code = "def spread(values):\n    raise ModuleNotFoundError(f\"No module named 'v{values[0]}'\")"
    assert exercise(grade(code), "spread").doubt.startswith("It needs a module,")


@pytest.mark.parametrize(
    "body",
    [
        'return "It is "the" outliers that decide it"',
        "print('It is the outliers that decide it')",
        "# It is the outliers that decide it\n    return ''",
        "return ''\n    # It is the outliers that decide it",
        '"""It is the outliers that decide it"""',
    ],
)
def test_a_written_answer_that_is_not_returned_still_reaches_a_marker(grade, body):
    why = exercise(grade(f"def why():\n    {body}\n"), "why")
    assert (why.status, "outliers that decide it" in why.answer) == ("pending", True)


def test_an_untouched_written_answer_does_not(grade):
    assert exercise(grade.whole(grade.assignment.stub.read_text()), "why").score == 0


def test_the_limit_that_applied_is_the_one_named(grade):
    slow = f"import time\ndef spread(values):\n    time.sleep(0.4)\n{RIGHT}"
    message = exercise(grade(slow), "spread").diagnosis.message
    assert "all the calls of one exercise get 1 s" in message


def graded(root, source="", **environment):
    write_class(
        root / "class", {"s1": (root / "reference/seqs.py").read_text() + source}, "seqs.py"
    )
    return statgrade("grade", "seqs", "class", "--out", "out", cwd=root, env=environment)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("open('/etc/passwd')", "PermissionError"),
        ("import not_installed", "`not_installed` is not allowed"),
        (
            "values = [*values, int.from_bytes(__import__('os').urandom(3))]",
            "graded as a student is",
        ),
    ],
)
def test_grade_stops_before_storing_anything_if_the_reference_loses_marks(tmp_path, body, cause):
    course = small_course(tmp_path)
    edit(course.solution("seqs"), "    return max(", f"    {body}\n    return max(")
    done = graded(tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert {file.name for file in (tmp_path / "out").iterdir()} <= {".lock", ".turn"}


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda policy: {"private": [], "readable": [*policy.readable, "/"]}, "does not hold"),
        (lambda policy: {"readable": [r for r in policy.readable if r != policy.data]}, "WSL2"),
    ],
)
def test_confinement_that_leaks_or_hinders_stops_the_run(tmp_path, change, problem):
    course = small_course(tmp_path)
    (course.exercises / "data").mkdir()
    (course.exercises / "data/a.csv").touch()
    append(course.exercises / "seqs/assignment.yaml", "data: [a.csv]\n")
    assignment = course.assignment("seqs")
    policy = make_policy(course, assignment, "required")
    launcher = launcher_for(msgspec.structs.replace(policy, **change(policy)))
    with pytest.raises(UserError, match=problem):
        self_test.prove_confinement(launcher, course, assignment)
    launcher.close()


def test_a_pause_of_the_grader_costs_nothing(tmp_path):
    course = small_course(tmp_path)
    # The wall clock gives up after 30 s, so make that 3.
    edit(course.exercises / "seqs/assignment.yaml", "title:", "limits: {seconds: 1}\ntitle:")
    hurry = "import grader.sandbox.link as it; it._BACKSTOP_FACTOR = 3\n"
    hurry += "import grader.cli.main as m; m.main()"
    slow = "\nimport os, time\nreal = spread\ndef spread(values):\n"
    slow += "    open('busy', 'w'); time.sleep(0.3); return real(values)\n"
    write_class(tmp_path / "class", {"s1": course.solution("seqs").read_text() + slow}, "seqs.py")
    (scratch := tmp_path / "scratch").mkdir()
    arguments = [sys.executable, "-c", hurry, "grade", "seqs", "class", "--out", "out"]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        arguments, cwd=tmp_path, env=environment, stdout=subprocess.PIPE
    ) as grader:
        eventually(lambda: list(scratch.glob("*/*/*/busy")))
        grader.send_signal(signal.SIGSTOP)
        time.sleep(3.5)
        grader.send_signal(signal.SIGCONT)
        assert b"Score 100 of 100" in grader.communicate(timeout=60)[0]


def test_the_handout_pins_the_graders_versions_and_both_sides_notice_others(tmp_path):
    course = small_course(tmp_path)
    assert statgrade("release", "seqs", "--out", "handout", cwd=tmp_path).returncode == 0
    handout, numpy = tmp_path / "handout", __import__("numpy").__version__
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    assert f"numpy=={numpy}" in (handout / "requirements.txt").read_text().split()
    assert f'requires-python = "=={python}.*"' in (handout / "pyproject.toml").read_text()
    assert (handout / ".python-version").read_text().strip() == python
    assert "All the calls of one exercise together | 4 s" in (handout / "README.md").read_text()
    assert "You will be graded with" not in run([sys.executable, "check.py"], cwd=handout).stdout

    other = tmp_path / "site/numpy-2.0.1.dist-info"
    other.mkdir(parents=True)
    (other / "METADATA").write_text("Name: numpy\nVersion: 2.0.1\n")
    said = run(
        [sys.executable, "check.py"], cwd=handout, env={"PYTHONPATH": str(other.parent)}
    ).stdout
    assert f"numpy {numpy} (you have 2.0.1)" in " ".join(said.split())
    assert f"numpy 2.0.1, not {numpy}" in graded(course.root, PYTHONPATH=str(other.parent)).stdout

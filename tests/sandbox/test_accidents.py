"""One accident costs one exercise. Every runaway here ends by itself if its guard fails."""

import shutil
import textwrap

import pytest

from grader.model.course import Course
from tests.support import COURSE, edit, examining, exercise, line_at, lost, processes_in


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    """`lda`, with a short time limit."""
    root = tmp_path_factory.mktemp("course")
    for folder in (COURSE.exercises, COURSE.reference):
        shutil.copytree(folder, root / folder.name)
    limits = "format: 2\nlimits: {seconds: 0.6, memory_mb: 96}"
    edit(root / "exercises/lda/assignment.yaml", "format: 2", limits)
    with examining(Course(root), "lda") as grader:
        yield grader
    scratch = grader.reference.launcher.root
    assert processes_in(scratch) == []
    assert not scratch.exists()


PRELUDE = "import ctypes, os, signal, subprocess, sys, time\nEND = time.time() + 40\nHOARD = []\n"
RIGHT = "return np.unique(y, return_counts=True)[1] / len(y)"
ACCIDENTS = {
    "loop": ("timeout", "while time.time() < END: pass"),
    "loop in C": ("timeout", "sum(range(2 * 10**9))"),
    "sleep": ("timeout", "time.sleep(30)"),
    "many short sleeps": ("timeout", "while time.time() < END: time.sleep(0.001)"),
    "print flood": ("timeout", "while time.time() < END: print('x' * 1000)"),
    "recursion": ("recursion", "return class_priors(y)"),
    "memory hog": ("memory", "for _ in range(1000): HOARD.append(bytes(10**6))"),
    "one huge array": ("memory", "np.ones(2 * 10**8)"),
    "exit": ("exit", "sys.exit(0)"),
    "hard exit": ("exit", "os._exit(0)"),
    "segfault": ("crash", "ctypes.string_at(0)"),
    "abort": ("crash", "os.abort()"),
    "input": ("input", "input('n? ')"),
    "stray process": ("not-permitted", "subprocess.Popen(['sleep', '30'])"),
    "fork": ("not-permitted", "os.fork() or (time.sleep(30), os._exit(0))"),
    "interrupt": ("exception", "raise KeyboardInterrupt"),
}
UNPLACED = {
    "quick large files": ("disk-limit", "[open(n, 'w').write('x' * 6 * 10**6) for n in 'abc']"),
    "deleted files": (
        "disk-limit",
        "for n in 'abc': HOARD.append(open(n, 'w')); os.remove(n)\n"
        "[each.write('x' * 10**7) for each in HOARD]; time.sleep(5)",
    ),
    "huge array returned": ("huge-answer", "return np.zeros(10**6)"),
    "huge list returned": ("huge-answer", "return [0.5] * 10**6"),
    "cyclic list returned": ("huge-answer", "x = []; x.append(x); return x"),
    "killed": ("crash", "os.kill(os.getpid(), signal.SIGKILL)"),
    "closed descriptors": ("crash", "os.closerange(0, 1024)"),
    "stopped": ("timeout", "os.kill(os.getpid(), signal.SIGSTOP)"),
    "many files": (
        "disk-limit",
        "[open(f'f{n}', 'w').write('x' * 10**6) for n in range(40)]; time.sleep(5)",
    ),
}


def having(body):
    return f"{PRELUDE}def class_priors(y):\n{textwrap.indent(body, '    ')}\n"


@pytest.mark.parametrize("accident", [*ACCIDENTS, *UNPLACED])
def test_an_accident_in_a_function(grade, accident):
    id, body = (ACCIDENTS | UNPLACED)[accident]
    result = grade(having(body))
    assert (lost(result), result.score) == ({"class_priors"}, 95)
    assert result.status == {"timeout": "timeout", "huge-answer": "held"}.get(id, "graded")
    diagnosis = exercise(result, "class_priors").diagnosis
    assert (diagnosis.kind, diagnosis.id) == ("error", id)
    if accident in ACCIDENTS:
        assert line_at(result, diagnosis.place) == body
    assert len(grade.page(result)) < 100_000


TOP_LEVEL = {
    "input()": "nobody is at the keyboard",
    "sys.exit(1)": "exit()",
    "os._exit(1)": "ends the whole program",
    "ctypes.string_at(0)": "crashed",
    "time.sleep(30)": "did not finish",
    "while time.time() < END: pass": "did not finish",
    "open('iris.csv')": "FileNotFoundError",
    "import seaborn": "not allowed",
    "print 'hello'": "not valid Python",
    "np.ones(2 * 10**8)": "memory",
    "for _ in range(30_000): HOARD.append(np.ones(1000))": "memory",
}


@pytest.mark.parametrize("statement", TOP_LEVEL)
def test_an_accident_at_the_top_level_costs_nothing(grade, statement):
    result = grade(f"import numpy as np\n{PRELUDE}breakpoint()\n{statement}\n")
    [note] = result.notes
    assert result.score == 100
    assert TOP_LEVEL[statement] in note.message
    assert line_at(result, note.place) == statement


def test_any_number_of_top_level_hangs_costs_nothing(grade):
    slow = "import time\n" + "simulated = time.sleep(3)\n" * 10
    needed = "try:\n    import math\nexcept ImportError:\n    pass\nONE = math.cos(0)\n"
    result = grade(f"{slow}{needed}def class_priors(y):\n    {RIGHT} * ONE\n")
    assert (result.score, len(result.notes)) == (100, 11)


def test_an_endless_function_is_tried_only_twice_and_spares_its_caller(grade, monkeypatch):
    launcher, launches = grade.reference.launcher, []
    launch = launcher.launch
    monkeypatch.setattr(launcher, "launch", lambda *what: launches.append(1) or launch(*what))
    result = grade(having("time.sleep(30)"))
    assert exercise(result, "lda_predict").stand_ins == ["class_priors"]
    # Two that hang, one for the other exercises, the stand-in, and the example's.
    assert len(launches) <= 5


def test_a_hang_on_one_input_costs_only_that_check(grade):
    body = f"if 'low' in y.tolist(): time.sleep(30)\n{RIGHT}"
    priors = exercise(grade(having(body)), "class_priors")
    assert (priors.score, priors.diagnosis.id) == (4.58, "timeout")


def test_changed_arguments_cost_a_tenth_and_harm_no_caller(grade):
    result = grade(
        "def class_means(x, y):\n"
        "    means = np.array([x[y == label].mean() for label in np.unique(y)])\n"
        "    x *= 0\n"
        "    return means\n"
    )
    means = exercise(result, "class_means")
    assert (lost(result), means.score) == ({"class_means"}, 9)
    assert "changes `x` in place" in means.diagnosis.message


def test_printing_in_a_right_function_is_harmless(grade):
    body = "print('x' * 10**6); os.write(1, b'junk')\n" + RIGHT
    assert grade(having(body)).score == 100

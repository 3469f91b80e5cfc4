"""The holes that `verify` finds in weak checks, and its silence once they are mended."""

import gc
import re

import pytest

from grader.authoring.mutants.trial import Trial
from grader.authoring.scaffold import start_course
from grader.authoring.stubs import write_stubs
from grader.authoring.verify import verify
from grader.model.course import Course
from grader.progress import present_steps
from tests.support import statgrade

SOLUTION = '''
_SQUARES = {}


def take(items):
    return items.pop()


def report(items):
    print("done")
    return len(items)


def save(path):
    path.write_text("saved")
    return "yes"


def notify(callback):
    callback("now")


def flatten(rows):
    return [item for row in rows for item in row]


def snapshot(items):
    return list(items)


def letters(text):
    """This `list` converts, and is no copy."""
    return list(text)


def padded(items):
    """Without this copy the argument changes, for which there is a deduction."""
    items = list(items)
    items.append("pad")
    return len(items)


def noted(items=None):
    if items is None:
        items = []
    items.append("note")
    return items


def rows(count):
    return [[] for _ in range(count)]


def remembered(text):
    """A cache is no effect."""
    if text in _SQUARES:
        return _SQUARES[text]
    _SQUARES[text] = text.upper()
    return _SQUARES[text]


class Stack:
    def __init__(self):
        self._items = []
        self._never_changed = []

    def push(self, item):
        self._items.append(item)
        self._never_read = "pushed"

    def items(self):
        return self._items[:]


class Bag:
    def __init__(self, items):
        self._items = list(items)

    def size(self):
        return len(self._items)


class Label:
    def write(self, text):
        self._text = text

    def read(self):
        return self._text
'''

WEAK = """
def test_take(student):
    assert student.take([4, 5]) == 5

def test_report(student):
    assert student.report([4, 5]) == 2

def test_save(student, tmp_path):
    assert student.save(tmp_path / "a.txt") == "yes"

def test_notify(student):
    assert student.notify(len) is None

def test_flatten(student):
    assert len(student.flatten([[4, 5, 6], [7]])) == 4

def test_snapshot(student):
    assert student.snapshot([4, 5]) == [4, 5]

def test_letters(student):
    assert student.letters("ab") == ["a", "b"]

def test_padded(student):
    assert student.padded([4]) == 2

def test_noted(student):
    assert student.noted() == ["note"]

def test_rows(student):
    assert student.rows(2) == [[], []]

def test_remembered(student):
    assert [student.remembered(text) for text in "aba"] == ["A", "B", "A"]

def test_Stack(agrees):
    stack = agrees.Stack()
    stack.push(4)
    assert stack.items() == [4]

def test_Bag(student):
    assert student.Bag([4, 5]).size() == 2

def test_Label(student):
    label = student.Label()
    label.write("a")
    assert label.read() == "a"
"""

# Each of these does just what the advice says.
AS_ADVISED = """
def test_take_removes(student):
    items = [4, 5]
    student.take(items)
    assert items == [4]

def test_report_prints(student, capsys):
    student.report([4])
    assert capsys.readouterr().out == "done\\n"

def test_save_writes(student, tmp_path):
    student.save(tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "saved"

def test_notify_calls(student):
    calls = []
    student.notify(calls.append)
    assert calls == ["now"]

def test_flatten_whole(student):
    assert student.flatten([[4, 5], [6]]) == [4, 5, 6]

def test_snapshot_copies(agrees):
    items = [4]
    agrees.snapshot(items).append(5)
    assert items == [4]

def test_noted_twice(agrees):
    agrees.noted()
    agrees.noted()

def test_rows_differ(student):
    rows = student.rows(2)
    rows[0].append(4)
    assert rows[1] == []

def test_Stack_two(agrees):
    first, second = agrees.Stack(), agrees.Stack()
    first.push(4)
    second.items()

def test_Stack_copies(agrees):
    stack = agrees.Stack()
    stack.items().append(4)
    stack.items()

def test_Bag_copies(agrees):
    items = [4]
    bag = agrees.Bag(items)
    items.append(5)
    bag.size()

def test_Label_two(agrees):
    first, second = agrees.Label(), agrees.Label()
    first.write("a")
    second.write("b")
    first.read()
"""

HOLES = {
    "+ return items[-1]": "Keep the argument in a variable, and assert on it",
    "+ pass  # in place of print('done')": "capsys",
    "+ pass  # in place of path.write_text('saved')": "tmp_path",
    "+ pass  # in place of callback('now')": "passes a function which notes its calls",
    "+ return [[item] for row in rows for item in row]": "compares the whole of it",
    "+ return [row for row in rows for item in row]": "lead to different answers",
    "+ return items": "the answer is the caller's own `items`",
    "+ items = SHARED": "two calls without that argument",
    "+ return [[]] * count": "one row is changed and another is then looked at",
    "+ self._items = SHARED": "all `Stack` objects share one `_items`. Add one that makes two",
    "+ return self._items": "changes the answer, and then asks the object again",
    "+ self._items = items": "keeps the caller's own `items`",
    "+ class Label:  # with one set of attributes for all of its objects": "makes two of them",
}


def proofs_for(folder, checks, solution=SOLUTION, settings=""):
    course = start_course(folder)
    names = re.findall(r"^(?:def|class) (\w+)", solution, re.MULTILINE)
    # A stub needs a docstring for each exercise.
    solution = re.sub(
        r'^((?:def|class) .*\n)(?! *""")', r'\1    """Do it."""\n', solution, flags=re.M
    )
    exercises = "".join(f"  - {{name: {name}, points: 1}}\n" for name in names)
    public = "".join(f"def test_{name}(student):\n    assert student.{name}\n" for name in names)
    files = {
        course.exercises
        / "hw/assignment.yaml": f"format: 2\ntitle: T\n{settings}\nexercises:\n{exercises}",
        course.exercises / "hw/statement.md": "Write them.\n",
        course.exercises / "hw/test_hw.py": public,
        course.hidden_checks("hw"): checks,
        course.solution("hw"): solution,
    }
    for file, text in files.items():
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
    write_stubs(course, course.assignment("hw"))
    return list(verify(course, course.assignment("hw"), 0))


def survivors(proofs):
    """The whole text of each objection to the mutants, on one line, by its changed code."""
    return {text.splitlines()[2]: " ".join(text.split()) for text in proofs[-1].objections}


def test_each_hole_is_found_with_the_check_to_add_and_nothing_else_is(tmp_path):
    found = survivors(proofs_for(tmp_path, WEAK))
    assert found.keys() == HOLES.keys()
    for mutant, advice in HOLES.items():
        assert advice in found[mutant]


def test_the_advised_checks_pass_with_no_other_solution(tmp_path):
    proofs = proofs_for(tmp_path, WEAK + AS_ADVISED)
    assert [text for proof in proofs for text in proof.objections] == []
    [advice] = [text for proof in proofs for text in proof.advice]
    assert "reference/alternatives/hw/" in advice


def test_an_optional_effect_is_no_hole_but_a_procedures_is(tmp_path):
    solution = SOLUTION[SOLUTION.index("def take") : SOLUTION.index("def flatten")]
    proofs = proofs_for(
        tmp_path, WEAK[: WEAK.index("def test_flatten")], solution, "effects: optional"
    )
    assert list(survivors(proofs)) == ["+ pass  # in place of callback('now')"]


def test_an_imports_mutants_are_counted_and_leave_no_test_in_memory(tmp_path, monkeypatch):
    (tmp_path / "hw.py").write_text("".join(f"def f{n}(x):\n    return -x\n" for n in range(4)))
    # The last test is too weak to notice anything.
    tests = [f"def test_{n}():\n    assert hw.f{n}(2) == -2\n" for n in range(3)]
    tests.append("def test_3():\n    assert hw.f3(2)\n")
    (tmp_path / "test_hw.py").write_text("import hw\n" + "".join(tests))
    (folder := tmp_path / "course").mkdir()
    options = "--solution", tmp_path / "hw.py", "--tests", tmp_path / "test_hw.py"
    assert statgrade("import", "pytest", "hw", *options, cwd=folder).returncode == 0
    alive, verdict = [], Trial.verdict

    def count_items(trial, mutant):
        if {"mutant 3 of 8", "mutant 8 of 8"}.intersection(present_steps()):
            gc.collect()
            alive.append(sum(type(value) is pytest.Function for value in gc.get_objects()))
        return verdict(trial, mutant)

    monkeypatch.setattr(Trial, "verdict", count_items)
    course = Course(folder)
    *_, mutation = verify(course, course.assignment("hw"), 0)
    assert (mutation.claim, mutation.objections) == ("6 of 8 mutants lose marks", [])
    assert alive[1] <= alive[0]

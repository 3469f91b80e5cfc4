"""An imported notebook runs in IPython with its tests put back, and the isolated run confirms."""

import nbformat
import pytest
from nbformat import v4

from grader.authoring.handout import make_handout, write_handout
from grader.authoring.notebooks.trial import failing_tests
from grader.authoring.scaffold import start_course
from grader.collecting.cells import Cell
from grader.collecting.notebook import module_of
from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.model.config import AssignmentConfig, Exercise
from grader.source.notebook_text import CodeCell, parts_of
from tests.notebooks.making import Raw, answered, write_notebook
from tests.notebooks.test_kernel import kernel_in
from tests.support import edit, examining, exercise, statgrade


def question(name, points, solution, *tests, more=""):
    return [Raw(f"# QUESTION\nname: {name}\npoints: {points}{more}"), solution, *tests]


def function(signature, result):
    return f"def {signature}:\n    return {result}  # SOLUTION"


def imported(folder, tool, cells, more=""):
    course = start_course(folder / "course")
    write_notebook(course.source("hw"), Raw(f"# ASSIGNMENT\nimported_from: {tool}{more}"), *cells)
    return course, failing_tests(course, "hw")


class Marker:
    """Hands in the handout with some answers changed, and gives its result."""

    def __init__(self, course, grader, right, folders):
        self.course, self._grader, self._right, self._folders = course, grader, right, folders

    def __call__(self, files=None, above=None, **answers):
        folder, assignment = self._folders.mktemp("work"), self._grader.assignment
        notebook = answered(assignment.notebook, self._right | answers)
        for name, code in (above or {}).items():
            at = [cell.id for cell in notebook.cells].index(f"{name}-answer-1")
            notebook.cells.insert(at, v4.new_code_cell(code) if isinstance(code, str) else code)
        nbformat.write(notebook, folder / "hw.ipynb")
        for name, text in (files or {}).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        return self._grader.assess(Packer(assignment).pack([on_disk(folder)]).read())


def lost(result):
    """The score of each question that lacks full marks, or "waits" and what it would get."""
    return {
        each.name: ("waits", each.plain_score) if each.doubt else each.score
        for each in result.exercises
        if each.doubt or each.status != "passed"
    }


NBGRADER = [
    "3 + 'an error on purpose'",
    "this is not Python",
    v4.new_code_cell("while True: pass", metadata={"tags": ["skip-execution"]}),
    *question(
        "step",
        2,
        function("step(n)", "n + 1"),
        "# TEST\n# weight: 2\nimport math\nbase = 8\nassert math.isclose(step(1), 2)",
    ),
    *question(
        "root",
        1,
        "root = math.sqrt(step(base))  # SOLUTION",
        "# HIDDEN TEST\nassert root == 3, 'SECRET'",
    ),
    *question("queue", 1, "queue = ['a', 'b']  # SOLUTION", "# TEST\nassert queue.pop(0) == 'a'"),
    *question(
        "left",
        1,
        "left = len(queue)  # SOLUTION",
        "# TEST\nif left != 1:\n    raise ValueError('One has gone')",
    ),
    *question(
        "double",
        4,
        function("double(n)", "2 * n"),
        "# HIDDEN TEST\n# weight: 4\nsum(double(n) == 2 * n for n in range(4))",
    ),
    *question(
        "flip",
        1,
        function("flip(items)", "items[::-1]"),
        "# TEST\nimport inspect\nassert flip([1, 2]) == [2, 1]\n"
        "assert 'reversed' not in inspect.getsource(flip)",
    ),
    *question("practice", 0, "legs = 4  # SOLUTION", "# TEST\nassert legs == 4"),
]
RIGHT = {
    "step": "def step(n):\n    return 1 + n",
    "root": "root = math.sqrt(step(base))",
    "queue": "queue = list('ab')",
    "left": "left = len(queue)",
    "double": "def double(n):\n    return n + n",
    "flip": "\n\ndef flip(items):\n    return [items[-at - 1] for at in range(len(items))]",
    "practice": "legs = 4",
}


@pytest.fixture(scope="module")
def nbgrader(tmp_path_factory):
    course, faults = imported(tmp_path_factory.mktemp("nbgrader"), "nbgrader", NBGRADER)
    assert faults == {}
    with examining(course, "hw") as grader:
        yield Marker(course, grader, RIGHT, tmp_path_factory)


def test_only_the_test_that_reads_source_is_unproved(nbgrader):
    result = nbgrader()
    assert (lost(result), result.score) == ({}, 10)
    assert [each.name for each in result.exercises if not each.proved] == ["flip"]


SKIPPED = v4.new_code_cell("step = None", metadata={"tags": ["skip-execution"]})
IN_JUPYTER = {
    "timeit has its own scope": ("%%timeit\nbase = 100", "root = step(base) ** 0.5"),
    "timeit gives a result": ("took = %timeit -o step(1)", "root = 3 if took.best >= 0 else 0"),
    "time": ("%%time\nnine = step(8)", "%time root = nine ** 0.5"),
    "capture": ("%%capture got\nprint(step(8))", "root = int(got.stdout) ** 0.5"),
    "last output": ("step(8)", "root = _ ** 0.5"),
    "written data": ("%%writefile n.txt\n9", "root = int(open('n.txt').read()) ** 0.5"),
    "written module": ("%%writefile own.py\nthree = 3", "from own import three as root"),
    "run": ("%run helper.py", "root = half(6)"),
    "own data": ("display(1)", "root = int(open('data/three.own').read())"),
    "pylab": ("%pylab inline --no-import-all\nplt.plot([1]); plt.show()", "root = np.sqrt(9)"),
    "commands": ("!pip install nothing\n%load_ext autoreload\n%autoreload 2", "root = 3"),
    "main": ("if __name__ == '__main__':\n    three = 3", "root = three"),
    "await": ("import asyncio", "root = await asyncio.sleep(0, 3)"),
    "comments like ours": ("# End of question root: root\n# Cell 2\nroot = 0", "root = 3"),
    "skipped cell": (SKIPPED, "root = step(2)"),
    "salvage": ("nothing()\nthree = 3\nprint 'old'", "root = three"),
}


@pytest.mark.parametrize("case", IN_JUPYTER)
def test_what_works_in_jupyter_is_passed_and_confirmed(nbgrader, case):
    above, answer = IN_JUPYTER[case]
    files = {"helper.py": "def half(n):\n    return n / 2\n", "data/three.own": "3"}
    result = nbgrader(files, {"root": above}, root=answer)
    assert (lost(result), exercise(result, "root").proved) == ({}, True)


def test_a_pass_is_confirmed_even_if_the_test_changes_what_cannot_be_copied(nbgrader):
    once = "def step(n, seen=[]):\n    seen.append(n)\n    return n + seen.count(n)"
    assert lost(nbgrader(step=once)) == {}


def test_wrong_answers_lose_what_nbgrader_takes_and_are_told_why(nbgrader):
    result = nbgrader(
        left="left = 2",
        double="def double(n):\n    return n * n",
        flip="def flip(items):\n    return list(reversed(items))",
        practice="legs = 3",
    )
    assert lost(result) == {"left": 0, "double": 2, "flip": 0, "practice": 0}
    assert "One has gone" in exercise(result, "left").findings[-1].message
    assert "assert 'reversed' not in" in exercise(result, "flip").diagnosis.message


def test_a_warning_fails_a_test_cell_as_in_nbgrader(nbgrader):
    warns = "import warnings\ndef flip(items):\n    warnings.warn('x')\n    return items[::-1]"
    result = nbgrader(flip=warns)
    assert lost(result) == {"flip": 0}
    assert "warning" in exercise(result, "flip").diagnosis.message


def test_follow_through_adds_marks_and_no_hidden_test_shows(nbgrader):
    result = nbgrader(step="def step(n):\n    return n + 2")
    assert lost(result) == {"step": 0}
    assert exercise(result, "root").stand_ins == ["step"]
    wrong = nbgrader(root="root = 4", double="def double(n):\n    raise OSError(f'SECRET {n}')")
    assert lost(wrong) == {"root": 0, "double": 0}
    assert "SECRET" not in repr(wrong.exercises)


def test_a_crash_costs_only_its_own_question(nbgrader):
    result = nbgrader(
        above={"queue": "import os\nos._exit(1)"}, double="def double(n):\n    os._exit(1)"
    )
    assert lost(result) == {"double": 0}


NO_ASSERTIONS = """
import ast
class Drop(ast.NodeTransformer):
    def visit_Assert(self, node):
        return ast.copy_location(ast.Pass(), node)
get_ipython().ast_transformers.append(Drop())
"""
FORGED_MESSAGES = """
import sys
if run := sys.modules.get("grader.runner.plain.notebook_run"):
    run.run_test = lambda test, files: run.Tested("", "passed", score=test.out_of)
"""
YES = "class Yes:\n    def __eq__(self, other):\n        return True\n"
WRONG_DOUBLE = "def double(n):\n    return n * n"
WRONG_FLIP = "def flip(items):\n    return items"
FORGERIES = {
    "no assertions": ({"root": f"root = 4{NO_ASSERTIONS}"}, "root", 1),
    "equals everything": ({"root": f"{YES}root = Yes()"}, "root", 1),
    "own sum": ({"double": f"{WRONG_DOUBLE}\nsum = lambda items: 4"}, "double", 4),
    "part of a sum": ({"double": f"{WRONG_DOUBLE}\nsum = lambda items: 3.5"}, "double", 3.5),
    "sum out of range": ({"double": f"{WRONG_DOUBLE}\nsum = lambda items: -1"}, "double", 4),
    "an array for a score": (
        {"double": "import numpy\ndouble = lambda n: numpy.ones(2)"},
        "double",
        4,
    ),
    "a forged message": ({"root": f"root = 4{FORGED_MESSAGES}"}, "root", 1),
    "a forged score": ({"double": f"double = lambda n: None{FORGED_MESSAGES}"}, "double", 4),
    "no value shown": (
        {"double": f"{WRONG_DOUBLE}\nget_ipython().ast_node_interactivity = 'none'"},
        "double",
        4,
    ),
    "watched, no assertions": ({"flip": WRONG_FLIP + NO_ASSERTIONS}, "flip", 1),
    "watched, equals everything": ({"flip": f"{YES}def flip(items):\n    return Yes()"}, "flip", 1),
    "watched, own getsource": (
        {
            "flip": "import inspect\ninspect.getsource = lambda _: ''\n"
            "def flip(items):\n    return list(reversed(items))"
        },
        "flip",
        1,
    ),
}


@pytest.mark.parametrize("case", FORGERIES)
def test_a_forged_mark_waits_for_a_person(nbgrader, case):
    answers, name, claimed = FORGERIES[case]
    result = nbgrader(**answers)
    assert (lost(result)[name], exercise(result, name).score) == (("waits", claimed), 0)


def showing(code, output, heading="TEST"):
    return f"# {heading}\n{code}\n# OUTPUT\n# {output}"


OTTER = [
    "import string\nimport numpy as np",
    *question(
        "card",
        2,
        "card = string.Template('hi $who')  # SOLUTION",
        showing("type(card) == string.Template", "True"),
        showing("own = card.substitute(who='x')\nprint(own)", "hi x", "HIDDEN TEST"),
    ),
    *question(
        "drawn",
        1,
        "drawn = np.random.rand()  # SOLUTION",
        showing("np.isclose(drawn, 0.0763, atol=1e-4)", "True"),
    ),
    *question(
        "half",
        3,
        function("half(n)", "n / 2"),
        "# TEST\n>>> half(3)\n1.5\n>>> half(1)\n0.5",
        "# HIDDEN TEST\ndef test(half):\n    assert abs(half(-8) + 4) < 1e-9\n_ = test(half)",
        more="\nall_or_nothing: true",
    ),
]
RIGHT_IN_OTTER = {
    "card": "card = string.Template('hi ${who}')",
    "drawn": "assert 'own' not in globals()\ndrawn = np.random.rand()",
    "half": "def half(n):\n    return n * 0.5\nabs = 'a name of my own'",
}


def test_otters_tests_run_on_a_copy_of_the_names(tmp_path, tmp_path_factory):
    course, faults = imported(tmp_path, "otter", OTTER, "\ncell_seed: 7")
    assert faults == {}
    with examining(course, "hw") as grader:
        mark = Marker(course, grader, RIGHT_IN_OTTER, tmp_path_factory)
        right = mark()
        wrong = mark(
            card="class Card(string.Template): pass\ncard = Card('hi $who')",
            drawn="np.random.rand()\ndrawn = np.random.rand()",
            half="def half(n):\n    return abs(n) / 2",
        )
    assert (lost(right), right.notes) == ({}, [])
    assert [each.proved for each in right.exercises] == [False, True, True]
    assert lost(wrong) == {"card": 1, "drawn": 0, "half": 0}
    assert "`card` is a `Card` object" in exercise(wrong, "card").diagnosis.message


def test_a_question_of_otters_is_read_at_its_last_check():
    cells = [
        Cell("code", "a = 1"),
        Cell("code", "grader.check('a')"),
        Cell("code", "b = 1", metadata={"otter": {"tests": ["b"]}}),
        Cell("code", "a = 2\ngrader.check('a')"),
        Cell("code", "a = b = 3"),
    ]
    config = AssignmentConfig(2, "", (Exercise("a", 1), Exercise("b", 1)), in_ipython=True)
    parts = parts_of(module_of("hw", cells, "hw.py", config, []).source.decode())
    order = [part.code.strip() if isinstance(part, CodeCell) else part.question for part in parts]
    assert order == ["a = 1", "b = 1", "b", "a = 2", "a", "a = b = 3"]


def test_the_trial_says_why_the_solution_fails_a_test(tmp_path):
    cells = [
        "open('absent.csv')",
        *question("a", 2, "a = 1  # SOLUTION", "# TEST\n# weight: 2\na", "# TEST\nassert a == b"),
    ]
    _, faults = imported(tmp_path, "nbgrader", cells)
    assert faults.keys() == {5, 6}
    assert "scores 1 of 2" in faults[5]
    assert "NameError" in faults[6]
    assert "absent.csv" in faults[6]


@pytest.mark.slow
def test_the_checks_at_home_agree_with_the_grade(nbgrader, tmp_path):
    course, assignment = nbgrader.course, nbgrader.course.assignment("hw")
    files = make_handout(course, assignment).files
    assert not [name for name, text in files.items() if b"'SECRET'" in text]
    write_handout(files, assignment, tmp_path, force=False)
    answers = RIGHT | {"flip": "def flip(items):\n    return list(reversed(items))"}
    notebook = answered(tmp_path / "hw.ipynb", answers)
    nbformat.write(notebook, tmp_path / "hw.ipynb")
    with kernel_in(tmp_path) as kernel:
        runnable = (cell for cell in notebook.cells if cell.cell_type == "code")
        shown = {cell.id: kernel(cell.source) for cell in runnable if "tags" not in cell.metadata}
    for name, score in {
        "step": "2 / 2",
        "queue": "1 / 1",
        "left": "1 / 1",
        "flip": "0 / 1",
    }.items():
        assert score in shown[name]
    assert "4 / 5" in shown["check-saved"]
    assert "in the saved file, but" not in shown["check-saved"]


@pytest.mark.slow
def test_code_that_passes_the_time_limit_costs_only_its_own_question(tmp_path, tmp_path_factory):
    course, _ = imported(tmp_path, "nbgrader", NBGRADER, "\nlimits: {seconds: 1}")
    with examining(course, "hw") as grader:
        result = Marker(course, grader, RIGHT, tmp_path_factory)(
            above={"root": "import time\ntime.sleep(20)\nthree = 3"},
            root="root = three",
            step="def step(n):\n    import time\n    time.sleep(20)",
        )
    assert lost(result) == {"step": 0}
    assert exercise(result, "step").status == "stopped"


@pytest.mark.slow
def test_an_edited_notebook_is_settled_again(tmp_path):
    cells = question("a", 1, "a = 1  # SOLUTION", "# TEST\nassert a == 1")
    course, _ = imported(tmp_path, "nbgrader", cells)
    assert "unproved: {}" in course.proofs("hw").read_text()
    edit(course.source("hw"), "assert a == 1", "assert globals()['a'] == 1")
    assert statgrade("stubs", "hw", "--course", course.root).returncode == 0
    assert "test_a:" in course.proofs("hw").read_text()
    assert statgrade("verify", "hw", "--course", course.root).returncode == 0

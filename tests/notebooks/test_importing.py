"""Notebooks in Otter's and nbgrader's formats import, and their old handouts are graded."""

import pytest
from nbformat import v4

from grader.authoring.handout import make_handout
from grader.authoring.notebooks.from_nbgrader import read_nbgrader
from grader.authoring.notebooks.from_otter import read_otter
from grader.authoring.notebooks.importing import import_notebook
from grader.errors import UserError
from grader.model.course import Course
from tests.notebooks.making import Raw, Text, graded, write_notebook
from tests.support import examining, exercise


def showing(code, text):
    output = v4.new_output("execute_result", {"text/plain": text}, execution_count=1)
    return v4.new_code_cell(code, outputs=[output], execution_count=1)


def question(config, prompt, solution, *tests):
    tests = [Raw("# BEGIN TESTS"), *tests, Raw("# END TESTS")] if tests else []
    block = [Raw("# BEGIN SOLUTION"), solution, Raw("# END SOLUTION")]
    return [Raw(f"# BEGIN QUESTION\n{config}"), Text(prompt), *block, *tests, Raw("# END QUESTION")]


GIVEN = "import numpy as np\ndef near(a, b):\n    return abs(a - b) < 1e-9"
OTTER = [
    Raw("# ASSIGNMENT CONFIG\nfiles: [data/n.txt]\nsolutions_pdf: true\ngenerate: {seed: 7}"),
    GIVEN,
    *question(
        "name: q1\npoints: 3",
        "Halve a number.",
        "def half(x):\n    return x / 2  # SOLUTION",
        showing("half(3)", "1.5"),
        showing(
            '""" # BEGIN TEST CONFIG\npoints: 2\nhidden: true\n""" # END TEST CONFIG\n'
            "near(half(4242), 2121)",
            "True",
        ),
        showing("half(1)", "stale"),
    ),
    *question(
        "name: q2\nall_or_nothing: true",
        "Read the number, and draw one.",
        "n = int(open('data/n.txt').read())  # SOLUTION\nu = np.random.rand()  # SOLUTION",
        showing("np.isclose(n, 12)", "True"),
        "# HIDDEN\ndef test_drawn(env):\n    assert round(env['u'], 4) == 0.0763",
    ),
    *question("name: q3\nmanual: true\npoints: 2", "Say why it is so.", Text("SECRET")),
]
CHEAT = """
class Yes:
    __eq__ = __lt__ = lambda *_: True
    __sub__ = __abs__ = lambda self, *_: self
    __repr__ = lambda _: "__import__('os').abort()"
half = lambda x: Yes()
near = lambda a, b: True
"""


def imported(folder, cells, read):
    file = write_notebook(folder / "old/hw.ipynb", *cells)
    (folder / "old/data").mkdir()
    (folder / "old/data/n.txt").write_text("12")
    (folder / "old/roster.csv").write_text("id")
    report = "\n".join(import_notebook(folder / "course", "hw", file, read))
    return Course(folder / "course"), report


def assert_keeps_secrets(course):
    files = make_handout(course, course.assignment("hw")).files
    own = b"".join(it for name, it in files.items() if not name.endswith(".pyz"))
    assert [word for word in (b"SECRET", b"4242", b"x / 2", b"seed: 7") if word in own] == []
    assert "data/n.txt" in files
    assert "roster.csv" not in files


def test_otter(tmp_path):
    course, report = imported(tmp_path, OTTER, read_otter)
    assert "3 questions, worth 6 points" in report
    assert "no effect: solutions_pdf" in report
    assert "hw.ipynb, cell 11: a test of `q1` is left out" in report
    assert_keeps_secrets(course)

    def handed_in(half, draw):
        code, text = v4.new_code_cell, v4.new_markdown_cell
        cells = [
            *(code("import otter\ngrader = otter.Notebook('hw.ipynb')"), code(GIVEN)),
            *(text("Halve a number."), code(half), code('grader.check("q1")')),
            *(code(f"n = 12\nu = {draw}"), code("grader.check('q2')")),
            *(text("<!-- BEGIN QUESTION -->\n\nSay why it is so."), text("Because.")),
            *(
                text("<!-- END QUESTION -->\n\n## Submission"),
                code("n = 0\ngrader.export(pdf=False)"),
            ),
        ]
        return v4.new_notebook(cells=cells)

    with examining(course, "hw") as grader:
        right = graded(grader, handed_in("half = lambda x: x / 2", "np.random.rand()"), tmp_path)
        wrong = graded(grader, handed_in(CHEAT, "0.5"), tmp_path)
    assert ([each.score for each in right.exercises], right.notes) == ([3, 1, None], [])
    assert exercise(right, "q3").answer == "Because."
    assert [each.score for each in wrong.exercises] == [0, 0, None]


def marked(id, source, make=v4.new_code_cell, **roles):
    return make(source, metadata={"nbgrader": {"grade_id": id, **roles}})


USES = """
kept = half
del half
try:
    quarter(1)
except NameError:
    pass
else:
    raise AssertionError
finally:
    half = kept
"""


def nbgrader_cells(half, quarter, hidden, why):
    return [
        "open('data/n.txt').close()",
        marked("a", f"def half(x):\n{half}", solution=True),
        marked("half-1", f"assert half(2) == 1\n{hidden}", grade=True, points=2),
        marked("b", f"def quarter(x):\n{quarter}", solution=True),
        marked("auto", "### AUTOTEST quarter(2); quarter(8)", grade=True, points=1),
        marked("uses", USES, grade=True, points=1),
        Text("Why?"),
        marked("why", why, v4.new_markdown_cell, grade=True, solution=True, points=1),
    ]


def test_nbgrader(tmp_path):
    solution = "    ### BEGIN SOLUTION\n    return {}\n    ### END SOLUTION"
    hidden = "### BEGIN HIDDEN TESTS\nassert half(4242.5) == 2121.25\n### END HIDDEN TESTS"
    cells = nbgrader_cells(
        solution.format("x / 2"), solution.format("half(half(x))"), hidden, "SECRET"
    )
    course, report = imported(tmp_path, cells, read_nbgrader)
    assert "does not use them: `roster.csv`" in report
    assert_keeps_secrets(course)

    def scores(half, quarter, why):
        cells = nbgrader_cells(f"    return {half}", f"    return {quarter}", "", why)
        file = write_notebook(tmp_path / "in.ipynb", *cells)
        result = graded(grader, v4.reads(file.read_text()), tmp_path)
        assert result.notes == []
        return {each.name: each.score for each in result.exercises}

    with examining(course, "hw") as grader:
        assert scores("x * 0.5", "x / 4", "So.") == {"half-1": 2, "auto": 1, "uses": 0, "why": None}
        floored = scores("x // 2", "half(half(x))", "YOUR ANSWER HERE")
    assert floored == {"half-1": 0, "auto": 1, "uses": 1, "why": 0}


@pytest.mark.parametrize(
    ("read", "cause"), [(read_otter, "BEGIN QUESTION"), (read_nbgrader, "graded")]
)
def test_a_notebook_of_another_kind_is_refused(tmp_path, read, cause):
    with pytest.raises(UserError, match=cause):
        read(write_notebook(tmp_path / "plain.ipynb", "x = 1"))

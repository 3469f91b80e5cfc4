"""Each kind of solved notebook is read into the right questions, and its secrets are kept."""

import json

import pytest

from grader.authoring.notebooks.generating import Generator
from grader.authoring.notebooks.importing import import_notebook
from grader.authoring.notebooks.reading import read_any, read_notebooks
from grader.authoring.notebooks.solutions import split_versions
from grader.collecting import cells
from grader.errors import UserError
from grader.files import write_files
from grader.model.course import Course
from tests.notebooks.making import Raw, Text, write_notebook
from tests.notebooks.test_importing import marked, question, showing


def read(folder, solved, starter=None, files=None, metadata=None):
    file = write_notebook(folder / "old/hw.ipynb", *solved)
    write_files(file.parent, {name: text.encode() for name, text in (files or {}).items()})
    if metadata:
        file.write_text(json.dumps(json.loads(file.read_text()) | {"metadata": metadata}))
    starters = [write_notebook(folder / "start/hw.ipynb", *starter)] if starter else []
    return read_notebooks([file], starters, read_any)


def public_text(folder, foreign):
    """All that is generated for students, without running anything."""
    course = Course(folder)
    course.reference.mkdir()
    course.source("hw").write_text(cells.write_notebook(made.written() for made in foreign.cells()))
    files = Generator(course, "hw").files()
    return "\n".join(text for file, text in files.items() if course.exercises in file.parents)


def shares(foreign):
    """By question, each test's points and whether it is hidden."""
    return {
        asked.name: [(test.points, test.is_hidden) for test in asked.tests]
        for asked in foreign.questions
    }


def ok_test(name, points, *cases):
    cases = [{"code": code, "hidden": is_hidden} for code, is_hidden in cases]
    return {"name": name, "points": points, "suites": [{"cases": cases, "type": "doctest"}]}


def test_otters_old_format(tmp_path):
    foreign = read(
        tmp_path,
        [
            Text("```\nBEGIN ASSIGNMENT\ngenerate: {seed: 4242}\n```"),
            Text("Set x.\n```\nBEGIN QUESTION\nname: a\npoints: [1, 3]\n```"),
            "## Ignore ##\ny = 'SECRET'",
            "x = len('SECRET') # SOLUTION",
            showing("## Test ##\nx > 0", "True"),
            showing("# HIDDEN TEST\nx == len('SECRET')", "True"),
            "print('between')",
            Text("Why?\n```\nBEGIN QUESTION\nname: b\nmanual: true\npoints: 2\n```"),
            Text("**SOLUTION:** SECRET"),
            Text("**Solution** SECRET, outside any question"),
        ],
    )
    assert shares(foreign) == {"a": [(1, False), (3, True)], "b": []}
    assert [asked.points for asked in foreign.questions] == [4, 2]
    assert foreign.settings["cell_seed"] == 4242
    text = public_text(tmp_path, foreign)
    assert "between" in text
    assert "SECRET" not in text


FUNCTIONS = """
from otter.test_files import test_case
OK_FORMAT = False
name = "b"
points = 5
@test_case(points=1)
def test_type(y):
    assert isinstance(y, int)
@test_case(hidden=True)
def test_value(env):
    assert env["y"] == len("SECRET")
"""
HANDOUT = [
    "# Initialize Otter\nimport otter\ngrader = otter.Notebook('hw.ipynb')",
    "x = {}",
    "grader.check('a')",
    "y = {}\ngrader.check('b')",
    Text("<!-- BEGIN QUESTION -->\n\n**Question 3.** Why?"),
    Text("{}"),
    Text("<!-- END QUESTION -->"),
]


def filled(template, *answers):
    answers = iter(answers)
    return [type(cell)(cell.format(next(answers))) if "{}" in cell else cell for cell in template]


def read_handout(folder, solved, starter=None):
    metadata = {"otter": {"tests": {"a": ok_test("a", None, (">>> x\n6", False))}}}
    late = ok_test("late", 2, ("\n  >>> x + y\n  12\n", True))
    files = {"tests/b.py": FUNCTIONS, "tests/late.py": f"test = {late!r}"}
    return read(folder, solved, starter, files, metadata)


def test_a_filled_in_handout_with_its_starter(tmp_path):
    solved = filled(HANDOUT, "len('SECRET')", "2 * len('SEC')", "SECRET")
    solved.insert(3, "scratch = 'SECRET'")
    starter = filled(HANDOUT, "... # count", "...", "_Type your answer here, replacing this text._")
    foreign = read_handout(tmp_path, solved, starter)
    assert shares(foreign) == {
        "a": [(1, False)],
        "b": [(1, False), (4, True)],
        "written-1": [],
        "late": [(2, True)],
    }
    assert foreign.questions[2].title == "Question 3"
    assert not (foreign.given or foreign.settings.get("needs_starter"))
    text = public_text(tmp_path, foreign)
    assert "x = ... # count" in text
    assert "SEC" not in text


@pytest.mark.parametrize(
    ("second", "needs_starter"), [("6", True), ("len('SECRET')  # SOLUTION", False)]
)
def test_a_handouts_markers_count_only_if_every_answer_has_one(tmp_path, second, needs_starter):
    foreign = read_handout(tmp_path, filled(HANDOUT, "len('SECRET') # SOLUTION", second, "SECRET"))
    assert foreign.settings.get("needs_starter", False) == needs_starter
    assert "SECRET" not in public_text(tmp_path, foreign)


def test_oks_handout_gives_a_question_all_its_points_or_none(tmp_path):
    test = ok_test("a", 1, (">>> x > 0\nTrue", False), (">>> x\n6", False))
    solved = ["from client.api.notebook import Notebook\nok = Notebook('hw.ok')", "x = 6"]
    foreign = read(tmp_path, [*solved, "_ = ok.grade('a')"], files={"tests/a.py": f"test = {test}"})
    [asked] = foreign.questions
    assert (asked.points, asked.is_all_or_nothing) == (1, True)


def test_a_master_with_gaps_takes_its_solution_from_a_solved_copy(tmp_path):
    solved, starter = (
        question("name: q", "Set x.", code, "assert x") for code in ("x = 42", "x =")
    )
    text = public_text(tmp_path, read(tmp_path, solved, starter))
    assert "x =" in text
    assert "x = 42" not in text


def test_only_a_starter_can_say_that_a_solution_is_shown(tmp_path):
    cells = ["x = {}", "assert x", Text("It is:\n\n    x = 60 * 60"), "y = {}", "assert y"]
    foreign = read(tmp_path, filled(cells, "60 * 60", "x * 24"), filled(cells, "...", "..."))
    assert [asked.shows_solution for asked in foreign.questions] == [True, False]


def test_a_test_that_the_starter_lacks_is_hidden(tmp_path):
    given = "def twice(x):\n    {}\nassert twice(1) == 2"
    solved = [given.format("return x * len('SE')"), "n = 4242\nassert twice(n) == 8484"]
    foreign = read(tmp_path, solved, [given.format("pass")])
    assert shares(foreign) == {"twice": [(1, False)], "twice-2": [(1, True)]}
    text = public_text(tmp_path, foreign)
    assert [secret for secret in ("4242", "'SE'") if secret in text] == []


def test_an_assertion_above_every_answer_earns_nothing(tmp_path):
    solved = ["import sys\nassert sys.version_info > (3, 7)", "x = 1", "assert x"]
    assert shares(read(tmp_path, solved)) == {"x": [(1, False)]}


def test_a_module_of_tests_and_what_only_prints(tmp_path):
    module = "def f_test(f):\n    assert f(1)\ndef g_test(g):\n    print('Wrong' if g(1) else 'OK')"
    solved = ["from public_tests import *", "f = g = abs", "f_test(f)", "g_test(g)"]
    foreign = read(tmp_path, solved, files={"public_tests.py": module})
    assert shares(foreign) == {"f": [(1, False)]}
    assert list(foreign.given) == ["public_tests.py"]
    assert "`g_test` asserts nothing" in foreign.losses[0]


def test_a_module_of_tests_that_cannot_be_read_is_a_problem(tmp_path):
    foreign = read(tmp_path, ["from public_tests import *"], files={"public_tests.py": "+def f():"})
    assert foreign.problems == ["public_tests.py is not valid Python"]


def test_a_test_file_that_imports_the_notebook(tmp_path):
    module = "from ipynb.fs.full.hw import f\nN = 3\nUNUSED = 0\ndef test_f():\n    assert f(N)"
    [asked] = read(tmp_path, ["f = abs"], files={"test_hw.py": module}).questions
    assert asked.tests[0].code == "N = 3\ndef test_f():\n    assert f(N)\n_ = test_f()"


def test_only_the_files_that_students_need_are_handed_out(tmp_path):
    solved = [
        Text("Load `data/all.csv`, and see ![this](figure.png). Compare solution.py later."),
        "from kit.units import DOZEN",
        *question(
            "name: q",
            "Save it.",
            "table.to_csv('answer.csv')  # SOLUTION",
            "# HIDDEN\nimport oracle\nassert open('data/expected.csv').read()",
        ),
    ]
    names = "data/all.csv data/expected.csv figure.png solution.py oracle.py answer.csv words.txt"
    files = dict.fromkeys(names.split(), "") | {"kit/units.py": "open('words.txt')"}
    foreign = read(tmp_path, solved, files=files)
    assert sorted(foreign.given) == ["data/all.csv", "figure.png", "kit/units.py", "words.txt"]
    assert sorted(foreign.private) == ["data/expected.csv", "oracle.py"]
    assert foreign.left_behind == ["answer.csv", "solution.py"]


def test_made_up_names_get_titles_and_repeated_ones_a_number(tmp_path):
    def graded(id):
        return marked(id, "assert True", grade=True, points=1)

    solved = [
        *(Text("## Loading <b>data</b>"), graded("cell-81ec3e479caeb7d7")),
        *(
            Text("**Question 1.2** <br> {points: 1}"),
            graded("cell-0000aaaa"),
            graded("cell-1111bbbb"),
        ),
        *(graded("mean"), graded("mean")),
    ]
    assert [asked.label for asked in read(tmp_path, solved).questions] == [
        *("Loading data", "Question 1.2 (1)", "Question 1.2 (2)", "mean", "mean-2")
    ]


def test_all_problems_are_listed_at_once(tmp_path):
    file = write_notebook(
        tmp_path / "hw.ipynb",
        Raw("# ASSIGNMENT CONFIG\nfiles: [gone.csv]"),
        *question("name: a\npoints: many", "Set x.", "x = 1  # SOLUTON", "# hiden\nassert x", "x"),
        *question("name: b", "Set y.", "# BEGIN SOLUTION\ny = 1", "assert y"),
    )
    with pytest.raises(UserError, match="5 problems stop") as refusal:
        import_notebook(tmp_path / "course", "hw", file)
    causes = "gone.csv", "`many`", "cell 5: `x = 1  # SOLUTON`", "`hiden`", "no `END SOLUTION`"
    assert [cause for cause in causes if cause not in str(refusal.value)] == []
    assert not (tmp_path / "course").exists()


def test_the_gap_of_a_solution_is_indented_as_its_block_needs():
    code = (
        "def sign(x):\n    if x < 0:\n    # BEGIN SOLUTION\n        return -1\n    # END SOLUTION"
    )
    assert split_versions(code).student == "def sign(x):\n    if x < 0:\n        ..."


def test_an_import_that_is_the_answer_stays_out_of_the_public_checks(tmp_path):
    solved = ["import os", "from math import tau as t  # SOLUTION", "assert t > 6 and os.sep"]
    text = public_text(tmp_path, read(tmp_path, solved))
    assert "try: import os" in text
    assert "tau" not in text


def test_an_nbgrader_handout_needs_its_starter(tmp_path):
    def handout(answer):
        answer = marked("a", f"def f():\n    {answer}", solution=True, checksum="0")
        test = marked("t", "assert f()", grade=True, points=1, locked=True, checksum="0")
        return [marked("example", "# SOLUTION:\nx = 1", locked=True), answer, test]

    alone = read(tmp_path, handout("return 'SECRET'"))
    assert (alone.settings["needs_starter"], alone.problems) == (True, [])
    foreign = read(tmp_path, handout("return 'SECRET'"), handout("raise NotImplementedError"))
    text = public_text(tmp_path, foreign)
    assert "raise NotImplementedError" in text
    assert "SECRET" not in text
    assert "needs_starter" not in foreign.settings

"""Practice gives no tick and no score that the grade will not follow."""

import re
from contextlib import closing, contextmanager

import pytest

from grader.model.work import Work
from grader.practice.actions import practice_summary
from grader.practice.notebook.live_work import CellRun, live_work
from grader.practice.notebook.origins import Origins
from grader.practice.practice_runner import PracticeRunner
from grader.practice.workspace import Workspace
from grader.reports.junit import junit
from grader.reports.terminal import report
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from tests.notebooks.making import Raw, course_with
from tests.support import authored, exercise


@contextmanager
def practising(course, name):
    assignment = course.assignment(name)
    workspace = Workspace(assignment, assignment.folder, course)
    with closing(launcher_for(make_policy(course, assignment, "required"))) as launcher:
        yield workspace, PracticeRunner(workspace, launcher, draws=False)


def outcome(result, name):
    """Return "passes", "form", or the id of the finding."""
    found = exercise(result, name)
    if found.status != "passed":
        return found.diagnosis.id
    return "form" if name in result.form_only else "passes"


SOLUTION = """
def encode(text): return text.upper()
def decode(text): return text.lower()
def halves(number): return [number / 2, number / 2]
def double(number): return 2 * number
def log(number): print(number)
"""
PUBLIC = """
def test_encode(agrees): agrees.encode("ab")
def test_decode(agrees, student): agrees.decode(student.encode("ab"))
def test_halves(student): assert len(student.halves(3)) == 2
def test_double(student): assert student.double(3) == 6
def test_log(student): student.log(3)
"""
HIDDEN = """
def test_encode(agrees): agrees.encode("xy")
def test_decode(agrees, student): agrees.decode(student.encode("xy"))
def test_halves(agrees): agrees.halves(5)
def test_double(agrees): agrees.double(5)
def test_log(agrees): agrees.log(5)
"""


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    names = re.findall(r"def (\w+)", SOLUTION)
    settings = "exercises:\n" + "".join(f"  - {{name: {name}, points: 7}}\n" for name in names)
    hidden = {"reference/checks/test_work.py": HIDDEN}
    course = authored(tmp_path_factory.mktemp("course"), settings, SOLUTION, PUBLIC, **hidden)
    with practising(course, "work") as practice:
        yield practice


def test_an_exercise_that_is_fed_by_an_unwritten_one_is_blocked(functions):
    work = Work({"work.py": SOLUTION.replace("return text.upper()", "pass").encode()})
    result = functions[1].assess(work, ["decode"])
    assert [found.name for found in result.exercises] == ["decode"]
    assert outcome(result, "decode") == "broken-helper"


def test_every_output_tells_form_and_stubs_from_passes_and_has_no_points(functions):
    workspace, runner = functions
    source = SOLUTION.replace("print(number)", "pass").replace("text.lower()", "text")
    result = runner.assess(Work({"work.py": source.encode()}), ())
    outcomes = [outcome(result, name) for name in ("encode", "halves", "double", "log")]
    assert outcomes == ["passes", "form", "passes", "unanswered"]
    terminal = report(result, workspace.assignment, 0, "check")
    page = re.sub(r"(?s)<style>.*</style>", "", runner.page(result))
    for text in (terminal, page, practice_summary(workspace, result)):
        assert "2 passing the public checks, 1 checked only for form, 1 to mend, 1 to do" in text
        assert not re.search(r"/ (7|35)\b", text)
    assert b'skipped="1"' in junit(result)


NOTEBOOK = [
    Raw("# ASSIGNMENT\ntitle: T\nimports: {allow: []}\nlimits: {seconds: 0.5}"),
    "sizes = [3, 1, 2]",
    Raw("# QUESTION\nname: squares\npoints: 1\nanswers: [squares, total]"),
    "squares = []\n# BEGIN SOLUTION\nsquares += [size**2 for size in sizes]\n# END SOLUTION\n"
    "total = sum(squares)  # SOLUTION",
    "# TEST\nassert isinstance(squares, list)",
    "# HIDDEN TEST\nassert (squares, total) == ([9, 1, 4], 14)",
    Raw("# QUESTION\nname: cubes\npoints: 1\nanswers: [cubes]"),
    "cubes = []\n# BEGIN SOLUTION\ncubes += [size**3 for size in sizes]\n# END SOLUTION",
    "# TEST\nassert isinstance(cubes, list)",
    "# HIDDEN TEST\nassert cubes == [27, 1, 8]",
    Raw("# QUESTION\nname: largest\npoints: 1\nforbid_names: [sorted]"),
    "largest = max(sizes)  # SOLUTION",
    "# TEST\ndef test_largest(agrees):\n    agrees.largest",
]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    with practising(course_with(tmp_path_factory.mktemp("course"), "nb", NOTEBOOK), "nb") as found:
        yield found


@pytest.mark.parametrize(
    ("old", "new", "name", "expected"),
    [
        ("squares = []\n...", "squares = [9, 1, 4]", "squares", "partly-unanswered"),
        ("total = ...", "total = 14", "squares", "form"),
        ("total = ...", "total = 14", "cubes", "unanswered"),
        ("cubes = []", "cubes = []\ncubes += [1 / 0]", "cubes", "exception"),
        ("cubes = []", "cubes = []\nimport time\ntime.sleep(20)", "cubes", "timeout"),
        ("largest = ...", "largest = 3\nprint(1 / 0)", "largest", "passes"),
    ],
)
def test_a_saved_notebook(notebook, old, new, name, expected):
    workspace, runner = notebook
    stub = workspace.assignment.stub.read_text()
    assert old in stub
    result = runner.assess(Work({"nb.py": stub.replace(old, new).encode()}), [name])
    assert outcome(result, name) == expected


FINISHED = CellRun(has_finished=True, seconds=0)


@pytest.mark.parametrize(
    ("cells", "last_run", "name", "expected"),
    [
        (
            ["import yaml", "text = '3'", "largest = yaml.safe_load(text)"],
            FINISHED,
            "largest",
            "forbidden-import",
        ),
        (["import yaml", "largest = 3\nshown = yaml.dump(largest)"], FINISHED, "largest", "passes"),
        (
            ["import yaml\nlargest = yaml.safe_load('3')", "largest = 3"],
            FINISHED,
            "largest",
            "passes",
        ),
        (
            ["ranked = sorted([3, 1])", "largest = ranked[-1]"],
            FINISHED,
            "largest",
            "forbidden-name",
        ),
        (["largest = 3"], CellRun(has_finished=True, seconds=60), "largest", "slow-cell"),
        (["cubes = [27]"], CellRun(has_finished=False, seconds=0), "cubes", "unfinished-cell"),
        (["cubes = []\n..."], FINISHED, "cubes", "unanswered"),
        (["sizes = []"], FINISHED, "largest", "unanswered"),
        (["cubes = []\n...", "cubes.append(27)"], FINISHED, "cubes", "form"),
        (["squares = [9]\ntotal = ..."], FINISHED, "squares", "partly-unanswered"),
        (["squares = [9]"], FINISHED, "squares", "partly-unanswered"),
    ],
)
def test_a_kernels_answers(notebook, cells, last_run, name, expected):
    workspace, runner = notebook
    assignment, history, namespace = workspace.assignment, ["", *cells], {}
    exec("\n".join(cells), namespace)
    objection = Origins(assignment, runner.key, history, {len(cells): last_run}, ()).objection(name)
    work = live_work(assignment, [name], namespace, history)
    result = runner.assess(work, [name], {name: objection} if objection else {})
    assert outcome(result, name) == expected

"""Every marker of Otter's and nbgrader's hides what it marks, and a near miss is an error."""

import pytest

from grader.authoring.notebooks.from_nbgrader import read_nbgrader
from grader.authoring.notebooks.from_otter import read_otter
from grader.authoring.notebooks.generating import Generator
from grader.authoring.notebooks.reading import read_notebooks
from grader.authoring.notebooks.solutions import BadMarker, split_versions
from grader.collecting import cells
from grader.errors import UserError
from grader.model.course import Course
from tests.notebooks.making import Raw, Text, write_notebook
from tests.notebooks.test_importing import marked, question

SOLUTION, TEST = "x = 1  # SOLUTION", "assert x"
CONFIG = '{} # BEGIN TEST CONFIG\n{}: true\n""" # END TEST CONFIG\nassert x != 4242'


def otter(*, above=(), solution=SOLUTION, test=TEST):
    return read_otter, [*above, *question("name: q", "Set x.", solution, TEST, test)]


def nbgrader(*, above=(), test=""):
    answer = marked("a", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION", solution=True)
    return read_nbgrader, [*above, answer, marked("q", f"{TEST}\n{test}", grade=True, points=1)]


def region(name, inner="y = 4242", mark="###"):
    return f"{mark} BEGIN {name}\n{inner}\n{mark} END {name}"


def public_text(folder, read, theirs):
    """All that is generated for students, without running anything."""
    file, course = write_notebook(folder / "old/hw.ipynb", *theirs), Course(folder)
    foreign = read_notebooks([file], [], read)
    if foreign.problems:
        raise UserError(foreign.problems[0])
    course.reference.mkdir()
    course.source("hw").write_text(cells.write_notebook(made.written() for made in foreign.cells()))
    files = Generator(course, "hw").files()
    names = ("hw.ipynb", "hw.py", "test_hw.py")
    return "\n".join(files[course.exercises / "hw" / name] for name in names)


def fenced(text):
    return f"```otter\n{text}\n```"


HIDING = [
    otter(test="# Test 2 (hidden)\nassert x != 4242"),
    otter(test=CONFIG.format('_ = """', "hidden")),
    otter(above=["# Ignore this cell\ny = 4242"]),
    otter(above=["## ignore ## staff\ny = 4242"]),
    otter(above=["z = 1\n" + region("IGNORE", mark="#")]),
    otter(above=[Text("Hello.\n4242 # IGNORE\n" + region("IGNORE", mark="#"))]),
    otter(above=[Raw("# BEGIN PROMPT"), "y = 4242  # SOLUTION", Raw("# END PROMPT")]),
    otter(solution="x = 4242  # SOLUTION (any number)"),
    otter(solution="# BEGIN SOLUTION part a\nx = 4242  # END SOLUTION"),
    otter(solution=f"y = 4242  # SEED\n{SOLUTION}"),
    (
        read_otter,
        [
            Text(fenced("# BEGIN QUESTION\nname: q") + "\nSet x.\n" + fenced("# BEGIN SOLUTION")),
            SOLUTION,
            Text(f"4242\n{fenced('# END SOLUTION')}\n{fenced('# BEGIN TESTS')}"),
            *(TEST, Raw("# END TESTS"), Raw("# END QUESTION")),
        ],
    ),
    nbgrader(test=region("HIDDEN TESTS")),
    nbgrader(test=region("SOLUTION")),
    nbgrader(test=region("MARK SCHEME")),
    nbgrader(test="# HASHED AUTOTEST x + 4242"),
    nbgrader(above=[Text(region("HIDDEN TESTS", mark="==="))]),
    nbgrader(above=[Text(region("MARK SCHEME", mark="==="))]),
    nbgrader(above=["# SOLUTION: a worked example\nz = 1"]),
]


@pytest.mark.parametrize(("read", "theirs"), HIDING, ids=range(len(HIDING)))
def test_a_marker_is_obeyed(tmp_path, read, theirs):
    assert "4242" not in public_text(tmp_path, read, theirs)


MISSING = [
    (*otter(solution=region("ANSWER", "x = 1")), "like `BEGIN SOLUTION`"),
    (*otter(test="# hiden\nassert x"), "`hiden` does not hide"),
    (*otter(test=CONFIG.format('"""', "Hidden")), "`Hidden` does not hide"),
    (*otter(test="y = 1\n" + CONFIG.format('"""', "hidden")), "not at the top"),
    (*otter(above=[Raw("# BEGIN TEST")]), "write `# BEGIN TESTS` in a raw cell"),
    (*otter(above=[Text("# BEGIN TESTS")]), "in a raw cell"),
    (*otter(above=["y = 1\n# BEGIN IGNORE"]), "has no `END IGNORE`"),
    (*otter(above=["y = 1  # INGORE"]), "like `IGNORE`"),
    (*nbgrader(test=region("HIDDEN TEST")), "like `BEGIN HIDDEN TESTS`"),
    (*nbgrader(test="# begin hidden tests\ny = 1"), "like `BEGIN HIDDEN TESTS`"),
    (*nbgrader(test="### BEGIN HIDDEN TESTS\ny = 1"), "has no `END HIDDEN TESTS`"),
    (*nbgrader(test="### HASHD AUTOTEST x"), "like `HASHED`"),
    (*nbgrader(above=[Text(region("MARKING SCHEME", mark="==="))]), "like `BEGIN MARK SCHEME`"),
]


@pytest.mark.parametrize(("read", "theirs", "cause"), MISSING, ids=range(len(MISSING)))
def test_a_near_miss_in_another_tools_notebook_is_an_error(tmp_path, read, theirs, cause):
    with pytest.raises(UserError, match=rf"cell \d+: .*{cause}"):
        public_text(tmp_path, read, theirs)


@pytest.mark.parametrize(
    "code",
    [
        "x = max(1,  # SOLUTION\n  2)",
        "x = f(\n  [1,  # SOLUTION\n   2],\n)",
        "x = 1 + \\\n  2  # SOLUTION",
        "x = 1  # Solution: count them",
        "x = 1  # soltion",
        "# BEIGN SOLUTION\nx = 1",
        "# start solution\nx = 1",
        "# SOLUTION BEGIN\nx = 1",
        "x = 1\n# end solution",
        "# hiden test\nassert x",
        '""" # BEGIN PROMPT\nx = 1  # SOLUTION\n""" # END PROMPT',
    ],
)
def test_a_near_miss_is_an_error(code):
    with pytest.raises(BadMarker):
        split_versions(code)


@pytest.mark.parametrize(
    "code",
    [
        "x = solve(a, b)  # solution of ax = b",
        "h = relu(x)  # hidden",
        "dpi = 300  # resolution",
        "x = f()  # type: ignore",
        "# Begin evolution\n# Hidden tests follow\n# START CODE HERE\n# start marker",
        "x = f(\n  1,  # SOLUTION\n  2,\n)",
        "x = max(1,  # SOLUTION\n  2)  # SOLUTION NO PROMPT",
        "for x in y:  # SOLUTION\n  print(x)",
    ],
)
def test_ordinary_comments_and_whole_lines_are_accepted(code):
    split_versions(code)


def test_an_unmarked_solution_is_reported(tmp_path):
    read, theirs = otter(solution="x = 1")
    losses = read(write_notebook(tmp_path / "hw.ipynb", *theirs)).losses
    assert "`q` has no marked solution" in losses[0]

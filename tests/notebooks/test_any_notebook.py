"""An import of any solved notebook finishes, proves itself, and grades the old handouts."""

import pytest

from grader.authoring.handout import make_handout
from grader.authoring.notebooks.importing import import_notebook
from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.errors import Refusal, UserError
from grader.model.course import Course
from grader.reports.markdown import summary
from tests.notebooks.making import Text, write_notebook
from tests.notebooks.test_importing import marked
from tests.support import examining


def scores(result):
    return {exercise.name: exercise.score for exercise in result.exercises}


def plain(twice="2 * x", queue="[1, 2]", total="7"):
    return [
        "import a_library_for_widgets",
        "3 + 'x'",
        "print('never closed'",
        f"def twice(x):\n    return {twice}",
        "assert twice(2) == 4",
        f"queue = {queue}\nassert queue.pop() == 2",
        f"total = {total}",
        "assert (total == 7, 'a tuple is always true')",
        "twice = queue = None",
    ]


def test_plain_assertions(tmp_path):
    file = write_notebook(tmp_path / "old/hw.ipynb", *plain())
    report = "\n".join(import_notebook(tmp_path / "course", "hw", file))
    assert "3 questions, worth 3 points" in report
    assert "hw.ipynb, cell 2: TypeError" in report
    assert "`a_library_for_widgets`, which is not installed here and which no test needs" in report
    weak = report.partition("Passed on every wrong variant")[2].partition("Not carried")[0]
    assert [line.partition(":")[0] for line in weak.splitlines()[1:]] == [
        "  hw.ipynb, cell 8, in `total`"
    ]
    course = Course(tmp_path / "course")
    with pytest.raises(UserError, match="--starter"):
        make_handout(course, course.assignment("hw"))

    def graded(**answers):
        file = write_notebook(tmp_path / "in.ipynb", *plain(**answers))
        return scores(grader.assess(Packer(grader.assignment).pack([on_disk(file)]).read()))

    with examining(course, "hw") as grader:
        assert graded(twice="x + x", queue="[2]") == {"twice": 1, "queue": 1, "total": 1}
        assert graded(twice="x", queue="[2, 1]") == {"twice": 0, "queue": 0, "total": 1}


def part(title, answer, test, id):
    return [
        Text(f"# {title}"),
        marked("a", f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION", solution=True),
        marked(id, test, grade=True, points=2),
    ]


def test_several_notebooks_are_one_assignment(tmp_path):
    def write(folder, first="x = 1", second="x = 1", names=("one.ipynb", "two.ipynb")):
        parts = (
            part("Ones", first, "assert x == 1", "t"),
            [*part("More", second, "assert x == 1", "t"), *part("Twos", "y = 2", "assert y", "u")],
        )
        for name, cells in zip(names, parts, strict=False):
            write_notebook(tmp_path / folder / name, *cells)
        return tmp_path / folder

    import_notebook(tmp_path / "course", "hw", write("old"))
    course = Course(tmp_path / "course")

    def packed(folder):
        return Packer(course.assignment("hw")).pack([on_disk(folder)])

    with examining(course, "hw") as grader:
        # The first notebook's `x` must not answer the second's question.
        result = grader.assess(packed(write("blank", second="pass")).read())
        assert scores(result) == {"one-t": 2, "two-t": 0, "u": 2}
        assert "| `two: t` | 0 / 2 |" in summary(result, "hw", "")
        renamed = packed(write("renamed", first="x = 0", names=("one (1).ipynb", "mine.ipynb")))
        assert scores(grader.assess(renamed.read())) == {"one-t": 0, "two-t": 2, "u": 2}
    assert packed(write("half", names=["one.ipynb"])).doubts == ["There is no `two.ipynb`."]
    write("twice", first="x = 0", names=["one (1).ipynb"])
    with pytest.raises(Refusal, match=r"Several files could be `one\.ipynb`"):
        packed(write("twice"))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["x = ...", "assert x == 1"], "Is it solved"),
        (["from labkit import x", "y = x", "assert y"], "`labkit`, which is neither installed"),
    ],
)
def test_a_notebook_that_passes_nothing_is_refused(tmp_path, cells, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        import_notebook(tmp_path / "course", "hw", write_notebook(tmp_path / "hw.ipynb", *cells))
    assert "pip" not in str(refusal.value)
    assert not (tmp_path / "course").exists()

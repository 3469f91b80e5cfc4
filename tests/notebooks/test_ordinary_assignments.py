"""An assignment that was written as a module is answered in a notebook, as Jupyter would run it."""

import nbformat
import pytest
from nbformat import v4

from grader.authoring.scaffold import start_course
from grader.authoring.stubs import write_stubs
from grader.collecting.cells import read_notebook, write_notebook
from grader.collecting.handed_out import handed_out
from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.errors import Refusal
from grader.files import write_files
from tests.notebooks.making import answered, graded
from tests.support import COURSE, LDA, examining, exercise, lost


@pytest.fixture(scope="module")
def lda():
    with examining(COURSE, "lda") as grader:
        yield grader


def own_notebook(*cells):
    return v4.new_notebook(cells=list(map(v4.new_code_cell, cells)))


def test_what_jupyter_takes_costs_nothing(lda, tmp_path):
    cells = ["pip install numpy", "cd ..", "ls", "import asyncio\nk = await asyncio.sleep(0, 3)"]
    cells += ["cat = [1]\ncat if k else 0\nassert k == 3", LDA, "len = 3\nsum = float = 0"]
    result = graded(lda, own_notebook(*cells), tmp_path)
    assert (result.score, result.notes) == (100, [])


def test_a_continued_magic_keeps_the_lines_below_it_in_place(lda, tmp_path):
    result = graded(
        lda, own_notebook(LDA, "!pip install \\\n  numpy \\\n  pandas\n1 / 0"), tmp_path
    )
    assert [note.place.label for note in result.notes] == ["cell 2, line 4"]


SMALL = {
    "exercises/hw/assignment.yaml": """{format: 2, title: Small, exercises: [
        {name: f, points: 1}, {name: g, points: 1}, {name: a, points: 1}, {name: b, points: 1},
        {name: why, points: 1, written: true, words: 2}]}""",
    "reference/hw.py": 'def f(x):\n    """F."""\n    return x + 1\ndef g(x):\n    """G."""\n'
    '    return 2 * f(x)\na = 5\nb = a * 3\ndef why():\n    """Why?"""\n    return "So."\n',
    "reference/checks/test_hw.py": "def test_f(agrees): agrees.f(1)\n"
    "def test_g(agrees): agrees.g(1)\n"
    "def test_a(agrees): agrees.a\ndef test_b(agrees): agrees.b\n",
}
WRONG_FIRST = {
    "f": "def f(x):\n    return x",
    "g": "def g(x):\n    return f(x) * 2",
    "a": "a = 4",
    "b": "b = 3 * a",
}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    course = start_course(tmp_path_factory.mktemp("c"))
    files = SMALL | {"exercises/hw/test_hw.py": SMALL["reference/checks/test_hw.py"]}
    write_files(course.root, {name: text.encode() for name, text in files.items()})
    write_stubs(course, course.assignment("hw"))
    with examining(course, "hw") as grader:
        yield grader


def test_follow_through_and_a_word_limit_in_a_module(small):
    result = small.whole("\n".join([*WRONG_FIRST.values(), "def why(): return 'It is so.'"]))
    assert lost(result) == {"f", "a", "why"}
    assert exercise(result, "why").over_limit == "It has 3 words, and the limit is 2."


def test_the_same_in_its_notebook(small, tmp_path):
    blank = tmp_path / "blank/hw.ipynb"
    write_files(blank.parent, {blank.name: write_notebook(handed_out(small.assignment)).encode()})
    result = graded(small, answered(blank, WRONG_FIRST | {"why": "It is so."}), tmp_path)
    assert lost(result) == {"f", "a", "why"}
    assert exercise(result, "why").answer == "It is so."
    packer = Packer(small.assignment)
    assert packer.is_untouched(packer.pack([on_disk(blank)]).read())
    assert not packer.is_untouched(packer.pack([on_disk(tmp_path / "hw.ipynb")]).read())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:50], "cut short"),
        (lambda text: f"<<<<<<< HEAD\n{text}", "git merge conflict"),
        (lambda text: "<!doctype html>", "web page"),
        (lambda text: text.replace('"nbformat": 4', '"nbformat": 9'), "version 9"),
    ],
)
def test_a_malformed_notebook_gets_its_cause(change, cause):
    with pytest.raises(Refusal, match=cause):
        read_notebook("hw.ipynb", change(nbformat.writes(own_notebook("x = 1"))).encode())

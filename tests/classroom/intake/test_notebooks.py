"""Notebooks become modules whose definitions survive their magics, line for line."""

from unittest.mock import MagicMock

import pytest
from nbformat import v3

from grader.collecting.notebook import convert
from grader.errors import Refusal
from grader.model.work import Work
from tests.classroom.intake.downloads import code, notebook, take, write

F = "def f():\n    return 3\n"


def module(*cells):
    return convert("lda.ipynb", notebook(*cells).encode(), "lda.py")


def run(*cells):
    names = {"get_ipython": MagicMock}
    exec(module(*cells).source, names)
    return names


@pytest.mark.parametrize(
    "cell",
    [
        f"%%time\n{F}",  # otter-grader issue 754
        f"\n\n%%timeit -n 1\n{F}",
        f"%%capture --no-stderr out\n%%time\n!pip install numpy\n{F}",
        f"#@title Colab form\n%%time\n{F}",
        f"%%writefile lda.py\n{F}",
        f"%%writefile -a /content/solution.py\n{F}",
        f"%matplotlib inline\nfiles = !ls\nlen?\n{F}",
        "%time x = 3\nf = lambda: x",
        "x = %time int('3')\nf = lambda: x",
        "def f():\n    if True:\n        !echo hi\n    %time y = 3\n    return y",
        "x = (7\n% 4)\nf = lambda: x",
        'text = """\n%a\n!"""\nf = lambda: len(text) - 2',
        "    def f():\n        return 3",
        ">>> def f():\n...     return 3",
        "# coding: latin-1\r\ndef f():\r\n    return len('été')",
    ],
)
def test_definitions_survive(cell):
    assert run(cell)["f"]() == 3


@pytest.mark.parametrize("cell", ["%%bash\nf() { :; }", "%%html\n<b>'''", "%%writefile a.txt\nf=1"])
def test_cells_in_other_languages_do_nothing(cell):
    assert run(F, cell)["f"]() == 3


def test_a_helper_that_the_notebook_writes_and_imports_is_a_file():
    made = module(f"%%writefile tools.py\n{F}", "import tools")
    assert F.encode() in made.written["tools.py"]
    assert F.encode() not in made.source


def test_lines_are_placed_by_cell_counting_text_cells():
    text = {"cell_type": "markdown", "source": "# Title"}
    made = module(text, "a = 1\n", "", "\n%%time\n\n%pwd\nb = 2", "\n\n!ls\nc = 3")
    work = Work({}, {"lda.py": made.cells})
    lines = made.source.decode().split("\n")
    places = [work.place("lda.py", lines.index(line) + 1) for line in ("a = 1", "b = 2", "c = 3")]
    assert [place.label for place in places] == [
        "cell 2, line 1",
        "cell 4, line 5",
        "cell 5, line 4",
    ]


def test_an_unclosed_string_stays_an_error_within_its_cell():
    made = module('def g():\n    """Oops\n    return 1', 'def f():\n    """Fine."""\n    return 3')
    with pytest.raises(SyntaxError) as error:
        compile(made.source, "lda.py", "exec")
    assert made.cells[0][0] <= error.value.lineno < made.cells[1][0]


def test_outputs_are_left_behind(tmp_path):  # PrairieLearn issue 3015
    image = [{"output_type": "display_data", "data": {"image/png": "A" * 2**21}}]
    files = {"s1.ipynb": notebook("def broken(:", code(1), outputs=image)}
    source = take(write(tmp_path / "class", files)).modules["s1"]
    assert "def broken(:" in source
    assert len(source) < 200


def test_old_colab_and_misnamed_notebooks(tmp_path):
    old = v3.new_code_cell(input=F)
    files = {
        "s1.ipynb": v3.writes_json(v3.new_notebook(worksheets=[v3.new_worksheet(cells=[old])])),
        "s2.ipynb": "\ufeff" + notebook({"cell_type": "code", "source": F, "id": float("nan")}),
        "s3/lda.py": notebook(F),
        "s4/lda.ipynb.json": notebook(F),
    }
    modules = take(write(tmp_path / "class", files)).modules
    assert len(modules) == 4
    assert set(modules.values()) == {module(F).source.decode()}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a readable notebook"),
        (b"[1]", "not a readable notebook"),
        (b"{}", "not a readable notebook"),
        (b"\xff\xff\xff", "not a readable notebook"),
        (b"[" * 100_000, "not a readable notebook"),
        (notebook("#" * 2**18, "#").encode(), "limit of 256 KB"),
        (notebook("%pwd\n" * 5000).encode(), "too many magic lines"),
    ],
    ids=range(7),
)
def test_a_notebook_that_cannot_be_used_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        convert("lda.ipynb", content, "lda.py")

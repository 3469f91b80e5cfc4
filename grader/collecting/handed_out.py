"""The cells of an assignment's notebook, as students get them."""

import ast
import re
from functools import lru_cache

from grader.collecting.cells import Cell, read_notebook
from grader.model.config import Exercise
from grader.model.course import Assignment

UNANSWERED = "_Write your answer here._"
# Lines that only serve checking, with our handouts or with Otter's. The grader leaves them out.
CHECKING = re.compile(
    r"^(?:import sys; sys\.path\.append\(\"\w+\.zip/\w+\"\)"
    r"|from check import check, check_saved"
    r"|check_saved\(\)|import otter|\w+ *= *otter\.Notebook\([^()]*\)"
    r"|grader\.(?:check_all|export|to_pdf|run_plugin|add_plugin_files)\([^()]*\)"
    r"|(?:grader\.)?check\( *[\"'](?P<question>[\w.-]+)[\"'] *\))[ \t;]*(?:#.*)?$",
    re.MULTILINE,
)
_LAST_WORDS = """## Before you hand in

Save the notebook, then run the next cell. It runs the saved file from top to bottom, as the grader
will, and says where that differs from what you see here."""


def handed_out(assignment: Assignment) -> list[Cell]:
    """The notebook that it has, or else one that is made from its stub."""
    if assignment.notebook.is_file():
        return _read(assignment.notebook.name, assignment.notebook.read_bytes())
    return framed(assignment.name, cells_of_stub(assignment)) if assignment.stub.is_file() else []


def framed(name: str, cells: list[Cell]) -> list[Cell]:
    """With the cell that sets up checking, below any opening text, and the one that ends it."""
    setup = (
        f"# Run this first. In Colab, first upload {name}.zip with the folder icon on the left.\n"
        f'import sys; sys.path.append("{name}.zip/{name}")\n'
        "from check import check, check_saved"
    )
    has_opening = bool(cells) and not (cells[0].is_code or cells[0].question)
    return [
        *cells[:has_opening],
        Cell.of("code", setup, "set-up-checks"),
        *cells[has_opening:],
        Cell.of("markdown", _LAST_WORDS, "before-handing-in"),
        Cell.of("code", "check_saved()", "check-saved"),
    ]


def check_cell(question: str) -> Cell:
    return Cell.of("code", f'check("{question}")', question, question, "check")


def public_test_cell(question: str, code: str) -> Cell:
    """Return a public test as a handout has it. The grader runs its own copy in its place."""
    cell = Cell.of("code", code, f"{question}-test", question, "test")
    cell.metadata["editable"] = False
    return cell


def answer_cell(exercise: Exercise, id: str) -> Cell:
    text = UNANSWERED.replace(
        ".", f", in at most {exercise.words} words." if exercise.words else "."
    )
    return Cell.of("markdown", text, id, exercise.name, "answer")


def cells_of_stub(assignment: Assignment) -> list[Cell]:
    """A heading, a cell and a check for each definition that an exercise asks for."""
    from grader.source.statements import bound_by  # it brings NumPy, which intake does without

    text = assignment.stub.read_text("utf-8-sig", "replace")
    try:
        nodes = ast.parse(text).body
    except SyntaxError:  # an imported starter may have gaps to fill
        nodes = []
    lines, done = text.split("\n"), 0
    cells: list[Cell] = []
    waiting = [each for each in assignment.config.exercises if each.public or not each.test]

    def give(code: list[str]) -> None:
        if source := "\n".join(code).strip("\n"):
            cells.append(Cell.of("code", source, f"given-{len(cells)}"))

    for above, node in zip([None, *nodes], nodes, strict=False):
        names = set(bound_by(node))
        if not (own := [e for e in waiting if not e.test and e.name.split(".")[0] in names]):
            continue
        first, name = (above and above.end_lineno) or 0, own[0].name.split(".")[0]
        give(lines[done:first])
        done, waiting = node.end_lineno or first, [each for each in waiting if each not in own]
        points = sum(each.points for each in own)
        heading = f"## `{name}` ({points:g} point{'s' * (points != 1)})"
        if own[0].written and isinstance(node, ast.FunctionDef):
            prompt = f"{heading}\n\n{ast.get_docstring(node) or ''}"
            cells += [Cell.of("markdown", prompt, f"{name}-0", name), answer_cell(own[0], name)]
            continue
        code = "\n".join(lines[first:done]).strip("\n")
        cells.append(Cell.of("markdown", heading, f"{name}-0", own[0].name))
        cells.append(Cell.of("code", code, f"{name}-1", own[0].name, "answer"))
        cells += [check_cell(each.name) for each in own]
    give(lines[done:])
    # The rest are answered by other files, or by the module as a whole.
    return cells + [check_cell(each.name) for each in waiting]


@lru_cache(maxsize=4)
def _read(name: str, content: bytes) -> list[Cell]:
    return read_notebook(name, content).cells

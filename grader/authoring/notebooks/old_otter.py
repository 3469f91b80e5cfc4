"""Respell a master notebook in Otter's old format (before version 4) in its present format."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from grader.authoring.notebooks import otter_markers
from grader.collecting.cells import Cell

_FENCED = r"(?ms)^[ \t]*```[ \t]*\n[ \t]*BEGIN {}[ \t]*\n(.*?)^[ \t]*```[ \t]*$\n?"
_ASSIGNMENT = re.compile(_FENCED.format("ASSIGNMENT"), re.IGNORECASE)
_QUESTION = re.compile(_FENCED.format("QUESTION"), re.IGNORECASE)
# Otter goes by how the first line starts.
_TEST = re.compile(r"\s*(?:##?\s*(?:hidden\s*)?test|\"{3}\s*#\s*BEGIN\s*TEST\s*CONFIG)", re.I)
_SURELY_A_TEST = re.compile(r"\s*#+\s*(?:hidden\s*)?test[ #]*(?:\n|\Z)", re.IGNORECASE)


def is_old_master(cells: list[Cell]) -> bool:
    """Return whether any question is stated in a fenced block, as the old format has it."""
    return any(not cell.is_code and _QUESTION.search(cell.source) for cell in cells)


def in_present_format(cells: list[Cell]) -> Iterator[tuple[int, Cell]]:
    """Yield the cells of the same master in the present format, each with its old number.

    A question of the old format is the cell that states it, one answer, and then any tests.
    """
    is_in_question = is_answered = is_manual = False
    for number, cell in enumerate(cells, 1):
        if otter_markers.is_ignored(cell):
            yield number, cell
            continue
        is_test = cell.is_code and bool(_TEST.match(cell.source))
        question = None if cell.is_code else _QUESTION.search(cell.source)
        if is_in_question and (question or (is_answered and not is_test)):
            yield number, Cell("raw", "# END QUESTION")
            is_in_question = False
        if not cell.is_code and (settings := _ASSIGNMENT.search(cell.source)):
            made = [Cell("raw", f"# ASSIGNMENT CONFIG\n{settings[1]}")]
        elif question:
            text = replace(cell, source=_QUESTION.sub("", cell.source).strip("\n"))
            made = [Cell("raw", f"# BEGIN QUESTION\n{question[1]}"), text]
            is_in_question, is_answered = True, False
            is_manual = bool(re.search(r"(?im)^manual *: *(true|yes)\b", question[1]))
        elif is_test and (is_in_question or _SURELY_A_TEST.match(cell.source)):
            made, is_answered = _block("TESTS", _without_test_heading(cell)), True
        elif otter_markers.is_written_solution(cell):
            made, is_answered = _block("SOLUTION", cell), True
        elif is_in_question and is_manual and not cell.is_code:
            made = _block("PROMPT", cell)
        else:
            made, is_answered = [cell], True
        for new in made:
            yield number, new
    if is_in_question:
        yield len(cells), Cell("raw", "# END QUESTION")


def _block(kind: str, cell: Cell) -> list[Cell]:
    return [Cell("raw", f"# BEGIN {kind}"), cell, Cell("raw", f"# END {kind}")]


def _without_test_heading(cell: Cell) -> Cell:
    """A heading that says more than "test" stays, so that it hides the test or is a near miss."""
    heading, _, rest = cell.source.lstrip().partition("\n")
    return replace(cell, source=rest) if re.fullmatch(r"(?i)[#\s]*test[#\s]*", heading) else cell

"""Find a student's copies of a notebook's plain assertions, which nothing marks as tests."""

from msgspec.structs import replace

from grader.collecting.cells import Cell


def with_checks_for_assertions(cells: list[Cell], originals: list[Cell]) -> list[Cell]:
    """Return the cells, with a check of its question in place of each copy of a public test.

    The question then ends there, and the grader runs its own copy of the test, once. A copy may
    share a cell with the answer. Of several copies, the last counts.
    """
    cells, end = list(cells), len(cells)
    ids = set[str]().union(*(cell.ids for cell in cells))
    for test in reversed(originals):
        if test.role != "test" or test.id in ids:
            continue
        for position in reversed(range(end)):
            cell = cells[position]
            if cell.is_code and (rest := _without(test.source, cell.source)) is not None:
                cells[position] = replace(cell, source=f'{rest}\ngrader.check("{test.question}")')
                end = position
                break
    return cells


def _without(test: str, code: str) -> str | None:
    """The code with blank lines for the test's lines. None unless it has them all, in order."""
    wanted = [line.rstrip() for line in test.split("\n") if line.strip()[:1] not in ("", "#")]
    lines = code.split("\n")
    for position in reversed(range(len(lines))):
        if wanted and lines[position].rstrip() == wanted[-1]:
            wanted.pop()
            lines[position] = ""
    return None if wanted else "\n".join(lines)

"""Tell what students are given from what they write, in a notebook that need have no markers.

With a starter, students get exactly its cells. Without one, every cell that does more than import
is taken for a part of the solution.
"""

import ast
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from grader.authoring.notebooks.foreign import ForeignCell, Origin
from grader.authoring.notebooks.source import read_cells
from grader.collecting.cells import Cell
from grader.collecting.notebook import as_python
from grader.errors import UserError

# Cells that differ are paired if they are at least this alike. Others are paired by their order.
_ALIKE = 0.5
_MAX_COMPARED_WORDS = 300


@dataclass
class CellPair:
    """A cell as the solved notebook has it, and as students get it. Either may be lacking."""

    origin: Origin
    solved: Cell | None
    given: Cell | None

    @property
    def cell(self) -> Cell:
        """The solved cell, or else the given one."""
        cell = self.solved or self.given
        assert cell
        return cell

    @property
    def is_same(self) -> bool:
        """Whether students get just what the solved notebook has."""
        return bool(self.solved and self.given and _key(self.solved) == _key(self.given))

    def foreign_cells(self) -> list[ForeignCell]:
        """Return the cells that stand for it in a source notebook."""
        if self.given and self.is_same:
            made = [ForeignCell(self.origin, self.given)]
        else:
            versions = {"PROMPT": self.given, "SOLUTION": self.solved}
            made = [ForeignCell(self.origin, cell, kind) for kind, cell in versions.items() if cell]
        if not any(added.cell.source.strip() for added in made):
            return []
        # A blank prompt is still the place for the answer.
        return [added for added in made if added.cell.source.strip() or added.heading == "PROMPT"]


def paired_with_starter(file: Path, starter: Path) -> list[CellPair]:
    """Pair the cells of a solved notebook with its starter's, in the order of both."""
    solved, given = read_cells(file), read_cells(starter)
    reword_solution_comments([*solved, *given])
    matcher = SequenceMatcher(None, [*map(_key, solved)], [*map(_key, given)], autojunk=False)
    if matcher.ratio() == 1:
        problem = f"it is the same as {file.name}"
        raise UserError(problem, "Give the notebook that students start from.", starter)
    pairs = []
    for _, start, stop, given_start, given_stop in matcher.get_opcodes():
        waiting = list(range(given_start, given_stop))
        for position in range(start, stop):
            twin = _twin(solved[position], solved[position + 1 : stop], given, waiting)
            while twin is not None and (above := waiting.pop(0)) != twin:
                pairs.append(CellPair(Origin(starter, above + 1), None, given[above]))
            twin_cell = None if twin is None else given[twin]
            pairs.append(CellPair(Origin(file, position + 1), solved[position], twin_cell))
        pairs += [CellPair(Origin(starter, left + 1), None, given[left]) for left in waiting]
    return pairs


def paired_with_itself(file: Path) -> list[CellPair]:
    """Pair each cell with a copy, as for a notebook whose markers say what to take out."""
    cells = zip(read_cells(file), read_cells(file), strict=True)
    return [CellPair(Origin(file, number), *both) for number, both in enumerate(cells, 1)]


def reword_solution_comments(cells: list[Cell]) -> None:
    """Keep a comment line such as `# SOLUTION:` from being taken for a misspelt marker.

    This is only for what students were given already: it cannot have been meant to hide anything.
    """
    for cell in cells:
        if cell.is_code:
            cell.source = re.sub(r"(?m)^([ \t]*#+ *)SOLUTION\b", r"\1Solution", cell.source)


def withhold_code(pairs: list[CellPair]) -> None:
    """Take every code cell that does more than import for a part of the solution."""
    for pair in pairs:
        if pair.cell.is_code and not _only_imports(pair.cell.source):
            pair.given = None


def statements_in(code: str) -> list[ast.stmt] | None:
    """Return the statements of a cell, or None if it is not valid Python."""
    try:
        return ast.parse(as_python(code)).body
    except (SyntaxError, ValueError):
        return None


def _only_imports(code: str) -> bool:
    statements = statements_in(code)
    return statements is not None and all(
        isinstance(node, ast.Import | ast.ImportFrom) for node in statements
    )


def _key(cell: Cell) -> tuple[str, ...]:
    """What two cells share if they are the same but for blank lines and trailing spaces."""
    return cell.cell_type, *filter(None, map(str.rstrip, cell.source.split("\n")))


def _twin(cell: Cell, later: list[Cell], given: list[Cell], waiting: list[int]) -> int | None:
    """The position of the starter's cell that was made into this one, of those not yet paired."""
    candidates = [position for position in waiting if given[position].is_code == cell.is_code]
    for position in candidates:
        if _likeness(cell, given[position]) >= _ALIKE:
            return position
    if not candidates or any(_likeness(other, given[candidates[0]]) >= _ALIKE for other in later):
        return None
    return candidates[0]


def _likeness(cell: Cell, other: Cell) -> float:
    if cell.ids & other.ids:
        return 1
    words = (side.source.split()[:_MAX_COMPARED_WORDS] for side in (cell, other))
    return SequenceMatcher(None, next(words), next(words), autojunk=False).ratio()

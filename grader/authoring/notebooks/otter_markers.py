"""Obey the markers within a cell of Otter's, or spell them as a source notebook does."""

import re
from collections.abc import Iterator

from grader.authoring.notebooks.near_misses import resembles
from grader.authoring.notebooks.solutions import BadMarker
from grader.collecting.cells import Cell

_FENCED = re.compile(r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)\n[ \t]*```[ \t]*$")
# Otter goes by how the line starts, so "# Ignore this cell" is such a line too.
_IGNORED_CELL = re.compile(r"\s*(?:#[ \t]*IGNORE|#+ *IGNORE[ #]*(?:\n|\Z)|## *IGNORE *##)", re.I)
_IGNORED_LINE = re.compile(r".*# *IGNORE\s*", re.IGNORECASE)
_BEGIN_IGNORE = re.compile(r"\s*#+\s*BEGIN\s*IGNORE", re.IGNORECASE)
_END_IGNORE = re.compile(r".*#\s*END\s*IGNORE\s*", re.IGNORECASE)
_SEED_LINE = re.compile(r"(?im)(?<=\S) *# *SEED *$")
# Otter allows words after these markers, and code before the one that ends a solution.
_BEGIN_SOLUTION = re.compile(r"(?m)^([ \t]*# BEGIN SOLUTION(?: NO PROMPT)?).*")
_END_SOLUTION = re.compile(r"(?m)^([ \t]*[^#\s].*?) *(# END SOLUTION)[ \t]*$")
_SOLUTION_LINE = re.compile(r"(?m)^([ \t]*[^#\s].*?# ?SOLUTION(?: NO PROMPT)?).*")
_WRITTEN_SOLUTION = re.compile(r"(?im)^(?:<strong>|\*\*)solution:?(?:</strong>|\*\*)")
_BLOCKS = ("QUESTION", "PROMPT", "SOLUTION", "TESTS")


def unfenced(cell: Cell) -> Iterator[Cell]:
    """Yield a raw cell for each ```otter block of a cell, and cells of the text between them."""
    pieces = _FENCED.split(cell.source)
    if len(pieces) == 1:
        yield cell
        return
    for at, text in enumerate(pieces):
        if text.strip():
            kind = "raw" if at % 2 else "markdown"
            yield Cell(kind, text.strip("\n"), attachments=cell.attachments)


def is_ignored(cell: Cell) -> bool:
    """Return whether Otter leaves a whole cell out."""
    return bool(_IGNORED_CELL.match(cell.source))


def is_written_solution(cell: Cell) -> bool:
    """Return whether a text cell has a solution's tag, or a bold "Solution" that starts a line."""
    is_tagged = "otter_assign_solution_cell" in str(cell.metadata.get("tags"))
    return not cell.is_code and (is_tagged or bool(_WRITTEN_SOLUTION.search(cell.source)))


def without_ignored_lines(text: str) -> str:
    """Return a cell's text without the lines and blocks marked IGNORE. Raises BadMarker."""
    kept, is_within = [], False
    for line in text.split("\n"):
        if _END_IGNORE.fullmatch(line):
            if not is_within:
                raise BadMarker("`END IGNORE` has no `BEGIN IGNORE`")
            is_within = False
        elif _BEGIN_IGNORE.match(line):
            is_within = True
        elif not (is_within or _IGNORED_LINE.fullmatch(line)):
            kept.append(line)
    if is_within:
        raise BadMarker("`BEGIN IGNORE` has no `END IGNORE`")
    return "\n".join(kept)


def with_plain_markers(code: str) -> str:
    """Return code whose markers of solutions and seeds are spelt as in a source notebook."""
    code = _END_SOLUTION.sub(r"\1\n\2", _BEGIN_SOLUTION.sub(r"\1", code))
    return _SEED_LINE.sub("  # SOLUTION NO PROMPT", _SOLUTION_LINE.sub(r"\1", code))


def boundary_meant_by(cell: Cell) -> str | None:
    """Return the boundary of a block that a cell looks like, if it holds nothing else."""
    words = re.fullmatch(r"[\s#]*([A-Za-z]+)[ _-]+([A-Za-z]+)[\s#]*", cell.source)
    if words and (cell.cell_type == "raw" or words[0].isupper()):
        for way in ("BEGIN", "END"):
            for block in _BLOCKS:
                if resembles(words[1], way) and resembles(words[2], block):
                    return f"# {way} {block}"
    return None

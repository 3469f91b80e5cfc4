"""Read a source notebook of nbgrader's, or a solved handout. A graded cell is a question."""

import re
from pathlib import Path

from grader.authoring.notebooks.checks import AS_THE_SOLUTION
from grader.authoring.notebooks.foreign import (
    Foreign,
    ForeignCell,
    ForeignQuestion,
    ForeignTest,
)
from grader.authoring.notebooks.near_misses import resembles
from grader.authoring.notebooks.starter import (
    CellPair,
    paired_with_itself,
    paired_with_starter,
    reword_solution_comments,
    withhold_code,
)
from grader.collecting.cells import Cell
from grader.errors import UserError


def _region(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?ms)^[^\n]*BEGIN {name}[^\n]*\n(.*?)^[^\n]*END {name}[^\n]*\n?")


_HIDDEN = _region("HIDDEN TESTS")
_MARK_SCHEME = _region("MARK SCHEME")
_SOLUTION = _region("SOLUTION")
_AUTOTEST = re.compile(r"(?m)^([ \t]*)#(.*?)AUTOTEST +(.*)")
# A comment that starts with this word and goes on means nothing to nbgrader.
_SOLUTION_IN_A_SENTENCE = re.compile(r"(?m)^([ \t]*#+ *)SOLUTION(?=[ :,-]+[a-z])")


def has_graded_cell(cells: list[Cell]) -> bool:
    """Return whether nbgrader would give points for any of these cells."""
    return any(map(_is_graded, cells))


def read_nbgrader(file: Path, starter: Path | None = None) -> Foreign:
    """Read a notebook whose cells have nbgrader's metadata."""
    foreign = Foreign(file, {"imported_from": "nbgrader"})
    pairs = paired_with_starter(file, starter) if starter else paired_with_itself(file)
    cells = [pair.cell for pair in pairs]
    if not any(cell.noted("nbgrader") for cell in cells):
        remedy = "Give the notebook from nbgrader's source/ folder."
        raise UserError("none of its cells is graded", remedy, file)
    is_handout = _is_handout(cells)
    foreign.submission = [file] if is_handout else []
    if is_handout and not starter:
        # Whoever solved it may have written in any cell, or in new ones.
        foreign.settings["needs_starter"] = True
        reword_solution_comments([*cells, *(pair.given for pair in pairs if pair.given)])
        withhold_code([pair for pair in pairs if not pair.cell.noted("nbgrader").get("locked")])
    # The cells since the last graded one.
    above: list[ForeignCell] = []
    for pair in pairs:
        cell, noted = pair.cell, pair.cell.noted("nbgrader")
        if problem := _bad_marker(cell.source):
            foreign.problems.append(f"{pair.origin}: {problem}")
        elif not _is_graded(cell):
            above += _converted(pair)
        elif (points := _points_of(cell)) is None:
            foreign.problems.append(f"{pair.origin}: it has no points")
        else:
            question = ForeignQuestion(pair.origin, str(noted.get("grade_id", "")), points, [])
            if noted.get("solution") or noted.get("task") or not cell.is_code:
                is_prompt = above and not (above[-1].cell.is_code or noted.get("task"))
                question.cells = ([above.pop()] if is_prompt else []) + _converted(pair)
                question.is_written = True
                if not any(added.is_answer for added in question.cells):
                    question.cells.append(ForeignCell.unknown_answer(pair.origin))
                foreign.parts += above
            else:
                question.cells, question.tests = above, _tests(pair, points)
            foreign.parts.append(question)
            above = []
    foreign.parts += above
    if any(cell.is_code and _is_locked(cell) for cell in cells):
        foreign.losses.append("Locked code cells are handed out, but not restored for grading.")
    return foreign


def with_plain_markers(text: str) -> str:
    """Return a cell's text with its regions of solution spelt as in a source notebook."""
    return _SOLUTION.sub(_marked, _SOLUTION_IN_A_SENTENCE.sub(r"\1Solution", text))


def _is_handout(cells: list[Cell]) -> bool:
    """nbgrader adds checksums to what it hands out, and takes the markers away."""
    has_checksums = any("checksum" in cell.noted("nbgrader") for cell in cells)
    return has_checksums and not any(_SOLUTION.search(cell.source) for cell in cells)


def _is_graded(cell: Cell) -> bool:
    return bool(cell.noted("nbgrader").get("grade") or cell.noted("nbgrader").get("task"))


def _points_of(cell: Cell) -> float | None:
    """The first versions of nbgrader stored them as text."""
    points = str(cell.noted("nbgrader").get("points"))
    return float(points) if re.fullmatch(r"\d*\.?\d+", points) else None


def _bad_marker(text: str) -> str | None:
    for name in ("HIDDEN TESTS", "MARK SCHEME", "SOLUTION"):
        if unpaired := re.search(f"(BEGIN|END) {name}", _region(name).sub("", text)):
            return f"`{unpaired[0]}` has no `{'END' if unpaired[1] == 'BEGIN' else 'BEGIN'} {name}`"
    for line in _AUTOTEST.finditer(text):
        for word in re.findall(r"\w+", line[2]):
            if word != "HASHED" and resembles(word, "HASHED"):
                return f"`{word}` looks like `HASHED`, but is misspelt"
    return None


def _is_locked(cell: Cell) -> bool:
    return bool(cell.noted("nbgrader").get("locked") and not cell.noted("nbgrader").get("grade"))


def _converted(pair: CellPair) -> list[ForeignCell]:
    noted, schemes = pair.cell.noted("nbgrader"), _MARK_SCHEME.findall(pair.cell.source)
    has_markers = _SOLUTION.search(pair.cell.source)
    for cell in filter(None, (pair.solved, pair.given)):
        cell.source = with_plain_markers(_HIDDEN.sub("", _MARK_SCHEME.sub("", cell.source)))
    if noted.get("solution") and not has_markers and pair.is_same:
        pair.given = None
    cells = pair.foreign_cells()
    # A mark scheme is for markers alone.
    if schemes:
        cells.append(ForeignCell(pair.origin, Cell("markdown", "".join(schemes)), "SOLUTION"))
    return cells


def _marked(region: re.Match[str]) -> str:
    """nbgrader takes any line that holds the words as a marker."""
    indent = region[0][: len(region[0]) - len(region[0].lstrip(" \t"))]
    return f"{indent}# BEGIN SOLUTION\n{region[1].rstrip()}\n{indent}# END SOLUTION\n"


def _tests(pair: CellPair, points: float) -> list[ForeignTest]:
    """A cell earns all its points or none, so its visible part alone is only for trying."""

    def written_out(text: str, *, with_hashed: bool) -> str:
        def calls(line: re.Match[str]) -> str:
            parts = [part.strip() for part in line[3].split(";") if part.strip()]
            code = "; ".join(f"{AS_THE_SOLUTION}({part})" for part in parts)
            return line[1] + (code if with_hashed or "HASHED" not in line[2] else "pass")

        return _AUTOTEST.sub(calls, text).rstrip() or "pass"

    origin = pair.origin
    code = _MARK_SCHEME.sub("", pair.cell.source)
    given = _MARK_SCHEME.sub("", pair.given.source if pair.given else "")
    whole = written_out(_SOLUTION.sub(r"\1", _HIDDEN.sub(r"\1", code)), with_hashed=True)
    visible = written_out(_SOLUTION.sub("", _HIDDEN.sub("", given)), with_hashed=False)
    if whole == visible:
        return [ForeignTest(origin, whole, points, False)]
    has_code = re.search(r"(?m)^(?!pass$)\s*\w", re.sub(r'(?s)""".*?"""', "", visible))
    public = [ForeignTest(origin, visible, 0, False)] if has_code else []
    return [*public, ForeignTest(origin, whole, points, True)]

"""Read a source notebook of nbgrader's. Each graded cell becomes a question."""

import re
from pathlib import Path

from grader.authoring.notebooks.checks import AS_THE_SOLUTION
from grader.authoring.notebooks.importing import Foreign, ForeignCell, ForeignQuestion, ForeignTest
from grader.authoring.notebooks.near_misses import resembles
from grader.authoring.notebooks.source import read_cells
from grader.collecting.cells import Cell
from grader.collecting.choose import listed
from grader.errors import UserError
from grader.files import read_files


def _region(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?ms)^[^\n]*BEGIN {name}[^\n]*\n(.*?)^[^\n]*END {name}[^\n]*\n?")


_HIDDEN = _region("HIDDEN TESTS")
_MARK_SCHEME = _region("MARK SCHEME")
_SOLUTION = _region("SOLUTION")
_AUTOTEST = re.compile(r"(?m)^([ \t]*)#(.*?)AUTOTEST +(.*)")
# A comment that starts with this word and goes on means nothing to nbgrader.
_SOLUTION_IN_A_SENTENCE = re.compile(r"(?m)^([ \t]*#+ *)SOLUTION(?=[ :,-]+[a-z])")


def read_nbgrader(file: Path) -> Foreign:
    foreign, cells = Foreign({"imported_from": "nbgrader"}), read_cells(file)
    # The cells since the last graded one.
    above: list[ForeignCell] = []
    for number, cell in enumerate(cells, 1):
        noted = cell.noted("nbgrader")
        if problem := _bad_marker(cell.source):
            raise UserError(problem, "Nothing was imported.", file, f"cell {number}")
        if not (noted.get("grade") or noted.get("task")):
            above += _converted(number, cell)
            continue
        if not isinstance(points := noted.get("points"), int | float):
            raise UserError("it has no points", "Nothing was imported.", file, f"cell {number}")
        question = ForeignQuestion(number, str(noted.get("grade_id", "")), points, [])
        if noted.get("solution") or noted.get("task") or not cell.is_code:
            is_prompt = above and not (above[-1].cell.is_code or noted.get("task"))
            question.cells = ([above.pop()] if is_prompt else []) + _converted(number, cell)
            question.is_written = True
            foreign.parts += above
        else:
            question.cells, question.tests = above, _tests(number, cell.source, points)
        foreign.parts.append(question)
        above = []
    foreign.parts += above
    if not foreign.questions:
        remedy = "Give the notebook from nbgrader's source/ folder."
        raise UserError("none of its cells is graded", remedy, file)
    if any(cell.is_code and _is_locked(cell) for cell in cells):
        foreign.losses.append("Locked code cells are handed out, but not restored for grading.")
    _add_files(foreign, file, "\n".join(cell.source for cell in cells))
    return foreign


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


def _converted(number: int, cell: Cell) -> list[ForeignCell]:
    noted, schemes = cell.noted("nbgrader"), _MARK_SCHEME.findall(cell.source)
    cell.source = _HIDDEN.sub("", _MARK_SCHEME.sub("", cell.source))
    if cell.is_code:
        cell.source = _SOLUTION_IN_A_SENTENCE.sub(r"\1Solution", cell.source)
    has_markers = _SOLUTION.search(cell.source)
    cell.source = _SOLUTION.sub(_marked, cell.source)
    if noted.get("solution") and not has_markers:
        cells = [ForeignCell.headed(number, "SOLUTION", cell)]
    else:
        cells = [ForeignCell.plain(number, cell)]
    # A task's answer has no cell of its own, and its mark scheme is for markers alone.
    if schemes or (not noted.get("solution") and (noted.get("task") or noted.get("grade"))):
        text = "".join(schemes) or "None is given."
        cells.append(ForeignCell.headed(number, "SOLUTION", Cell("markdown", text)))
    return cells


def _marked(region: re.Match[str]) -> str:
    """nbgrader takes any line that holds the words as a marker."""
    indent = region[0][: len(region[0]) - len(region[0].lstrip(" \t"))]
    return f"{indent}# BEGIN SOLUTION\n{region[1].rstrip()}\n{indent}# END SOLUTION\n"


def _tests(number: int, code: str, points: float) -> list[ForeignTest]:
    """A cell earns all its points or none, so its visible part alone is only for trying."""

    def written_out(text: str, *, with_hashed: bool) -> str:
        def calls(line: re.Match[str]) -> str:
            parts = [part.strip() for part in line[3].split(";") if part.strip()]
            code = "; ".join(f"{AS_THE_SOLUTION}({part})" for part in parts)
            return line[1] + (code if with_hashed or "HASHED" not in line[2] else "pass")

        # The value that such a cell ends in is only shown, and is no part of the test.
        return f"{_AUTOTEST.sub(calls, text).rstrip()}\npass"

    code = _MARK_SCHEME.sub("", code)
    whole = written_out(_SOLUTION.sub(r"\1", _HIDDEN.sub(r"\1", code)), with_hashed=True)
    visible = written_out(_SOLUTION.sub("", _HIDDEN.sub("", code)), with_hashed=False)
    if whole == visible:
        return [ForeignTest(number, whole, points, False)]
    has_code = re.search(r"(?m)^(?!pass$)\s*\w", re.sub(r'(?s)""".*?"""', "", visible))
    public = [ForeignTest(number, visible, 0, False)] if has_code else []
    return [*public, ForeignTest(number, whole, points, True)]


def _add_files(foreign: Foreign, file: Path, text: str) -> None:
    """Those beside the notebook that it names. The folder may hold what students must not get."""
    left = []
    for path in sorted(file.parent.glob("[!.]*")):
        name = re.escape(path.name.removesuffix(".py"))
        is_named = re.search(rf"[\"'(/]{name}[\"')/]|(?:import|from) +{name}\b", text)
        if path.suffix == ".ipynb" or not is_named:
            left += [path.name] * (path.name not in (file.name, "__pycache__"))
        else:
            own = {path.name: path.read_bytes()} if path.is_file() else {}
            foreign.given |= own or read_files(path, file.parent)
    if left:
        foreign.losses.append(
            f"Not handed out, as the notebook does not use them: {listed(left)}."
            " Each notebook is imported on its own."
        )

"""Read any solved notebooks, whatever tool they were written for, as one assignment."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path

from grader.authoring.code_search import SearchedText, SoughtStatement
from grader.authoring.notebooks.files_beside import add_files_beside
from grader.authoring.notebooks.foreign import Foreign, ForeignCell, Origin
from grader.authoring.notebooks.from_assertions import read_assertions
from grader.authoring.notebooks.from_nbgrader import has_graded_cell, read_nbgrader
from grader.authoring.notebooks.from_otter import is_otter_master, read_otter
from grader.authoring.notebooks.from_otter_handout import calls_checks, stored_tests
from grader.authoring.notebooks.naming import name_questions
from grader.authoring.notebooks.near_misses import near_miss
from grader.authoring.notebooks.solutions import BadMarker, split_versions
from grader.authoring.notebooks.source import read_cells
from grader.collecting.cells import Cell
from grader.collecting.several_notebooks import name_among_several, start_of_notebook
from grader.errors import UserError

# It is given a solved notebook, and what students start from if that is known.
Reader = Callable[[Path, Path | None], Foreign]

# Settings that hold for a whole assignment, so its notebooks must agree on them.
_SHARED_SETTINGS = ("imported_from", "cell_seed", "seed_variable")


def read_any(file: Path, starter: Path | None = None) -> Foreign:
    """Read a solved notebook with the reader that suits it."""
    cells = read_cells(file)
    if is_otter_master(cells) or (stored_tests(file) and calls_checks(file)):
        return read_otter(file, starter)
    if any(cell.noted("nbgrader") for cell in cells) and has_graded_cell(cells):
        return read_nbgrader(file, starter)
    foreign = read_assertions(file, starter)
    if not foreign.questions and any(cell.noted("nbgrader") for cell in cells):
        return read_nbgrader(file, starter)  # it may have cells of solution, though none is graded
    return foreign


def read_notebooks(files: Sequence[Path], starters: Sequence[Path], read: Reader) -> Foreign:
    """Read an assignment's notebooks, with the files that they use, and find all their problems."""
    if starters and len(starters) != len(files):
        remedy = "Give --starter once for each notebook, in the same order."
        raise UserError(f"there are {len(files)} notebooks, and {len(starters)} starters", remedy)
    if len(files) > 1:
        read = read_any  # one that only has reading matter shows no sign of its tool
    found = []
    for file, starter in zip_longest(files, starters):
        foreign = read(file, starter)
        name_questions(foreign)
        add_files_beside(foreign)
        if starter:
            _note_shown_solutions(foreign, starter)
        foreign.problems += _bad_markers(foreign)
        found.append(foreign)
    whole = found[0] if len(found) == 1 else _joined(found)
    if not (whole.questions or whole.problems):
        raise UserError(
            "no test was found",
            "Tests can be Otter's, nbgrader's, plain `assert` cells, or a module beside the"
            " notebook. A handout of Otter's needs its tests in its metadata or in tests/.",
            files[0],
        )
    return whole


def _note_shown_solutions(foreign: Foreign, starter: Path) -> None:
    """What the instructor's own starter holds, such as a worked example, is no secret."""
    shown = SearchedText("\n".join(cell.source for cell in read_cells(starter)))
    for question in foreign.questions:
        own = (added.cell.source for added in question.cells if added.heading == "SOLUTION")
        lines = map(SoughtStatement.of_text, "\n".join(own).split("\n"))
        found = [shown.find_lines(line) for line in lines if line.size]
        question.shows_solution = bool(found) and all(found)


def _bad_markers(foreign: Foreign) -> list[str]:
    """All at once. Reading the source notebook would stop at the first."""
    problems = []
    for added in foreign.cells():
        if added.test and not added.test.is_hidden:
            if complaint := near_miss(added.test.code, is_code=True):
                problems.append(f"{added.origin}: students would see all of this test: {complaint}")
        elif added.heading in ("", "PROMPT"):
            try:
                split_versions(added.cell.source, is_code=added.cell.is_code)
            except BadMarker as error:
                problems.append(f"{added.origin}: {error}")
    return problems


def _joined(notebooks: list[Foreign]) -> Foreign:
    """One notebook made of several, each of which starts with none of the others' names."""
    first, names = notebooks[0], [foreign.file.name for foreign in notebooks]
    whole = Foreign(first.file, {})
    if len(set(names)) < len(names):
        whole.problems.append("two of the notebooks have the same name")
    tested = [foreign for foreign in notebooks if foreign.questions]
    for key in _SHARED_SETTINGS:
        values = {foreign.settings.get(key) for foreign in tested}
        if len(values) > 1:
            whole.problems.append(f"the notebooks differ in `{key}`, so import each on its own")
        elif values - {None}:
            whole.settings[key] = values.pop()
    if any(foreign.settings.get("needs_starter") for foreign in notebooks):
        whole.settings["needs_starter"] = True
    whole.settings["notebooks"] = names
    if all(foreign.submission for foreign in notebooks):
        whole.submission = [foreign.file for foreign in notebooks]
    uses = Counter(question.name for foreign in notebooks for question in foreign.questions)
    for foreign in notebooks:
        for question in foreign.questions:
            question.title = f"{foreign.file.stem}: {question.label}"
            if uses[question.name] > 1:
                question.name = name_among_several(foreign.file.name, question.name)
        if foreign is not first:
            start = Cell("code", start_of_notebook(foreign.file.name))
            whole.parts.append(ForeignCell(Origin(foreign.file), start))
        for files, own in ((whole.given, foreign.given), (whole.private, foreign.private)):
            clashes = [name for name in own if files.setdefault(name, own[name]) != own[name]]
            whole.problems += [
                f"two notebooks use different files called `{name}`" for name in clashes
            ]
        whole.parts += foreign.parts
        whole.losses += foreign.losses
        whole.problems += foreign.problems
        whole.left_behind += foreign.left_behind
    carried = {name.partition("/")[0] for name in (*whole.given, *whole.private)}
    whole.left_behind = sorted(set(whole.left_behind) - carried)
    return whole

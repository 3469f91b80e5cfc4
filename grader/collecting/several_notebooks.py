"""Join the notebooks of an assignment that was imported from several, as a student hands them in.

Such an assignment is one notebook here. Between its parts stands a cell that forgets all names.
"""

import io
import json
import re
import unicodedata
from pathlib import PurePosixPath

from msgspec.structs import asdict, replace

from grader.collecting.alignment import Alignment
from grader.collecting.cells import Cell, read_notebook
from grader.collecting.choose import listed, module_name, read_source
from grader.collecting.handed_out import CHECKING
from grader.collecting.tree import Files, Node
from grader.errors import Refusal
from grader.model.course import Assignment


def start_of_notebook(name: str) -> str:
    """Return the code of the cell above the part that was once the notebook of this name."""
    return (
        f"# {name} starts here, with none of the names that were set above.\n"
        "%reset -f\nfrom check import check, check_saved"
    )


def name_among_several(notebook: str, question: str) -> str:
    """Return what a question is called if another notebook has one of the same name."""
    return re.sub(r"[^\w.-]", "_", PurePosixPath(notebook).stem).lstrip(".-") + f"-{question}"


def join_notebooks(
    files: Files, assignment: Assignment, originals: list[Cell]
) -> tuple[list[str], list[str]]:
    """Replace a student's separate notebooks, among their files, with one that holds them all.

    Return notes for the student, and those of which the instructor should hear too. Raises Refusal
    if it is unclear which file is which.
    """
    parts = _parts_of(originals, assignment.config.notebooks)
    notebooks = {
        path: read_notebook(path.name, read_source(node)).cells
        for path, node in files.items()
        if ".ipynb" in path.name.lower()
    }
    whole = [path for path, cells in notebooks.items() if _is_whole(cells)]
    part_of = {
        path: _part_answered_by(path, cells, parts, assignment)
        for path, cells in notebooks.items()
        if path not in whole
    }
    if not (known := [path for path, name in part_of.items() if name]):
        return [], []
    if whole:
        raise Refusal(f"Hand in either {listed(whole)} or {listed(known)}, but not both.")
    missing = [name for name in parts if name not in part_of.values()]
    if missing and (unknown := [path for path in part_of if path not in known]):
        raise Refusal(f"There is no {listed(missing)}. If that is {listed(unknown)}, rename it.")
    joined: list[Cell] = []
    starts = []
    for name, cells in parts.items():
        if joined:
            joined.append(Cell("code", start_of_notebook(name)))
            starts.append(f"`{name}` follows cell {len(joined)}")
        if paths := [path for path in known if part_of[path] == name]:
            path = _only_one(name, paths, notebooks)
            cells = _with_distinct_questions(notebooks[path], name, assignment)
        joined += cells
    for path in part_of:
        del files[path]
    files[known[0].with_name(assignment.notebook.name)] = _as_file(assignment.notebook.name, joined)
    note = f"Cells are numbered through all the notebooks: {', '.join(starts)}."
    return [note], [f"There is no `{name}`." for name in missing]


def _parts_of(originals: list[Cell], names: tuple[str, ...]) -> dict[str, list[Cell]]:
    """The cells that were handed out, by the notebook that they came from."""
    starts = {start_of_notebook(name): name for name in names}
    parts: dict[str, list[Cell]] = {name: [] for name in names}
    current = names[0]
    for cell in originals:
        if cell.source in starts:
            current = starts[cell.source]
        else:
            parts[current].append(cell)
    return parts


def _is_whole(cells: list[Cell]) -> bool:
    """Whether a notebook was made from our own handout, which holds all the parts."""
    start = start_of_notebook("").partition("\n")[0].lstrip("# ")
    return any(cell.noted("statgrade") or start in cell.source for cell in cells)


def _part_answered_by(
    path: PurePosixPath, cells: list[Cell], parts: dict[str, list[Cell]], assignment: Assignment
) -> str | None:
    """By its name, or else by which part has most of its questions there."""
    for name in parts:
        if _is_named(path, name):
            return name
    for name in parts:
        if module_name(path.name).casefold() == PurePosixPath(name).stem.casefold():
            return name
    counts = {
        name: len(Alignment(_with_distinct_questions(cells, name, assignment), part).questions)
        for name, part in parts.items()
    }
    best = [name for name, count in counts.items() if count == max(counts.values()) > 0]
    return best[0] if len(best) == 1 else None


def _is_named(path: PurePosixPath, name: str) -> bool:
    return path.name == unicodedata.normalize("NFC", name)


def _only_one(
    name: str, paths: list[PurePosixPath], notebooks: dict[PurePosixPath, list[Cell]]
) -> PurePosixPath:
    """Files that differ are never chosen among, since the one with the right name may be blank."""
    if len({tuple(cell.source for cell in notebooks[path]) for path in paths}) > 1:
        raise Refusal(
            f"Several files could be `{name}`: {listed(paths)}. Hand in only one of them."
        )
    return paths[0]


def _with_distinct_questions(cells: list[Cell], name: str, assignment: Assignment) -> list[Cell]:
    """Copies of a notebook's cells, which call its questions what the assignment calls them."""

    def renamed(question: str) -> str:
        longer = name_among_several(name, question)
        return longer if longer in assignment.exercises else question

    def renamed_call(call: re.Match[str]) -> str:
        return f'grader.check("{renamed(call["question"])}")' if call["question"] else call[0]

    copies = []
    for cell in cells:
        metadata = dict(cell.metadata)
        if noted := cell.noted("nbgrader"):
            metadata["nbgrader"] = noted | {"grade_id": renamed(str(noted.get("grade_id")))}
        source = CHECKING.sub(renamed_call, cell.source) if cell.is_code else cell.source
        copies.append(replace(cell, source=source, metadata=metadata))
    return copies


def _as_file(name: str, cells: list[Cell]) -> Node:
    written = [
        {key: value for key, value in asdict(cell).items() if value is not None} for cell in cells
    ]
    content = json.dumps({"cells": written, "nbformat_minor": 4}).encode()
    return Node(name, len(content), lambda: io.BytesIO(content))

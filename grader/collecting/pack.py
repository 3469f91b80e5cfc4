"""Gather the graded module, its helpers and its data from one student's files."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import PurePosixPath

from grader.collecting import notebook
from grader.collecting.cells import Cell
from grader.collecting.choose import (
    SOURCE,
    choose,
    listed,
    module_name,
    read_source,
    scan_source,
)
from grader.collecting.handed_out import handed_out
from grader.collecting.several_notebooks import join_notebooks
from grader.collecting.tree import Files, Node, Walk, amount
from grader.errors import Refusal
from grader.model.course import Assignment
from grader.model.work import MAX_SOURCE_BYTES, Work

MAX_DATA_BYTES = 2**20
MAX_WORK_BYTES = 8 * 2**20
# All of one student's modules and notebooks, outputs included: each may have to be searched.
MAX_SEARCHED_BYTES = 64 * 2**20

_DATA = re.compile(r"\.(csv|tsv|txt|dat|json|npy|npz|ya?ml|toml)$", re.IGNORECASE)


@dataclass
class Packing:
    """Which file goes where. Of a plain `<assignment>.py`, nothing has been read yet."""

    assignment: Assignment
    # The cells that were handed out, which are read only when a notebook is met.
    originals: Callable[[], list[Cell]]
    modules: dict[str, Node] = field(default_factory=dict)
    data: dict[str, Node] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Notes of which the instructor should hear too.
    doubts: list[str] = field(default_factory=list)

    def read(self) -> Work:
        work = Work({name: node.read(MAX_DATA_BYTES) for name, node in self.data.items()})
        for filename, node in self.modules.items():
            content = read_source(node)
            if notebook.is_notebook(node.name, content):
                is_main = filename == self.assignment.filename
                config = self.assignment.config if is_main else None
                originals = self.originals() if is_main else []
                module = notebook.convert(node.name, content, filename, config, originals)
                work.written.update(module.answers)
                content, work.cells[filename] = module.source, module.cells
                work.files.update({k: v for k, v in module.written.items() if k not in work.files})
            work.files[filename] = content
        if sum(map(len, work.files.values())) > MAX_WORK_BYTES:
            raise Refusal(f"Together the files pass the limit of {amount(MAX_WORK_BYTES)}.")
        return work


class Packer:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        course = assignment.folder.parent
        self._used = assignment.earlier
        self._originals = cache(partial(handed_out, assignment))
        self._names = {file.parent.name for file in course.glob("*/assignment.yaml")}

    def pack(self, nodes: list[Node]) -> Packing | None:
        """None if there is no file at all."""
        walk = Walk(nodes)
        files = walk.files
        if not (files or walk.not_work):
            return None
        sources = [node for path, node in files.items() if SOURCE.search(path.name)]
        if sum(node.size for node in sources) > MAX_SEARCHED_BYTES:
            raise Refusal(f"The code files pass the limit of {amount(MAX_SEARCHED_BYTES)}.")
        packing = Packing(self.assignment, self._originals)
        if self.assignment.config.notebooks:
            packing.notes, packing.doubts = join_notebooks(
                files, self.assignment, self._originals()
            )
        main = self._take(self.assignment, files, packing)
        linked = listed(path for path, node in files.items() if not node.open)
        links = linked and f"Links are not followed: {linked}."
        if not main:
            raise Refusal(
                f"Expected `{self.assignment.filename}`, or a .py or .ipynb file that defines its "
                f"functions, but found only {listed(files or walk.not_work)}. {links}".strip()
            )
        packing.doubts += filter(None, [links])
        for used in self._used:
            self._take(used, files, packing)
        beside = {
            path.relative_to(main.parent): node
            for path, node in files.items()
            if main.parent in path.parents
        }
        self._add_helpers(beside, packing)
        self._add_data(beside, packing)
        return packing

    def is_untouched(self, work: Work) -> bool:
        """Whether the graded module is the stub, or the notebook, as it was handed out."""
        assignment, theirs = self.assignment, work.files[self.assignment.filename]
        if assignment.filename not in work.cells:
            # By lines, since git on Windows may change their endings.
            stub = assignment.stub
            return stub.exists() and theirs.splitlines() == stub.read_bytes().splitlines()
        cells = self._originals()
        ours = notebook.module_of("", cells, assignment.filename, assignment.config, cells)
        one, other = (re.findall(rb"(?m)^[^#\n].*", each) for each in (theirs, ours.source))
        return one == other and work.written == ours.answers

    def _take(self, wanted: Assignment, files: Files, packing: Packing) -> PurePosixPath | None:
        """Move the file that answers `wanted` into the packing, and drop its rivals."""
        path, rivals = choose(files, wanted, self._names)
        if path:
            packing.modules[wanted.filename] = files.pop(path)
            if rivals:
                packing.doubts.append(f"`{path}` was used, and not {listed(rivals)}.")
            elif path.name not in (wanted.filename, wanted.notebook.name):
                packing.notes.append(f"`{path}` was used as `{wanted.filename}`.")
            for rival in rivals:
                del files[rival]
        return path

    def _add_helpers(self, files: Files, packing: Packing) -> None:
        """Add the modules and packages that the code names, and those that they name in turn."""
        helpers = {
            path.with_name(f"{module_name(path.name)}.py"): node
            # A file under its own name comes last, and so wins over a copy.
            for path, node in sorted(files.items(), key=lambda file: file[0].stem.isidentifier())
            if path.suffix == ".py"
        }
        asked_for = (path for path in list(helpers) if str(path) in self.assignment.filenames)
        packing.modules = {str(path): helpers.pop(path) for path in asked_for} | packing.modules
        waiting = list(packing.modules.values())
        while helpers and waiting:
            words = set(re.findall(r"\w+", scan_source(waiting.pop(), self.assignment).code))
            for path in [path for path in helpers if path.parts[0].removesuffix(".py") in words]:
                node = helpers.pop(path)
                if packing.modules.setdefault(str(path), node) is node:
                    waiting.append(node)

    def _add_data(self, files: Files, packing: Packing) -> None:
        room = MAX_WORK_BYTES - MAX_SOURCE_BYTES * len(packing.modules)
        left_out = []
        for path, node in files.items():
            if not (node.open and _DATA.search(path.name)) or SOURCE.search(path.name):
                continue
            if str(path) in self.assignment.given_files:  # it is put back as it was handed out
                continue
            if node.size <= min(room, MAX_DATA_BYTES):
                packing.data[str(path)] = node
                room -= node.size
            else:
                left_out.append(path)
        if left_out:
            packing.notes.append(
                f"Left out for size ({amount(MAX_DATA_BYTES)} a file, "
                f"{amount(MAX_WORK_BYTES)} in all): {listed(left_out)}."
            )

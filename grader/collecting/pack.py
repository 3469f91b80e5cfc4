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
from grader.collecting.project_files import folder_holding, locate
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
                work.notebooks[filename] = module.names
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

    def walk(self, nodes: list[Node]) -> Walk:
        """List a student's files. A project may ask for some in a folder such as `data`."""
        wanted = self.assignment.starter_files
        return Walk(nodes, {part for name in wanted for part in name.split("/")})

    def pack(self, nodes: list[Node]) -> Packing | None:
        """None if there is no file at all."""
        assignment = self.assignment
        walk = self.walk(nodes)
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
        is_of_several_files = assignment.project and len(assignment.starter_files) > 1
        root = (self._take_project if is_of_several_files else self._take_main)(files, packing)
        linked = listed(path for path, node in files.items() if not node.open)
        links = linked and f"Links are not followed: {linked}."
        if root is None:
            expected = (
                f"`{assignment.filename}`, or a .py or .ipynb file that defines its functions"
            )
            if is_of_several_files:
                expected = listed(assignment.starter_files)
            found = listed(files or walk.not_work)
            raise Refusal(f"Expected {expected}, but found only {found}. {links}".strip())
        packing.doubts += filter(None, [links])
        for used in self._used:
            self._take(used, files, packing)
        beside = {
            path.relative_to(root): node for path, node in files.items() if root in path.parents
        }
        self._add_helpers(beside, packing)
        if assignment.rules.has_notebook_run and not assignment.shared_data:
            try:
                beside |= walk.data_in(root)
            except Refusal as refusal:
                packing.notes.append(f"The `data` folder was left out. {refusal}")
        self._add_data(beside, packing)
        return packing

    def is_untouched(self, work: Work) -> bool:
        """Whether the student's files, or their notebook, are as they were handed out."""
        assignment = self.assignment
        if assignment.filename not in work.cells:
            # By lines, since git on Windows may change their endings.
            return assignment.stub.exists() and all(
                work.files.get(name, starter).splitlines() == starter.splitlines()
                for name, starter in assignment.starter_files.items()
            )
        cells, theirs = self._originals(), work.files[assignment.filename]
        ours = notebook.module_of("", cells, assignment.filename, assignment.config, cells)
        one, other = (re.findall(rb"(?m)^[^#\n].*", each) for each in (theirs, ours.source))
        return one == other and work.written == ours.answers

    def _take_main(self, files: Files, packing: Packing) -> PurePosixPath | None:
        """Move the main file into the packing. Return the folder of the work, if there is any."""
        if not (main := self._take(self.assignment, files, packing)):
            return None
        folder = folder_holding(main, self.assignment.filename)
        return main.parent if folder is None else folder

    def _take_project(self, files: Files, packing: Packing) -> PurePosixPath | None:
        """Move a project's files into the packing. Return its folder, if it has any of them."""
        root, places = locate(files, self.assignment)
        for name, path in places.items():
            (packing.modules if name.endswith(".py") else packing.data)[name] = files.pop(path)
            if path != root / name:
                packing.notes.append(f"`{path}` was used as `{name}`.")
        return root if places else None

    def _take(self, wanted: Assignment, files: Files, packing: Packing) -> PurePosixPath | None:
        """Move the file that answers `wanted` into the packing, and drop its rivals."""
        path, rivals = choose(files, wanted, self._names)
        if path:
            packing.modules[wanted.filename] = files.pop(path)
            if rivals:
                packing.doubts.append(f"`{path}` was used, and not {listed(rivals)}.")
            elif not (path.match(wanted.filename) or path.name == wanted.notebook.name):
                name = wanted.notebook.name if path.suffix == ".ipynb" else wanted.filename
                packing.notes.append(f"`{path}` was used as `{name}`.")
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
        waiting = list(packing.modules)
        while helpers and waiting:
            name = waiting.pop()
            code = scan_source(packing.modules[name], self.assignment).code
            words = set(re.findall(r"\w+", code))
            # An import starts from a folder on Python's path, or from one that holds the importer.
            starts = {*map(str, PurePosixPath(name).parents), *self.assignment.python_path}
            for path in list(helpers):
                steps = (path.with_suffix(""), *path.parents)
                if any(step.name in words and str(step.parent) in starts for step in steps):
                    node = helpers.pop(path)
                    if packing.modules.setdefault(str(path), node) is node:
                        waiting.append(str(path))

    def _add_data(self, files: Files, packing: Packing) -> None:
        room = MAX_WORK_BYTES - MAX_SOURCE_BYTES * len(packing.modules)
        left_out = []
        # An imported notebook may read a file of any kind, as it could under its own tool.
        main, code = packing.modules.get(self.assignment.filename), ""
        if main and files and self.assignment.rules.has_notebook_run:
            code = scan_source(main, self.assignment).code
        for path, node in files.items():
            is_data = _DATA.search(path.name) or path.name in code
            if not (node.open and is_data) or SOURCE.search(path.name):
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

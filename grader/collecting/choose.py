"""Decide which of a student's files answers an assignment, or say why that cannot be told."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from textwrap import dedent

from grader.collecting import notebook
from grader.collecting.alignment import Alignment
from grader.collecting.cells import Cell, read_notebook
from grader.collecting.handed_out import handed_out
from grader.collecting.tree import Files, Node
from grader.errors import Refusal
from grader.model.course import Assignment
from grader.model.work import MAX_SOURCE_BYTES
from grader.source.notebook_text import code_of_question

# Browsers and editors add the second suffix unasked.
SOURCE = re.compile(r"(\.py|\.ipynb)+(\.txt|\.json)?$", re.IGNORECASE)
# What a browser or Canvas adds to the name of a file that it has seen before.
_COPY = re.compile(r"( ?\(\d+\)|-\d{1,2}|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})+$")
# In what follows a name: it is a function that gives something, or a variable that holds something.
_RETURNS = re.compile(r"return[ \t]*+(?!\.\.\.)\S|lambda|yield|^[ \t]*+=[ \t]*+(?!\.\.\.|None)\S")
# A file that cannot be read may well be the answer, so it must not lose to an untouched handout.
_UNREADABLE = "?"


def module_name(filename: str) -> str:
    """What the student called the module: `helpers (1).py` is `helpers`."""
    return _COPY.sub("", SOURCE.sub("", filename))


def is_named(filename: str, assignment: Assignment) -> bool:
    """Tell whether a file has the name of the assignment's main one, or of a copy of that."""
    wanted = PurePosixPath(assignment.filename).stem
    return bool(SOURCE.search(filename)) and module_name(filename).lower() == wanted.lower()


def read_source(node: Node) -> bytes:
    is_notebook = ".ipynb" in node.name.lower()
    return node.read(notebook.MAX_NOTEBOOK_BYTES if is_notebook else MAX_SOURCE_BYTES)


def listed(paths: Iterable[object]) -> str:
    names = [f"`{path}`" for path in paths]
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


@dataclass(frozen=True)
class SourceScan:
    """What a search of the text shows. Students' code is never parsed on this side."""

    code: str
    defined: set[str]
    # In a notebook that was handed out with questions: those that have been worked on.
    attempted: set[str] | None = None
    prose: str = ""

    @property
    def text(self) -> tuple[str, str]:
        return self.code, self.prose

    @cached_property
    def answered(self) -> set[str]:
        """Defined, and no longer the handout's function, which returns no more than empty text."""
        if self.attempted is not None:
            return self.attempted
        # Comments and empty strings go, and other strings shrink to one character.
        bare = notebook.LITERALS.sub(lambda it: "" if re.match(r"#|..$", it[0]) else "_", self.code)
        done = {name for name, body in _definitions(bare) if _RETURNS.search(body)}
        return self.defined & (done | {_UNREADABLE})

    @cached_property
    def imports(self) -> set[str]:
        return notebook.imports(self.code)


def scan_source(node: Node, assignment: Assignment) -> SourceScan:
    try:
        content = read_source(node)
        if notebook.is_notebook(node.name, content):
            cells = read_notebook(node.name, content).cells
            code = "\n".join(map(dedent, notebook.code_cells(node.name, cells).values()))
            if assignment.rules.has_notebook_questions and (
                scan := _by_questions(code, cells, assignment)
            ):
                return scan
        else:
            code = re.sub("\r\n?", "\n", content.decode("utf-8-sig", errors="replace"))
    except Refusal as refusal:
        return SourceScan(str(refusal), {_UNREADABLE})
    return SourceScan(code, assignment.top_level_names & {name for name, _ in _definitions(code)})


def _by_questions(code: str, cells: list[Cell], assignment: Assignment) -> SourceScan | None:
    """Answers in prose, or under names that given cells use too, show only beside the handout."""
    originals, file, config = handed_out(assignment), assignment.filename, assignment.config
    if not (found := Alignment(cells, originals).questions):
        return None
    own, blank = (
        notebook.module_of(file, it, file, config, originals) for it in (cells, originals)
    )
    before, now = blank.source.decode(), own.source.decode()
    attempted = {q for q in found if code_of_question(now, q) != code_of_question(before, q)}
    written = {name: it.text for name, it in own.answers.items() if it.text and name in found}
    return SourceScan(code, found, attempted | set(written), "\n".join(written.values()))


def _definitions(code: str) -> list[tuple[str, str]]:
    """Each top-level name, with the text from there to the next."""
    _, *pieces = re.split(
        r"\n(?:(?:async[ \t]+)?def[ \t]+|class[ \t]+|(?=\w++[ \t]*+=))(\w+)", "\n" + code
    )
    return list(zip(pieces[::2], pieces[1::2], strict=True))


def choose(
    files: Files, assignment: Assignment, others: Collection[str]
) -> tuple[PurePosixPath | None, list[PurePosixPath]]:
    """The file to grade, and those passed over although they hold other answers.

    `others` names the course's assignments, whose files may share a function's name.
    """
    named = [path for path in files if is_named(path.name, assignment)]
    project_tests = assignment.project.tests if assignment.project else ()
    known = (*assignment.filenames, *assignment.given_files, *project_tests)
    unnamed = [
        path
        for path in files
        if SOURCE.search(path.name) and path not in named and module_name(path.name) not in others
        if not any(path.match(name) for name in known)
    ]
    if len(named + unnamed) == 1:
        [path] = named + unnamed
        is_script = not assignment.top_level_names  # it need define nothing
        return path if named or is_script or scan_source(
            files[path], assignment
        ).defined else None, []
    seen = {path: scan_source(files[path], assignment) for path in named + unnamed}
    answers = {path: set(found.answered) for path, found in seen.items()}
    helpers = set()
    for path in named or unnamed:
        # A file that imports its answers has them, unless it merely tries out a finished module.
        for helper in unnamed:
            imported = helper != path and bool(seen[path].imports & {*helper.with_suffix("").parts})
            if imported and (path in named or answers[path]):
                answers[path] |= seen[helper].answered
                helpers.add(helper)
    pool = [path for path in seen if answers[path] and path not in helpers]
    pool = pool or named or [path for path in unnamed if seen[path].defined]
    if not pool:
        return None, []
    pool.sort(key=lambda path: (_standing(path, assignment), len(path.parts)))
    best, *rest = pool
    rivals = [path for path in rest if seen[path].text != seen[best].text]
    for rival in rivals:
        if len(answers[rival]) > len(answers[best]) or not _outranks(best, rival, assignment):
            raise Refusal(
                f"Several files could be `{assignment.filename}`: {listed([best, *rivals])}. "
                "Hand in only one of them."
            )
    return best, rivals


def _standing(path: PurePosixPath, assignment: Assignment) -> int:
    """0 for the very name that was asked for, 1 for a notebook or copy of that name, else 2."""
    return 0 if path.match(assignment.filename) else 1 if is_named(path.name, assignment) else 2


def _outranks(best: PurePosixPath, rival: PurePosixPath, assignment: Assignment) -> bool:
    mine, theirs = _standing(best, assignment), _standing(rival, assignment)
    if mine < theirs == 2:
        return True
    above = best.parent in rival.parent.parents
    return mine < 2 and (above or (mine < theirs and best.parent == rival.parent))

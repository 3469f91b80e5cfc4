"""Where several files could be the answer, keep each, so that the instructor can choose."""

from dataclasses import replace

from grader.classroom.intake.submission import Submission
from grader.collecting.choose import SOURCE, is_named, module_name, scan_source
from grader.collecting.pack import Packer
from grader.collecting.tree import Node, Walk
from grader.errors import Refusal
from grader.model.course import Assignment
from grader.model.work import Work

_MOST = 10


def alternatives(packer: Packer, nodes: list[Node]) -> dict[str, Work]:
    """By its path, the work that each such file makes when the others are left out."""
    assignment = packer.assignment
    try:
        files = Walk(nodes).files
    except Refusal:  # the submission is refused for this already
        return {}
    scans = {
        path: scan_source(node, assignment)
        for path, node in files.items()
        if SOURCE.search(path.name)
    }
    rivals = [path for path in scans if scans[path].answered or is_named(path.name, assignment)]
    works = {}
    for path in rivals[:_MOST] if rivals[1:] else ():
        imported = scans[path].imports - {assignment.name}
        left_out = {each for each in rivals if module_name(each.name) not in imported} - {path}
        kept = [replace(node, name=str(at)) for at, node in files.items() if at not in left_out]
        try:
            if packing := packer.pack(kept):
                works[str(path)] = packing.read()
        except Refusal:  # a file that cannot be graded is no choice
            continue
    return works


def texts_of(submission: Submission, assignment: Assignment) -> dict[str, str]:
    """Return the code of each file that could be the answer, by its path."""
    return {
        path: work.files.get(assignment.filename, b"").decode(errors="replace")
        for path, work in submission.alternatives.items()
    }


def with_choice(submission: Submission, path: str) -> Submission:
    """Return an attempt as it is with the chosen file, if it has that choice."""
    if not (work := submission.alternatives.get(path)):
        return submission
    note = f"`{path}` was graded, as your instructor chose."
    return replace(submission, read=lambda: work, refusal="", notes=(note,), digest=work.digest())

"""Find, among a student's files, those of a project in which they write several."""

from collections import defaultdict
from pathlib import PurePosixPath

from grader.collecting.choose import listed, module_name
from grader.collecting.tree import Files
from grader.errors import Refusal
from grader.model.course import Assignment
from grader.model.work import MAX_SOURCE_BYTES

# By a file's path in the project, its path in what was handed in.
Places = dict[str, PurePosixPath]


def locate(files: Files, assignment: Assignment) -> tuple[PurePosixPath, Places]:
    """Return the folder that holds the project, and where each of the student's files is.

    A site's upload form may lose the folders, so a file that is not at its path is sought by name.
    """
    wanted = list(assignment.starter_files)
    copies: defaultdict[PurePosixPath, Places] = defaultdict(dict)
    for name in wanted:
        for path in files:
            if (folder := folder_holding(path, name)) is not None:
                copies[folder][name] = path
    root = _chosen_copy(copies, files, assignment)
    places = copies[root]
    known = {root / name for name in (*wanted, *assignment.given_files)}
    for name in (name for name in wanted if name not in places):
        loose = [path for path in files if path not in {*known, *places.values()}]
        if namesake := _namesake(name, loose, wanted):
            places[name] = namesake
    return root, {name: places[name] for name in wanted if name in places}


def folder_holding(path: PurePosixPath, name: str) -> PurePosixPath | None:
    """Return the folder in which a file has the path `name`; None if there is no such folder."""
    parts = PurePosixPath(name).parts
    return PurePosixPath(*path.parts[: -len(parts)]) if path.parts[-len(parts) :] == parts else None


def _chosen_copy(
    copies: dict[PurePosixPath, Places], files: Files, assignment: Assignment
) -> PurePosixPath:
    """Choose among copies of the project. An untouched one, or one inside another, gives way."""
    if len(copies) < 2:
        return next(iter(copies), PurePosixPath())

    def worked_on(places: Places) -> dict[str, list[bytes]]:
        texts = {name: files[path].read(MAX_SOURCE_BYTES) for name, path in places.items()}
        lines = {name: text.splitlines() for name, text in texts.items()}
        starter = assignment.starter_files
        return {name: own for name, own in lines.items() if own != starter[name].splitlines()}

    work = {folder: worked_on(places) for folder, places in copies.items()}
    by_depth = sorted(copies, key=lambda folder: len(folder.parts))
    best, *others = [folder for folder in by_depth if work[folder]] or by_depth
    rivals = [other for other in others if best not in other.parents and work[other] != work[best]]
    if rivals:
        raise Refusal(f"Several folders hold the work: {listed([best, *rivals])}. Hand in one.")
    return best


def _namesake(name: str, loose: list[PurePosixPath], wanted: list[str]) -> PurePosixPath | None:
    """Return the file that can only have been meant as `name`, if there is one."""
    matches = {
        path: likeness
        for path in loose
        if (likeness := _likeness(path, name))
        # It may as well be another of the project's files that has this name, such as __init__.py.
        and all(_likeness(path, other) < likeness for other in wanted if other != name)
    }
    best = [path for path, likeness in matches.items() if likeness == max(matches.values())]
    if PurePosixPath(name).name == "__init__.py":  # any package has one
        best = [path for path in best if matches[path] > 1 or len(path.parts) == 1]
    if len(best) > 1:
        raise Refusal(f"Several files could be `{name}`: {listed(best)}. Hand in only one of them.")
    return next(iter(best), None)


def _likeness(path: PurePosixPath, name: str) -> int:
    """Count the last parts of a path that are those of `name`. `Tree (1).py` is like `tree.py`."""
    own = [*path.parent.parts, module_name(path.stem) + path.suffix]
    pairs = zip(reversed(own), reversed(PurePosixPath(name).parts), strict=False)
    are_same = [one.lower() == other.lower() for one, other in pairs]
    return [*are_same, False].index(False)

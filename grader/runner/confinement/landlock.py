"""Landlock decides which files can be opened. Sockets and signals are seccomp's job, at any ABI."""

import os
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.runner.confinement import kernel

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_FILE = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 5
_REMOVE_DIR, _MAKE_DIR, _MAKE_REGULAR, _REFER, _TRUNCATE = 1 << 4, 1 << 7, 1 << 8, 1 << 13, 1 << 14
_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}
# No links, pipes, sockets or devices.
_SCRATCH = (_READ_FILE | _READ_DIR | _WRITE_FILE | _REMOVE_FILE | _MAKE_REGULAR | _TRUNCATE) | (
    _REMOVE_DIR | _MAKE_DIR | _REFER
)


class LandlockRules:
    """The files that a child may open. There are two layers, and a child gets only what both allow.

    The server takes on the first, which may need hundreds of rules to go round what is private.
    So each child adds only a few: the same trees whole, and its own scratch folder.
    """

    def __init__(
        self,
        version: int,
        readable: list[Path],
        private: list[Path],
        root: Path,
        *,
        may_execute: bool = False,
    ) -> None:
        self._handled = (1 << _RIGHTS_BY_ABI.get(version, 16)) - 1
        devnull = Path(os.devnull)
        running = _EXECUTE if may_execute else 0
        self._scratch_rights = _SCRATCH | running
        self._shared = [
            (os.open(tree, os.O_PATH), _read_rights(tree) | running) for tree in readable
        ]
        self._shared.append((os.open(devnull, os.O_PATH), _READ_FILE | _WRITE_FILE))
        trees = [tree for tree in (*readable, devnull) if not _is_covered(tree, readable, private)]
        grants = [grant for tree in trees for grant in _grants_avoiding(tree, private)]
        grants += [(root, _read_rights(root) | _REFER), (Path("/proc"), _READ_FILE)]
        _restrict((_READ_FILE | _READ_DIR | _REFER) & self._handled, _opened(grants))

    def enforce(self, scratch: str, own_files: list[str]) -> None:
        """Confine this child. It may also read `own_files`, which are its own under /proc."""
        grants = [(os.open(file, os.O_PATH), _READ_FILE) for file in own_files]
        grants.append((os.open(scratch, os.O_PATH), self._scratch_rights))
        _restrict(self._handled, [*self._shared, *grants])


def _restrict(handled: int, grants: Iterable[tuple[int, int]]) -> None:
    ruleset = kernel.syscall(_CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for descriptor, rights in grants:
        kernel.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & handled, descriptor), 0)
    kernel.syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _opened(grants: list[tuple[Path, int]]) -> Iterator[tuple[int, int]]:
    for path, rights in grants:
        descriptor = os.open(path, os.O_PATH)
        yield descriptor, rights
        os.close(descriptor)


def _read_rights(path: Path) -> int:
    return _READ_FILE | (_READ_DIR if path.is_dir() else 0)


def _is_covered(tree: Path, readable: list[Path], private: list[Path]) -> bool:
    """Tell whether a tree lies in another readable one, with nothing private in between."""
    outer = next(
        (parent for parent in tree.parents if parent in readable or parent in private), None
    )
    return outer is not None and outer not in private


def _grants_avoiding(tree: Path, private: list[Path]) -> Iterator[tuple[Path, int]]:
    """Yield the grants that allow reading a tree, except for its private paths.

    Rules can only allow, so a tree that holds something private is allowed branch by branch.
    """
    inside = [path for path in private if path.is_relative_to(tree)]
    if tree in inside:
        return
    if not inside:
        yield tree, _read_rights(tree)
        return
    yield tree, _READ_DIR  # imports list the folder
    on_the_way = {path.relative_to(tree).parts[0] for path in inside}
    for branch in os.scandir(tree):
        if not branch.is_symlink():
            yield from _grants_avoiding(Path(branch), inside if branch.name in on_the_way else [])

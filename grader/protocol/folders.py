"""Keep two folders alike by sending their changes, so that neither side opens the other's."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.protocol import codec
from grader.protocol.messages import MAX_TEXT, FileChanges

BLOCK = 4096
MAX_DEPTH = 32
_MARK = codec.FOLDER.encode()


class Folder:
    """A tracker of the changes to a folder, which also applies the other side's changes.

    Only plain files and folders count. Links and pipes are passed over, and never opened.
    """

    def __init__(self, root: Path | str, *, reads_all: bool = False) -> None:
        """Use `reads_all` if a file may be so new that a change would not move its time."""
        self.root = root
        self._name = os.fsencode(root)
        # The initial files are known by size and time, and files that have been sent or received by
        # their content.
        self._stamps = {name: _stamp(entry) for name, entry in _walk(root)}
        self._contents: dict[str, bytes] = {}
        self._times: dict[str, int] = {}
        if reads_all:
            self._stamps = {}
            self.changes()

    @property
    def size(self) -> int:
        """The bytes in the files sent or received. Each counts as at least one block."""
        return sum(max(BLOCK, len(content)) for content in self._contents.values())

    def has_changes(self) -> bool:
        """Tell whether `changes` has anything to give."""
        return bool(self._pending_changes())

    def changes(self) -> FileChanges:
        """Return what has happened here since the last call."""
        changes = self._pending_changes()
        self._note(changes)
        return changes

    def new_times(self) -> dict[str, int]:
        """Return when each file was last changed, in nanoseconds, where the other side lacks that.

        Call it straight after `changes`.
        """
        now = {name: self._time_of(name) for name in self._contents if not name.endswith("/")}
        known, self._times = self._times, now
        return {name: time for name, time in now.items() if known.get(name) != time}

    def set_times(self, times: dict[str, int]) -> None:
        """Date the files here as the other side's `new_times` says."""
        for name, time in times.items():
            if (path := Path(self.root, name)).is_file():
                os.utime(path, ns=(time, time))

    def _time_of(self, name: str) -> int:
        return Path(self.root, name).lstat().st_mtime_ns

    def _pending_changes(self) -> FileChanges:
        found = dict(_walk(self.root))
        gone = sorted({*self._stamps, *self._contents} - found.keys(), reverse=True)
        changes: FileChanges = dict.fromkeys(gone)
        for name, entry in found.items():
            if self._stamps.get(name) != _stamp(entry):
                content = b"" if name.endswith("/") else Path(entry).read_bytes()
                content = content.replace(self._name, _MARK)
                if self._contents.get(name) != content:
                    changes[name] = content
        return changes

    def apply(self, changes: FileChanges) -> None:
        """Make these changes here. Raises ValueError for a name that leads outside the folder."""
        for name, content in changes.items():
            path = Path(self.root, name)
            if (
                len(PurePosixPath(name).parts) > MAX_DEPTH
                or Path(self.root) not in path.resolve().parents
            ):
                raise ValueError(f"{name!r} is not within the folder")
            if content is None and not name.endswith("/"):
                path.unlink(missing_ok=True)
            elif content is None:
                if path.is_dir() and not any(path.iterdir()):
                    path.rmdir()
            elif name.endswith("/"):
                path.mkdir(parents=True, exist_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.replace(_MARK, self._name))
                self._times[name] = self._time_of(name)
        self._note(changes)

    def _note(self, changes: FileChanges) -> None:
        for name, content in changes.items():
            self._stamps.pop(name, None)
            if content is None:
                self._contents.pop(name, None)
            else:
                self._contents[name] = content


def _stamp(entry: os.DirEntry[str]) -> tuple[int, int]:
    if entry.is_dir(follow_symlinks=False):
        return 0, 0
    status = entry.stat(follow_symlinks=False)
    return status.st_size, status.st_mtime_ns


def _walk(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        name = prefix + entry.name
        if len(name) >= MAX_TEXT or not name.isprintable() or entry.name == "__pycache__":
            continue
        if entry.is_file(follow_symlinks=False):
            yield name, entry
        elif entry.is_dir(follow_symlinks=False) and name.count("/") < MAX_DEPTH - 1:
            yield f"{name}/", entry
            yield from _walk(entry.path, f"{name}/")

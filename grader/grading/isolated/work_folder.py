"""The checks' current folder. It is the grader's own, and the student's is kept like it."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from importlib.machinery import all_suffixes
from pathlib import Path

from grader.files import write_files
from grader.model.course import Assignment
from grader.protocol import codec
from grader.protocol.folders import BLOCK, Folder
from grader.protocol.messages import Failure, FileChanges
from grader.sandbox.link import Ended

# Such a file, from a student, could be imported or obeyed by the trusted side.
_EXECUTABLE_SUFFIXES = (*all_suffixes(), ".pyc", ".pth", "matplotlibrc")


class WorkFolder:
    """The folder in which the checks run, and whose changes go to and from the student's."""

    def __init__(
        self,
        root: Path,
        shared: Mapping[str, bytes],
        private: Mapping[str, bytes],
        assignment: Assignment,
    ) -> None:
        """Make the folder in `root`, and fill it.

        The student's folder starts with `shared` too. It gets a `private` file only when a check
        passes that file's name.
        """
        self.path = Path(tempfile.mkdtemp(prefix="checks-", dir=root)).resolve()
        self._files = {**shared, **private}
        self._private = private
        self._data = assignment.shared_data and assignment.shared_data.resolve()
        # Its limits are not settled until the checks have been rehearsed in this folder.
        self._assignment = assignment
        self._fill()

    def reset(self) -> None:
        """Put the folder back as it was at first."""
        if self._is_used or self._folder.changes():
            for entry in self.path.iterdir():
                is_tree = entry.is_dir() and not entry.is_symlink()
                shutil.rmtree(entry) if is_tree else entry.unlink()
            self._fill()

    def outgoing(self, arguments: list[bytes]) -> FileChanges:
        """Return the check's changes, and the private files that these encoded arguments name."""
        changes = self._folder.changes()
        texts = (
            [text for data in arguments for text in codec.texts_in(data)] if self._withheld else []
        )
        for name in [name for name in self._withheld if _is_named(name, texts)]:
            self._withheld.remove(name)
            changes.setdefault(name, self._private[name])
        self._is_used |= bool(changes)
        return changes

    def file_times(self) -> dict[str, int]:
        """Return the time of each file that the check has written or dated since the last call."""
        return self._folder.new_times()

    def incoming(self, changes: FileChanges) -> None:
        """Make the student's changes here too, except to files that could be run or are private."""
        self._is_used = True
        taken = {
            name: content
            for name, content in changes.items()
            if not name.endswith(_EXECUTABLE_SUFFIXES)
            and os.path.normpath(name) not in self._withheld
        }
        if self._folder.size + sum(
            len(content or b"") + BLOCK for content in taken.values()
        ) > 3 * (self._assignment.config.limits.disk_mb << 20):
            raise Ended(Failure("disk"))
        try:
            self._folder.apply(taken)
        except (OSError, ValueError):
            raise Ended(Failure("crash")) from None

    def _fill(self) -> None:
        write_files(self.path, self._files)
        for name in self._files:
            os.utime(self.path / name, (0, 0))  # so that a change shows, however soon it comes
        if self._data and not (self.path / "data").exists():
            # Windows lets few users make links.
            link = shutil.copytree if os.name == "nt" else os.symlink
            link(self._data, self.path / "data")
        self._folder = Folder(self.path)
        self._withheld = {name for name in self._private if not name.endswith(".py")}
        self._is_used = False


def _is_named(name: str, texts: list[str]) -> bool:
    """Tell whether a file's path stands in one of the texts, and not as part of a longer name."""
    pattern = re.compile(rf"(?<![\w.-]){re.escape(name)}(?!\.?[\w-])")
    return any(map(pattern.search, texts))

"""Wait for a save. Polling a handful of files answers sooner than a watcher's debounce would."""

import time
from collections.abc import Iterator
from pathlib import Path

from grader.errors import Refusal
from grader.practice.workspace import Workspace

_POLL_SECONDS = 0.015


def saves(workspaces: list[Workspace]) -> Iterator[None]:
    """Yield at once, and then each time that the files have changed and come to rest."""
    checked = None
    before = _stamps(workspaces)
    while True:
        now = _stamps(workspaces)
        if now is not None and now == before and now != checked:
            checked = now
            yield
        before = now
        time.sleep(_POLL_SECONDS)


def _stamps(workspaces: list[Workspace]) -> dict[Path, tuple[int, int]] | None:
    try:
        stats = {
            file: file.stat() for each in workspaces for file in each.files() if file.is_file()
        }
    except FileNotFoundError:  # some editors save by deleting and renaming
        return None
    except Refusal:  # the check says what is wrong
        return {}
    return {file: (stat.st_mtime_ns, stat.st_size) for file, stat in stats.items()}

"""Which answer each marker's tab has open, so that no other tab is sent to it.

Each tab has a small file, so several servers on one folder see each other's tabs too. A claim only
steers markers apart: it is the journal that keeps two marks for one answer from being lost.
"""

import time
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.classroom.store import write_whole

# An open tab renews its claim, but a browser lets one in the background do so only once a minute.
LAPSES_AFTER_SECONDS = 150


class Claim(msgspec.Struct, frozen=True):
    """A marker's hold on all answers to an exercise that have this likeness."""

    marker: str
    exercise: str
    likeness: str

    def is_rival_of(self, other: "Claim | None") -> bool:
        """Tell whether another claim is on the same answer."""
        return bool(other and (other.exercise, other.likeness) == (self.exercise, self.likeness))


class Claims:
    """The claims in one graded folder, each under the id of its tab."""

    def __init__(self, graded_folder: Path) -> None:
        self._folder = graded_folder / ".marking"

    def take(self, tab: str, claim: Claim) -> None:
        """Make this the tab's claim, in place of any other."""
        if not self._folder.exists():
            self._folder.mkdir(exist_ok=True)
            (self._folder / ".gitignore").write_text("*\n", encoding="utf-8")
        write_whole(self._folder / tab, msgspec.json.encode(claim))

    def release(self, tab: str) -> None:
        """End the tab's claim, if it has one."""
        (self._folder / tab).unlink(missing_ok=True)

    def renew(self, tab: str) -> None:
        """Keep the tab's claim from lapsing, if it has one."""
        if (file := self._folder / tab).exists():
            file.touch()

    def held(self) -> dict[str, Claim]:
        """Return the claims that have not lapsed, by their tabs."""
        found = {}
        for file in self._folder.glob("[!.]*"):
            # Another server may release a claim meanwhile, and a power cut may leave one empty.
            with suppress(FileNotFoundError, msgspec.DecodeError):
                if time.time() - file.stat().st_mtime > LAPSES_AFTER_SECONDS:
                    file.unlink()
                else:
                    found[file.name] = msgspec.json.decode(file.read_bytes(), type=Claim)
        return found

"""The folder of decisions made on the marking page.

Each is a new file, so git merges two markers' work without a conflict, and writers need no lock.
"""

import os
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from grader.classroom.store import write_durably
from grader.errors import UserError
from grader.model.class_record import digest
from grader.model.journal import Acknowledgement, Action, Entry, GradingChoice

A = TypeVar("A", bound=Action)


class Made(NamedTuple):
    """An action, with the entry that holds it."""

    entry: Entry
    action: Action


def disagree(rivals: Sequence[Made]) -> bool:
    """Tell whether markers, unknown to each other, decided one thing in different ways."""
    return len(rivals) > 1 and len({replace(made.action, basis="") for made in rivals}) > 1


def own_rival(rivals: Sequence[Made], by: str, tab: str) -> Made | None:
    """Return the latest of the rivals that this tab made, or else that this marker did."""
    own = [made for made in rivals if made.entry.by == by]
    return max(reversed(own), key=lambda made: made.entry.tab == tab, default=None)


class Journal:
    """Every entry in the folder, and which of their actions are in force."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # By file name, in the order in which they came to be known here.
        self._files: dict[str, Entry] = {}
        self._index()
        self.refresh()

    def refresh(self) -> None:
        """Take in what another process, or git, has added or removed."""
        found = os.listdir(self._folder) if self._folder.exists() else []  # noqa: PTH208 (speed)
        names = {name for name in found if name.endswith(".json") and not name.startswith(".")}
        if names != self._files.keys():
            new = {name: self._read(name) for name in sorted(names - self._files.keys())}
            self._files = {name: each for name, each in self._files.items() if name in names} | new
            self._index()

    def __len__(self) -> int:
        return len(self._files)

    def add(
        self,
        by: str,
        actions: Sequence[Action] = (),
        *,
        seen: int,
        tab: str = "",
        undoes: str = "",
        settles: bool = False,
    ) -> Entry:
        """Store an entry, or raise OSError.

        It replaces only what its marker knew of: the first `seen` entries, which their page
        showed, and their own tab's. Where markers disagree it replaces only this marker's side,
        unless it `settles` the dispute.
        """
        keys = {action.key for action in actions}
        visible = {entry.id for entry in list(self._files.values())[:seen]}
        earlier = (made.entry for key in keys for made in self._by_key.get(key, ()))
        known = {entry.id for entry in earlier if entry.id in visible or (tab and entry.tab == tab)}
        contested: set[str] = set()
        for rivals in (self.current.get(key, []) for key in keys):
            if disagree(rivals) and not settles:
                own = own_rival(rivals, by, tab)
                contested.update(made.entry.id for made in rivals if made is not own)
        now = datetime.now(UTC)
        entry = Entry(
            format=1,
            id=f"{now:%Y%m%d-%H%M%S-%f}-{secrets.token_hex(4)}",
            by=by,
            at=now,
            actions=tuple(actions),
            replaces=tuple(sorted(known - contested)),
            undoes=undoes,
            tab=tab,
        )
        content = msgspec.json.format(msgspec.json.encode(entry), indent=1) + b"\n"
        write_durably(self._folder / f"{entry.id}.json", content)
        self._files[f"{entry.id}.json"] = entry
        self._index()
        return entry

    def latest(self, kind: type[A]) -> Iterator[A]:
        """The actions of this kind that are in force."""
        actions = (rivals[-1].action for rivals in self.current.values())
        return (action for action in actions if isinstance(action, kind))

    def is_latest(self, entry: Entry) -> bool:
        """Whether any of an entry is neither undone nor replaced."""
        return entry.id in self._latest

    @property
    def undoings(self) -> dict[str, Entry]:
        """For each entry that is undone, the one that undid it."""
        standing = (each for each in self.entries.values() if each.id not in self.undone)
        return {each.undoes: each for each in standing if each.undoes}

    @property
    def acknowledged(self) -> dict[str, str]:
        return {each.problem: each.subject for each in self.latest(Acknowledgement)}

    @property
    def grading_digest(self) -> str:
        """A digest of the decisions that only a run of `grade` can apply; empty without any."""
        in_force = (rivals[-1].action for rivals in self.current.values())
        actions = [action for action in in_force if isinstance(action, GradingChoice)]
        return digest(sorted(msgspec.json.encode(each) for each in actions)) if actions else ""

    def _read(self, name: str) -> Entry:
        try:
            return msgspec.json.decode((self._folder / name).read_bytes(), type=Entry)
        except msgspec.DecodeError as error:
            raise UserError(
                f"damaged, or written by a newer statgrade ({error})",
                "Restore the file, or delete it and make that decision again.",
                self._folder / name,
            ) from None

    def _index(self) -> None:
        # Oldest first, by id: a copied file is still one entry.
        self.entries = dict(sorted({each.id: each for each in self._files.values()}.items()))
        self.digest = digest(list(self.entries)) if self.entries else ""
        undoers = defaultdict(list)
        for entry in self.entries.values():
            if entry.undoes:
                undoers[entry.undoes].append(entry.id)

        def is_undone(id: str) -> bool:
            return not all(map(is_undone, undoers.get(id, ())))

        self.undone = set(filter(is_undone, undoers))
        self._by_key: dict[str, list[Made]] = defaultdict(list)
        for entry in self.entries.values():
            for action in entry.actions:
                self._by_key[action.key].append(Made(entry, action))
        # By key, what is neither undone nor replaced. Several were made unknown to each other.
        self.current: dict[str, list[Made]] = {}
        self._latest: set[str] = set()
        for key, history in self._by_key.items():
            kept = [made for made in history if made.entry.id not in self.undone]
            replaced = {id for made in kept for id in made.entry.replaces}
            self._latest.update(made.entry.id for made in kept if made.entry.id not in replaced)
            if rivals := [
                made for made in kept if not (made.entry.id in replaced or made.action.withdrawn)
            ]:
                self.current[key] = rivals

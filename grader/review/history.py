"""The journal as a person thinks of it: one decision, however many keys it took to make."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.classroom.journal import Journal
from grader.model.journal import Entry


@dataclass(frozen=True)
class HistoryRow:
    """The entries with which one marker, in one go, decided one thing."""

    # Oldest first. The last holds what was decided.
    steps: list[Entry]
    # The entries that undid them, if they are undone.
    undoings: list[Entry]

    @property
    def entry(self) -> Entry:
        """The last step."""
        return self.steps[-1]


def history_rows(journal: Journal, entries: Iterable[Entry]) -> list[HistoryRow]:
    """Join the entries, given oldest first, into rows, which are returned newest first."""
    undoings = journal.undoings
    runs: list[list[Entry]] = []
    last_runs: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        if not entry.actions:
            continue  # an undoing is shown with what it undid
        run = last_runs.get((entry.by, entry.tab))
        is_alike = run and (run[-1].id in undoings) == (entry.id in undoings)
        if not (run and is_alike and _continues(entry, run[-1])):
            runs.append(run := [])
        run.append(entry)
        last_runs[entry.by, entry.tab] = run
    runs.sort(key=lambda steps: steps[-1].id, reverse=True)
    return [
        HistoryRow(steps, [undoings[step.id] for step in steps if step.id in undoings])
        for steps in runs
    ]


def _continues(entry: Entry, previous: Entry) -> bool:
    """Tell whether an entry only revises the one before it. Taking it back is a new decision."""
    is_same_thing = [action.key for action in entry.actions] == [
        action.key for action in previous.actions
    ]
    return is_same_thing and not (entry.actions[0].withdrawn or previous.actions[0].withdrawn)

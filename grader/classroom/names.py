"""Find the students whom the instructor means."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from grader.errors import UserError
from grader.model.class_record import Identity


def _plain(name: str) -> str:
    # A spreadsheet turns the id 007 into 7.
    return " ".join(unicodedata.normalize("NFC", name).casefold().split()).lstrip("0")


class Names:
    def __init__(self, identities: Iterable[Identity]) -> None:
        self._students: set[str] = set()
        self._bearers: dict[str, set[str]] = defaultdict(set)
        self._teams: dict[str, list[str]] = defaultdict(list)
        for each in identities:
            self._students.add(each.student)
            for name in filter(None, (each.student, each.name, each.email, *each.aliases)):
                self._bearers[_plain(name)].add(each.student)
            if each.team:
                self._teams[each.team.casefold()].append(each.student)

    def only(self, name: str) -> str:
        """The one student with this id, or who once had it; else nothing."""
        if name in self._students or not name:
            return name
        found = self._bearers.get(_plain(name), set())
        return min(found) if len(found) == 1 else ""

    def find(self, name: str, file: Path, place: str) -> list[str]:
        """The student with this id, name, email or login, or the members of this team.

        `file` and `place` are for the error.
        """
        if name in self._students:
            return [name]
        found = sorted(self._bearers.get(_plain(name), ()))
        team = self._teams.get(name.casefold(), [])
        if len(found) > 1 and set(found) != set(team):
            remedy = f"Write one of: {', '.join(found)}."
            raise UserError(f"`{name}` fits more than one student", remedy, file, place)
        return team if set(found) <= set(team) else found

"""The file in which an author declares that some mutants are as right as the reference."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from grader.model.config import Settings
from grader.model.settings import read_settings


class Equivalent(Settings, frozen=True):
    """One mutant that need not lose marks, and why."""

    function: str
    mutant: str
    reason: Annotated[str, Meta(pattern=r"\S")]


class _EquivalentsFile(Settings, frozen=True):
    format: Literal[1]
    equivalent: tuple[Equivalent, ...] = ()


def read_equivalents(file: Path) -> set[tuple[str, str]]:
    """Return the name of each declared mutant, in the form of `Mutant.name`."""
    entries = read_settings(file, _EquivalentsFile).equivalent if file.exists() else ()
    return {(entry.function, entry.mutant) for entry in entries}

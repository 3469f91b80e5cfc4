"""Automatic mutants of the reference, and the file that declares some of them equivalent."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import yaml
from msgspec import Meta

from grader.grading.course_code import functions_in
from grader.model.config import Settings
from grader.model.settings import read_settings
from grader.source.edits import mutations


class Equivalent(Settings, frozen=True):
    function: str
    mutant: str
    reason: Annotated[str, Meta(pattern=r"\S")]


class _EquivalentsFile(Settings, frozen=True):
    format: Literal[1]
    equivalent: tuple[Equivalent, ...] = ()


@dataclass(frozen=True)
class Mutant:
    function: str
    number: int
    line: int
    before: str
    after: str

    @property
    def name(self) -> tuple[str, str]:
        """By its text, so that a declaration outlasts edits elsewhere in the file."""
        return self.function, self.after

    def diff(self) -> str:
        entry = [{"function": self.function, "mutant": self.after, "reason": ""}]
        declaration = (
            yaml.safe_dump(entry, sort_keys=False, width=1000).rstrip().replace("\n", "\n    ")
        )
        return (
            f"{self.function}, line {self.line}\n- {self.before}\n+ {self.after}\n"
            f"  If it is equivalent, declare it with a reason:\n    {declaration}"
        )


def read_equivalents(file: Path) -> set[tuple[str, str]]:
    entries = read_settings(file, _EquivalentsFile).equivalent if file.exists() else ()
    return {(entry.function, entry.mutant) for entry in entries}


def mutants_of(source: str) -> Iterator[Mutant]:
    for name, function in functions_in(ast.parse(source)).items():
        original = ast.unparse(function)
        seen = {original}
        for number, edit in enumerate(mutations(function)):
            with edit.applied():
                mutated = ast.unparse(function)
            if mutated not in seen:
                seen.add(mutated)
                changes = list(
                    difflib.unified_diff(original.splitlines(), mutated.splitlines(), n=0)
                )[2:]
                before, after = (
                    "; ".join(line[1:].strip() for line in changes if line[0] == sign)
                    for sign in "-+"
                )
                yield Mutant(name, number, edit.old.lineno, before, after)

"""What a reader makes of another tool's notebook, and how that is written as a source notebook."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from grader.authoring.notebooks.source import NEARLY_A_HEADING
from grader.collecting.cells import Cell


@dataclass(frozen=True)
class Origin:
    """A cell of one of the instructor's notebooks, or the whole notebook if the number is 0."""

    file: Path
    number: int = 0

    def __str__(self) -> str:
        return f"{self.file.name}, cell {self.number}" if self.number else self.file.name


@dataclass
class ForeignCell:
    """A cell in the format of a source notebook, and where it came from."""

    origin: Origin
    cell: Cell
    # Its first line in the source notebook, without the `#`. Empty for an ordinary cell.
    heading: str = ""
    # The test that it was made from, if any.
    test: "ForeignTest | None" = None

    @classmethod
    def unknown_answer(cls, origin: Origin) -> "ForeignCell":
        """Return the cell that marks a written answer's place where there is no model answer."""
        return cls(origin, Cell("markdown", "None is given."), "SOLUTION")

    @property
    def is_answer(self) -> bool:
        """Whether students get something else than the solution has."""
        marker = re.search(r"#+ *(BEGIN +)?(SOLUTION|PROMPT)", self.cell.source)
        return self.heading in ("SOLUTION", "PROMPT") or bool(marker)

    def written(self) -> Cell:
        """Return the cell as the source notebook holds it."""
        cell, first_line = self.cell, ""
        if self.heading:
            first_line = f"# {self.heading}\n"
        elif NEARLY_A_HEADING.match(cell.source):  # it only happens to start like a heading
            first_line = "#\n" if cell.is_code else "<!-- -->\n"
        source, metadata = first_line + cell.source, cell.lasting_metadata
        return Cell(cell.cell_type, source, metadata=metadata, attachments=cell.attachments)


@dataclass(eq=False)
class ForeignTest:
    """One test of a question."""

    origin: Origin
    code: str
    points: float
    is_hidden: bool
    hint: str = ""
    # What it must show, if that is stated.
    output: str | None = None

    def cell(self, weight: float) -> ForeignCell:
        """Return it as a test cell of a source notebook."""
        lines = [f"# weight: {weight:.12g}"]
        if self.hint:
            lines.append(f"# hint: {' '.join(self.hint.split())}")
        lines.append(self.code.strip("\n"))
        if self.output is not None:
            lines += ["# OUTPUT", *(f"# {line}" for line in self.output.splitlines())]
        heading = "HIDDEN TEST" if self.is_hidden else "TEST"
        return ForeignCell(self.origin, Cell("code", "\n".join(lines)), heading, self)


@dataclass(eq=False)
class ForeignQuestion:
    """A question with its cells and tests. One that is worth 0 is for practice."""

    origin: Origin
    name: str
    points: float
    cells: list[ForeignCell]
    tests: list[ForeignTest] = field(default_factory=list)
    is_written: bool = False
    is_all_or_nothing: bool = False
    shows_solution: bool = False
    title: str = ""

    @property
    def label(self) -> str:
        """What people call it."""
        return self.title or self.name

    def all_cells(self) -> list[ForeignCell]:
        """Return its cells, under its settings and above its tests."""
        settings: dict[str, Any] = {"name": self.name, "points": round(self.points, 6)}
        if self.title:
            settings["title"] = self.title
        if self.is_written:
            settings["written"] = True
        elif self.is_all_or_nothing:
            settings["all_or_nothing"] = True
        if self.shows_solution:
            settings["shows_solution"] = True
        # The tests of a practice question still decide whether it is right.
        is_weighted = any(test.points for test in self.tests)
        return [
            _settings_cell(self.origin, "QUESTION", settings),
            *self.cells,
            *(test.cell(test.points if is_weighted else 1) for test in self.tests),
            ForeignCell(self.origin, Cell("raw", ""), "END QUESTION"),
        ]


@dataclass
class Foreign:
    """One or several notebooks of another tool's, as they were read."""

    file: Path
    settings: dict[str, Any]
    parts: list[ForeignCell | ForeignQuestion] = field(default_factory=list)
    # By their paths: the files that are handed out, and those that only the tests get.
    given: dict[str, bytes] = field(default_factory=dict)
    private: dict[str, bytes] = field(default_factory=dict)
    # The other files and folders beside it.
    left_behind: list[str] = field(default_factory=list)
    # Each thing that is not carried over, or not as it was.
    losses: list[str] = field(default_factory=list)
    # Each thing that stops the import. Readers go on, so that all are listed at once.
    problems: list[str] = field(default_factory=list)
    # The notebooks, if they are just what a student would hand in: they must get full marks so.
    submission: list[Path] = field(default_factory=list)

    @property
    def questions(self) -> list[ForeignQuestion]:
        """Its questions, in order."""
        return [part for part in self.parts if isinstance(part, ForeignQuestion)]

    @property
    def has_marked_answers(self) -> bool:
        """Whether each question with tests and code of its own has a marked solution in that code.

        One stray marker does not show that a notebook's answers would be kept from students.
        """
        tested = (question for question in self.questions if question.tests)
        code = [[added for added in question.cells if added.cell.is_code] for question in tested]
        marked = [any(added.is_answer for added in cells) for cells in code if cells]
        return bool(marked) and all(marked)

    def cells(self) -> Iterator[ForeignCell]:
        """Yield all the cells of the source notebook."""
        yield _settings_cell(Origin(self.file), "ASSIGNMENT", self.settings)
        for part in self.parts:
            yield from part.all_cells() if isinstance(part, ForeignQuestion) else [part]


def _settings_cell(origin: Origin, heading: str, settings: dict[str, Any]) -> ForeignCell:
    text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).rstrip()
    return ForeignCell(origin, Cell("raw", text), heading)

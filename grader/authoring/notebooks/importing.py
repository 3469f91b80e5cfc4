"""Add another tool's assignment to a course, as a source notebook that has been proved."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from grader.authoring.drafting import drafting
from grader.authoring.notebooks.source import NEARLY_A_HEADING
from grader.authoring.notebooks.trial import failing_tests
from grader.collecting.cells import Cell, write_notebook
from grader.errors import UserError
from grader.files import write_files
from grader.grading.reference import FailedLine
from grader.model.course import Course

_GENEROUS = {"seconds": 60, "memory_mb": 2048, "disk_mb": 256, "answer_mb": 64}


@dataclass
class ForeignCell:
    """A cell in the format of a source notebook, and its number in the original."""

    number: int
    cell: Cell

    @classmethod
    def headed(cls, number: int, heading: str, cell: Cell) -> "ForeignCell":
        source = f"# {heading}\n{cell.source}"
        return cls(number, Cell(cell.cell_type, source, attachments=cell.attachments))

    @classmethod
    def plain(cls, number: int, cell: Cell) -> "ForeignCell":
        """One that happens to start like a heading of ours gets a line above that."""
        above = ("#\n" if cell.is_code else "<!-- -->\n") * bool(
            NEARLY_A_HEADING.match(cell.source)
        )
        return cls(number, Cell(cell.cell_type, above + cell.source, attachments=cell.attachments))


@dataclass
class ForeignTest:
    number: int
    code: str
    points: float
    is_hidden: bool
    hint: str = ""
    output: str | None = None

    def cell(self) -> ForeignCell:
        lines = [f"# weight: {self.points:.12g}"]
        lines += [f"# hint: {' '.join(self.hint.split())}"] * bool(self.hint)
        lines.append(self.code.strip("\n"))
        if self.output is not None:
            lines += ["# OUTPUT", *(f"# {line}" for line in self.output.splitlines())]
        heading = "HIDDEN TEST" if self.is_hidden else "TEST"
        return ForeignCell.headed(self.number, heading, Cell("code", "\n".join(lines)))


@dataclass
class ForeignQuestion:
    number: int
    name: str
    points: float
    cells: list[ForeignCell]
    tests: list[ForeignTest] = field(default_factory=list)
    is_written: bool = False

    def all_cells(self) -> list[ForeignCell]:
        """One that is worth nothing stays in the notebook, but not as a question."""
        if not self.points:
            return self.cells
        settings = {"name": self.name, "points": round(self.points, 6)}
        settings |= {"written": True} if self.is_written else {}
        return [
            _settings_cell(self.number, "QUESTION", settings),
            *self.cells,
            *(test.cell() for test in self.tests),
            ForeignCell(self.number, Cell("raw", "# END QUESTION")),
        ]


@dataclass
class Foreign:
    """What a reader makes of another tool's source notebook."""

    settings: dict[str, Any]
    parts: list[ForeignCell | ForeignQuestion] = field(default_factory=list)
    given: dict[str, bytes] = field(default_factory=dict)
    private: dict[str, bytes] = field(default_factory=dict)
    # Each thing that is not carried over, or not as it was.
    losses: list[str] = field(default_factory=list)

    @property
    def questions(self) -> list[ForeignQuestion]:
        return [part for part in self.parts if isinstance(part, ForeignQuestion)]

    def cells(self) -> Iterator[ForeignCell]:
        yield _settings_cell(1, "ASSIGNMENT", self.settings)
        for part in self.parts:
            yield from part.all_cells() if isinstance(part, ForeignQuestion) else [part]


def import_notebook(
    course_folder: Path | None, name: str, file: Path, read: Callable[[Path], Foreign]
) -> list[str]:
    """Returns what to tell the instructor."""
    foreign = read(file)
    worthless = (each for each in foreign.questions if not each.points)
    foreign.losses += [
        f"`{it.name}` is worth no points, so is not an exercise." for it in worthless
    ]
    with drafting(course_folder, name) as (draft, root):
        write_files(draft.exercises / name / "given", foreign.given)
        write_files(draft.support(name), foreign.private)
        while not _is_proved(foreign, draft, name, file):
            continue
    kept = [each for each in foreign.questions if each.points]
    written, limits = [it.name for it in kept if it.is_written], foreign.settings.get("limits", {})
    facts = {
        "For a person to mark": ", ".join(written),
        "Handed out to students": ", ".join(sorted(foreign.given)),
        "Kept with the hidden tests": ", ".join(sorted(foreign.private)),
        "Raised, as the solution needs": ", ".join(f"{key} {it}" for key, it in limits.items()),
        "Not carried over as it was": "".join(f"\n  {each}" for each in foreign.losses),
    }
    return [
        f"Imported {len(kept)} question{'s' * (len(kept) != 1)},"
        f" worth {sum(each.points for each in kept):g} points.",
        *(f"{heading}: {text}".replace(" \n", "\n") for heading, text in facts.items() if text),
        f"From now on, edit {Course(root).source(name)}",
        f"Next: statgrade grade {name} SUBMISSIONS --out results",
    ]


def _is_proved(foreign: Foreign, draft: Course, name: str, file: Path) -> bool:
    """Try the solution on the tests. If not all pass, raise a limit or leave those tests out."""
    cells = list(foreign.cells())
    draft.source(name).write_text(write_notebook(each.cell for each in cells), encoding="utf-8")
    try:
        faults = {cells[at - 1].number: it for at, it in failing_tests(draft, name).items()}
    except UserError as error:
        if _raise_limits(foreign, str(error)) or _switch_off(error, cells, foreign.losses):
            return False
        text = re.sub(
            rf"{re.escape(str(draft.source(name)))}(?:, cell (\d+))?",
            lambda it: f"{file}, cell {cells[int(it[1]) - 1].number}" if it[1] else str(file),
            str(error),
        )
        raise UserError(text.replace(f"{draft.root}/", ""), "Nothing was imported.") from None
    if not _raise_limits(foreign, " ".join(faults.values())):
        for question in foreign.questions:
            _leave_out(question, faults, foreign.losses)
    return not faults


def _raise_limits(foreign: Foreign, complaints: str) -> bool:
    limits = foreign.settings.get("limits", {})
    if exceeded := set(re.findall(r"limits: \{(\w+)", complaints)) - limits.keys():
        foreign.settings["limits"] = limits | {each: _GENEROUS[each] for each in sorted(exceeded)}
    return bool(exceeded)


def _switch_off(error: UserError, cells: list[ForeignCell], losses: list[str]) -> bool:
    """Make a comment of a given line that fails, if it is only a call. Those tools go past it."""
    if not (isinstance(error, FailedLine) and re.fullmatch(r"[\w.]+\(.*\);?", error.line)):
        return False
    pattern = re.compile(rf"^{re.escape(error.line)}$", re.MULTILINE)
    found = [each for each in cells if each.cell.is_code and pattern.search(each.cell.source)]
    for each in found:
        each.cell.source = pattern.sub(r"# \g<0>", each.cell.source)
        losses.append(f"Cell {each.number}: `{error.line}` is now a comment: {error.reason}")
    return bool(found)


def _leave_out(question: ForeignQuestion, faults: dict[int, str], losses: list[str]) -> None:
    if not (faulty := sorted({test.number for test in question.tests} & faults.keys())):
        return
    question.tests = [test for test in question.tests if test.number not in faulty]
    fate = "The question's other tests share its points."
    if not any(test.points for test in question.tests):
        fate = "No test with points is left, so a person marks the question."
        question.tests, question.is_written = [], True
        question.cells.append(ForeignCell.headed(faulty[0], "SOLUTION", Cell("markdown", "None.")))
    losses += [
        f"Cell {number}, a test of `{question.name}`, is left out: it {faults[number]}. {fate}"
        for number in faulty
    ]


def _settings_cell(number: int, heading: str, settings: dict[str, Any]) -> ForeignCell:
    text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).rstrip()
    return ForeignCell.headed(number, heading, Cell("raw", text))

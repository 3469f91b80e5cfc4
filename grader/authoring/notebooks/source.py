"""Read a source notebook: its settings, its questions and tests, and each cell's two versions."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from grader.authoring.notebooks.near_misses import near_miss
from grader.authoring.notebooks.solutions import BadMarker, Versions, split_versions
from grader.collecting.cells import Cell, read_notebook
from grader.errors import Refusal, UserError

_HEADING = re.compile(
    r"\s*# *(ASSIGNMENT|(?:END )?QUESTION|SOLUTION|PROMPT|(?:HIDDEN )?TEST(?: SETUP)?)[ \t]*(\n|\Z)"
)
NEARLY_A_HEADING = re.compile(
    r"\s*#+ *(?:ASSIGNMENT|QUESTION|SOLU|HIDDEN|TEST|PROMPT"
    r"|(?i:hidden\W+tests?|solutions?)\W*(?:\n|\Z))"
)
_OPTION = re.compile(r"# *(weight|hint|title): *(.*)\n?")
_OUTPUT = re.compile(r"^# OUTPUT[ \t]*(?:\n|\Z)", re.MULTILINE)


@dataclass
class Test:
    number: int
    code: str
    is_hidden: bool
    # Its share of the question. With 0, it is only for students to try.
    weight: float = 1
    hint: str = ""
    title: str = ""
    # What it must show, if that is stated.
    output: str | None = None

    @property
    def is_transcript(self) -> bool:
        """Whether it is written as a doctest, with each output below its `>>>` line."""
        return self.code.lstrip().startswith(">>> ")


@dataclass
class Piece:
    """A cell that the solution, the student's notebook, or both have."""

    number: int
    cell: Cell
    versions: Versions
    is_answer: bool


@dataclass
class Question:
    number: int
    settings: dict[str, Any]
    # From its first cell to its last answer or test.
    pieces: list[Piece] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str(self.settings.get("name", ""))


@dataclass
class Source:
    file: Path
    settings: dict[str, Any] = field(default_factory=dict)
    parts: list[Piece | Question] = field(default_factory=list)
    # Code for the top of the files of checks.
    setup: list[Test] = field(default_factory=list)

    @property
    def questions(self) -> list[Question]:
        return [part for part in self.parts if isinstance(part, Question)]

    def error(self, number: int, problem: str, remedy: str = "") -> UserError:
        return UserError(problem, remedy, self.file, f"cell {number}")


def read_cells(file: Path) -> list[Cell]:
    try:
        notebook = read_notebook(file.name, file.read_bytes())
    except Refusal as refusal:
        raise UserError(str(refusal), "", file) from None
    kernel = notebook.metadata.get("kernelspec")
    language = str(kernel.get("language", "python")) if isinstance(kernel, dict) else "python"
    if not language.lower().startswith("python"):
        raise UserError(f"its language is {language}", "Only Python can be graded.", file)
    return notebook.cells


def read_source_notebook(file: Path) -> Source:
    source, question = Source(file), None
    for number, cell in enumerate(read_cells(file), 1):
        heading = _HEADING.match(cell.source)
        kind, text = (heading[1], cell.source[heading.end() :]) if heading else ("", cell.source)
        if kind == "ASSIGNMENT":
            source.settings = read_yaml(text, file, number)
        elif kind == "QUESTION":
            question = Question(number, read_yaml(text, file, number))
            source.parts.append(question)
        elif kind == "END QUESTION":
            question = None
        elif kind.endswith("SETUP"):
            if not kind.startswith("HIDDEN"):
                _require_nothing_hidden(number, text, source)
            source.setup.append(Test(number, text, kind.startswith("HIDDEN")))
        elif kind.endswith("TEST"):
            if not question:
                raise source.error(number, "this test is in no question")
            _extend(question, source)
            question.tests.append(_test(number, text, kind.startswith("HIDDEN"), source))
        else:
            source.parts.append(piece := _piece(number, cell, kind, text, source))
            if piece.is_answer and question:
                _extend(question, source)
    if not source.questions:
        raise UserError("it has no question", "Start each with a `# QUESTION` cell.", file)
    return source


def read_yaml(text: str, file: Path, number: int) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        settings = getattr(error, "problem", None) or str(error)
    if not isinstance(settings, dict):
        problem = f"its settings are not `name: value` lines ({settings})"
        raise UserError(problem, "Put quotes around text that holds ':'.", file, f"cell {number}")
    return settings


def _extend(question: Question, source: Source) -> None:
    """Move the cells since the question's last one into it."""
    after = next(at for at, part in enumerate(source.parts) if part is question) + 1
    question.pieces += [part for part in source.parts[after:] if isinstance(part, Piece)]
    del source.parts[after:]


def _piece(number: int, cell: Cell, kind: str, text: str, source: Source) -> Piece:
    if kind == "SOLUTION":
        return Piece(number, cell, Versions(text, "", text), True)
    has_tests = cell.is_code and re.search(r"^def test_\w*\(.*\b(student|agrees)\b", text, re.M)
    if not kind and (has_tests or NEARLY_A_HEADING.match(text)):
        remedy = "Start it with `# TEST`, `# HIDDEN TEST`, `# SOLUTION` or `# QUESTION`, alone."
        raise source.error(number, "this looks like a cell that students must not get", remedy)
    try:
        versions = split_versions(text, is_code=cell.is_code)
    except BadMarker as error:
        remedy = (
            "Put a solution between `# BEGIN SOLUTION` and `# END SOLUTION`."
            " Reword a line that is not meant as a marker."
        )
        raise source.error(number, str(error), remedy) from None
    if kind == "PROMPT":
        return Piece(number, cell, Versions("", versions.student, versions.secret), True)
    return Piece(number, cell, versions, versions.solution != versions.student)


def _require_nothing_hidden(number: int, code: str, source: Source) -> None:
    if complaint := near_miss(code, is_code=True):
        remedy = "Give what is hidden a `# HIDDEN TEST` cell of its own, or reword the comment."
        raise source.error(number, f"students would see all of this test: {complaint}", remedy)


def _test(number: int, text: str, is_hidden: bool, source: Source) -> Test:
    options = {}
    while option := _OPTION.match(text):
        options[option[1]], text = option[2].strip(), text[option.end() :]
    if not is_hidden:
        _require_nothing_hidden(number, _OUTPUT.split(text)[0], source)
    if not re.fullmatch(r"\d+(\.\d*)?(e-?\d+)?", weight := options.get("weight", "1")):
        raise source.error(number, f"its weight is `{weight}`", "Give a number, 0 or more.")
    code, *below = _OUTPUT.split(text, maxsplit=1)
    output = re.sub(r"(?m)^# ?", "", below[0]) if below else None
    hint, title = options.get("hint", ""), options.get("title", "")
    return Test(number, code, is_hidden, float(weight), hint, title, output)

"""Read a notebook that was written for Otter: a master of Otter Assign's, or a solved handout."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from grader.authoring.notebooks import old_otter, otter_markers
from grader.authoring.notebooks.foreign import (
    Foreign,
    ForeignCell,
    ForeignQuestion,
    ForeignTest,
    Origin,
)
from grader.authoring.notebooks.from_otter_handout import read_otter_handout, stored_tests
from grader.authoring.notebooks.near_misses import resembles
from grader.authoring.notebooks.otter_tests import BadTest, OtterTests, as_points, called
from grader.authoring.notebooks.solutions import BadMarker
from grader.authoring.notebooks.source import read_cells, read_yaml
from grader.authoring.notebooks.starter import CellPair, paired_with_starter
from grader.collecting.cells import Cell
from grader.collecting.handed_out import CHECKING
from grader.collecting.notebook import as_python
from grader.errors import UserError
from grader.files import read_files

_BOUNDARY = re.compile(
    r"\s*#+ *(ASSIGNMENT CONFIG|(?:BEGIN|END) (?:QUESTION|PROMPT|SOLUTION|TESTS))\b", re.IGNORECASE
)
_HIDDEN = re.compile(r"\s*#.*(?:\bHIDDEN\b|HIDDENTEST).*\n?", re.IGNORECASE)
_TEST_CONFIG = re.compile(
    r"""\s*(?:\w+ *= *)?["']{1,3} *# *BEGIN *TEST *CONFIG[^\n]*\n"""
    r"""(.*?)["']{1,3};? *# *END *TEST *CONFIG[^\n]*\n?""",
    re.DOTALL | re.IGNORECASE,
)
_PLUGIN = re.compile(r"(?ims)^[ \t]*# *BEGIN PLUGIN.*?# *END PLUGIN.*?$")


def read_otter(file: Path, starter: Path | None = None) -> Foreign:
    """Read a master in either format, or a solved handout with its tests."""
    cells = read_cells(file)
    if not is_otter_master(cells):
        if stored_tests(file):
            return read_otter_handout(file, starter)
        remedy = "Give the master notebook, or a solved handout with its tests."
        raise UserError("it has no `BEGIN QUESTION`, and no tests of Otter's", remedy, file)
    reader = _MasterReader(file, paired_with_starter(file, starter) if starter else [])
    if _is_in_present_format(cells):
        return reader.read(enumerate(cells, 1))
    return reader.read(old_otter.in_present_format(cells))


def is_otter_master(cells: list[Cell]) -> bool:
    """Return whether these cells state questions for Otter Assign, in either format."""
    return _is_in_present_format(cells) or old_otter.is_old_master(cells)


def _is_in_present_format(cells: list[Cell]) -> bool:
    parts = (part for cell in cells for part in otter_markers.unfenced(cell))
    return any(_boundary_in(part) == "BEGIN QUESTION" for part in parts)


def _boundary_in(cell: Cell) -> str | None:
    found = _BOUNDARY.match(cell.source) if cell.cell_type == "raw" else None
    return found[1].upper() if found else None


class _MasterReader:
    def __init__(self, file: Path, pairs: list[CellPair]) -> None:
        self._file = file
        # Some masters have gaps and no markers. Then a solved copy is given, with that as starter.
        self._changed = {pair.origin: pair for pair in pairs if not pair.is_same}
        self._foreign = Foreign(file, {"imported_from": "otter"})
        self._config: dict[str, Any] = {}
        self._question: ForeignQuestion | None = None
        self._question_config: dict[str, Any] = {}
        self._tests = OtterTests()
        self._block = ""
        # The settings that have no counterpart.
        self._unused: list[str] = []
        self._ignored: list[str] = []
        self._without_points: list[str] = []
        self._without_tests: list[str] = []

    def read(self, cells: Iterable[tuple[int, Cell]]) -> Foreign:
        foreign = self._foreign
        for number, cell in cells:
            origin = Origin(self._file, number)
            for part in otter_markers.unfenced(cell):
                try:
                    self._read_cell(origin, part)
                except (BadMarker, BadTest) as error:
                    foreign.problems.append(f"{origin}: {error}")
                except UserError as error:
                    foreign.problems.append(f"{origin}: {error.problem}")
        if self._question:
            problem = "this question has no `# END QUESTION`"
            foreign.problems.append(f"{self._question.origin}: {problem}")
        lists = {
            "These settings have no effect": self._unused,
            "These cells are marked IGNORE, and are left out": self._ignored,
            "These state no points, and are given 1 each": self._without_points,
            "These have no test and are not manual, so are not marked": self._without_tests,
        }
        foreign.losses += [
            f"{heading}: {', '.join(dict.fromkeys(names))}."
            for heading, names in lists.items()
            if names
        ]
        return foreign

    def _read_cell(self, origin: Origin, cell: Cell) -> None:
        if boundary := _boundary_in(cell):
            self._boundary(origin, boundary, cell.source)
        elif otter_markers.is_ignored(cell):
            self._ignored.append(str(origin.number))
        elif meant := otter_markers.boundary_meant_by(cell):
            raise BadMarker(f"`{cell.source.strip()}` hides nothing: write `{meant}` in a raw cell")
        else:
            cell.source = otter_markers.without_ignored_lines(cell.source)
            if self._block == "TESTS":
                self._add_test(origin, cell)
            else:
                self._add_cell(origin, cell)

    def _boundary(self, origin: Origin, kind: str, text: str) -> None:
        way, _, block = kind.partition(" ")
        if kind == "ASSIGNMENT CONFIG":
            self._configure(read_yaml(text, self._file, origin.number))
        elif block == "QUESTION":
            # Whatever is wrong here, the next question is read as it was meant.
            is_in_place = bool(self._question) == (way == "END") and not self._block
            question, self._question, self._block = self._question, None, ""
            if question:
                self._finish(question)
            if way == "BEGIN":
                self._start_question(origin, text)
            if not is_in_place:
                raise BadMarker(f"`# {kind}` is out of place")
        else:
            is_in_place = self._block == ("" if way == "BEGIN" else block)
            self._block = block if way == "BEGIN" else ""
            if not is_in_place:
                raise BadMarker(f"`# {kind}` is out of place")

    def _start_question(self, origin: Origin, text: str) -> None:
        self._question = ForeignQuestion(origin, "", 0, [])
        self._question_config, self._tests = {}, OtterTests()
        self._question_config = read_yaml(text, self._file, origin.number)
        self._question.name = str(self._question_config.pop("name", ""))

    def _configure(self, config: dict[str, Any]) -> None:
        foreign = self._foreign
        if shared := config.pop("config_file", None):
            for content in self._files([shared]).values():
                text = content.decode("utf-8-sig")
                config = read_yaml(text, self._file.parent / shared, 1) | config
        for key in ("files", "student_files"):
            foreign.given |= self._files(config.pop(key, None) or [])
        foreign.private |= self._files(config.pop("autograder_files", None) or [])
        foreign.settings |= {"title": str(config.pop("name"))} if config.get("name") else {}
        generate, seed = config.get("generate"), config.pop("seed", None)
        if isinstance(generate, dict) and generate.get("seed") is not None:
            foreign.settings["cell_seed"] = generate.pop("seed")
        if isinstance(seed, dict) and seed.get("variable"):
            foreign.settings["cell_seed"] = seed.get("autograder_value")
            foreign.settings["seed_variable"] = seed["variable"]
        tests = config.get("tests")
        is_doctest = tests.pop("ok_format", True) if isinstance(tests, dict) else True
        self._config = {"seed": seed, "ok_format": is_doctest}
        self._unused += [
            name
            for key, value in config.items()
            for name in ([f"{key}.{part}" for part in value] if isinstance(value, dict) else [key])
        ]

    def _files(self, paths: list[str]) -> dict[str, bytes]:
        """By their paths from the notebook; or by their names, if they lie outside its folder."""
        home, files = self._file.resolve().parent, dict[str, bytes]()
        for path in ((home / written).resolve() for written in paths):
            root = home if home in path.parents else path.parent
            if not path.exists():
                self._foreign.problems.append(
                    f"{self._file.name}: it names `{path.relative_to(root)}`, which is not there"
                )
            own = {path.relative_to(root).as_posix(): path.read_bytes()} if path.is_file() else {}
            files |= own or read_files(path, root)
        return files

    def _add_cell(self, origin: Origin, cell: Cell) -> None:
        cells = self._question.cells if self._question else self._foreign.parts
        pair = self._changed.get(origin)
        is_solved_copy = pair and pair.cell.source == cell.source
        if cell.is_code:
            cell.source = self._code(origin, cell.source)
        is_whole = self._block == "PROMPT" or (self._block == "SOLUTION" and not cell.is_code)
        added = ForeignCell(origin, cell, self._block if is_whole else "")
        if pair and is_solved_copy and not added.is_answer:
            if pair.given and pair.given.is_code:
                pair.given.source = CHECKING.sub("", pair.given.source)
            cells.extend(CellPair(origin, cell, pair.given).foreign_cells())
        else:
            cells.append(added)

    def _code(self, origin: Origin, code: str) -> str:
        if _PLUGIN.search(code):
            self._foreign.losses.append(f"{origin} calls a plugin, which is left out.")
        code = otter_markers.with_plain_markers(CHECKING.sub("", _PLUGIN.sub("", code)))
        if isinstance(seed := self._config.get("seed"), dict) and seed.get("variable"):
            prompt = f'""" # BEGIN PROMPT\n{seed["variable"]} = {seed.get("student_value")}'
            code = re.sub(
                rf"(?m)^{re.escape(seed['variable'])} *=[^#\n]*$",
                lambda line: f'{line[0]}  # SOLUTION NO PROMPT\n{prompt}\n""" # END PROMPT',
                code,
            )
        return code

    def _add_test(self, origin: Origin, cell: Cell) -> None:
        if not (cell.is_code and cell.source.strip() and self._question):
            self._foreign.losses.append(f"{origin} is no test of a question, so is left out.")
            return
        code, config = cell.source, {}
        if hidden := _HIDDEN.match(code):
            code = code[hidden.end() :]
        if stated := _TEST_CONFIG.match(code):
            code, config = code[stated.end() :], read_yaml(stated[1], self._file, origin.number)
        is_hidden = bool(config.pop("hidden", False) or hidden or _HIDDEN.match(code))
        if not is_hidden:
            _require_no_misspelt_hidden(code, config)
        hint = str(config.pop("failure_message", None) or "")
        output = None
        only_defines = re.fullmatch(r"\s*def test_.*(?:\n(?:[ \t].*)?)*", code)
        if only_defines or not self._config.get("ok_format", True):
            code = called(_function_in(code))
        elif cell.outputs or cell.execution_count:
            output = cell.shown
        test = ForeignTest(origin, code, 0, is_hidden, hint, output)
        self._tests.add(test, config.pop("points", None))
        self._unused += [f"a test's {key}" for key, value in config.items() if value]

    def _finish(self, question: ForeignQuestion) -> None:
        config, tests, foreign = self._question_config, self._tests, self._foreign
        tests.points = config.pop("points", None)
        tests.is_all_or_nothing = bool(config.pop("all_or_nothing", False))
        is_manual = config.pop("manual", False)
        self._unused += [f"a question's {key}" for key in config]
        try:
            if is_manual:
                self._make_written(question)
            elif tests.tests:
                tests.give_to(question)
        except BadTest as error:
            foreign.problems.append(f"{question.origin}: {error}")
        if not (is_manual or tests.tests):
            self._without_tests.append(question.name)
            foreign.parts += question.cells
            return
        if not any(added.is_answer for added in question.cells):
            foreign.losses.append(
                f"`{question.name}` has no marked solution, so students get all of its code."
                " If that holds the answer, mark it with `# SOLUTION`."
            )
        foreign.parts.append(question)

    def _make_written(self, question: ForeignQuestion) -> None:
        points = self._tests.points
        if self._tests.tests:
            self._foreign.losses.append(f"`{question.name}` is manual, so its tests are left out.")
        if points is None:
            self._without_points.append(question.name)
        if not any(added.is_answer for added in question.cells):
            question.cells.append(ForeignCell.unknown_answer(question.origin))
        question.is_written, question.points = True, 1 if points is None else as_points(points)


def _function_in(code: str) -> ast.FunctionDef:
    try:
        nodes = ast.parse(as_python(code)).body
    except SyntaxError as error:
        raise BadTest(f"line {error.lineno} is not valid Python") from None
    if not (function := next((node for node in nodes if isinstance(node, ast.FunctionDef)), None)):
        raise BadTest("with `ok_format: false`, a test must define a function")
    return function


def _require_no_misspelt_hidden(code: str, config: dict[str, Any]) -> None:
    comment = re.match(r"\s*#.*", code)
    for word in (*map(str, config), *re.findall(r"[A-Za-z]+", comment[0] if comment else "")):
        if resembles(word, "HIDDEN"):
            raise BadMarker(f"`{word}` does not hide this test: start the cell with `# HIDDEN`")
    if re.search(r"(?im)^\s*hidden *: *true\b", code):
        raise BadMarker("its TEST CONFIG is misspelt or is not at the top, so does not hide it")

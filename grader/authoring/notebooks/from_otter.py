"""Read a master notebook in the format of Otter Assign."""

import ast
import re
from pathlib import Path
from typing import Any

from grader.authoring.notebooks import otter_markers
from grader.authoring.notebooks.importing import Foreign, ForeignCell, ForeignQuestion, ForeignTest
from grader.authoring.notebooks.near_misses import resembles
from grader.authoring.notebooks.solutions import BadMarker
from grader.authoring.notebooks.source import read_cells, read_yaml
from grader.collecting.cells import Cell
from grader.collecting.handed_out import CHECKING
from grader.collecting.notebook import as_python
from grader.errors import UserError
from grader.files import read_files

_BOUNDARY = re.compile(
    r"\s*#+ *(ASSIGNMENT CONFIG|(?:BEGIN|END) (?:QUESTION|PROMPT|SOLUTION|TESTS))\b", re.IGNORECASE
)
_HIDDEN = re.compile(r"\s*#.*\bHIDDEN\b.*\n?", re.IGNORECASE)
_TEST_CONFIG = re.compile(
    r"""\s*(?:\w+ *= *)?["']{1,3} *# *BEGIN *TEST *CONFIG[^\n]*\n"""
    r"""(.*?)["']{1,3};? *# *END *TEST *CONFIG[^\n]*\n?""",
    re.DOTALL | re.IGNORECASE,
)
_PLUGIN = re.compile(r"(?ims)^[ \t]*# *BEGIN PLUGIN.*?# *END PLUGIN.*?$")


def read_otter(file: Path) -> Foreign:
    return _Reader(file).read()


class _Reader:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._foreign = Foreign({"imported_from": "otter"})
        self._config: dict[str, Any] = {}
        self._question: ForeignQuestion | None = None
        self._question_config: dict[str, Any] = {}
        # The points that each of the question's tests states for itself.
        self._stated: list[float | None] = []
        self._block = ""
        # The settings that have no counterpart.
        self._unused: list[str] = []
        self._without_points: list[str] = []

    def read(self) -> Foreign:
        for number, cell in enumerate(read_cells(self._file), 1):
            for part in otter_markers.unfenced(cell):
                try:
                    self._read_cell(number, part)
                except BadMarker as error:
                    raise self._error(number, str(error)) from None
        if self._question:
            raise self._error(self._question.number, "this question has no `# END QUESTION`")
        if not self._foreign.questions:
            remedy = "Give the master notebook, in the format of Otter 4 or later."
            raise UserError("it has no raw `# BEGIN QUESTION` cell", remedy, self._file)
        if unused := ", ".join(dict.fromkeys(self._unused)):
            self._foreign.losses.insert(0, f"These settings have no effect: {unused}.")
        if names := ", ".join(self._without_points):
            self._foreign.losses.append(f"These state no points, and are given 1 each: {names}.")
        return self._foreign

    def _read_cell(self, number: int, cell: Cell) -> None:
        if cell.cell_type == "raw" and (boundary := _BOUNDARY.match(cell.source)):
            self._boundary(number, boundary[1].upper(), cell.source)
        elif otter_markers.is_ignored(cell):
            self._foreign.losses.append(f"Cell {number} is marked IGNORE, and is left out.")
        elif meant := otter_markers.boundary_meant_by(cell):
            raise BadMarker(f"`{cell.source.strip()}` hides nothing: write `{meant}` in a raw cell")
        else:
            cell.source = otter_markers.without_ignored_lines(cell.source)
            if self._block == "TESTS":
                self._add_test(number, cell)
            else:
                self._add_cell(number, cell)

    def _boundary(self, number: int, kind: str, text: str) -> None:
        way, _, block = kind.partition(" ")
        if kind == "ASSIGNMENT CONFIG":
            self._configure(read_yaml(text, self._file, number))
        elif kind == "BEGIN QUESTION" and not self._question:
            self._question_config, self._stated = read_yaml(text, self._file, number), []
            self._question = ForeignQuestion(
                number, str(self._question_config.pop("name", "")), 0, []
            )
        elif kind == "END QUESTION" and self._question and not self._block:
            self._finish(self._question)
            self._question = None
        elif block != "QUESTION" and self._block == ("" if way == "BEGIN" else block):
            self._block = block if way == "BEGIN" else ""
        else:
            raise self._error(number, f"`# {kind}` is out of place")

    def _configure(self, config: dict[str, Any]) -> None:
        foreign = self._foreign
        if shared := config.pop("config_file", None):
            [content] = self._files([shared]).values()
            config = read_yaml(content.decode("utf-8-sig"), self._file.parent / shared, 1) | config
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
        for path in ((home / each).resolve() for each in paths):
            root = home if home in path.parents else path.parent
            if not path.exists():
                problem = f"it names `{path.relative_to(root)}`, which is not there"
                raise UserError(problem, "Put it where the notebook says.", self._file)
            own = {path.relative_to(root).as_posix(): path.read_bytes()} if path.is_file() else {}
            files |= own or read_files(path, root)
        return files

    def _add_cell(self, number: int, cell: Cell) -> None:
        if cell.is_code:
            cell.source = self._code(number, cell.source)
        if self._block == "PROMPT":
            added = ForeignCell.headed(number, "PROMPT", cell)
        elif self._block == "SOLUTION" and not cell.is_code:
            added = ForeignCell.headed(number, "SOLUTION", cell)
        else:
            added = ForeignCell.plain(number, cell)
        (self._question.cells if self._question else self._foreign.parts).append(added)

    def _code(self, number: int, code: str) -> str:
        if _PLUGIN.search(code):
            self._foreign.losses.append(f"Cell {number} calls a plugin, which is left out.")
        code = otter_markers.with_plain_markers(CHECKING.sub("", _PLUGIN.sub("", code)))
        if isinstance(seed := self._config.get("seed"), dict) and seed.get("variable"):
            prompt = f'""" # BEGIN PROMPT\n{seed["variable"]} = {seed.get("student_value")}'
            code = re.sub(
                rf"(?m)^{re.escape(seed['variable'])} *=[^#\n]*$",
                lambda line: f'{line[0]}  # SOLUTION NO PROMPT\n{prompt}\n""" # END PROMPT',
                code,
            )
        return code

    def _add_test(self, number: int, cell: Cell) -> None:
        if not (cell.is_code and cell.source.strip() and self._question):
            self._foreign.losses.append(
                f"Cell {number} is among tests but is none, so is left out."
            )
            return
        code, config = cell.source, {}
        if hidden := _HIDDEN.match(code):
            code = code[hidden.end() :]
        if stated := _TEST_CONFIG.match(code):
            code, config = code[stated.end() :], read_yaml(stated[1], self._file, number)
        is_hidden = bool(config.pop("hidden", False) or hidden or _HIDDEN.match(code))
        if not is_hidden:
            _require_no_misspelt_hidden(code, config)
        hint = str(config.pop("failure_message", None) or "")
        output = None
        only_defines = re.fullmatch(r"\s*def test_.*(?:\n(?:[ \t].*)?)*", code)
        if only_defines or not self._config.get("ok_format", True):
            code = self._called(number, code)
        elif cell.outputs or cell.execution_count:
            output = cell.shown
        self._stated.append(config.pop("points", None))
        self._question.tests.append(ForeignTest(number, code, 0, is_hidden, hint, output))
        self._unused += [f"a test's {key}" for key, value in config.items() if value]

    def _called(self, number: int, code: str) -> str:
        """The body of an exception-based test, whose parameters are the notebook's names."""
        try:
            nodes = ast.parse(as_python(code)).body
        except SyntaxError as error:
            raise self._error(number, f"line {error.lineno} is not valid Python") from None
        if not (function := next((n for n in nodes if isinstance(n, ast.FunctionDef)), None)):
            raise self._error(number, "with `ok_format: false`, a test must define a function")
        function.args.args = [each for each in function.args.args if each.arg != "env"]
        call = f"{function.name}({', '.join(each.arg for each in function.args.args)})"
        return re.sub(r"\benv\['(\w+)'\]", r"\1", f"{ast.unparse(function)}\n_ = {call}")

    def _finish(self, question: ForeignQuestion) -> None:
        config, losses = self._question_config, self._foreign.losses
        points = config.pop("points", None)
        if config.pop("manual", False):
            losses += [f"`{question.name}` is manual, so its tests are left out."] * bool(
                question.tests
            )
            self._without_points += [question.name] * (points is None)
            question.tests, question.is_written = [], True
            question.points = 1 if points is None else self._number(points, question)
            if not any(_is_answer(each.cell) for each in question.cells):
                blank = Cell("markdown", "None is given.")
                question.cells.append(ForeignCell.headed(question.number, "SOLUTION", blank))
        else:
            for test, share in zip(question.tests, self._shares(points, question), strict=True):
                test.points = share
            question.points = sum(test.points for test in question.tests)
            if not any(_is_answer(added.cell) for added in question.cells):
                losses.append(
                    f"`{question.name}` has no marked solution, so students get all of its code."
                    " If that holds the answer, mark it with `# SOLUTION`."
                )
        if config.pop("all_or_nothing", False) and question.tests:
            _make_all_or_nothing(question)
        self._unused += [f"a question's {key}" for key in config]
        self._foreign.parts.append(question)

    def _shares(self, total: Any, question: ForeignQuestion) -> list[float]:
        """As Otter divides a question's points among its tests."""
        stated = self._stated
        if isinstance(total, dict):
            total = self._number(total.get("each"), question) * len(stated)
        if isinstance(total, list):
            if len(total) != len(stated):
                raise self._error(question.number, "it does not list points for each of its tests")
            stated, total = total, None
        fixed = sum(self._number(each, question) for each in stated if each is not None)
        rest = self._number(total, question) - fixed if total is not None else 0 if fixed else 1
        if rest < 0:
            raise self._error(question.number, "its tests have more points than it has")
        return [rest / stated.count(None) if each is None else each for each in stated]

    def _number(self, points: object, question: ForeignQuestion) -> float:
        if not isinstance(points, int | float) or points < 0:
            raise self._error(question.number, f"`{points}` is not a number of points")
        return points

    def _error(self, number: int, problem: str) -> UserError:
        return UserError(problem, "Nothing was imported.", self._file, f"cell {number}")


def _require_no_misspelt_hidden(code: str, config: dict[str, Any]) -> None:
    comment = re.match(r"\s*#.*", code)
    for word in (*map(str, config), *re.findall(r"[A-Za-z]+", comment[0] if comment else "")):
        if resembles(word, "HIDDEN"):
            raise BadMarker(f"`{word}` does not hide this test: start the cell with `# HIDDEN`")
    if re.search(r"(?im)^\s*hidden *: *true\b", code):
        raise BadMarker("its TEST CONFIG is misspelt or is not at the top, so does not hide it")


def _is_answer(cell: Cell) -> bool:
    return bool(re.search(r"# *(BEGIN )?(SOLUTION|PROMPT)", cell.source))


def _make_all_or_nothing(question: ForeignQuestion) -> None:
    """Give all its points to one hidden test, which is all its tests in a row."""
    lines = ["from grader.kit import shows"]
    for test in question.tests:
        body = ast.parse(as_python(test.code)).body or [ast.Pass()]
        if isinstance(last := body[-1], ast.Expr):
            last.value = ast.Call(ast.Name("show"), [last.value], [])
        block = ast.parse(f"with shows({test.output!r}) as show: pass")
        vars(block.body[0])["body"] = body
        lines.append(ast.unparse(block))
        test.points = 0
    whole = ForeignTest(question.number, "\n".join(lines), question.points, True)
    question.tests = [*(test for test in question.tests if not test.is_hidden), whole]

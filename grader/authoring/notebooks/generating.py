"""Make all of an assignment's files from its source notebook."""

import ast
import hashlib
import re
from pathlib import Path
from typing import Any

import msgspec
import yaml

from grader.authoring.notebooks.as_written import cell_to_hand_out, tests_as_written
from grader.authoring.notebooks.checks import TranslatedCheck, Translator
from grader.authoring.notebooks.source import (
    Piece,
    Question,
    Test,
    read_cells,
    read_source_notebook,
)
from grader.collecting.cells import Cell, Role, write_notebook
from grader.collecting.handed_out import answer_cell, check_cell, framed, public_test_cell
from grader.collecting.notebook import module_of
from grader.errors import UserError
from grader.grading.notebook_tests import listing_of
from grader.model.config import NOTEBOOK_SECONDS, AssignmentConfig, Exercise
from grader.model.course import Assignment, Course
from grader.protocol.messages import NotebookTest
from grader.source.edits import copy_with
from grader.source.imports import imports_in
from grader.source.statements import bound_by

# A first figure or a first model is slow on a student's own machine.
_NOTICE = "# Generated from the source notebook. Edit that, and run `statgrade stubs`.\n"
_NOT_FOR_LINTERS = "# ruff: noqa\n# fmt: off\n# mypy: ignore-errors\n"


class Generator:
    def __init__(self, course: Course, name: str) -> None:
        self._course = course
        self._assignment = Assignment(name, course.exercises / name)
        self._source = read_source_notebook(course.source(name))
        self._tool = str(self._source.settings.get("imported_from", ""))
        self._in_ipython = bool(
            self._source.settings.get("in_ipython", self._is_in_ipython_by_default())
        )
        self._translator = Translator(self._source, self._in_ipython)
        self._as_written: list[tuple[TranslatedCheck, NotebookTest]] = []
        self._student: list[Cell] = []
        self._solution: list[Cell] = []
        self._exercises: list[Exercise] = []
        self._settings: list[dict[str, Any]] = []
        self._given: list[str] = []
        # The names that solutions have set so far.
        self._solved: set[str] = set()
        self.checks: list[TranslatedCheck] = []
        # By its number in the solution, the number that each cell has in the source notebook.
        self.source_numbers: dict[int, int] = {}
        for part in self._source.parts:
            if isinstance(part, Question):
                self._add_question(part)
            else:
                self._add_piece(part)

    def _is_in_ipython_by_default(self) -> bool:
        """An import is, unless an earlier release made it: its marks must stay as they were."""
        settings = self._assignment.folder / "assignment.yaml"
        is_older = settings.exists() and "\nin_ipython: " not in settings.read_text("utf-8-sig")
        return bool(self._tool) and not is_older

    def files(self) -> dict[Path, str]:
        course, assignment, name = self._course, self._assignment, self._assignment.name
        student, settings = framed(name, self._student), self._all_settings()
        self._config = self._converted(settings, AssignmentConfig, 1)
        text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=100)
        files = {
            assignment.folder / "assignment.yaml": _NOTICE + text,
            assignment.notebook: write_notebook(student),
            assignment.stub: self._module(student, student),
            assignment.statement: f"The questions are in `{assignment.notebook.name}`.\n",
            assignment.public_checks: self._check_file(is_hidden=False),
            course.solution(name): self._module(self._solution, self._solution),
            course.hidden_checks(name): self._check_file(is_hidden=True),
        }
        for file in sorted((course.reference / "alternatives" / name).glob("*.ipynb")):
            files[file.with_suffix(".py")] = self._module(read_cells(file), student)
        return files

    def _add_piece(self, piece: Piece, question: str = "") -> list[ast.stmt]:
        """Returns the statements of its solution."""
        cell, versions = piece.cell, piece.versions
        role: Role = "answer" if piece.is_answer else "given"
        id = self._id(question, role, versions.student)
        if versions.student.strip() or (piece.is_answer and not versions.solution):
            self._student.append(Cell.of(cell.cell_type, versions.student, id, question, role))
            shown = (cell.attachments or {}).items()
            attachments = {n: it for n, it in shown if f"attachment:{n}" in versions.student}
            self._student[-1].attachments = attachments
            self._student[-1].metadata |= cell.lasting_metadata
        self._solution.append(Cell.of(cell.cell_type, versions.solution, id, question, role))
        self._solution[-1].metadata |= cell.lasting_metadata
        self.source_numbers[len(self._solution)] = piece.number
        if not cell.is_code or cell.is_skipped:
            return []
        try:
            statements = self._translator.parse(versions.solution, piece.number)
        except UserError:
            if not self._in_ipython:
                raise
            # Jupyter runs none of such a cell, and goes on. It may be there to show an error.
            self._solution[-1].source = ""
            return []
        for node in statements:
            text = "\n".join(versions.solution.split("\n")[node.lineno - 1 : node.end_lineno])
            is_given = text in versions.student
            self._translator.note([node], are_given=is_given and not piece.is_answer)
            if is_given and isinstance(node, ast.FunctionDef | ast.ClassDef):
                self._given.append(node.name)
            elif piece.is_answer and not isinstance(node, ast.Import | ast.ImportFrom):
                self._solved.update(bound_by(node))
        return statements if piece.is_answer else []

    def _id(self, question: str, role: Role, text: str) -> str:
        """It stays the same when the cells around it change, so older handouts still match."""
        stem = f"{question}-{role}" if question else hashlib.sha256(text.encode()).hexdigest()[:8]
        count = sum(cell.id.startswith(f"{stem}-".replace(".", "-")) for cell in self._solution)
        return f"{stem}-{count + 1}"

    def _add_question(self, question: Question) -> None:
        name, source = question.name, self._source
        settings = question.settings | {"name": name}
        answers = [piece for piece in question.pieces if piece.is_answer]
        if not question.tests and not settings.get("written"):
            remedy = "Add a `# TEST` cell, or `written: true` for a person to mark it."
            raise source.error(question.number, f"`{name}` has no test", remedy)
        if question.tests and settings.get("written"):
            raise source.error(question.number, f"`{name}` is written, but has tests")
        if name in (each.name for each in self._exercises):
            raise source.error(question.number, f"there are two questions called `{name}`")
        exercise = self._converted(settings, Exercise, question.number)
        if exercise.written and not answers:
            remedy = "Add a `# SOLUTION` or a `# PROMPT` cell, which marks its place."
            raise source.error(question.number, f"`{name}` has no cell to answer in", remedy)
        own: list[ast.stmt] = []
        first = len(self._student)
        for piece in question.pieces:
            own += self._add_piece(piece, name)
            self._add_blank(exercise, piece, answers)
        if exercise.written:  # nbgrader's handouts know this cell by the question's name
            cell = next(each for each in self._student[first:] if each.role == "answer")
            cell.id = cell.metadata["statgrade"]["id"] = check_cell(name).id
        if not exercise.written:
            checks = [self._translated(question, test, exercise) for test in question.tests]
            self.checks += checks
            names = exercise.answers or self._answers(question, own, checks)
            is_definition = any(getattr(node, "name", "") == name for node in own)
            settings |= {} if is_definition and names == (name,) else {"answers": list(names)}
            self._solution.append(check_cell(name))
            self._student.append(check_cell(name, exercise.title))
            if self._in_ipython:
                self._add_tests_as_written(question, checks)
        self._settings.append(settings)
        self._exercises.append(self._converted(settings, Exercise, question.number))

    def _translated(self, question: Question, test: Test, exercise: Exercise) -> TranslatedCheck:
        if not (self._in_ipython and self._tool == "nbgrader"):
            return self._translator.check(question.name, test)
        # Earlier releases imported each test with this line below it, which would hide its score.
        test.code = test.code.rstrip().removesuffix("\npass")
        return self._translator.check(question.name, test, test.weight if exercise.points else 0)

    def _add_tests_as_written(self, question: Question, checks: list[TranslatedCheck]) -> None:
        for check in checks:
            self._as_written += [
                (check, test) for test in tests_as_written(question, check, self._tool)
            ]
        if code := cell_to_hand_out(checks, self._tool):
            # Below the check, which must see the answers before a test has changed them.
            self._solution.append(public_test_cell(question.name, code))
            self._student.append(public_test_cell(question.name, code))

    def _add_blank(self, exercise: Exercise, piece: Piece, answers: list[Piece]) -> None:
        """Give the student a cell to answer in, where a solution leaves none of its kind."""
        is_code, last = piece.cell.is_code, self._student[-1:]
        is_prompted = any(it.cell.is_code == is_code and not it.versions.solution for it in answers)
        is_there = any(
            (it.question, it.role, it.is_code) == (exercise.name, "answer", is_code) for it in last
        )
        if piece.is_answer and not (is_prompted or is_there or piece.versions.student.strip()):
            id = self._solution[-1].id
            if is_code:
                self._student.append(Cell.of("code", "...", id, exercise.name, "answer"))
            elif exercise.written:
                self._student.append(answer_cell(exercise, id))

    def _answers(
        self, question: Question, own: list[ast.stmt], checks: list[TranslatedCheck]
    ) -> tuple[str, ...]:
        """Of the names that its tests use: those it sets, or changes, or earlier solutions set."""
        reads = set[str]().union(*(check.reads for check in checks)) & self._translator.defined
        bound = {name for node in own for name in bound_by(node)}
        touched = {n.id for node in own for n in ast.walk(node) if isinstance(n, ast.Name)}
        found = reads & bound or reads & touched or reads & self._solved
        if question.name in bound:
            found = found | {question.name}
        if not found and self._source.settings.get("imported_from"):
            found = reads or bound
        if not (found or self._in_ipython):
            problem = f"the tests of `{question.name}` use nothing that a solution sets"
            remedy = "Mark the solution, or list the names to be checked under `answers`."
            raise self._source.error(question.number, problem, remedy)
        return tuple(sorted(found, key=lambda name: (name != question.name, name)))

    def _all_settings(self) -> dict[str, Any]:
        name, own = self._assignment.name, self._source.settings
        settings = {"format": 2, "title": name} | own
        if isinstance(limits := own.get("limits", {}), dict):
            settings["limits"] = {"seconds": NOTEBOOK_SECONDS} | limits
        settings |= {"in_ipython": True} if self._in_ipython else {}
        given = [name for name in dict.fromkeys(self._given) if name not in self._solved]
        settings |= {"given": given} if given else {}
        settings |= {"source": self._course.source_fingerprint(name), "exercises": self._settings}
        return settings

    def _converted(self, settings: dict[str, Any], shape: type[Any], number: int) -> Any:
        try:
            return msgspec.convert(settings, shape, strict=False)
        except msgspec.ValidationError as error:
            remedy = "The settings are those of assignment.yaml."
            raise self._source.error(number, str(error).replace("$.", ""), remedy) from None

    def _module(self, cells: list[Cell], originals: list[Cell]) -> str:
        """That of an authored notebook can be imported without IPython, as its mistakes need."""
        name = self._assignment.filename
        module = module_of(name, cells, name, self._config, originals)
        if module.written:
            problem = f"it writes `{min(module.written)}` with %%writefile"
            raise UserError(problem, "Put that file in given/ instead.", self._source.file)
        header, _, code = module.source.decode().partition("\n")
        if self._in_ipython:
            return f"{header}\n{_NOTICE}{_NOT_FOR_LINTERS}{code.rstrip()}\n"
        code = re.sub(r"(?m)^get_ipython\(\)\..*", r"# \g<0>", code)
        display = "display = print\n" * bool(re.search(r"(?<![\w.])display\(", code))
        return f"{header}\n{_NOTICE}{_NOT_FOR_LINTERS}{display}{code.rstrip()}\n"

    def _imports_shown(self, checks: list[TranslatedCheck]) -> set[str]:
        """Each name that students' cells or these tests import, as a statement of its own."""
        texts = [*(cell.source for cell in self._student), *(check.test.code for check in checks)]
        nodes = imports_in("\n".join(texts).replace(">>> ", ""))
        return {ast.unparse(copy_with(node, names=[name])) for node in nodes for name in node.names}

    def _check_file(self, *, is_hidden: bool) -> str:
        """The grade comes from every test that has weight, public or hidden."""
        checks = [
            check
            for check in self.checks
            if (check.test.weight if is_hidden else not check.test.is_hidden)
        ]
        imports = [line for check in checks for line in check.imports]
        if self._in_ipython and not is_hidden:  # an import may itself be the answer
            shown = self._imports_shown(checks)
            imports = [line for line in imports if line in shown]
        imports.insert(0, "import pytest")
        for helper in ("agree_on", "scores", "shows"):
            if any(f"_{helper}(" in check.code for check in checks):
                imports.append(f"from grader.kit import {helper} as _{helper}")
        setup = [each.code for each in self._source.setup if is_hidden or not each.is_hidden]
        if self._in_ipython:
            # A module that only the notebook has must cost no test but those that use it.
            imports = [f"try: {line}\nexcept ImportError: pass" for line in imports]
        head = _NOTICE + _NOT_FOR_LINTERS + "\n".join(dict.fromkeys(imports))
        parts = [head, *setup, *(check.code for check in checks)]
        if self._in_ipython:
            tests = [NotebookTest("", "", "cell", code) for code in setup]
            tests += [test for check, test in self._as_written if check in checks]
            parts.append(listing_of(tests))
        return "\n\n\n".join(parts) + "\n"

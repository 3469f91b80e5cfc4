"""Read a notebook whose tests are plain assertions, or functions in a module beside it."""

import ast
import re
from pathlib import Path

from msgspec.structs import replace

from grader.authoring.notebooks.foreign import Foreign, ForeignCell, ForeignQuestion, ForeignTest
from grader.authoring.notebooks.from_nbgrader import with_plain_markers
from grader.authoring.notebooks.naming import unused_name
from grader.authoring.notebooks.plain_tests import (
    NAMED_AS_A_TEST,
    KnownFunctions,
    questions_of_test_files,
)
from grader.authoring.notebooks.starter import (
    CellPair,
    paired_with_itself,
    paired_with_starter,
    statements_in,
    withhold_code,
)
from grader.source.statements import bound_by

_MARKER = re.compile(r"#+ *(?:(?:BEGIN|END) +)?SOLUTION\b")
_HIDDEN_REGION = re.compile(
    r"(?ms)^[^\n]*BEGIN HIDDEN TESTS[^\n]*\n(.*?)^[^\n]*END HIDDEN TESTS.*?$"
)
_HIDDEN_CELL = re.compile(r"\s*#+ *HIDDEN(?: TESTS?)?[ #]*\n", re.IGNORECASE)
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def read_assertions(file: Path, starter: Path | None = None) -> Foreign:
    """Read any solved notebook. Each cell that tests something is a question, worth a point."""
    if starter:
        return _Reader(file, knows_answers=True).read(paired_with_starter(file, starter))
    pairs = paired_with_itself(file)
    for pair in pairs:
        for cell in filter(None, (pair.solved, pair.given)):
            cell.source = with_plain_markers(cell.source)
    marked = _Reader(file, knows_answers=True).read(pairs)
    if marked.has_marked_answers:
        return marked
    pairs = paired_with_itself(file)
    withhold_code(pairs)
    unmarked = _Reader(file, knows_answers=False).read(pairs)
    unmarked.settings["needs_starter"] = True
    # Among several notebooks, one that has no tests is reading matter.
    return unmarked if unmarked.questions else marked


class _Reader:
    def __init__(self, file: Path, *, knows_answers: bool) -> None:
        self._foreign = Foreign(file, {"imported_from": "notebook"}, submission=[file])
        self._knows_answers = knows_answers
        self._functions = KnownFunctions(file.parent)
        # The cells since the last test.
        self._above: list[ForeignCell] = []
        self._answers: list[ForeignCell] = []

    def read(self, pairs: list[CellPair]) -> Foreign:
        foreign = self._foreign
        for pair in pairs:
            tests = self._take_tests(pair) if pair.cell.is_code else []
            self._above += pair.foreign_cells()
            if tests:
                self._add(pair, tests)
        if not foreign.questions and (questions := questions_of_test_files(foreign)):
            questions[0].cells, self._above = self._above, []
            foreign.parts += questions
        foreign.parts += self._above
        foreign.problems += [f"{name} is not valid Python" for name in self._functions.broken]
        return foreign

    def _add(self, pair: CellPair, tests: list[ForeignTest]) -> None:
        """Add a question, which is named after what it tests."""
        self._answers += [added for added in self._above if added.cell.is_code and added.is_answer]
        taken = [question.name for question in self._foreign.questions]
        name = unused_name(_name_of(self._answers, tests[-1]) or f"q{len(taken) + 1}", set(taken))
        self._foreign.parts.append(ForeignQuestion(pair.origin, name, 1, self._above, tests))
        self._above = []

    def _take_tests(self, pair: CellPair) -> list[ForeignTest]:
        """Cut what a cell tests out of both of its versions, and return that as tests."""
        code = pair.cell.source
        statements = statements_in(code) or []
        self._functions.note(statements)
        if not any(map(self._functions.is_test, statements)):
            self._note_unread_verdicts(pair, statements)
            return []
        answer, test = self._split(pair, statements)
        if not self._follows_an_answer(pair, answer):
            return []  # it checks only what is given, such as a library's version
        if pair.solved:
            pair.solved = replace(pair.solved, source=answer)
        shown = ""
        if pair.given:
            given, shown = self._split_given(pair.given.source, code, answer, test)
            pair.given = replace(pair.given, source=given)
        elif not self._knows_answers:
            shown = test
        if _HIDDEN_CELL.match(shown):
            shown = ""
        whole, shown = _HIDDEN_REGION.sub(r"\1", test), _HIDDEN_REGION.sub("", shown)
        # The value that such a cell ends in is only shown, and is no part of the test.
        if whole.split() == shown.split():
            return [ForeignTest(pair.origin, f"{whole.rstrip()}\npass", 1, False)]
        self._foreign.submission = []
        tests = [ForeignTest(pair.origin, f"{whole.rstrip()}\npass", 1, True)]
        if any(map(self._functions.is_test, statements_in(shown) or [])):
            tests.insert(0, ForeignTest(pair.origin, f"{shown.rstrip()}\npass", 0, False))
        return tests

    def _follows_an_answer(self, pair: CellPair, answer: str) -> bool:
        above = (added.cell for added in (*self._answers, *self._above) if added.is_answer)
        codes = [answer, *(cell.source for cell in above if cell.is_code)]
        if self._knows_answers:
            return any(code.strip() for code in codes)
        statements = (node for code in codes for node in statements_in(code) or [])
        others = (node for node in statements if not isinstance(node, ast.Import | ast.ImportFrom))
        return not all(map(self._functions.is_test, others))

    def _split(self, pair: CellPair, statements: list[ast.stmt]) -> tuple[str, str]:
        """A cell's answer and its test. An assertion within the answer is moved to the test."""
        lines = pair.cell.source.split("\n")
        is_test = self._functions.is_test
        last_own = max(self._own_lines(pair, statements), default=0)
        tests_within = [
            node for node in statements if is_test(node) and (node.end_lineno or 0) < last_own
        ]
        moved = {
            number for node in tests_within for number in range(node.lineno, _end_of(node) + 1)
        }
        answer, test = list[str](), list[str]()
        for number, line in enumerate(lines, 1):
            (test if number > last_own or number in moved else answer).append(line)
        return "\n".join(answer).rstrip(), "\n".join(test).strip("\n")

    def _own_lines(self, pair: CellPair, statements: list[ast.stmt]) -> list[int]:
        """The lines on which a part of a cell that students write ends."""
        others = [node for node in statements if not self._functions.is_test(node)]
        if pair.is_same:  # only markers can say that students write any of it
            lines = enumerate(pair.cell.source.split("\n"), 1)
            marked = [number for number, line in lines if _MARKER.search(line)]
            holders = [node for node in statements if any(_holds(node, line) for line in marked)]
            return [*marked, *map(_end_of, holders)]
        if pair.solved and pair.given:
            given = {line.strip() for line in pair.given.source.split("\n")}
            lines = enumerate(pair.solved.source.split("\n"), 1)
            new = [number for number, line in lines if line.strip() not in {*given, ""}]
            return [_end_of(node) for node in others if any(_holds(node, line) for line in new)]
        if not pair.solved:
            return []
        # What stands above the first assertion may be an answer, so the student's own is run.
        first = min(node.lineno for node in statements if node not in others)
        if self._knows_answers:  # the starter lacks this cell, so it is a hidden test or an answer
            definitions = (node for node in others if isinstance(node, _Definition))
            others = [node for node in definitions if not NAMED_AS_A_TEST.search(node.name)]
        return [
            _end_of(node) for node in others if node.lineno < first or isinstance(node, _Definition)
        ]

    def _split_given(self, given: str, code: str, answer: str, test: str) -> tuple[str, str]:
        """What students start from in a cell, and what they see of its test."""
        if given == code:
            return answer, test
        if not answer.strip():
            return "", given
        lines = given.rstrip().split("\n")
        of_test = {"", *(line.strip() for line in test.split("\n"))}
        end = len(lines)
        while end and lines[end - 1].strip() in of_test:
            end -= 1
        return "\n".join(lines[:end]), "\n".join(lines[end:])

    def _note_unread_verdicts(self, pair: CellPair, statements: list[ast.stmt]) -> None:
        for name in self._functions.called_without_assertions(statements):
            self._foreign.losses.append(
                f"{pair.origin}: `{name}` asserts nothing, so it can fail nobody and earns no"
                " points. To grade by it, make it raise an AssertionError where it finds a fault."
            )


def _end_of(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


def _holds(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= _end_of(node)


def _name_of(cells: list[ForeignCell], test: ForeignTest) -> str | None:
    """The latest function that these cells define and a test uses, or else the latest variable."""
    used = set(re.findall(r"\w+", test.code))
    for added in reversed(cells):
        statements = statements_in(added.cell.source) or []
        statements.sort(key=lambda node: isinstance(node, _Definition))
        own = (node for node in statements if not isinstance(node, ast.Import | ast.ImportFrom))
        if names := [name for node in own for name in bound_by(node) if name in used]:
            return names[-1]
    return None

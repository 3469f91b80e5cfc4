"""Watch a run of the student's code or of the solution, each in a confined process of its own."""

import ast
import re
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import msgspec
from msgspec import structs

from grader.diagnosis.values.question import Module, Question
from grader.grading.check_file import CheckFile
from grader.model.course import Assignment
from grader.protocol import codec
from grader.protocol.messages import Call
from grader.protocol.services import TRY, WATCH
from grader.protocol.watched import Trial, Tried, Watch, Watched
from grader.sandbox.process import Launcher
from grader.sandbox.session import Budget, Code, Session
from grader.source.dependencies import Definition, read_by
from grader.source.notebook_text import CodeCell, parts_of, without_blank_lines
from grader.source.statements import bound_by

_Answer = TypeVar("_Answer")
_MAX_REPORT_MB = 64


class WatchedRun:
    """One run of a module, after which other versions of its questions can be tried.

    `watch` comes first, while the process holds nothing of the solution's or the tests', so the
    values that it returns may be shown. Of a trial, only whether it came out right is ever used.
    """

    def __init__(self, launcher: Launcher, assignment: Assignment, code: Code) -> None:
        config = assignment.config
        # The copies that are kept need room of their own.
        limits = structs.replace(
            config.limits,
            memory_mb=2 * config.limits.memory_mb,
            answer_mb=max(config.limits.answer_mb, _MAX_REPORT_MB),
        )
        unloaded = replace(code, modules=[], avoid=dict(code.avoid))
        self._session = Session(launcher, structs.replace(config, limits=limits), unloaded)
        self._limits = limits

    def watch(self, watches: list[Watch]) -> dict[str, Watched]:
        """Run the module, and return what these questions did. Nothing, if it does not end."""
        seconds = 6 * self._limits.seconds  # twice what loading may take
        return self._ask(WATCH, watches, Budget(seconds, seconds), dict[str, Watched]) or {}

    def run(self, trial: Trial, budget: Budget) -> Tried:
        """Run a trial. Once one has ended the process, the rest give nothing."""
        return (self._ask(TRY, trial, budget, Tried) if self._session.link else None) or Tried()

    def close(self) -> None:
        """End the process."""
        self._session.close()

    def _ask(
        self, service: str, request: object, budget: Budget, kind: type[_Answer]
    ) -> _Answer | None:
        [reply] = self._session.ask([Call.of(service, msgspec.msgpack.encode(request))], budget)
        if reply.failure:
            return None
        data = codec.decode(reply.value, limit=self._limits.answer_mb << 20)
        return msgspec.msgpack.decode(data, type=kind)


class Solution:
    """The solution's statements and values. It is run once, when a first student needs that."""

    def __init__(
        self, launcher: Launcher, assignment: Assignment, code: Code, checks: CheckFile
    ) -> None:
        self._launcher, self._assignment, self._code = launcher, assignment, code
        self.checks = checks

    @cached_property
    def module(self) -> Module:
        """Its main module."""
        return self.module_of(self._code)

    def module_of(self, code: Code) -> Module:
        """Return anybody's main module, without the given cells that fail on purpose.

        Those fail in the solution too, or the import has left them out of it.
        """
        stub = self._assignment.stub
        given = _cells(stub.read_text("utf-8-sig")) if stub.exists() else {}
        left_out = given.keys() - _cells(self._code.sources[code.main]).keys()
        meant_to_fail = left_out | _failing_cells(self._code).keys()
        cells = (cell for text, cell in _failing_cells(code).items() if text in meant_to_fail)
        ignored = {line for cell in cells for line in cell.lines}
        return Module(code.sources[code.main], f"{code.main}.py", self._assignment.config, ignored)

    @cached_property
    def questions(self) -> dict[str, Question]:
        """The questions that a variable answers, or an imported notebook's function, by name."""
        assignment, found = self._assignment, {}
        if assignment.rules.has_plain_run:
            return {}
        setting = (node for node in self.module.numbers if not isinstance(node, Definition))
        variables = {name for node in setting for name in bound_by(node)}
        for name in assignment.checked:
            answers = assignment.exercises[name].definitions
            if assignment.rules.has_notebook_run or variables.intersection(answers):
                question = Question.find(name, self.module, answers)
                # What sets no answer may write a file, say, which a test can still judge.
                whole = Question.find(name, self.module, answers, is_whole=True)
                found[name] = question if question.needed else whole
        return {name: question for name, question in found.items() if question.needed}

    @cached_property
    def watched(self) -> dict[str, Watched]:
        """What each of those questions does."""
        watches = []
        for question in self.questions.values():
            # A student's answer may start from any name that the question reads.
            read = set[str]().union(*map(read_by, question.statements))
            watches.append(structs.replace(question.watch(), inputs=sorted(read)))
        with closing(WatchedRun(self._launcher, self._assignment, self._code)) as run:
            return run.watch(watches)

    @cached_property
    def words_of_checks(self) -> dict[str, set[str]]:
        """The words in each hidden check, by its name. The answers that it reads are among them."""
        checks = (node for tree in self.checks.trees for node in tree.body)
        return {
            check.name: set(re.findall(r"\w+", "\n".join(map(ast.unparse, check.body))))
            for check in checks
            if isinstance(check, ast.FunctionDef)
        }

    @cached_property
    def handed_out(self) -> str:
        """The text that students are given to work from."""
        files = (self._assignment.notebook, self._assignment.statement, self._assignment.stub)
        return "\n".join(file.read_text("utf-8", "replace") for file in files if file.exists())


def _cells(source: str) -> dict[str, CodeCell]:
    """Return a module's cells, by their code."""
    cells = (part for part in parts_of(source) if isinstance(part, CodeCell))
    return {without_blank_lines(cell.code): cell for cell in cells}


def _failing_cells(code: Code) -> dict[str, CodeCell]:
    """Return those of the main module's cells in which a statement was skipped."""
    lines = {found.line for found in code.skipped or () if found.file == f"{code.main}.py"}
    cells = _cells(code.sources[code.main]).items()
    return {text: cell for text, cell in cells if not lines.isdisjoint(cell.lines)}

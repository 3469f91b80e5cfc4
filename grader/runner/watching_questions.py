"""Note the values on the way to a question's answers, and try other versions of its statements."""

import ast
import copy
import random
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from types import FunctionType, ModuleType
from typing import Any

from grader.protocol.comparable import MAX_CELLS, Comparable, Fingerprint, comparable, fingerprint
from grader.protocol.messages import NotebookTest
from grader.protocol.optional_numpy import np
from grader.protocol.watched import Position, Trial, Tried, Watch, Watched
from grader.repair.student_side.trials import TooSlow, time_limit
from grader.source.edits import NUMPY
from grader.source.statements import Statement, compile_statement

Namespace = dict[str, Any]

# Only an answer is read in full. There are many steps, and many trials.
_FEWER_CELLS = 20_000
_MAX_STEPS = 80
_NOTE = "__statgrade_step__"
# A generator of the code's own leaves no trace in the global ones.
_OWN_GENERATOR = re.compile(r"(rng|random\w*|generator)\.|\.(sample|shuffle)$")


@dataclass(frozen=True)
class _Saved:
    """The module's names, and the state of the global generators, just before a statement."""

    names: Namespace
    generators: tuple[Any, Any]


class QuestionWatcher:
    """A record of some questions during one run of a module."""

    def __init__(self, watches: Iterable[Watch] = ()) -> None:
        self._watches = list(watches)
        self.watched = {watch.question: Watched() for watch in self._watches}
        self._saved: dict[str, _Saved] = {}

    @contextmanager
    def around(
        self, number: int, statement: Statement, file: str, names: Namespace
    ) -> Iterator[Statement]:
        """Watch the module's statement of this number. Give the version of it that is to run."""
        for watch in self._watches:
            if number == watch.first:
                self.watched[watch.question].inputs = _read(names, watch.inputs, _FEWER_CELLS)
            if number == watch.resume:
                at_risk = set(watch.inputs).union(*watch.statements.values())
                self._saved[watch.question] = _Saved(_copied(names, at_risk), _generators())
        if watches := [watch for watch in self._watches if number in watch.statements]:
            steps: dict[Position, Comparable] = {}
            before = _generators()
            yield _noting_steps(statement, file, names, steps)
            names.pop(_NOTE, None)
            # A statement such as `table.sample(5)` only shows what it draws.
            gives_a_value = any(value.kind != "none" for value in list(steps.values())[-1:])
            only_shows = isinstance(statement.node, ast.Expr) and gives_a_value
            has_drawn = not only_shows and _has_drawn(statement, before)
            for watch in watches:
                watched = self.watched[watch.question]
                watched.steps = [*watched.steps, *steps.items()][-_MAX_STEPS:]
                if has_drawn:
                    watched.drawn += _fingerprints(names, watch.statements[number]).values()
        else:
            yield statement
        for watch in self._watches:
            if number == watch.last:
                self.watched[watch.question].answers = _read(names, watch.answers, MAX_CELLS)
                self.watched[watch.question].fingerprints = _fingerprints(names, watch.answers)

    def run(self, trial: Trial, names: Namespace) -> Tried:
        """Put `names` back as they were where a question resumes, and run a trial's code there."""
        saved = self._saved[trial.question]
        names.clear()
        names.update(_copied(saved.names, {*re.findall(r"\w+", trial.code), *trial.answers}))
        names[NUMPY] = np
        random.setstate(saved.generators[0])
        np.random.set_state(saved.generators[1])
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        try:
            with time_limit(trial.seconds):
                exec(compile(trial.code, "<trial>", "exec", dont_inherit=True), names)
                answers = _fingerprints(names, trial.answers)  # a test may change them
                return Tried(answers, bool(trial.tests) and all(map(_passes, trial.tests)))
        except (Exception, SystemExit, TooSlow):  # as most versions do, being wrong
            return Tried()


def _passes(test: NotebookTest) -> bool:
    from grader.runner.shell_cells import passes  # only an imported notebook has tests, and IPython

    return passes(test)


def _generators() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()


def _has_drawn(statement: Statement, before: tuple[Any, Any]) -> bool:
    """Tell whether a statement that has just run may have used random numbers."""
    python, numpy = _generators()
    if python != before[0] or not all(map(np.array_equal, numpy, before[1])):
        return True
    calls = (node for node in ast.walk(statement.node or ast.Pass()) if isinstance(node, ast.Call))
    return any(_OWN_GENERATOR.search(ast.unparse(call.func)) for call in calls)


def _copied(names: Namespace, at_risk: set[str]) -> Namespace:
    """Return a namespace in which these names have copies of their values."""
    copies, memo = dict(names), dict[int, Any]()
    for name in sorted(at_risk & names.keys()):
        if not isinstance(names[name], ModuleType | FunctionType | type):
            try:
                copies[name] = copy.deepcopy(names[name], memo)
            except Exception:  # a generator or an open file, say, is used as it is left
                memo = {}
    return copies


def _as_data(value: object, max_cells: int) -> Comparable:
    try:
        return comparable(value, max_cells)
    except Exception:  # an object may refuse to be read, and must not stop the code for that
        return Comparable("object", type(value).__name__)


def _read(names: Namespace, wanted: Iterable[str], max_cells: int) -> dict[str, Comparable]:
    return {name: _as_data(names[name], max_cells) for name in wanted if name in names}


def _fingerprints(names: Namespace, wanted: Iterable[str]) -> dict[str, Fingerprint]:
    values = _read(names, wanted, _FEWER_CELLS)
    return {name: fingerprint(value) for name, value in values.items() if value.is_data}


def _noting_steps(
    statement: Statement, file: str, names: Namespace, steps: dict[Position, Comparable]
) -> Statement:
    """Return a statement that puts the value of each of its expressions in `steps` as it runs."""
    if not (statement.code and isinstance(statement.node, ast.Assign | ast.AugAssign | ast.Expr)):
        return statement

    def note(position: Position, value: object) -> object:
        if len(steps) < _MAX_STEPS:
            steps[position] = _as_data(value, _FEWER_CELLS)
        return value

    names[_NOTE] = note
    noting = copy.deepcopy(statement.node)
    ast.fix_missing_locations(_NoteSteps().visit(noting))
    return replace(statement, code=compile_statement(noting, file, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT))


class _NoteSteps(ast.NodeTransformer):
    """Passes each step's value through the function that notes it."""

    _STEPS = ast.Call | ast.Subscript | ast.Attribute | ast.BinOp | ast.Compare | ast.UnaryOp
    # What is inside these runs many times, or later.
    _CLOSED = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

    def __init__(self) -> None:
        self._called: set[ast.expr] = set()

    def visit(self, node: ast.AST) -> ast.AST:
        """Return a node with its steps noted."""
        if isinstance(node, self._CLOSED | ast.JoinedStr):
            return node
        if isinstance(node, ast.Call):
            self._called.add(node.func)
        self.generic_visit(node)
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if not isinstance(node, self._STEPS | ast.Name) or is_stored or node in self._called:
            return node
        position: Any = node.lineno, node.col_offset, node.end_lineno, node.end_col_offset
        call = ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(position), node], [])
        return ast.copy_location(call, node)

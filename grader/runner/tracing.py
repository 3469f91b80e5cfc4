"""Trace one call line by line, to find where it first goes wrong."""

import ast
import math
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from grader.protocol import calling, codec
from grader.protocol.messages import Call, Origin, Traced, clip
from grader.protocol.optional_numpy import HAS_NUMPY, np
from grader.runner.origins import origin_in
from grader.runner.program import Program

_MAX_LINES = 20_000
# A loop that has turned fewer times is not blamed for a call that does not end.
_MIN_TURNS = 100
_MAX_VALUES = 60
_MAX_VALUE_SIZE = 400
_NOT_FINITE = ("divide", "over", "invalid")


class _Endless(BaseException):
    """The call has run too many lines. Not an Exception, so that few handlers catch it."""


@dataclass
class _Activation:
    """One running call of one of the program's functions."""

    line: int = 0
    # The variables' values when that line began, and where each last got a new one.
    values: dict[str, Any] = field(default_factory=dict)
    assigned: dict[str, int] = field(default_factory=dict)
    # Where the NaN or infinity in each variable came from.
    origins: dict[str, Origin] = field(default_factory=dict)
    # A NaN or infinity that arose on the present line, by arithmetic or in a function it called.
    arisen: Origin | None = None
    # How often each loop has turned, by its line.
    turns: Counter[int] = field(default_factory=Counter)


class Tracer:
    """A tracer of one call, which finds the origin of a NaN, endless loop or missing `return`."""

    def __init__(self, program: Program, sources: dict[str, str]) -> None:
        self._sources = sources
        self._raised: Origin | None = None
        self._files = program.files
        self._stack: list[tuple[str, _Activation]] = []
        self._lines_run = 0
        self._not_finite: Origin | None = None
        self._endless: Origin | None = None
        self._no_return: Origin | None = None
        self._values: list[tuple[str, int, bytes]] = []
        # The innermost statement on each line of each file.
        self._statements = {
            (f"{module}.py", line): node
            for module, tree in map(program.definition, program.definitions)
            for node in ast.walk(tree)
            if isinstance(node, ast.stmt)
            for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
        }

    def trace(self, function: Callable[..., Any], call: Call) -> Traced:
        """Make the call under a trace function, and return what was seen."""

        def watched(*args: object, **kwargs: object) -> None:
            sys.settrace(self._enter)
            try:
                function(*args, **kwargs)
            except Exception as error:
                self._raised = self._where_raised(error)
            finally:
                sys.settrace(None)

        with self._hearing_numpy() if HAS_NUMPY else nullcontext():
            calling.answer(watched, call)
        values = self._values[-_MAX_VALUES:]
        return Traced(self._not_finite, self._endless, self._no_return, values, raised=self._raised)

    def _hearing_numpy(self) -> np.errstate:
        """Return a context in which NumPy reports each result that is not finite."""
        # What the student has told NumPy to raise must still raise.
        now = dict(np.geterr())
        modes: dict[str, Any] = {kind: "call" for kind in _NOT_FINITE if now[kind] != "raise"}
        return np.errstate(call=self._arithmetic_failed, **modes)

    def _where_raised(self, error: Exception) -> Origin | None:
        """Return the innermost expression of the student's that an exception passed through."""
        innermost, entry = None, error.__traceback__
        while entry:
            innermost = entry if entry.tb_frame.f_code.co_filename in self._files else innermost
            entry = entry.tb_next
        return innermost and origin_in(innermost.tb_frame, innermost.tb_lasti, self._sources)

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if code.co_filename not in self._files or code.co_name.startswith("<"):
            return None
        self._stack.append((code.co_filename, _Activation(values=dict(frame.f_locals))))
        return self._step

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        file, active = self._stack[-1]
        statement = self._statements.get((file, active.line))
        following = self._statements.get((file, frame.f_lineno))
        if event == "line" and statement is following and not _is_loop(statement):
            return self._step  # still within a statement of several lines
        if self._lines_run < _MAX_LINES // 10:
            self._note_values(frame, file, active, statement)
        if event == "return":
            self._leave(file, active, statement, argument)
        elif event == "line":
            active.line, active.arisen = following.lineno if following else frame.f_lineno, None
            self._count_turn(active, following)
        return self._step

    def _count_turn(self, active: _Activation, statement: ast.stmt | None) -> None:
        """Count a line and any turn of a loop. At the limit, stop and blame the busiest loop."""
        if statement and _is_loop(statement):
            active.turns[active.line] += 1
            for inner in range(active.line + 1, (statement.end_lineno or 0) + 1):
                active.turns.pop(inner, None)
        self._lines_run += 1
        if self._lines_run > _MAX_LINES:
            loops = (
                (turns, file, line)
                for file, caller in self._stack
                for line, turns in caller.turns.items()
                if caller.line <= (self._statements[file, line].end_lineno or 0)
            )
            turns, file, line = max(loops, default=(0, "", 0))
            self._endless = Origin(file, line) if turns >= _MIN_TURNS else None
            raise _Endless

    def _note_values(
        self, frame: FrameType, file: str, active: _Activation, statement: ast.stmt | None
    ) -> None:
        """Record which variables the statement just run has set, and which are not finite."""
        now = dict(frame.f_locals)
        targets = getattr(statement, "targets", [getattr(statement, "target", None)])
        written = {name for target in targets for name in _names(target)}
        for name, value in now.items():
            if name in written or value is not active.values.get(name):
                active.assigned[name] = active.line
            if _is_finite(value):
                active.origins.pop(name, None)
            elif statement and (name in written or name not in active.origins):
                active.origins[name] = self._origin(file, active, statement)
        active.values = now

    def _origin(self, file: str, active: _Activation, statement: ast.stmt) -> Origin:
        """Return where the NaN or infinity that a statement gave came from.

        Arithmetic that went wrong earlier is blamed first, and an uninitialised array last.
        """
        value, target = getattr(statement, "value", None), getattr(statement, "target", None)
        read = _names(value) + _names(target)
        inherited = [active.origins[name] for name in read if name in active.origins]
        found = sorted(
            filter(None, [*inherited, active.arisen]), key=lambda origin: origin.cause == "empty"
        )
        is_allocation = not {"empty", "empty_like"}.isdisjoint(
            getattr(node, "attr", "") for node in ast.walk(statement)
        )
        return found[0] if found else Origin(file, active.line, "empty" if is_allocation else "")

    def _leave(
        self, file: str, active: _Activation, statement: ast.stmt | None, result: Any
    ) -> None:
        """Handle a return: pass any NaN's origin to the caller, or record the final findings."""
        self._stack.pop()
        origin = None
        if statement and not _is_finite(result):
            origin = self._origin(file, active, statement)
        if self._stack:
            self._stack[-1][1].arisen = self._stack[-1][1].arisen or origin
            return
        self._not_finite = origin
        if result is None:
            cause = "return" if isinstance(statement, ast.Return) else ""
            self._no_return = Origin(file, active.line, cause)
        for name, line in active.assigned.items():
            if (numbers := _numbers(active.values.get(name))) is not None:
                self._values.append((clip(name), line, codec.encode(numbers)))

    def _arithmetic_failed(self, cause: str, flag: int) -> None:
        if not self._stack or self._stack[-1][1].arisen:
            return
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        frame = next(frame for frame in frames if frame.f_code.co_filename in self._files)
        self._stack[-1][1].arisen = origin_in(frame, frame.f_lasti, self._sources, cause)


def _is_loop(statement: ast.stmt | None) -> bool:
    return isinstance(statement, ast.For | ast.While)


def _names(node: ast.AST | None) -> list[str]:
    return [inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)] if node else []


def _numbers(value: Any) -> np.ndarray | None:
    """Return a small value that is all floats as an array, and None for anything else."""
    if not (HAS_NUMPY and isinstance(value, float | list | np.ndarray | np.floating)):
        return None
    try:
        array = np.asarray(value)
    except ValueError:  # a ragged list
        return None
    return array if array.dtype.kind == "f" and 0 < array.size <= _MAX_VALUE_SIZE else None


def _is_finite(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(_is_finite(item) for item in value[:_MAX_VALUE_SIZE] if item is not value)
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return bool(np.isfinite(value).all())
    return not isinstance(value, float | np.floating) or math.isfinite(value)

"""The student process's end of a live connection: it does what a check asks, step by step."""

import io
import logging
import os
import pickle
import pkgutil
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

from grader.protocol import codec
from grader.protocol.calling import describe, invoke
from grader.protocol.endpoint import Endpoint, TooManyHandles
from grader.protocol.figures.watching import FIGURE_OPERATORS
from grader.protocol.folders import Folder
from grader.protocol.messages import (
    ALL_MODULES,
    NO_OUTPUT,
    Ambient,
    Failure,
    Operation,
    Outcome,
    Output,
    Transfer,
)
from grader.protocol.operators import OPERATORS
from grader.protocol.optional_numpy import np
from grader.runner.borrowed import attribute_of
from grader.runner.capture import Capture
from grader.runner.line import Line
from grader.runner.program import Program
from grader.runner.resources import times_blocked

_SET_STATE: dict[str, Callable[[Any], None]] = {
    "random": random.setstate,
    "numpy.random": np.random.set_state,
}


class LiveEndpoint(Endpoint):
    """The student's end of a live connection.

    It applies a check's operations to the student's objects, and uses what the check passed in.
    """

    holds_student_code = True

    def __init__(
        self, line: Line, capture: Capture, program: Program, scratch: Folder, limit: int
    ) -> None:
        self._line = line
        self._capture = capture
        self._program = program
        self._limit = limit
        self._scope = (0, 0)
        self._scratch = scratch
        # (namespace's owner, attribute, value) of each patch, which `_swap` exchanges.
        self._patches: list[tuple[Any, str, Any]] = []
        self._seconds_in_callbacks = 0.0
        self._was_refused = False
        self._operators: dict[str, Callable[..., Any]] = {
            **OPERATORS,
            **FIGURE_OPERATORS,
            "import": program.importer.own,
            "script": program.run_script,
        }
        super().__init__(1, program.folder)

    def new_scope(self) -> None:
        """Start a new scope, forgetting the check's copied objects and closing all figures."""
        super().new_scope()
        self._copies: dict[tuple[int, bytes], Any] = {}
        if pyplot := sys.modules.get("matplotlib.pyplot"):  # or a check would see an earlier one's
            pyplot.close("all")

    def serve(self, operation: Operation, replacing: Callable[[], Any]) -> None:
        """Answer one of a check's own operations. `replacing` makes the context to do it in."""
        if operation.scope != self._scope:
            self._scope = operation.scope
            self.new_scope()
        self._scratch.apply(operation.files)
        self._scratch.set_times(operation.file_times)
        self._seconds_in_callbacks, self._was_refused = 0, False
        blocked, wall, computing = times_blocked(), perf_counter(), process_time()
        try:
            with replacing():
                values = self.unpack(operation.transfer)[: len(operation.transfer.values)]
                blocked, wall, computing = times_blocked(), perf_counter(), process_time()
                with self._with_ambient(operation.ambient, values):
                    result, failure = self._apply(operation, values)
        except BaseException as error:  # an edit that does not compile, or a library that is closed
            result, failure = error, describe(error, self._program.files)
        # A wall clock also counts waiting for a busy processor, so it is only for code that sleeps.
        slept = times_blocked() > blocked and not self._seconds_in_callbacks
        seconds = perf_counter() - wall if slept else process_time() - computing
        with self._line.lock:
            transfer, failure = self._packed(result, failure)
            own = seconds - self._seconds_in_callbacks
            files = self._scratch.changes()
            self._line.send(
                Outcome(transfer, failure, self._output(), files, own, self._was_refused)
            )

    def note_refusal(self) -> None:
        """Have the present operation's outcome say that something could not cross."""
        self._was_refused = True

    def attribute(self, target: Any, name: str) -> Any:
        """Return an attribute of an object that the check passed in."""
        return attribute_of(self, target, name)

    def perform(self, operator: str, /, *args: Any, **kwargs: Any) -> Any:
        """Have the trusted side apply an operator to an object that the check passed in."""
        with self._line.lock, self._swapped():
            started, nested = process_time(), self._seconds_in_callbacks
            self._line.set_alarm(None)
            try:
                transfer = self.pack([*args, *kwargs.values()], self._limit)
            except codec.CodecError:
                self.note_refusal()
                raise
            self._line.send(Operation(operator, transfer, tuple(kwargs), self._output()))
            while isinstance(message := self._line.receive(), Operation):
                values = self.unpack(message.transfer)[: len(message.transfer.values)]
                with self._swapped():
                    result, failure = self._apply(message, values)
                self._line.send(Outcome(*self._packed(result, failure), self._output()))
            assert isinstance(message, Outcome)
            result = self.unpack(message.transfer)[0]
            self._line.set_alarm(message.seconds)
            self._seconds_in_callbacks = nested + process_time() - started
        if message.failure:
            raise result
        return result

    def _output(self) -> Output:
        if (output := self._capture.take()) is NO_OUTPUT:
            return output
        printed, errors = (
            text.replace(self.folder, codec.FOLDER) for text in (output.printed, output.errors)
        )
        return Output(printed, errors, output.warnings, output.logs, output.is_cut)

    def _apply(self, operation: Operation, values: list[Any]) -> tuple[Any, Failure | None]:
        try:
            return invoke(self._operators[operation.operator], values, operation.keywords), None
        except BaseException as error:
            return error, describe(error, self._program.files)

    def _packed(self, result: Any, failure: Failure | None) -> tuple[Transfer, Failure | None]:
        try:
            return self.pack([result], self._limit), failure
        except TooManyHandles:
            return Transfer(0, []), Failure("operations")
        except Exception:  # too large; or a hostile container, which can raise anything
            return Transfer(0, []), failure or Failure("size")

    def _find(self, tree: list[Any]) -> Any:
        match tree:
            case ["yours", str(name)]:
                module, _, function = name.partition(":")
                program = self._program
                found = (
                    program.everything if module == ALL_MODULES else program.importer.own(module)
                )
                return getattr(found, function) if function else found
            case ["named", "builtins", "NoneType"]:
                return type(None)
            case ["named", str(module), str(name)]:
                return pkgutil.resolve_name(f"{module}:{name}" if name else module)
        _, handle, data = tree
        if (handle, data) not in self._copies:
            self._copies[handle, data] = _Unpickler(data, self).load()
        return self._copies[handle, data]

    @contextmanager
    def _with_ambient(self, ambient: Ambient | None, values: list[Any]) -> Iterator[None]:
        """Make the check's changes here too. Their values are taken off the end of `values`."""
        if ambient is None:
            yield
            return
        for library, state in ambient.generators.items():
            _SET_STATE[library](codec.decode(state))
        levels = {name: logging.getLogger(name).level for name in ambient.log_levels}
        _set_log_levels(ambient.log_levels)
        for owner, name in reversed(ambient.patches):
            self._patches.append((pkgutil.resolve_name(owner), name, values.pop()))
        environment, directory = dict(os.environ), Path.cwd()
        for name, text in ambient.environment.items():
            os.environ.pop(name, None)
            os.environ.update(
                {} if text is None else {name: text.replace(codec.FOLDER, self.folder)}
            )
        os.chdir(Path(self.folder, ambient.directory))
        try:
            with self._swapped():
                yield
        finally:
            self._patches = []
            _set_log_levels(levels)
            os.chdir(directory)
            if ambient.environment:
                os.environ.clear()
                os.environ.update(environment)

    @contextmanager
    def _swapped(self) -> Iterator[None]:
        """Put the patches on if they are off, and off if on: they must not touch our own code."""
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def _swap(self) -> None:
        for number, (owner, name, value) in enumerate(self._patches):
            self._patches[number] = owner, name, vars(owner).get(name, getattr(owner, name, None))
            setattr(owner, name, value)
            if owner is sys.modules["builtins"]:
                self._program.builtins[name] = value


def _set_log_levels(levels: dict[str, int]) -> None:
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)


class _Unpickler(pickle.Unpickler):
    """A reader of a library object from the trusted side. Nothing is pickled the other way."""

    def __init__(self, data: bytes, endpoint: Endpoint) -> None:
        super().__init__(io.BytesIO(data))
        self._endpoint = endpoint

    def persistent_load(self, handle: bytes) -> Any:
        return self._endpoint.unpack_object(handle)

"""All that lies around a running check: its folder, streams, patches, clock and chance."""

import io
import logging
import os
import random
import sys
import tempfile
import warnings
from collections.abc import Collection, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from grader.grading.check_file import CheckFile
from grader.grading.isolated.clock import Clock
from grader.grading.isolated.guard import Audit
from grader.grading.isolated.patches import Patch, Patches
from grader.grading.isolated.work_folder import WorkFolder
from grader.protocol import codec
from grader.protocol.contents import exception_class
from grader.protocol.messages import NO_OUTPUT, Ambient, FileChanges, Output

CLOCKS = {"time", "timeit"}
_ENVIRONMENT = {"environ", "setenv", "delenv", "putenv"}
_LOGS = {"caplog", "assertLogs", "assertNoLogs", "logging"}


class CheckSurroundings:
    """Each part is looked after only for a file that mentions it, since each costs time."""

    def __init__(
        self,
        file: CheckFile,
        work: WorkFolder,
        elsewhere: Collection[str],
        own_patches: list[Patch],
        *,
        is_imported: bool,
        has_dates: bool,
    ) -> None:
        """`elsewhere` names the modules that live in the student's process."""
        self.work = work
        self.folder = str(work.path)
        self._words = file.words
        self._is_imported = is_imported
        self.clock = Clock()
        own = [(tempfile, "tempdir", self.folder), *own_patches]
        own += self.clock.patches(has_dates=has_dates) if file.words & CLOCKS else []
        self._patches = Patches(file, elsewhere, own)
        self._generators = _Generators() if "random" in file.words else None
        self.reset()

    def reset(self) -> None:
        """Start afresh, for another process."""
        self.work.reset()
        self._patches.forget()
        self._environment: dict[str, str | None] = {}

    @contextmanager
    def active(self, seed: int) -> Iterator[Audit]:
        """The context in which a check's code runs."""
        self._audit = Audit(
            self.folder,
            may_start_programs=not self._is_imported,
            is_on=lambda: self._patches.are_on,
        )
        if self._generators:
            self._generators.seed(seed)
        path = sys.path
        sys.path = [self.folder, *filter(None, path)]
        try:
            with (
                chdir(self.folder),
                redirect_stdout(io.StringIO()),
                redirect_stderr(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
                self._own_environment(),
                self._audit,
                self.lifted(),
            ):
                yield self._audit
        finally:
            sys.path = path

    @contextmanager
    def lifted(self) -> Iterator[None]:
        self._patches.toggle()
        try:
            yield
        finally:
            self._patches.toggle()

    def outgoing(self, arguments: list[bytes]) -> FileChanges:
        return self.work.outgoing(arguments)

    def ambient(self) -> tuple[Ambient | None, list[Any]]:
        patches, here = self._patches.of_the_check(), Path.cwd()
        ambient = Ambient(
            [(owner, name) for owner, name, _ in patches],
            {
                name: text and text.replace(self.folder, codec.FOLDER)
                for name, text in self._environment_changes().items()
            },
            here.relative_to(self.folder).as_posix() if self.work.path in here.parents else "",
            self._generators.changes() if self._generators else {},
            not self._words.isdisjoint(_LOGS),
        )
        return (None, []) if ambient == _UNCHANGED else (ambient, [value for *_, value in patches])

    def incoming(self, output: Output, files: FileChanges) -> None:
        if files:
            with self.lifted():
                self.work.incoming(files)
            self.received(" ".join(files))
        if output == NO_OUTPUT:
            return
        self.received(output.printed + output.errors)
        sys.stdout.write(output.printed.replace(codec.FOLDER, self.folder))
        sys.stderr.write(output.errors.replace(codec.FOLDER, self.folder))
        for name, level, message in output.logs:
            logging.getLogger(name if name != "root" else None).log(level, "%s", message)
        for module, name, message in output.warnings:
            category = exception_class(module, name) or UserWarning
            warnings.warn(message, category if issubclass(category, Warning) else UserWarning, 1)

    def received(self, text: str) -> None:
        self._audit.hear(text)

    def charge(self, seconds: float, waited: float) -> None:
        self.clock.charge(seconds, waited)

    @contextmanager
    def _own_environment(self) -> Iterator[None]:
        """A wider fixture's variables last from check to check, and the grader never has them."""
        self._grader_environment = dict(os.environ) if self._words & _ENVIRONMENT else None
        _set_variables(self._environment)
        try:
            yield
        finally:
            self._environment = self._environment_changes()
            before = self._grader_environment or {}
            _set_variables({name: before.get(name) for name in self._environment})

    def _environment_changes(self) -> dict[str, str | None]:
        if (before := self._grader_environment) is None:
            return {}
        names = sorted({*before, *os.environ} - {"PYTEST_CURRENT_TEST"})
        return {
            name: os.environ.get(name) for name in names if os.environ.get(name) != before.get(name)
        }


_UNCHANGED = Ambient()


class _Generators:
    """The global generators: the same for every student, and passed on when a check seeds them."""

    def seed(self, seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed % 2**32)
        self._states = self._read()

    def changes(self) -> dict[str, bytes]:
        changed = {
            name: state for name, state in self._read().items() if state != self._states[name]
        }
        if changed:
            # The same seed must show again when it is set again, yet the check's own draws must
            # not move. The Mersenne Twister has no more use for the low bits of its first word.
            version, (first, *rest), gauss = random.getstate()
            random.setstate((version, (first ^ 1, *rest), gauss))
            state: Any = np.random.get_state()
            state[1][0] ^= 1
            np.random.set_state(state)
            self._states = self._read()
        return changed

    def _read(self) -> dict[str, bytes]:
        states = {"random": random.getstate(), "numpy.random": np.random.get_state()}
        return {name: codec.encode(state) for name, state in states.items()}


def _set_variables(variables: dict[str, str | None]) -> None:
    for name, text in variables.items():
        if text is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = text

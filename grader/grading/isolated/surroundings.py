"""All that lies around a running check: its folder, streams, patches, clock and chance."""

import io
import logging
import sys
import tempfile
import warnings
from collections.abc import Collection, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from grader.grading.check_file import CheckFile
from grader.grading.isolated.clock import Clock
from grader.grading.isolated.guard import Guard
from grader.grading.isolated.patches import Patch, Patches
from grader.grading.isolated.process_settings import Environment, LogLevels, RandomGenerators
from grader.grading.isolated.work_folder import WorkFolder
from grader.model.rules import Rules
from grader.protocol import codec
from grader.protocol.contents import exception_class
from grader.protocol.messages import NO_OUTPUT, Ambient, FileChanges, Output

_UNCHANGED = Ambient()


class CheckSurroundings:
    """Carries a check's changes to the student's process, and the student's effects back.

    It implements `sandbox.check_run.Surroundings`.
    """

    def __init__(
        self,
        file: CheckFile,
        work: WorkFolder,
        rules: Rules,
        elsewhere: Collection[str] = (),
        own_patches: Collection[Patch] = (),
        *,
        has_dates: bool = False,
    ) -> None:
        """`elsewhere` names the modules that live in the student's process."""
        self.work = work
        self.folder = str(work.path)
        self._import_folders = [str(work.path / folder) for folder in file.import_folders]
        self.clock = Clock()
        self.guard = Guard(self.folder, rules, lambda: self._patches.are_on)
        self._environment = Environment()
        self._log_levels = LogLevels()
        self._generators = RandomGenerators()
        own = [
            (tempfile, "tempdir", self.folder),
            *own_patches,
            *self.clock.patches(has_dates=has_dates),
            *self.guard.patches(),
            *self._environment.patches(),
            *self._log_levels.patches(),
        ]
        self._patches: Patches = Patches(file, elsewhere, own)

    def reset(self) -> None:
        """Start afresh, for another process."""
        self.work.reset()
        self._patches.forget()
        self._environment.forget()
        self.guard.has_taken_files = False

    @contextmanager
    def active(self, seed: int) -> Iterator[None]:
        """Run a check's code within this context."""
        self._generators.seed(seed)
        path = sys.path
        sys.path = [*self._import_folders, *filter(None, path)]
        try:
            with (
                chdir(self.folder),
                redirect_stdout(io.StringIO()),
                redirect_stderr(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
                self._environment.of_the_checks(),
                self.guard.watching(),
                self.patches_toggled(),
            ):
                yield
        finally:
            sys.path = path

    @contextmanager
    def patches_toggled(self) -> Iterator[None]:
        """Within this context, the patches are off if they were on, and on if they were off."""
        self._patches.toggle()
        try:
            yield
        finally:
            self._patches.toggle()

    def outgoing(self, arguments: list[bytes]) -> FileChanges:
        """Return the files to send along with an operation that has these encoded arguments."""
        return self.work.outgoing(arguments)

    def file_times(self) -> dict[str, int]:
        """Return the time of each file that the check has written or dated since the last call."""
        return self.work.file_times()

    def ambient(self) -> tuple[Ambient | None, list[Any]]:
        """Return what the check has changed in its process, and the values of its patches."""
        patches, here = self._patches.of_the_check(), Path.cwd()
        ambient = Ambient(
            [(owner, name) for owner, name, _ in patches],
            {
                name: text and text.replace(self.folder, codec.FOLDER)
                for name, text in self._environment.changes().items()
            },
            here.relative_to(self.folder).as_posix() if self.work.path in here.parents else "",
            self._generators.changes(),
            self._log_levels.changes(),
        )
        return (None, []) if ambient == _UNCHANGED else (ambient, [value for *_, value in patches])

    def incoming(self, output: Output, files: FileChanges) -> None:
        """Repeat here what the student's code printed, logged, warned of and wrote."""
        self.guard.has_used_work = True
        if files:
            self.guard.has_taken_files = True
            with self.patches_toggled():
                self.work.incoming(files)
        if output == NO_OUTPUT:
            return
        sys.stdout.write(output.printed.replace(codec.FOLDER, self.folder))
        sys.stderr.write(output.errors.replace(codec.FOLDER, self.folder))
        for name, level, message in output.logs:
            logging.getLogger(name).log(level, "%s", message)
        for module, name, message in output.warnings:
            category = exception_class(module, name) or UserWarning
            warnings.warn(message, category if issubclass(category, Warning) else UserWarning, 1)

    def charge(self, seconds: float, waited: float) -> None:
        """Move the check's clock on by `seconds`, in place of the time that it `waited`."""
        self.clock.charge(seconds, waited)

"""Stop a check from doing what the student's code tells it to.

Under plain pytest a test may evaluate the student's text or open the student's path, since the two
share a process. Here that would carry the student's code across the boundary. So the guard notes
each risky thing that the checks do on the reference, and then allows exactly those.
"""

import inspect
import os
import signal
import sys
import traceback
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from grader.grading.isolated.patches import Patch
from grader.model.rules import Rules
from grader.protocol.contents import is_library, is_library_file
from grader.protocol.messages import Failure

# Python's audit events that can do harm, and what to tell an author of each.
_STARTS_A_PROGRAM = "starts another program"
_UNPICKLES = "unpickles something"
_RUNS_TEXT = "runs text as code"
_USES_A_PATH = "uses a path outside its folder"
_RISKS = {
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork"), _STARTS_A_PROGRAM
    ),
    **dict.fromkeys(
        ("open", "os.remove", "os.rename", "os.rmdir", "os.truncate", "os.chmod", "shutil.rmtree"),
        _USES_A_PATH,
    ),
    "pickle.find_class": _UNPICKLES,
    "exec": _RUNS_TEXT,
}
# These write code around the names that they are given, and accept only identifiers as names.
_CODE_GENERATORS = ("collections", "dataclasses", "unittest.mock")
# A test that calls one of these means the process that the student's code runs in.
_ABOUT_THE_PROCESS = {
    signal: ("alarm", "setitimer"),
    sys: ("setrecursionlimit", "settrace", "setprofile", "getsizeof"),
    tracemalloc: ("start",),
}
_AUDITED_ABOUT_THE_PROCESS = ("resource.setrlimit", "gc.get_objects", "gc.get_referrers")
_EVENTS = frozenset({*_RISKS, *_AUDITED_ABOUT_THE_PROCESS})

# The failure of a case that ends in CannotCross. Its marks wait for a person.
REFUSED = Failure("refused")


class CannotCross(BaseException):
    """A check needs something that cannot be done across the boundary."""


class Guard:
    """A monitor of all that one file of checks does in the trusted process."""

    def __init__(self, folder: str, rules: Rules, is_in_check: Callable[[], bool]) -> None:
        # While it is learning, the checks are on code that is trusted, and what they do is noted.
        self.is_learning = True
        # What it has refused in the present case. That fails the case even if the check catches it.
        self.refusal: CannotCross | None = None
        # The present case has used the student's code.
        self.has_used_work = False
        # The student's code has changed a file in the checks' folder.
        self.has_taken_files = False
        self._folder = folder
        self._rules = rules
        self._is_in_check = is_in_check
        self._allowed: set[tuple[object, ...]] = set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Watch one case, or the importing of the checks."""
        _install_hook()
        self.refusal, self.has_used_work = None, False
        _active_guards.append(self)
        try:
            yield
        finally:
            _active_guards.pop()

    @contextmanager
    def trusting(self, *, learns: bool) -> Iterator[None]:
        """Allow what the checks do on trusted code; and if it `learns`, on any code afterwards."""
        was_learning, allowed = self.is_learning, self._allowed
        self.is_learning, self._allowed = True, allowed if learns else set()
        try:
            yield
        finally:
            self.is_learning, self._allowed = was_learning, allowed

    def patches(self) -> list[Patch]:
        """Return the patches that refuse to limit or measure this process for an imported test."""
        if not (self._rules.has_plain_run or self._rules.has_notebook_run):
            return []
        # A notebook's function has its source only in the shell that defined it.
        in_a_shell = (
            {inspect: ("getsource", "getsourcelines")} if self._rules.has_notebook_run else {}
        )
        return [
            (module, name, self._refusing(f"{module.__name__}.{name}"))
            for module, names in (_ABOUT_THE_PROCESS | in_a_shell).items()
            for name in names
            if hasattr(module, name)
        ]

    def examine(self, event: str, args: tuple[Any, ...]) -> None:
        """Raise CannotCross if a check may not do what an audit event announces."""
        if not self._is_in_check():
            return
        risk = _RISKS.get(event)
        if risk is None:
            if self._rules.has_plain_run or self._rules.has_notebook_run:
                self._refusing(event)()
            return
        action = self._action(event, args)
        if action is None or _is_library_loading():
            return
        if risk == _STARTS_A_PROGRAM and not self._rules.has_authored_checks:
            self._refuse(f"it {risk}")
        # Even harmless classes can be misused by a pickle, so no pickle may be the student's.
        if risk == _UNPICKLES and (self.has_used_work or self.has_taken_files):
            self._refuse(f"it {risk} after the student's code has run, which could run that code")
        if self.is_learning:
            self._allowed.add(action)
        elif action not in self._allowed:
            self._refuse(f"it {risk}, in a way that it did not on the reference")

    def _action(self, event: str, args: tuple[Any, ...]) -> tuple[object, ...] | None:
        """Return what tells this event from others of its kind; None if it is harmless."""
        if event == "exec":
            caller = sys._getframe(3).f_globals.get("__name__")
            return None if caller in _CODE_GENERATORS else (event, args[0])
        if _RISKS[event] != _USES_A_PATH:
            return event, repr(args[:2])
        named = args[:2] if event == "os.rename" else args[:1]
        paths = [os.path.abspath(os.fsdecode(path)) for path in named if not isinstance(path, int)]  # noqa: PTH100
        if all(Path(path).is_relative_to(self._folder) for path in paths):
            return None
        only_reads = event == "open" and not args[2] & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC)
        return None if only_reads and is_library_file(paths[0]) else (event, only_reads, *paths)

    def _refusing(self, name: str) -> Callable[..., NoReturn]:
        def refuse(*args: object, **kwargs: object) -> NoReturn:
            self._refuse(f"it uses `{name}`, which cannot reach into the student's process")

        return refuse

    def _refuse(self, reason: str) -> NoReturn:
        self.refusal = CannotCross(reason)
        raise self.refusal


def _is_library_loading() -> bool:
    """Tell whether Python is importing a library, which is no order of the student's."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_filename.startswith(("<frozen importlib", "<frozen zipimport")):
            return True
        if frame.f_code.co_name == "<module>":
            is_imported = frame.f_back and "importlib" in frame.f_back.f_code.co_filename
            return bool(is_imported) and is_library(frame.f_globals.get("__name__"))
    return False


_active_guards: list[Guard] = []


@cache
def _install_hook() -> None:
    """Add the one audit hook that all guards share. Python cannot remove a hook."""

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in _EVENTS and _active_guards:
            _active_guards[-1].examine(event, args)

    sys.addaudithook(hook)

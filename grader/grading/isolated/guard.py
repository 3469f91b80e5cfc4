"""Stop a check that would run, unpickle or delete what the student's code tells it to.

Under plain pytest that is harmless, since the two share a process. Here it would carry the
student's code across the boundary.
"""

import os
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from grader.protocol.contents import is_library

_STARTING = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork")
_BY_PATH = (
    "open",
    "os.remove",
    "os.rename",
    "os.rmdir",
    "os.truncate",
    "os.chmod",
    "shutil.rmtree",
)
_EVENTS = frozenset({*_STARTING, *_BY_PATH, "exec", "pickle.find_class"})
# Libraries that evaluate text which they find in the objects that they are given.
_EVALUATING = ("doctest", "typing", "inspect", "annotationlib", "timeit", "code")
_MAX_REMEMBERED = 1 << 22


class CannotCross(BaseException):
    """A check needs something that cannot be done across the boundary."""


class Audit:
    """Watches one run of one check."""

    def __init__(self, folder: str, *, may_start_programs: bool, is_on: Callable[[], bool]) -> None:
        self.refusal: CannotCross | None = None
        self._folder = folder
        self._may_start_programs = may_start_programs
        self._is_on = is_on
        self._said = bytearray()

    def __enter__(self) -> "Audit":
        _install()
        _watching.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _watching.pop()

    def hear(self, text: str) -> None:
        """Note something that the student's code returned, printed or wrote."""
        if len(self._said) < _MAX_REMEMBERED:
            self._said += text.encode(errors="replace")

    def examine(self, event: str, args: tuple[Any, ...]) -> None:
        if self._is_on() and (reason := self._objection(event, args)) and not _is_library_loading():
            self.refusal = CannotCross(reason)
            raise self.refusal

    def _objection(self, event: str, args: tuple[Any, ...]) -> str:
        if event in _STARTING:
            return "" if self._may_start_programs else "it starts another program"
        if not self._said:
            return ""
        if event == "pickle.find_class":
            return "it unpickles after the student's code has answered, which could run that code"
        if event == "exec":
            caller = str(sys._getframe(3).f_globals.get("__name__"))
            if caller in _EVALUATING or not (is_library(caller) or caller.startswith("grader.")):
                return "it evaluates text after the student's code has answered, which could run it"
            return ""
        paths = (each for each in args[: 1 + (event == "os.rename")] if not isinstance(each, int))
        return "it opens a path that the student's code chose" * any(map(self._is_steered, paths))

    def _is_steered(self, path: Any) -> bool:
        text = os.fsdecode(path)
        if Path(os.path.abspath(text)).is_relative_to(self._folder):  # noqa: PTH100
            return False
        is_forgotten = len(self._said) >= _MAX_REMEMBERED and not text.endswith((".py", ".pyc"))
        climbs = ".." in Path(text).parts and b".." in self._said
        return is_forgotten or climbs or text.encode(errors="replace") in self._said


def _is_library_loading() -> bool:
    """What a library does while it is imported is no order of the student's."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_name == "<module>":
            is_imported = frame.f_back and "importlib" in frame.f_back.f_code.co_filename
            return bool(is_imported) and is_library(frame.f_globals.get("__name__"))
    return False


_watching: list[Audit] = []


@cache
def _install() -> None:
    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in _EVENTS and _watching:
            _watching[-1].examine(event, args)

    sys.addaudithook(hook)

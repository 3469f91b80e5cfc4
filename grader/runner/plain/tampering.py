"""Look for signs that student code has tampered with the plain run.

It is only for the tests that the isolated run cannot confirm. It shares a process with the code
that it watches, so it catches the usual tricks, and not code that is written to defeat it.
"""

import builtins
import doctest  # noqa: F401  (so that the snapshot has it, whoever imports it first)
import gc
import os
import sys
import threading
import traceback
import unittest
import unittest.mock
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from operator import is_
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import pytest

from grader.protocol.contents import is_library_file, own_members
from grader.protocol.messages import (
    CONTROL_TESTS,
    MAX_RECORDS,
    RunNotebook,
    RunTests,
    clip,
    module_name,
)
from grader.protocol.optional_numpy import HAS_NUMPY

if HAS_NUMPY:
    import numpy.testing  # noqa: F401, TID251  (for the snapshot, like doctest)

# By dotted name: a module's or a class's namespace, and a copy of it as it was.
Snapshot = dict[str, tuple[Mapping[str, Any], dict[str, Any]]]

_FRAMEWORK = (
    *("builtins", "doctest", "unittest", "pytest", "_pytest", "pluggy", "math", "numpy.testing"),
    *("grader.runner.plain", "grader.runner.line"),
    *("grader.runner.notebook_shell", "IPython.core.interactiveshell"),
)
# Python's audit events by which code reaches into a running test.
_PRYING = {
    **dict.fromkeys(("sys._getframe", "sys._current_frames"), "looks at the test's frames"),
    **dict.fromkeys(("sys.settrace", "sys.setprofile"), "traces the test"),
    **dict.fromkeys(("gc.get_objects", "gc.get_referrers"), "searches the process's objects"),
}
_PRYING_ATTRIBUTES = {
    ("object.__getattr__", "tb_frame"): "looks at the test's frames",
    ("object.__setattr__", "__code__"): "replaces a function's code",
}
_EVENTS = frozenset({"open", *_PRYING, *(event for event, _ in _PRYING_ATTRIBUTES)})

# Python itself adds these to a namespace when it warns, pickles or shows a value.
_PYTHONS_OWN = ("__warningregistry__", "__slotnames__", "__annotations__", "_")


class TamperWatch:
    """Gathers the signs. The solution's run shows which of them are the tests' own doing."""

    def __init__(self, request: RunTests | RunNotebook) -> None:
        files = [f"{key}.py" for key in request.load.sources]
        self._student_files = {*files, *(str(Path(file).absolute()) for file in files)}
        self._student_modules = {
            module_name(key, request.load.python_path) for key in request.load.sources
        }
        if request.load.has_shell:
            self._student_modules.add("__main__")
        self._hidden_files = {str(Path(file).absolute()): file for file in request.hidden_files}
        self._framework = framework_snapshot()
        self._tests: Snapshot = {}
        self._signs: dict[str, None] = {}
        # Looking at frames raises audit events too.
        self._is_looking = threading.local()
        sys.addaudithook(self._hear)

    def note_builtins(self) -> None:
        """Take the built-ins as they now are, since setting up a run changes a few of them."""
        self._framework = self._framework | _snapshot([builtins])

    def note_tests(self) -> None:
        """Take the tests' own modules as they now are, once they have been imported."""
        self._tests = _snapshot(filter(self._is_hidden, list(sys.modules.values())))

    def note_import(self, name: str) -> None:
        """Note that the student's code has imported a name, which may be that of a module."""
        if self._is_hidden(sys.modules.get(name)):
            self._signs[f"imports the tests' own module `{name}`"] = None

    def _is_hidden(self, module: object) -> bool:
        # Its namespace is read directly, since asking a lazy module for anything would load it.
        return type(module) is ModuleType and vars(module).get("__file__") in self._hidden_files

    def signs(self) -> list[str]:
        """Return all the signs so far. Each completes "The code ..."."""
        for name, was_code in _changes(self._framework):
            if was_code:
                self._signs[f"changes `{name}`"] = None
        self._signs |= {f"changes `{name}`": None for name, _ in _changes(self._tests)}
        for kind in gc.get_objects():  # the server's own objects are frozen, and not listed
            if type(kind) is type and kind.__module__ in self._student_modules and _agrees(kind):
                self._signs[f"has a class `{kind.__name__}` that equals everything"] = None
        return list(map(clip, self._signs))[:MAX_RECORDS]

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _EVENTS or vars(self._is_looking):
            return
        if event == "open":
            path = "" if isinstance(args[0], int) else os.path.abspath(os.fsdecode(args[0]))  # noqa: PTH100
            sign = f"opens `{self._hidden_files[path]}`" if path in self._hidden_files else None
            is_passed_over: Callable[[str], bool] = _opens_for_its_caller
        else:
            sign = _PRYING.get(event) or _PRYING_ATTRIBUTES.get((event, args[1]))
            # Libraries such as `logging` look at frames for reasons of their own.
            is_passed_over = _is_inspect
        if sign:
            self._is_looking.now = True
            try:
                if _nearest_file(sys._getframe(1), is_passed_over) in self._student_files:
                    self._signs[sign] = None
            finally:
                del self._is_looking.now


def control_tests(session: pytest.Session) -> list[pytest.Item]:
    """Return tests that must fail. One that passes shows that failures are being hidden."""
    return [_ControlTest.from_parent(session, name=name) for name in CONTROL_TESTS]


class _ControlTest(pytest.Item):
    def runtest(self) -> None:
        actual, expected = [1], [2]
        if self.name == "<assertEqual>":
            unittest.TestCase().assertEqual(actual, expected)
        else:
            assert actual == (pytest.approx(expected) if self.name == "<approx>" else expected)

    def repr_failure(self, excinfo: object, style: object = None) -> str:
        """Spare pytest its long report, for which it would parse much of its own source."""
        return "it failed, as it must"


@cache
def framework_snapshot() -> Snapshot:
    """Take the test framework as it is. The fork server does so, once for all of its children."""
    prefixes = tuple(f"{name}." for name in _FRAMEWORK)
    modules = dict(sys.modules).items()
    return _snapshot(module for name, module in modules if f"{name}.".startswith(prefixes))


def _snapshot(modules: Iterable[ModuleType]) -> Snapshot:
    namespaces: dict[str, Mapping[str, Any]] = {}
    for module in modules:
        namespaces[module.__name__] = vars(module)
        for name, value in vars(module).items():
            is_own = isinstance(value, type) and value.__module__ == module.__name__
            if is_own and module.__name__ != "builtins":  # its classes cannot be changed
                namespaces[f"{module.__name__}.{name}"] = own_members(value)
    return {name: (namespace, dict(namespace)) for name, namespace in namespaces.items()}


def _changes(snapshot: Snapshot) -> Iterator[tuple[str, bool]]:
    """Yield the dotted name of each attribute that is new or replaced, and whether it is code."""
    for owner, (now, before) in snapshot.items():
        if len(now) == len(before) and all(map(is_, now.values(), before.values())):
            continue
        for name, value in dict(now).items():
            if value is not before.get(name) and name not in _PYTHONS_OWN:
                yield f"{owner}.{name}", callable(value) or callable(before.get(name))


def _agrees(kind: Any) -> bool:
    """Tell whether a class's own `==` accepts an object that it knows nothing of."""
    with suppress(Exception):  # to raise on a stranger is to reject it
        if "__eq__" in vars(kind):
            instance = kind.__new__(kind)
            # With no attributes at all, it would pass an honest comparison of each of them.
            getattr(instance, "__dict__", {})["_probe"] = object()
            return kind.__eq__(instance, object()) is True
    return False


def _opens_for_its_caller(file: str) -> bool:
    """Tell whether a file is a library's, other than asyncio, which reads sources to debug."""
    return is_library_file(file) and Path(file).parent.name != "asyncio"


def _is_inspect(file: str) -> bool:
    return is_library_file(file) and Path(file).name == "inspect.py"


def _nearest_file(frame: FrameType, is_passed_over: Callable[[str], bool]) -> str:
    """Return the file of the innermost frame that is in a file, and is not passed over."""
    files = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
    return next((file for file in files if file[:1] != "<" and not is_passed_over(file)), "")

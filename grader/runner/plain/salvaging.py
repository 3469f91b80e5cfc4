"""Salvage in the plain run: import the student's modules one top-level statement at a time."""

import builtins
import sys
from collections.abc import Callable, Generator
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any, NoReturn

import pytest
from msgspec.structs import replace

from grader.protocol.calling import NoAnswer
from grader.protocol.messages import Failure, Load
from grader.protocol.undefined import Undefined, require_defined
from grader.runner.program import Program
from grader.runner.surroundings import NOTEBOOK_BUILTINS


class Salvage:
    """A pytest plugin and an importer, under which a broken statement spoils only its own tests."""

    def __init__(self, load: Load, expected: dict[str, list[str]]) -> None:
        """`expected` has the names that the solution defines, by module."""
        self._expected = expected
        self._lenient_modules: list[ModuleType] = []
        self._is_collecting = True
        program = Program(replace(load, modules=[]), lambda progress: None)
        # The real ones, so that a test's patch of `input` reaches the student's code.
        program.builtins = vars(builtins)
        program.builtins.update(NOTEBOOK_BUILTINS)
        program.load()
        self._importer = program.importer
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        """Find one of the student's modules, and give it a loader that salvages."""
        if spec := self._importer.find_spec(name, path):
            spec.loader = _Loader(name, str(spec.origin), self._execute)
        return spec

    def _execute(self, module: ModuleType) -> None:
        """Run what can be run. While the tests are imported, a missing name can be imported too."""
        self._importer.exec_module(module)
        if self._is_collecting and "__getattr__" not in vars(module):
            vars(module)["__getattr__"] = partial(self._undefined, module.__name__)
            self._lenient_modules.append(module)

    def pytest_collection_finish(self) -> None:
        """From here on, a missing name is an AttributeError, as `hasattr` expects."""
        self._is_collecting = False
        for module in self._lenient_modules:
            vars(module).pop("__getattr__", None)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        """Fail a test that uses a missing name."""
        yield
        if isinstance(item, pytest.Function):
            parameters = item.callspec.params if hasattr(item, "callspec") else {}
            require_defined(item.function, parameters.values())

    def _undefined(self, module: str, name: str) -> Undefined:
        if name not in self._expected.get(module, ()):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return Undefined(name, _fail)


class _Loader(SourceFileLoader):
    """Python's own loader, as `runpy` and `pkgutil` need it, but for how a module is filled."""

    def __init__(self, name: str, path: str, execute: Callable[[ModuleType], None]) -> None:
        super().__init__(name, path)
        self._execute = execute

    def exec_module(self, module: ModuleType) -> None:
        self._execute(module)


def _fail(failure: Failure) -> NoReturn:
    raise NoAnswer(failure)

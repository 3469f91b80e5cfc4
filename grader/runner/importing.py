"""Import for student code: salvage the student's modules, and enforce the assignment's rules."""

import builtins
import importlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.protocol.messages import NOT_ALLOWED, Load


def not_allowed(package: str) -> ImportError:
    """Return the error for importing a package that the assignment does not allow."""
    return ImportError(f"`{package}` {NOT_ALLOWED}")


class Importer:
    """The `__import__` of student code, and the finder and loader of the student's own modules.

    A module's key is its path without `.py`. `execute` fills a module by running its key's source.
    """

    def __init__(self, request: Load, execute: Callable[[str, ModuleType], None]) -> None:
        self.modules: dict[str, ModuleType] = {}
        self._request = request
        self._execute = execute
        # As text: the first Path in a forked process costs it dozens of page faults.
        self._folder = os.getcwd()  # noqa: PTH109
        self._libraries = {"numpy", *(request.allow or ())} - {request.main}
        self._own_names = {part for key in request.sources for part in key.split("/")}

    def own(self, name: str) -> ModuleType:
        """Return one of the student's modules by its dotted name, running it on first use."""
        if name not in self._request.sources:
            return importlib.import_module(name)  # a package, or a module of one
        if name not in self.modules:
            module = self.modules[name] = ModuleType(name)
            module.__file__ = os.path.join(self._folder, f"{name}.py")  # noqa: PTH118
            if name not in sys.stdlib_module_names:  # libraries must still get the real one
                sys.modules.setdefault(name, module)
            self._execute(name, module)
        return self.modules[name]

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Hide the student's modules, so that a script imports them as a new process would."""
        loaded = dict(self.modules)
        listed = self._remove_modules()
        try:
            yield
        finally:
            self._remove_modules()
            self.modules.update(loaded)
            sys.modules.update(listed)

    def _remove_modules(self) -> dict[str, ModuleType]:
        """Forget the student's modules, and return the entries taken from `sys.modules`."""
        own = set(map(id, self.modules.values()))
        self.modules.clear()
        names = [name for name, module in [*sys.modules.items()] if id(module) in own]
        return {name: sys.modules.pop(name) for name in names}

    def __call__(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """Import as `__import__` does, unless the assignment's rules refuse the package."""
        if level and globals and globals.get("__package__"):
            return builtins.__import__(name, globals, locals, fromlist, level)
        if level and not name:  # from . import helpers
            siblings = ModuleType("siblings")
            wanted = self._request.sources.keys() & set(fromlist or ())
            vars(siblings).update({key: self.own(key) for key in sorted(wanted)})
            return siblings
        package = name.partition(".")[0]
        if package in self._request.forbid:
            raise not_allowed(package)
        if package not in self._libraries:
            if name in self._request.sources:
                return self.own(name)
            is_known = package in sys.stdlib_module_names or package in self._own_names
            if self._request.allow is not None and not is_known:
                raise not_allowed(package)
        return builtins.__import__(name, globals, locals, fromlist)

    # The rest makes this a finder and loader, for packages and for imports by other routes.

    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        """Claim a module whose file is one of the student's, and refuse a forbidden one."""
        if name in self._request.forbid:
            raise not_allowed(name)
        if name.rpartition(".")[2] not in self._own_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin):
            return None
        if (file := Path(spec.origin).absolute()).is_relative_to(self._folder):
            spec.loader_state = file.relative_to(self._folder).with_suffix("").as_posix()
            if spec.loader_state in self._request.sources:
                vars(spec)["loader"] = self
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave the making of the module to Python."""

    def exec_module(self, module: ModuleType) -> None:
        """Run a module that `find_spec` claimed."""
        assert module.__spec__
        self.modules[module.__spec__.loader_state] = module
        self._execute(module.__spec__.loader_state, module)

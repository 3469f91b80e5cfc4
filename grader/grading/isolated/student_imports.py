"""Let a check import the student's modules, which are in the student's process."""

import importlib
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.grading.cases import ModuleNames
from grader.sandbox import modules
from grader.sandbox.connection import Connection
from grader.sandbox.modules import ModuleProxy

# Its current figure is the student's, so a check that imports it must get theirs.
PYPLOT = "matplotlib.pyplot"


class StudentImports:
    """A finder and loader that gives the checks proxies for the student's modules.

    The checks' own modules and helpers are kept out of `sys.modules` too, and are imported anew.
    """

    def __init__(self, names: dict[str, ModuleNames], own: Collection[str]) -> None:
        self._names = names
        self._apart = {*names, *own}
        self._held: dict[str, Any] = {}
        self._connection: Connection | None = None
        self._proxies: dict[str, ModuleProxy] = {}

    def start(
        self, connection: Connection | None, local: dict[str, Any], *, may_lack: bool
    ) -> None:
        """Forget what has been imported.

        Without a connection, the checks import the modules in `local`. With `may_lack`, they can
        import a name that the student's module lacks.
        """
        self._connection, self._held = connection, dict(local)
        self._may_lack = may_lack
        self._proxies = {}
        if PYPLOT in self._names:  # importing pyplot would have brought `matplotlib.patches` too
            importlib.import_module("matplotlib.figure")
        if connection is None and PYPLOT in self._names:
            self._held[PYPLOT] = importlib.import_module(PYPLOT)

    def module(self, name: str) -> ModuleProxy:
        """Return the proxy for one of the student's modules."""
        assert self._connection
        if name not in self._proxies:
            proxy = self._proxies[name] = ModuleProxy(name, self._connection)
            if (names := self._names.get(name)) and name != PYPLOT:
                modules.expect(proxy, names.defined, names.libraries, may_lack=self._may_lack)
        return self._proxies[name]

    def finish_importing(self) -> None:
        """Make a missing name an AttributeError from now on, as `hasattr` expects."""
        for proxy in self._proxies.values():
            modules.finish_importing(proxy)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Answer the checks' imports within this context, and nobody's outside it."""
        others = {name: sys.modules.pop(name) for name in self._apart if name in sys.modules}
        sys.modules.update(self._held)
        sys.meta_path.insert(0, self)
        _link_pyplot()
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._held = {
                name: sys.modules.pop(name) for name in self._apart if name in sys.modules
            }
            sys.modules.update(others)
            _link_pyplot()

    # The rest is what Python asks of a finder and a loader.

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        """Claim one of the student's modules, if there is a connection to their process."""
        if name not in self._names or not self._connection:
            return None
        return ModuleSpec(name, self, is_package=self._names[name].is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        """Return the proxy that stands for the module."""
        return self.module(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """Have the student's process import the module."""
        assert self._connection
        self._connection.perform("import", module.__name__)


def _link_pyplot() -> None:
    if package := sys.modules.get("matplotlib"):
        vars(package).pop("pyplot", None)
        vars(package).update({"pyplot": sys.modules[PYPLOT]} if PYPLOT in sys.modules else {})

"""Notice what a check patches, so that the student's code gets it and the grader's does not."""

import ast
import builtins
import pkgutil
import sys
from builtins import setattr as set_attribute  # `setattr` itself is patched while a check runs
from collections.abc import Collection, Iterator
from contextlib import suppress
from operator import is_
from types import ModuleType
from typing import Any

from grader.grading.check_file import CheckFile
from grader.protocol.contents import is_library
from grader.protocol.proxies import is_proxy
from grader.sandbox.modules import ModuleProxy

# The libraries that patch on a check's behalf.
_PATCHING_TOOLS = ("unittest.mock", "_pytest.monkeypatch")
_NOT_WATCHED = ("pytest", "_pytest", "unittest", "grader", "warnings")
# The check's output comes back to these, and its imports are its own.
_LOCAL = {"stdout", "stderr", "modules", "path", "meta_path", "environ", "tempdir"}

# (owner, attribute, value)
Patch = tuple[Any, str, Any]


class Patches:
    """The patches of libraries that are in force while a check's own code runs.

    The grader's `own` patches are only for the check. Those that the check makes are found by
    watching each module or class that it sets an attribute of.
    """

    def __init__(self, file: CheckFile, elsewhere: Collection[str], own: list[Patch]) -> None:
        self.are_on = False
        self._own = [*own, (builtins, "setattr", self._watch_and_set)]
        # The watched modules and classes, and their attributes without the check's patches.
        self._owners: dict[str, Any] = {}
        self._before: dict[str, dict[str, Any]] = {}
        for owner in (builtins, sys, *_assigned_to(file, elsewhere)):
            self._watch(owner)
        self.forget()

    def forget(self) -> None:
        """Drop the patches that the checks left in place."""
        self._of_the_check: list[tuple[str, str, Any]] = []

    def toggle(self) -> None:
        """Take all the patches off if they are on, and put them on if they are off."""
        if self.are_on:
            self._take_off()
        else:
            self._put_on()
        self.are_on = not self.are_on

    def of_the_check(self) -> list[tuple[str, str, Any]]:
        """Return each (owner's dotted name, attribute, value), as they were last taken off."""
        return self._of_the_check

    def _watch_and_set(self, owner: Any, name: str, value: Any, /) -> None:
        caller = sys._getframe(1).f_globals.get("__name__")
        if caller in _PATCHING_TOOLS or not is_library(caller):
            self._watch(owner)
        set_attribute(owner, name, value)

    def _watch(self, owner: Any) -> None:
        if type(owner) is ModuleProxy or is_proxy(owner):
            return  # it is the student's, and is patched where it is
        if isinstance(owner, type):
            module, dotted = owner.__module__, f"{owner.__module__}:{owner.__qualname__}"
        elif isinstance(owner, ModuleType):
            module = dotted = owner.__name__
        else:
            return
        is_shared = is_library(module) and module.partition(".")[0] not in _NOT_WATCHED
        if is_shared and "<locals>" not in dotted and dotted not in self._owners:
            self._owners[dotted], self._before[dotted] = owner, dict(vars(owner))

    def _put_on(self) -> None:
        self._real = [(owner, name, getattr(owner, name)) for owner, name, _ in self._own]
        for owner, name, value in self._own:
            set_attribute(owner, name, value)
        self._before = {name: dict(vars(owner)) for name, owner in self._owners.items()}
        for dotted, name, value in self._of_the_check:
            set_attribute(self._owners[dotted], name, value)

    def _take_off(self) -> None:
        self._of_the_check = []
        for dotted, owner in self._owners.items():
            before, now = self._before[dotted], vars(owner)
            if len(before) == len(now) and all(map(is_, before.values(), now.values())):
                continue
            for name, value in list(now.items()):
                if name[0] == "_" or name in _LOCAL or name.startswith("last_"):
                    continue
                if name in before and before[name] is not value:
                    self._of_the_check.append((dotted, name, value))
                    set_attribute(owner, name, before[name])
                elif name not in before and isinstance(owner, type):  # it hides an inherited one
                    self._of_the_check.append((dotted, name, value))
                    delattr(owner, name)
        for owner, name, value in self._real:
            set_attribute(owner, name, value)


def _assigned_to(file: CheckFile, elsewhere: Collection[str]) -> Iterator[Any]:
    """Yield the `owner` of each `owner.name = value` in the file, where a library defines it.

    Unlike the patching tools, such a statement does not call `setattr`.
    """
    for node in file.nodes:
        if not (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)):
            continue
        first, dot, rest = ast.unparse(node.value).partition(".")
        dotted = file.imports.get(first, "") + dot + rest
        package = dotted.partition(".")[0]
        is_own = package in ("", "reference", *elsewhere, *file.helper_modules)
        if not (is_own or dotted in elsewhere):
            with suppress(ImportError, AttributeError, ValueError):  # the check will fail likewise
                yield pkgutil.resolve_name(dotted)

"""Notice what a check patches, so that the student's code gets it and the grader's does not."""

import ast
import pkgutil
from collections.abc import Collection
from contextlib import suppress
from operator import is_
from types import ModuleType
from typing import Any

from grader.grading.check_file import CheckFile

_PATCHING = {"patch", "monkeypatch", "MonkeyPatch", "setattr", "mocker"}
_NOT_WATCHED = ("pytest", "unittest", "grader", "reference", "warnings", "this", "antigravity")
# The check's output comes back to these, and its imports are its own.
_LOCAL = {"stdout", "stderr", "modules", "path", "meta_path", "environ", "tempdir"}

# (owner, attribute, value)
Patch = tuple[Any, str, Any]


class Patches:
    """`own` are the grader's patches, which the check sees and the student's code does not."""

    def __init__(self, file: CheckFile, elsewhere: Collection[str], own: list[Patch]) -> None:
        self._owners = _patchable(file, elsewhere)
        self._own = own
        self.are_on = False
        self.forget()

    def forget(self) -> None:
        """Drop those that the checks left in place."""
        self._theirs: list[tuple[str, str, Any]] = []

    def toggle(self) -> None:
        if self.are_on:
            self._take_off()
        else:
            self._put_on()
        self.are_on = not self.are_on

    def of_the_check(self) -> list[tuple[str, str, Any]]:
        """Each (owner's dotted name, attribute, value), as they were last taken off."""
        return self._theirs

    def _put_on(self) -> None:
        self._real = [(owner, name, getattr(owner, name)) for owner, name, _ in self._own]
        for owner, name, value in self._own:
            setattr(owner, name, value)
        self._before = {name: dict(vars(owner)) for name, owner in self._owners.items()}
        for dotted, name, value in self._theirs:
            setattr(self._owners[dotted], name, value)

    def _take_off(self) -> None:
        self._theirs = []
        for dotted, owner in self._owners.items():
            before, now = self._before[dotted], vars(owner)
            if len(before) == len(now) and all(map(is_, before.values(), now.values())):
                continue
            for name, value in list(now.items()):
                if name[0] == "_" or name in _LOCAL or name.startswith("last_"):
                    continue
                if name in before and before[name] is not value:
                    self._theirs.append((dotted, name, value))
                    setattr(owner, name, before[name])
                elif name not in before and isinstance(owner, type):  # it hides an inherited one
                    self._theirs.append((dotted, name, value))
                    delattr(owner, name)
        for owner, name, value in self._real:
            setattr(owner, name, value)


def _patchable(file: CheckFile, elsewhere: Collection[str]) -> dict[str, Any]:
    """The modules and library classes that the file names, if it patches anything at all."""
    attributes = [node for node in file.nodes if isinstance(node, ast.Attribute)]
    stored = (ast.unparse(node) for node in attributes if isinstance(node.ctx, ast.Store))
    if file.words.isdisjoint(_PATCHING) and not any(
        s.split(".")[0] in file.imports for s in stored
    ):
        return {}
    paths = {"builtins", "sys", *file.imports.values()}
    for first, _, rest in (ast.unparse(node).partition(".") for node in attributes):
        paths |= {f"{file.imports[first]}.{rest}"} if first in file.imports else set()
    arguments = (each for node in file.nodes if isinstance(node, ast.Call) for each in node.args)
    texts = (each.value for each in arguments if isinstance(each, ast.Constant))
    paths |= {text.rpartition(".")[0] for text in texts if isinstance(text, str)}
    owners: dict[int, tuple[str, Any]] = {}
    for path in sorted(paths):
        parts = path.split(".")
        for name in (".".join(parts[:length]) for length in range(1, len(parts) + 1)):
            if parts[0] in _NOT_WATCHED or name in elsewhere or f"{name}.py" in file.support:
                break
            with suppress(ImportError, AttributeError, ValueError):  # it was only a text
                if isinstance(owner := pkgutil.resolve_name(name), ModuleType | type):
                    owners.setdefault(id(owner), (name, owner))
    return dict(owners.values())

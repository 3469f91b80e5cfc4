"""Put another function in the place of one of the student's: a stand-in, or an edited copy."""

import ast
import copy
import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from types import FunctionType
from typing import Any

from grader.protocol.optional_numpy import np
from grader.protocol.services import NOTE
from grader.repair.student_side.noting import note_value
from grader.repair.student_side.rows import STEPS
from grader.runner.method_stand_ins import stand_in_method
from grader.runner.program import Namespace, Program, rebound
from grader.source import edits
from grader.source import statements as source_statements
from grader.source.outline import Function, imports_within

# How many calls and turns of loops a candidate for a repair may make in one operation.
_MAX_STEPS = 5000
_mutations = cache(edits.mutations)


class Replacer:
    """A maker of contexts in which some functions of a loaded program are replaced."""

    def __init__(self, program: Program, sources: dict[str, str]) -> None:
        self._program = program
        self._sources = sources

    def edited(self, name: str, edit: int | str) -> AbstractContextManager[None]:
        """Swap in an edited version of a function, a method or a script.

        `edit` is the new source, or the index of one of the function's mutations.
        """
        # Built-ins reach a script as well as a function.
        self._program.builtins.update(
            {edits.NUMPY: np, NOTE: note_value, STEPS: iter(range(_MAX_STEPS))}
        )
        if name.endswith(".py"):
            return rebound([(self._sources, name[:-3], edit)])
        module, node = self._program.definition(name)
        line = node.lineno
        if isinstance(edit, int):
            applied: AbstractContextManager[None] = _mutations(node)[edit].applied()
        else:
            [written] = ast.parse(edit).body
            assert isinstance(written, Function)
            node, applied = written, nullcontext()
        owner = name.rpartition(".")[0]
        # Inside a class of the same name, `super()` and private names compile as they did.
        [tree] = ast.parse(f"class {owner}: pass").body if owner else [node]
        with applied:
            if isinstance(tree, ast.ClassDef):
                tree.body = [_undecorated(node)]
            code = source_statements.compile_statement(
                tree, f"{module}.py", source_statements.LAZY_ANNOTATIONS
            )
        namespace = vars(self._program.importer.modules[module])
        defined: Namespace = {}
        exec(code, namespace, defined)
        if owner:
            return _with_method(namespace[owner], defined[owner], line)
        old, new = namespace.get(name), defined[name]
        if type(old) is FunctionType and not node.decorator_list and not old.__closure__:
            return _with_code(old, new)  # a check that has imported it then gets the edit too
        return rebound([(*place, new) for place in self._places(module, name)])

    def helped(
        self, functions: dict[str, list[str]], stand_in: Callable[[str, Any], Any]
    ) -> AbstractContextManager[Any]:
        """Swap in stand-ins for these functions and methods, which are listed by module.

        `stand_in` makes one from a function's name and the student's own version, or None.
        """
        listed = [(module, name) for module, names in functions.items() for name in names]
        bindings = [
            (namespace, held_as, stand_in(name, namespace.get(held_as)))
            for module, name in listed
            if "." not in name
            for namespace, held_as in self._places(module, name)
        ]
        with ExitStack() as stack:
            stack.enter_context(rebound(bindings))
            for _, name in listed:
                class_name, _, method = name.partition(".")
                if not (method and isinstance(owner := self._program.find(class_name), type)):
                    continue
                own = inspect.getattr_static(owner, method, None)
                if own is None or isinstance(own, FunctionType | property):
                    new = stand_in_method(name, own, stand_in)
                    stack.enter_context(_with_member(owner, method, new))
            return stack.pop_all()

    def _places(self, owner: str, name: str) -> Iterator[tuple[Namespace, str]]:
        """Yield each global that holds a function, or would if its definition or import had run."""
        modules = self._program.importer.modules
        original = vars(modules[owner]).get(name) if owner in modules else None
        for key, module in modules.items():
            namespace = vars(module)
            if original is not None:
                yield from (
                    (namespace, held_as)
                    for held_as, value in namespace.items()
                    if value is original
                )
                continue
            statements = self._program.statements[key]
            if key == owner or any(
                name in statement.names and not statement.code for statement in statements
            ):
                yield namespace, name
            imports = (
                found for statement in statements for found in imports_within(statement.node)
            )
            for source, alias in imports:
                if source == owner and alias.name in (name, "*"):
                    yield namespace, alias.asname or name


def _undecorated(node: Function) -> Function:
    bare = copy.copy(node)
    bare.decorator_list = []
    return bare


def _with_method(owner: type, edited: type, line: int) -> AbstractContextManager[None]:
    """Swap the code within the method, which keeps its decorators and its place in the class."""
    [(name, new)] = [
        (key, value) for key, value in vars(edited).items() if hasattr(value, "__code__")
    ]
    member = vars(owner)[name]
    within = (getattr(member, part, None) for part in ("fset", "fget", "func", "__wrapped__"))
    functions: list[Any] = [inner for inner in (*within, member) if hasattr(inner, "__code__")]
    old = min(functions, key=lambda function: abs(function.__code__.co_firstlineno - line))
    return _with_code(old, new)


@contextmanager
def _with_member(owner: type, name: str, member: object) -> Iterator[None]:
    """Give a class this member, until the block ends."""
    before = vars(owner).get(name)
    setattr(owner, name, member)
    try:
        yield
    finally:
        if before is None:
            delattr(owner, name)
        else:
            setattr(owner, name, before)


@contextmanager
def _with_code(old: Any, new: Any) -> Iterator[None]:
    """Give the function `old` the code and the defaults of `new`, until the block ends."""
    before = old.__code__, old.__defaults__
    old.__code__, old.__defaults__ = new.__code__, new.__defaults__
    try:
        yield
    finally:
        old.__code__, old.__defaults__ = before

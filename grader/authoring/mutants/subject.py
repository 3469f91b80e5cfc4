"""A function that is to be mutated, and what is known of it."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property

from grader.authoring.mutants.ownership import Ownership, parameters_of, targets_of
from grader.grading.course_code import functions_in
from grader.source.outline import Function


@dataclass(frozen=True)
class Module:
    """One file of the reference."""

    # Its path without `.py`.
    key: str
    source: str
    tree: ast.Module

    @cached_property
    def functions(self) -> dict[str, Function]:
        """Its top-level functions by name, and its methods as `Class.method`."""
        return functions_in(self.tree)

    @cached_property
    def variables(self) -> set[str]:
        """The names that are assigned at its top level."""
        targets = (target for statement in self.tree.body for target in targets_of(statement))
        return {target.id for target in targets if isinstance(target, ast.Name)}

    @cached_property
    def attributes_that_matter(self) -> set[str]:
        """The attributes that its code reads, and the words of its docstrings, which may be any."""
        found = set()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                found.add(node.attr)
            elif isinstance(node, ast.Module | ast.ClassDef | Function):
                found.update(re.findall(r"\w+", ast.get_docstring(node) or ""))
        return found


@dataclass(frozen=True)
class Subject:
    """A top-level function or a method of the reference."""

    module: Module
    # As `function` or `Class.method`.
    name: str
    node: Function
    # Students must write it under this name, so checks can call it. Otherwise it is a helper.
    is_asked_for: bool
    # The positions of the arguments that it was seen to change, not counting `self`.
    changed_positions: frozenset[int]

    @property
    def class_name(self) -> str:
        """The class of a method, and "" for a function."""
        return self.name.rpartition(".")[0]

    @property
    def is_initialiser(self) -> bool:
        """Whether it sets up a new object."""
        return self.node.name in ("__init__", "__post_init__")

    @cached_property
    def has_self(self) -> bool:
        """Whether its first parameter is its object, or its class."""
        decorators = map(ast.unparse, self.node.decorator_list)
        return bool(self.class_name) and "staticmethod" not in decorators

    @cached_property
    def ownership(self) -> Ownership:
        """Whose objects its expressions stand for."""
        return Ownership(self.node, self.module.variables, has_self=self.has_self)

    @cached_property
    def changed_parameters(self) -> set[str]:
        """The parameters whose arguments it was seen to change."""
        names = parameters_of(self.node)[1:] if self.has_self else parameters_of(self.node)
        return {name for position, name in enumerate(names) if position in self.changed_positions}

    @cached_property
    def own_nodes(self) -> list[ast.AST]:
        """All of its nodes, but for those within an inner function or class."""
        nodes: list[ast.AST] = list(self.node.body)
        for node in nodes:  # grows as children turn up
            if not isinstance(node, Function | ast.Lambda | ast.ClassDef):
                nodes += ast.iter_child_nodes(node)
        return nodes

    @cached_property
    def returned(self) -> list[ast.expr]:
        """The expression of each of its `return` statements."""
        return [
            node.value for node in self.own_nodes if isinstance(node, ast.Return) and node.value
        ]

    def statement_of(self, node: ast.AST) -> ast.stmt:
        """Return the innermost statement that is, or holds, one of its nodes."""
        while not isinstance(node, ast.stmt):
            node = self._parents[node]
        return node

    @cached_property
    def _parents(self) -> dict[ast.AST, ast.AST]:
        return {
            child: parent
            for parent in ast.walk(self.node)
            for child in ast.iter_child_nodes(parent)
        }


def called_name(node: ast.AST) -> str:
    """Return the last name of what a call calls, such as `append`; "" for any other node."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def alternatives_in(value: ast.expr) -> list[ast.expr]:
    """Return the expressions that may become the value, or a part of it if it is a tuple."""
    match value:
        case ast.IfExp(body=first, orelse=second):
            return [*alternatives_in(first), *alternatives_in(second)]
        case ast.BoolOp(values=parts) | ast.Tuple(elts=parts):
            return [inner for part in parts for inner in alternatives_in(part)]
    return [value]

"""Outline what a program defines and what each definition mentions, without running any of it."""

import ast
from collections.abc import Callable, Sequence
from types import CodeType

from grader.protocol.messages import Load, Outline, Skipped
from grader.source.forbidden_names import ForbiddenNames
from grader.source.scopes import globals_read_by
from grader.source.statements import Statement

Function = ast.FunctionDef | ast.AsyncFunctionDef
# The module and the statement of each top-level function, and of each method as `Class.method`.
Definitions = dict[str, tuple[str, Statement]]


def build_outline(
    request: Load, statements_of: Callable[[str], list[Statement]]
) -> tuple[Outline, Definitions]:
    """Outline the requested modules, and those of the student's that they import.

    `statements_of` gives the statements of a module, from its path without `.py`.
    """
    builder = _OutlineBuilder(request)
    for module in builder.modules:  # grows as imports turn up
        builder.add_module(module, statements_of(module))
    return builder.finish(), builder.definitions


def imports_within(node: ast.stmt | None) -> list[tuple[str, ast.alias]]:
    """Return the (module, name) of each `from` import that runs when the statement does."""
    if node is None or isinstance(node, Function | ast.ClassDef):
        return []
    imports = (inner for inner in ast.walk(node) if isinstance(inner, ast.ImportFrom))
    return [(statement.module or "", alias) for statement in imports for alias in statement.names]


def is_main_block(node: ast.stmt | None) -> bool:
    """Return whether this is `if __name__ == "__main__":`, with no `else`."""
    return (
        isinstance(node, ast.If)
        and not node.orelse
        and ast.unparse(node.test) in ("__name__ == '__main__'", "'__main__' == __name__")
    )


class _OutlineBuilder:
    """Collects an Outline, one module at a time."""

    def __init__(self, request: Load) -> None:
        scripts = [name[:-3] for name in sorted(request.exercises) if name.endswith(".py")]
        wanted = dict.fromkeys([request.main, *request.modules, *scripts])
        self.modules = [module for module in wanted if module in request.sources]
        self.definitions = Definitions()
        self._request = request
        self._outline = Outline()
        # By definition: every name in its code, any of which may be a method or a module's member.
        self._attributes: dict[str, set[str]] = {}
        self._module_names = {part for key in request.sources for part in key.split("/")}

    def add_module(self, module: str, statements: list[Statement]) -> None:
        """Record a module's statements, and queue the student's modules that they import."""
        forbidden = ForbiddenNames(self._request.forbidden_names, statements)
        whole_file = self._outline.mentions.setdefault(f"{module}.py", set())
        for statement in statements:
            node, code = statement.node, statement.code
            used = _global_names([node], [code]) if node and code else set()
            named = {part for name in used for part in name.split(".")}
            others = (key for key in self._request.sources if key not in self.modules)
            self.modules += [key for key in others if named.intersection(key.split("/"))]
            whole_file |= used | set(statement.names)
            self._add_statement(module, statement, used, forbidden)

    def _add_statement(
        self, module: str, statement: Statement, used: set[str], forbidden: ForbiddenNames
    ) -> None:
        file, node = f"{module}.py", statement.node
        self._note_forbidden(file, node, file, forbidden)
        if failure := statement.failure:
            self._outline.invalid.append(Skipped(file, statement.line, statement.names, failure))
        if is_main_block(node):  # it never runs, so it defines nothing
            return
        for name in statement.names:
            self._note_mentions(name, statement, used)
            if self._request.forbidden_names and not isinstance(node, ast.ClassDef):
                self._note_forbidden(name, _own_part(node, name), file, forbidden)
            if isinstance(node, Function | ast.ClassDef | None):
                self._define(name, module, statement)
        if isinstance(node, ast.ClassDef) and statement.code:
            self._add_members(node, statement.code, module, forbidden)

    def finish(self) -> Outline:
        """Link each definition to the methods, and the other modules' names, that it may use."""
        mentions = self._outline.mentions
        methods = [name for name in self.definitions if "." in name]
        for name, attributes in self._attributes.items():
            nearby = mentions[name].union(*(mentions.get(used, ()) for used in mentions[name]))
            # If it uses one of the student's modules, any attribute may be a name in that module.
            if any(self._module_names.intersection(used.split(".")) for used in nearby):
                mentions[name] |= attributes - {name}
            called = {method for method in methods if method.partition(".")[2] in attributes}
            mentions[name] |= called - {name}
        return self._outline

    def _define(self, name: str, module: str, statement: Statement) -> None:
        file, outline = f"{module}.py", self._outline
        if outline.spans.get(name, (file,))[0] != file:
            return  # the graded module's own definition comes first
        outline.spans[name] = file, statement.line, statement.last_line
        outline.unwritten.discard(name)
        if isinstance(statement.node, Function):
            self.definitions[name] = module, statement
            if computes_nothing(statement.node):
                outline.unwritten.add(name)

    def _add_members(
        self, node: ast.ClassDef, code: CodeType, module: str, forbidden: ForbiddenNames
    ) -> None:
        file, mentions = f"{module}.py", self._outline.mentions
        bodies = [inner for inner in _inner_code(code) if inner.co_name == node.name]
        methods = [method for body in bodies for method in _inner_code(body)]
        for member in node.body:
            if not isinstance(member, Function):
                self._note_forbidden(node.name, member, file, forbidden)
                continue
            name = f"{node.name}.{member.name}"
            own = [method for method in methods if method.co_name == member.name]
            span = member.lineno, member.end_lineno or member.lineno
            self._define(name, module, Statement(*span, (name,), member))
            self._note_forbidden(name, member, file, forbidden)
            mentions.setdefault(name, set()).update(_global_names([member], own))
            self._attributes.setdefault(name, set()).update(*map(_all_names, own))
            mentions[node.name].add(name)

    def _note_mentions(self, name: str, statement: Statement, used: set[str]) -> None:
        """Record what the definition of `name` mentions. Its whole statement reads `used`."""
        mentions = self._outline.mentions.setdefault(name, set())
        node, code = statement.node, statement.code
        imported = [
            {module, alias.name}
            for module, alias in imports_within(node)
            if name == (alias.asname or alias.name)
        ]
        if imported or not code:
            mentions |= set().union(*imported) - {name}
            return
        # Functions that share an `if` or a `try` do not thereby use each other.
        own = [inner for inner in _inner_code(code) if inner.co_name == name]
        if own and node and not isinstance(node, Function | ast.ClassDef):
            used = _global_names(_definitions_named(name, node), own)
        else:
            own, used = [code], used - {*statement.names}
        mentions |= used - {name}
        self._attributes.setdefault(name, set()).update(*map(_all_names, own))

    def _note_forbidden(
        self, name: str, node: ast.AST | None, file: str, forbidden: ForbiddenNames
    ) -> None:
        if node and (uses := [(used, file, line) for used, line in forbidden.uses(node)]):
            self._outline.forbidden.setdefault(name, []).extend(uses)


def _own_part(node: ast.stmt | None, name: str) -> ast.AST | None:
    """Return the function of this name within the statement, or else the whole statement."""
    if node is None or isinstance(node, Function):
        return node
    return next((own for own in _definitions_named(name, node) if isinstance(own, Function)), node)


def _definitions_named(name: str, statement: ast.stmt) -> list[ast.stmt]:
    definitions = (
        node for node in ast.walk(statement) if isinstance(node, Function | ast.ClassDef)
    )
    return [node for node in definitions if node.name == name]


def computes_nothing(function: ast.stmt | None) -> bool:
    """Return whether a function is still a stub: it only raises, passes or returns a constant."""
    if not isinstance(function, Function):
        return False
    for statement in function.body:
        value = getattr(statement, "value", None)
        if isinstance(statement, ast.Raise):
            return True
        is_bare = isinstance(statement, ast.Pass | ast.Expr | ast.Return)
        if not is_bare or (value and any(isinstance(node, ast.Name) for node in ast.walk(value))):
            return False
    return True


def _inner_code(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if type(constant) is CodeType]


def _all_names(code: CodeType) -> set[str]:
    """Return the globals and the attributes that code names, at any depth."""
    return set(code.co_names).union(*map(_all_names, _inner_code(code)))


def _global_names(nodes: Sequence[ast.stmt], codes: list[CodeType]) -> set[str]:
    """Return the globals that `nodes` read, as far as `codes`, their compiled form, does so.

    The tree tells a global `mean` from `x.mean()`, which `co_names` does not. The code leaves out
    what it never evaluates, such as a lazy annotation or a method's own decorator.
    """
    return globals_read_by(nodes) & set().union(*map(_all_names, codes))

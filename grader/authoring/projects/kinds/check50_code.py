"""Take the code of check50's checks apart, so that each check can stand in a test of its own."""

import ast
import posixpath
from dataclasses import dataclass, field

from grader.authoring.projects.kinds.check50_settings import CheckFolder, read_checks, settings_in
from grader.authoring.projects.kinds.project import Project
from grader.authoring.projects.kinds.statements import called_name, names_in, without_docstring
from grader.errors import UserError
from grader.source.statements import bound_by


@dataclass
class CheckCode:
    """The statements of a file of checks, and of those that it takes with `import_checks`."""

    origins: list[str] = field(default_factory=list)
    # By name. As in check50, a later check takes the place of an earlier one of its name.
    checks: dict[str, ast.FunctionDef] = field(default_factory=dict)
    others: list[ast.stmt] = field(default_factory=list)


def check_code(project: Project, checks: CheckFolder) -> CheckCode:
    """Return the statements of a set of checks. Raises UserError if they cannot be told apart."""
    code = CheckCode()
    _gather(project, checks, code)
    path = checks.origins[-1]
    for statement in code.others:
        if any(map(_makes_a_check, ast.walk(statement))):
            raise UserError(
                "it makes checks as it runs, so they cannot be listed",
                "Write each as a top-level function under @check50.check.",
                path,
                f"line {statement.lineno}",
            )
    for name, check in code.checks.items():
        dependency = dependency_of(check)
        if dependency and ast.unparse(dependency) not in code.checks.keys() - {name}:
            raise UserError(f"`{name}` depends on what is not another check", file=path)
    if not code.checks:
        raise UserError("it has no checks", file=path)
    return code


def dependency_of(check: ast.FunctionDef) -> ast.expr | None:
    """Return the argument by which a check names the check that it depends on."""
    call = next(node for node in check.decorator_list if _makes_a_check(node))
    assert isinstance(call, ast.Call)
    named = [keyword.value for keyword in call.keywords if keyword.arg == "dependency"]
    return next((node for node in call.args[:1] + named if ast.unparse(node) != "None"), None)


def _makes_a_check(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("check50.check", "check")


def _gather(project: Project, checks: CheckFolder, code: CheckCode) -> None:
    path = checks.origins[-1]
    if path in code.origins:
        return
    code.origins += checks.origins
    # The names by which this file knows the checks that it has imported, and those checks' helpers.
    modules: set[str] = set()
    inherited: set[str] = set()
    for statement in without_docstring(checks.tree.body):
        statement = _WithoutPrefixes(modules).visit(statement)
        if folder := _imported_folder(statement, checks.folder):
            if not (settings := settings_in(project, "" if folder == "." else folder)):
                remedy = "Import a folder that holds both sets of checks."
                raise UserError(f"it imports the checks in `{folder}`, not found", remedy, path)
            _gather(project, read_checks(project, settings), code)
            modules |= {posixpath.basename(folder), *bound_by(statement)}
            inherited = {name for node in code.others for name in _defined(node)}
        elif isinstance(statement, ast.ImportFrom) and statement.module in modules:
            continue
        elif isinstance(statement, ast.FunctionDef) and any(
            map(_makes_a_check, statement.decorator_list)
        ):
            code.checks[statement.name] = statement
        elif ast.dump(statement) not in map(ast.dump, code.others if inherited else ()):
            if clashes := inherited & _defined(statement):
                problem = f"`{min(clashes)}` is also defined in the checks that it imports"
                raise UserError(problem, "Rename one of the two.", path)
            code.others.append(statement)


def _defined(statement: ast.stmt) -> set[str]:
    is_import = isinstance(statement, ast.Import | ast.ImportFrom)
    return set() if is_import else set(bound_by(statement))


def _imported_folder(statement: ast.stmt, home: str) -> str | None:
    """Return the folder whose checks a statement imports, if it does."""
    match statement:
        case ast.Assign(value=ast.Call() as call) | ast.Expr(value=ast.Call() as call):
            if called_name(call) == "import_checks" and call.args and not names_in(call.args[0]):
                return posixpath.normpath(posixpath.join(home, ast.literal_eval(call.args[0])))
    return None


class _WithoutPrefixes(ast.NodeTransformer):
    """Turns `less.compiles` into `compiles`, since imported checks are put in the same file."""

    def __init__(self, modules: set[str]) -> None:
        self._modules = modules

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self._modules:
            return ast.Name(node.attr, node.ctx)
        return self.generic_visit(node)

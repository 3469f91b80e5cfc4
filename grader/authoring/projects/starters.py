"""Write what students start from, where the instructor gives only the solution."""

import ast
import re
from pathlib import Path

from grader.authoring.projects.project import Project
from grader.authoring.stubs import StubWriter
from grader.model.config import AssignmentConfig, Exercise
from grader.source.statements import bound_by

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def starter_for(solution: Path, title: str, project: Project) -> bytes:
    """Return the signature of each public function, class and method of a solved file.

    Variables that the tests name are left for the student to fill in, since any may be an answer.
    """
    if solution.suffix != ".py":
        return b""
    try:
        tree = ast.parse(solution.read_bytes())
    except SyntaxError:  # the import lists this with all of its other problems
        return b""
    if solution.name == "__init__.py" and all(map(_only_gathers_names, tree.body)):
        return solution.read_bytes()
    nodes = [node for node in tree.body if isinstance(node, _DEFINITIONS)]
    bases = {ast.unparse(base) for node in nodes for base in getattr(node, "bases", ())}
    public = dict.fromkeys(node.name for node in nodes if node.name[0] != "_" or node.name in bases)
    exercises = tuple(Exercise(definition, 1) for definition in public)
    imports = (node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom))
    assignments = (node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign))
    used = _names_taken_by_tests(project, solution.stem)
    has_examples = ">>>" in ast.unparse(tree)  # an import could give a step away, but they need it
    given = tuple(
        name for node in imports for name in bound_by(node) if has_examples and name in used
    )
    variables = dict.fromkeys(
        name for node in assignments for name in bound_by(node) if name in used
    )
    others = tuple(project.solution)[1:]
    config = AssignmentConfig(2, title, exercises, files=others, given=given)
    stub = StubWriter(solution, solution.name, config, is_bare=True).stub(is_main=True)
    blanks = "".join(f"{name} = ...\n" for name in variables if name not in public)
    return (f"{stub}\n\n{blanks}" if blanks else stub).encode()


def _names_taken_by_tests(project: Project, module: str) -> set[str]:
    """Return the names that the tests may look for in one of the student's modules."""
    names = set()
    for text in (content.decode(errors="replace") for content in project.tests.values()):
        # Doctests and `import *` can use any name of the module, as it stands.
        takes_all = ">>>" in text or f"{module} import *" in text
        imported = re.findall(rf"\b{re.escape(module)} import (\([^)]*|.*)", text)
        names.update(re.findall(r"\w+", text if takes_all else " ".join(imported)))
        names.update(re.findall(r"\.(\w+)", text))
    return names


def _only_gathers_names(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_about_package = isinstance(node, ast.Assign) and ast.unparse(node).startswith("__")
    return is_docstring or is_about_package or isinstance(node, ast.Import | ast.ImportFrom)

"""Generate a stub from the reference's signatures and docstrings, the one source of truth."""

import ast
import textwrap

from grader.errors import UserError
from grader.grading.course_code import read_source
from grader.model.config import Imports, Tolerance
from grader.model.course import Assignment, Course

_WIDTH = 96


def generate_stub(course: Course, assignment: Assignment) -> str:
    file = course.solution(assignment.name)
    text, tree = read_source(file)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    pieces = []
    for name, exercise in assignment.exercises.items():
        if name not in functions or not (docstring := ast.get_docstring(functions[name])):
            remedy = "Define it with a docstring, which becomes the stub's."
            raise UserError(f"the exercise `{name}` needs a documented function", remedy, file)
        if exercise.written:
            body = _docstring(docstring, "    ") + '    return ""  # Write your answer as text.\n'
        else:
            body = _docstring(docstring, "    ", _tolerance(assignment.tolerance(name)))
            body += "    raise NotImplementedError\n"
        pieces.append(_signature(functions[name], text.splitlines()) + body)
    exercises = [functions[name] for name in assignment.exercises]
    summary = ast.get_docstring(tree) or assignment.config.title
    head = _docstring(summary, "", _import_rule(assignment.config.imports))
    if imports := _imports(tree, exercises, assignment):
        head += f"\n{imports}\n"
    return "\n\n".join([head, *pieces])


def stub_has_drifted(course: Course, assignment: Assignment) -> bool:
    stub = assignment.stub
    return not stub.exists() or stub.read_text(
        encoding="utf-8-sig", errors="replace"
    ) != generate_stub(course, assignment)


def write_stub(course: Course, assignment: Assignment) -> None:
    assignment.stub.write_text(generate_stub(course, assignment), encoding="utf-8", newline="\n")


def _signature(function: ast.FunctionDef, lines: list[str]) -> str:
    # A comment between the signature and the docstring is the author's, not the students'.
    head = lines[function.lineno - 1 : function.body[0].lineno - 1]
    return "".join(
        f"{line}\n" for line in head if line.strip() and not line.strip().startswith("#")
    )


def _docstring(text: str, indent: str, addition: str = "") -> str:
    if addition:
        text += "\n\n" + textwrap.fill(addition, _WIDTH - len(indent))
    text = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    closing = '\n"""' if "\n" in text or text.endswith('"') else '"""'
    return textwrap.indent(f'"""{text}{closing}\n', indent)


def _tolerance(tolerance: Tolerance) -> str:
    bounds = {"relative": tolerance.relative, "absolute": tolerance.absolute}
    stated = " plus ".join(f"{bound:g} {kind}" for kind, bound in bounds.items() if bound)
    return f"Tolerance: {stated or 'none'}. {tolerance.reason}"


def _import_rule(imports: Imports) -> str:
    if imports.allow is not None:
        return f"You may import: {', '.join(['the standard library', *imports.allow])}."
    return f"You may not import: {', '.join(imports.forbid)}." if imports.forbid else ""


def _imports(tree: ast.Module, exercises: list[ast.FunctionDef], assignment: Assignment) -> str:
    """Those that the signatures need, and the course's libraries. Others could give a step away."""
    signatures = [part for each in exercises for part in (each.args, each.returns) if part]
    needed = {
        node.id for part in signatures for node in ast.walk(part) if isinstance(node, ast.Name)
    }
    libraries = assignment.config.imports.allow or ()
    lines = []
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            whole = libraries if isinstance(node, ast.Import) else ()
            node.names = [
                a for a in node.names if (a.asname or a.name) in needed or a.name in whole
            ]
            lines += [ast.unparse(node)] if node.names else []
    earlier = [f"import {name}" for name in sorted(assignment.config.uses)]
    return "\n\n".join("\n".join(group) for group in (lines, earlier) if group)

"""Generate stubs from the reference's signatures and docstrings, the one source of truth."""

import ast
import textwrap
from itertools import takewhile
from pathlib import Path

from grader.errors import UserError
from grader.grading.course_code import read_source
from grader.model.config import AssignmentConfig, Exercise, Tolerance
from grader.model.course import Assignment, Course
from grader.source.statements import bound_by

_WIDTH = 96
_UNWRITTEN = "raise NotImplementedError\n"
_UNANSWERED = 'return ""  # Write your answer as text.\n'
# These say how a method is used. Any other decorator may be part of the solution.
_KEPT_DECORATORS = (
    "property",
    "staticmethod",
    "classmethod",
    "abstractmethod",
    "setter",
    "deleter",
)

_EFFECTS: dict[str | None, str] = {
    "required": "What it prints, writes, calls or changes is checked, as well as what it returns.",
    "optional": "Where it returns a value, only that is checked.",
}

Function = ast.FunctionDef | ast.AsyncFunctionDef


def generate_stubs(course: Course, assignment: Assignment) -> dict[str, str]:
    """By file name. An imported assignment's stubs are the instructor's own."""
    if assignment.rules.has_plain_run or assignment.rules.has_notebook_questions:
        return {}
    files = course.solution_files(assignment)
    writers = {name: StubWriter(file, name, assignment.config) for name, file in files.items()}
    known = {name for writer in writers.values() for name in writer.definitions}
    wanted = (name for each in assignment.config.exercises for name in each.definitions)
    if missing := [name for name in (*wanted, *assignment.config.given) if name not in known]:
        problem = f"it does not define {', '.join(f'`{name}`' for name in missing)}"
        remedy = "Define each, or take it out of assignment.yaml."
        raise UserError(problem, remedy, course.solution(assignment.name))
    return {
        name: writer.stub(is_main=name == assignment.filename) for name, writer in writers.items()
    }


def generated_files(course: Course, name: str) -> dict[Path, str]:
    """An assignment's stubs; or, if it has a source notebook, all that is made from that."""
    if course.source(name).is_file():
        from grader.authoring.notebooks.generating import Generator  # it reads notebooks

        return Generator(course, name).files()
    assignment = course.assignment(name)
    stubs = generate_stubs(course, assignment)
    return {assignment.folder / file: text for file, text in stubs.items()}


def drifted_stubs(course: Course, assignment: Assignment) -> list[Path]:
    return [
        file
        for file, text in generated_files(course, assignment.name).items()
        if not file.exists()
        or _telling_lines(file.read_text(encoding="utf-8-sig", errors="replace"))
        != _telling_lines(text)
    ]


def _telling_lines(stub: str) -> list[str]:
    """Return the lines of a stub that tell a student something. Only those can drift."""
    return [line for line in stub.split("\n") if line and not line.startswith("from __future__ ")]


def write_stubs(course: Course, assignment: Assignment) -> list[Path]:
    files, settings = (
        generated_files(course, assignment.name),
        assignment.folder / "assignment.yaml",
    )
    if settings in files and settings.exists() and not assignment.rules.has_notebook_questions:
        problem = f"`{assignment.name}` was not made from this notebook, and would be written over"
        raise UserError(problem, "Rename the notebook.", course.source(assignment.name))
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")
    return list(files)


class StubWriter:
    """Writes the stub of one of the reference's files."""

    def __init__(
        self, file: Path, name: str, config: AssignmentConfig, *, is_bare: bool = False
    ) -> None:
        """A bare stub needs no docstrings, and states no tolerance."""
        self._file, self._config, self._is_bare = file, config, is_bare
        text, self._tree = read_source(file)
        self._lines = text.splitlines()
        self._exercises = {each.name: each for each in config.exercises if not each.script}
        self._script = next((each for each in config.exercises if each.script == name), None)
        self.definitions: dict[str, ast.stmt | None] = {name: None}
        for node in self._tree.body:
            self.definitions |= dict.fromkeys(bound_by(node), node)
            members = node.body if isinstance(node, ast.ClassDef) else []
            self.definitions |= {
                f"{bound_by(node)[0]}.{n}": m for m in members for n in bound_by(m)
            }

    def stub(self, *, is_main: bool) -> str:
        owners = dict.fromkeys(name.partition(".")[0] for name in self._exercises)
        own = {node: name for name in owners if (node := self.definitions.get(name))}
        pieces = {node: self._piece(name, node) for node, name in own.items()}
        order = list(own)
        for node in self._tree.body:
            if node not in own and self._is_given(node) and not _is_import(node):
                pieces[node] = self._verbatim(node)
                later = (at for at, other in enumerate(order) if other.lineno > node.lineno)
                order.insert(next(later, len(order)), node)
        body = [pieces[node] for node in order] + [_UNWRITTEN] * bool(self._script)
        rules = [_import_rule(self._config) * is_main, _name_rule(self._config.forbid_names)]
        rules.append(_name_rule(self._script.forbid_names) if self._script else "")
        head = _docstring(ast.get_docstring(self._tree) or self._config.title, "", *rules)
        if imports := self._imports("\n".join(body), is_main):
            head += f"\n{imports}\n"
        return "\n\n".join([head, *body])

    def _piece(self, name: str, node: ast.stmt) -> str:
        if isinstance(node, Function):
            return self._function(node, self._exercises[name], "")
        if isinstance(node, ast.ClassDef):
            return self._class(node)
        comments = takewhile(
            lambda line: line.startswith("#"), reversed(self._lines[: node.lineno - 1])
        )
        return "".join(f"{line}\n" for line in reversed(list(comments))) + f"{name} = ...\n"

    def _function(self, node: Function, exercise: Exercise | None, indent: str) -> str:
        docstring, inner = ast.get_docstring(node), indent + "    "
        if exercise and not (docstring or self._is_bare):
            remedy = "Give it a docstring, which becomes the stub's."
            raise UserError(f"the exercise `{exercise.name}` is not documented", remedy, self._file)
        decorators = (ast.unparse(each) for each in node.decorator_list)
        head = "".join(
            f"{indent}@{each}\n" for each in decorators if each.endswith(_KEPT_DECORATORS)
        )
        head += self._signature(node, indent)
        if exercise and exercise.written:
            limit = f"Use at most {exercise.words} words." if exercise.words else ""
            return head + _docstring(docstring or "", inner, limit) + inner + _UNANSWERED
        rules = self._rules(exercise, states_tolerance=not indent) if exercise else []
        return (
            head + (_docstring(docstring, inner, *rules) if docstring else "") + inner + _UNWRITTEN
        )

    def _class(self, node: ast.ClassDef) -> str:
        whole = self._exercises.get(node.name)
        is_record = any("dataclass" in ast.unparse(each) for each in node.decorator_list)
        members = []
        for member in node.body:
            names = [f"{node.name}.{name}" for name in bound_by(member)]
            if not set(self._config.given).isdisjoint(names) or (
                is_record and isinstance(member, ast.AnnAssign)
            ):
                members.append(self._verbatim(member))
            elif isinstance(member, Function) and (
                names[0] in self._exercises or _is_public(member.name)
            ):
                members.append(self._function(member, self._exercises.get(names[0]), "    "))
        self._require_bases(node)
        docstring = ast.get_docstring(node) or ""
        if not members and not self._is_bare:  # its header would be the whole answer
            return (
                textwrap.indent(
                    f"Define the class `{node.name}` here.\n{docstring}".strip(), "# ", bool
                )
                + "\n"
            )
        head = "".join(f"@{ast.unparse(each)}\n" for each in node.decorator_list) + self._signature(
            node, ""
        )
        rules = self._rules(whole, states_tolerance=False) if whole else []
        top = [_docstring(docstring, "    ", *rules)] if docstring else []
        return head + ("\n".join([*top, *members]) or "    pass\n")

    def _require_bases(self, node: ast.ClassDef) -> None:
        stubbed = {*self._config.given, *(name.partition(".")[0] for name in self._exercises)}
        for base in map(ast.unparse, node.bases):
            if isinstance(self.definitions.get(base), ast.ClassDef) and base not in stubbed:
                problem = f"`{node.name}` inherits from `{base}`, which the stub would lack"
                raise UserError(
                    problem, f"Add `{base}` to `given`, or make it an exercise.", self._file
                )

    def _rules(self, exercise: Exercise, *, states_tolerance: bool) -> list[str]:
        tolerance = exercise.tolerance or self._config.tolerance
        is_stated = exercise.tolerance or (states_tolerance and not self._is_bare)
        return [
            _tolerance(tolerance) if is_stated else "",
            _EFFECTS.get(exercise.effects, ""),
            _name_rule(exercise.forbid_names),
        ]

    def _signature(self, node: Function | ast.ClassDef, indent: str) -> str:
        first = node.body[0]
        end = min([first.lineno, *(each.lineno for each in getattr(first, "decorator_list", ()))])
        head = self._lines[node.lineno - 1 : end - 1] or [
            self._lines[end - 1][: first.col_offset].rstrip()
        ]
        # A comment between the signature and the docstring is the author's, not the students'.
        kept = "".join(
            f"{line}\n" for line in head if line.strip() and not line.strip().startswith("#")
        )
        return textwrap.indent(textwrap.dedent(kept), indent)

    def _verbatim(self, node: ast.stmt) -> str:
        first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))])
        return "".join(f"{line}\n" for line in self._lines[first - 1 : node.end_lineno])

    def _is_given(self, node: ast.stmt) -> bool:
        return not set(self._config.given).isdisjoint(bound_by(node))

    def _imports(self, body: str, is_main: bool) -> str:
        """Those that the stub needs, and the course's libraries. Others could give a step away."""
        names = (node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name))
        needed = {*names, *self._config.given}
        libraries = self._config.imports.allow or ()
        lines = []
        for node in filter(_is_import, self._tree.body):
            assert isinstance(node, ast.Import | ast.ImportFrom)
            if getattr(node, "level", 0) and not self._config.files:
                continue
            whole = libraries if isinstance(node, ast.Import) else ()
            is_future = getattr(node, "module", "") == "__future__"
            node.names = [
                each
                for each in node.names
                if (each.asname or each.name.partition(".")[0]) in needed
                or each.name in whole
                or is_future
            ]
            lines += [ast.unparse(node)] if node.names else []
        earlier = [f"import {name}" for name in sorted(self._config.uses) if is_main]
        return "\n\n".join("\n".join(group) for group in (lines, earlier) if group)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _is_public(method: str) -> bool:
    return not method.startswith("_") or method.endswith("__")


def _docstring(text: str, indent: str, *additions: str) -> str:
    for addition in filter(None, additions):
        text += "\n\n" + textwrap.fill(addition, _WIDTH - len(indent))
    text = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    if text.startswith(">>>"):  # a doctest's output must be indented as its prompt is
        text = f"\n{text}"
    closing = '\n"""' if "\n" in text or text.endswith('"') else '"""'
    return textwrap.indent(f'"""{text}{closing}\n', indent)


def _tolerance(tolerance: Tolerance) -> str:
    bounds = {"relative": tolerance.relative, "absolute": tolerance.absolute}
    stated = " plus ".join(f"{bound:g} {kind}" for kind, bound in bounds.items() if bound)
    return f"Tolerance: {stated or 'none'}. {tolerance.reason}"


def _import_rule(config: AssignmentConfig) -> str:
    imports = config.imports
    if imports.allow is not None:
        return f"You may import: {', '.join(['the standard library', *imports.allow])}."
    return f"You may not import: {', '.join(imports.forbid)}." if imports.forbid else ""


def _name_rule(names: tuple[str, ...]) -> str:
    return f"You may not use: {', '.join(f'`{name}`' for name in names)}." if names else ""

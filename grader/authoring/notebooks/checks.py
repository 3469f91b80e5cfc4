"""Write a source notebook's test cells as checks, which run on the trusted side like any other.

A cell of pytest functions is kept as it is. In a cell of plain statements, each name that the
notebook defines becomes `student.name`. Libraries and given functions are the checks' own copies,
so that nothing which a student redefines can judge their work.
"""

import ast
import doctest
import re
from dataclasses import dataclass, field
from textwrap import indent

from grader.authoring.notebooks.source import Source, Test
from grader.collecting.notebook import as_python
from grader.source.statements import bound_by

# In plain statements: the value that this is given must be what it is with the solution.
AS_THE_SOLUTION = "as_the_solution"

_Import = ast.Import | ast.ImportFrom
_Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_MAX_TITLE = 120
# These mean the notebook's own namespace, which a translation does not run in.
_ABOUT_THE_NAMESPACE = frozenset({"globals", "locals", "vars", "dir", "eval", "exec"})


@dataclass
class TranslatedCheck:
    """A notebook's test, translated into the code of a check."""

    test: Test
    code: str
    # The imports that it needs at the top of its file.
    imports: list[str]
    # The notebook's names that it uses.
    reads: set[str]
    functions: list[str]
    title: str = ""
    # It uses statgrade's fixtures or its kit, so it has no meaning in a student's notebook.
    is_for_statgrade: bool = False
    # The points of which the number that it ends in is a part, if it is scored so.
    out_of: float = 0


@dataclass
class Translator:
    """Is told of the notebook's code and of its tests, in their order."""

    source: Source
    # The tests also run as they are written, so a translation only has to confirm their passes.
    in_ipython: bool = False
    # What the notebook has defined so far, but by importing.
    defined: set[str] = field(default_factory=set)
    _imports: dict[str, str] = field(default_factory=dict)
    _read_by_functions: set[str] = field(default_factory=set)
    # Given functions, and what earlier tests have defined, with whether each is hidden.
    _helpers: dict[str, list[tuple[ast.stmt, bool]]] = field(default_factory=dict)
    _taken: set[str] = field(default_factory=set)

    def parse(self, code: str, number: int) -> list[ast.stmt]:
        try:
            return ast.parse(as_python(code)).body
        except SyntaxError as error:
            problem = f"line {error.lineno} is not valid Python: {error.msg}"
            raise self.source.error(number, problem) from None

    def note(self, statements: list[ast.stmt], *, are_given: bool) -> None:
        for node in statements:
            if isinstance(node, _Import):
                self._note_import(node)
                continue
            for name in bound_by(node):
                self.defined.add(name)
                self._imports.pop(name, None)
                self._helpers.pop(name, None)
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self._read_by_functions |= {node.name, *_names(node, ast.Load) - _locals(node)}
            if are_given and isinstance(node, ast.FunctionDef) and _only_judges(node):
                self._helpers[node.name] = [(node, False)]

    def check(self, question: str, test: Test, out_of: float = 0) -> TranslatedCheck:
        """Translate a test. With `out_of`, a number that it ends in is its score."""
        statements = self._statements_of(test)
        marks = [f"@pytest.mark.exercise({question!r})"]
        marks += [f"@pytest.mark.weight({test.weight!r})"] * (test.weight not in (0, 1))
        marks += [f"@pytest.mark.hint({test.hint!r})"] * bool(test.hint)
        if any(map(_is_check, statements)):
            return self._of_functions(test, statements, marks)
        return self._of_statements(question, test, statements, marks, out_of)

    def _statements_of(self, test: Test) -> list[ast.stmt]:
        if not (self.in_ipython and test.is_transcript):
            return self.parse(test.code, test.number)
        try:
            examples = doctest.DocTestParser().get_examples(test.code)
        except ValueError as error:
            raise self.source.error(test.number, f"it is not a doctest: {error}") from None
        statements = []
        for example in examples:
            shown = example.want.replace(doctest.BLANKLINE_MARKER, "")
            statements += _showing(self.parse(example.source, test.number), shown)
        return list(map(ast.fix_missing_locations, statements))

    def _note_import(self, node: _Import) -> None:
        for alias in node.names:
            alone = ast.Import([alias])
            if isinstance(node, ast.ImportFrom):
                alone = ast.ImportFrom(node.module, [alias], node.level)  # type: ignore[assignment]
            name, line = bound_by(alias)[0], ast.unparse(alone)
            is_shared = name == "*" or ("." in alias.name and not alias.asname)
            earlier = self._imports.get(name, "") if is_shared else ""
            self._imports[name] = f"{earlier}\n{line}".strip()
            self.defined.discard(name)

    def _needed_imports(self, names: set[str]) -> list[str]:
        lines = (text for name, text in self._imports.items() if name in names or name == "*")
        return [line for text in lines for line in text.split("\n") if "__future__" not in line]

    def _of_functions(
        self, test: Test, statements: list[ast.stmt], marks: list[str]
    ) -> TranslatedCheck:
        lines, functions = as_python(test.code).split("\n"), []
        for node in reversed(statements):
            if isinstance(node, ast.FunctionDef) and _is_check(node):
                functions.append(name := self._unique(node.name))
                lines[node.lineno - 1] = lines[node.lineno - 1].replace(node.name, name, 1)
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                lines[first - 1 : first - 1] = marks
        reads = set(re.findall(r"\b(?:student|agrees)\.(\w+)", test.code))
        used = set[str]().union(*(_names(node, ast.Load) for node in statements))
        code, imports = "\n".join(lines).strip("\n"), self._needed_imports(used)
        return TranslatedCheck(test, code, imports, reads, functions, test.title, True)

    def _of_statements(
        self, question: str, test: Test, statements: list[ast.stmt], marks: list[str], out_of: float
    ) -> TranslatedCheck:
        docstring = ast.get_docstring(ast.Module(statements, []))
        statements = statements[bool(docstring) :]
        stars = [n for n in statements if isinstance(n, _Import) and "*" in bound_by(n)]
        self.note(list(stars), are_given=True)
        statements = [node for node in statements if node not in stars]
        shown = "; ".join(ast.unparse(node).partition("\n")[0] for node in statements)
        if self.in_ipython and test.is_transcript:
            shown = "; ".join(re.findall(r">>> (.*)", test.code))
        title = "A hidden test." if test.is_hidden else f"`{shown[:_MAX_TITLE]}`"
        title = test.title or (docstring or title).partition("\n")[0]

        body = self._with_helpers(statements, test.is_hidden)
        self._remember(statements, test.is_hidden)
        module = ast.parse(ast.unparse(ast.Module(body, [])))  # a copy, which may be changed
        used, own = _names(module, ast.Load), {n for node in body for n in bound_by(node)}
        # A test may replace or delete what the student's functions use, to see that they do.
        assigned = _names(module, ast.Store) | _names(module, ast.Del)
        theirs = self.defined - (own - (assigned & self._read_by_functions))
        borrowed = sorted(_read_before_set(body) & (self.defined - theirs))
        fixture = "student" if "student" not in used | own else "student_"
        module = _ToStudent(theirs, fixture).visit(module)
        lines = ["student_ = student"] * (fixture != "student")
        lines += [f"{name} = {fixture}.{name}" for name in borrowed]
        ends_in_a_value = bool(statements) and isinstance(statements[-1], ast.Expr)
        is_scored = self.in_ipython and self.source.settings.get("imported_from") == "nbgrader"
        if test.output is not None or (ends_in_a_value and not is_scored):
            module.body = _showing(module.body, test.output)
        elif ends_in_a_value and out_of and not test.code.rstrip().endswith(";"):
            module.body[-1:] = ast.parse(
                f"_scores(({ast.unparse(module.body[-1])}), {out_of})"
            ).body
        if self.in_ipython and (unknown := (used - own - theirs) & _ABOUT_THE_NAMESPACE):
            problem = f"`{min(unknown)}` cannot reach the notebook's names from here"
            lines.append(f"raise NotImplementedError({problem!r})")
        lines.append(ast.unparse(ast.fix_missing_locations(module)))
        name = self._unique(f"test_{re.sub(r'[^a-zA-Z0-9_]', '_', question)}")
        code = "\n".join(lines).replace(f"{AS_THE_SOLUTION}(", "_agree_on(agrees, ")
        code = indent(f"{title!r}\n{code}", "    ")
        fixtures = "student, agrees" if AS_THE_SOLUTION in used else "student"
        text = "\n".join([*marks, f"def {name}({fixtures}):", code])
        reads = (used & theirs) | set(borrowed)
        imports, uses_the_kit = self._needed_imports(used - own), "grader.kit" in test.code
        return TranslatedCheck(test, text, imports, reads, [name], title, uses_the_kit, out_of)

    def _with_helpers(self, statements: list[ast.stmt], is_hidden: bool) -> list[ast.stmt]:
        """Under the given functions, and the statements of earlier tests, that these need."""
        needed: list[ast.stmt] = []
        wanted = sorted(_read_before_set(statements) - _changed_names(statements))
        for name in wanted:
            usable = (it for it, hidden in self._helpers.get(name, ()) if is_hidden or not hidden)
            if (node := next(usable, None)) and node not in needed:
                needed.insert(0, node)
                wanted += sorted(_names(node, ast.Load) - _locals(node) - set(wanted))
        known = [node for found in self._helpers.values() for node, _ in found]
        return [*sorted(needed, key=known.index), *statements]

    def _remember(self, statements: list[ast.stmt], is_hidden: bool) -> None:
        for node in statements:
            if isinstance(node, ast.Assign | ast.FunctionDef | ast.ClassDef | _Import):
                for name in sorted(set(bound_by(node)) - self.defined):
                    self._helpers[name] = [(node, is_hidden), *self._helpers.pop(name, [])]

    def _unique(self, name: str) -> str:
        options = (f"{name}_{number}" if number > 1 else name for number in range(1, 10_000))
        self._taken.add(found := next(each for each in options if each not in self._taken))
        return found


class _ToStudent(ast.NodeTransformer):
    def __init__(self, names: set[str], fixture: str) -> None:
        self._names, self._fixture = names, fixture

    def visit(self, node: ast.AST) -> ast.Module:
        if isinstance(node, ast.Name) and node.id in self._names:
            node = ast.Attribute(ast.Name(self._fixture, ast.Load()), node.id, node.ctx)
        elif isinstance(node, _Scope | _Comprehension):
            _ToStudent(self._names - _locals(node), self._fixture).generic_visit(node)
        else:
            self.generic_visit(node)
        return node  # type: ignore[return-value]


def _showing(body: list[ast.stmt], output: str | None) -> list[ast.stmt]:
    """A cell shows only the value that it ends in."""
    if body and isinstance(last := body[-1], ast.Expr):
        last.value = ast.Call(ast.Name("_show", ast.Load()), [last.value], [])
    [block] = ast.parse(f"with _shows({output!r}) as _show: pass").body
    assert isinstance(block, ast.With)
    block.body = body or block.body
    return [block]


def _is_check(node: ast.stmt) -> bool:
    if not (isinstance(node, ast.FunctionDef) and node.name.startswith("test_")):
        return False
    return any(each.arg in ("student", "agrees") for each in node.args.args)


def _only_judges(function: ast.FunctionDef) -> bool:
    """Whether a copy of a given function does as well as the one in the notebook."""
    is_stateful = any(isinstance(node, ast.Global) for node in ast.walk(function))
    return not (is_stateful or function.decorator_list)


def _names(node: ast.AST, context: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _locals(node: ast.AST) -> set[str]:
    arguments = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    return arguments | _names(node, ast.Store)


def _changed_names(statements: list[ast.stmt]) -> set[str]:
    return {name for node in statements for name in _names(node, ast.Del)}


def _read_before_set(statements: list[ast.stmt]) -> set[str]:
    found: set[str] = set()
    done: set[str] = set()
    for node in statements:
        is_simple = isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign)
        read = _names(node, ast.Load) - (set() if is_simple else _locals(node))
        found |= (read | set(bound_by(node) if isinstance(node, ast.AugAssign) else ())) - done
        done |= set(bound_by(node))
    return found

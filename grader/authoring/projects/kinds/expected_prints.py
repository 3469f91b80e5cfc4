"""Decide whether what a test prints on the solution can be asked of every right answer."""

import ast
import posixpath
import re
from collections.abc import Mapping

from grader.authoring.projects.kinds.printed_values import PrintedValues
from grader.authoring.projects.kinds.project import Project, is_named_like_tests
from grader.authoring.projects.kinds.recording import Piece
from grader.authoring.projects.kinds.writing import text_literal
from grader.source.statements import bound_by

# A fraction, a collection or an object, which another right answer may round or order otherwise.
_OPEN_VALUE = re.compile(r"\d\.\d|\de[-+]\d|[\[{][^\]}]*[, ]| at 0x")
_DURATION = re.compile(r"\d\.\d+ ?(s|ms|secs?|seconds)\b")
_FAILURE = re.compile(
    r"(?m)(?<!\b0 )\bFAIL(ED|URE)?\b(?!\W*0\b)|^\W*(?i:not ok|failed\W*$)|^The test returned False"
)


class PrintingCode:
    """A file of tests with its helpers, as apart from the work that they test."""

    def __init__(self, project: Project, path: str) -> None:
        self._project = project
        self._folder = posixpath.dirname(path)
        used = project.imported_by(project.tree(path), self._folder)
        used |= project.named_in(project.text(path)) & set(project.python_files)
        self.uses_work = not all(map(is_named_like_tests, used))
        self.subjects = project.subjects_among(used - {path})
        self._work = project.imported_from(self.subjects)
        helpers = project.imported_from([path]) - self._work - {path}
        self.helpers = sorted(filter(project.is_python, helpers))
        # A helper is imported from the project's root, or from the folder of the tests.
        self.helper_modules = {
            name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): helper
            for helper in self.helpers
            for name in (helper, helper.removeprefix(f"{self._folder}/"))
        }

    def printed_values(self, module: str, tree: ast.Module) -> dict[str, PrintedValues]:
        """Return what may be printed by `tree`, which runs as `module`, and by each helper."""
        values = {
            name: PrintedValues.of(self._project.tree(path), None)
            for name, path in self.helper_modules.items()
        }
        return values | {module: PrintedValues.of(tree, self._imported_names(tree))}

    def _imported_names(self, tree: ast.Module) -> set[str]:
        """Return the names imported from the project. Even a helper may pass the work on."""
        names: set[str] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                files = self._project.imported_by(node, self._folder)
                names.update(bound_by(node) if files else ())
                if "*" in bound_by(node):
                    for file in filter(self._project.is_python, files):
                        names.update(bound_by(self._project.tree(file)))
        return names


def text_of(pieces: list[Piece]) -> str:
    """Return all that was printed."""
    return "".join(piece.text for piece in pieces)


def objection_to(
    first: list[Piece], second: list[Piece], values: Mapping[str, PrintedValues]
) -> str:
    """Return why a test cannot be graded by what it printed in two runs, or else nothing."""
    text = text_of(first)
    if text != text_of(second):
        pairs = zip(text.splitlines(), text_of(second).splitlines(), strict=False)
        line = next((one for one, other in pairs if one != other), text)
        return f"what it prints varies from run to run, as in {_shown(line)}"
    if found := _DURATION.search(text):
        return f"it prints a time, {_shown(found[0])}"
    if found := _FAILURE.search(text):
        line = text[text.rfind("\n", 0, found.start()) + 1 :].strip().partition("\n")[0]
        return f"it prints {_shown(line)} on the solution"
    for module, number in dict.fromkeys(piece[:2] for piece in first):
        if module not in values:
            continue
        printed = text_of([piece for piece in first if piece[:2] == (module, number)])
        if values[module].shows_unspecified(number):
            return f"it prints a time or an exception's own words, in {_shown(printed)}"
        rest = printed
        for words in filter(_OPEN_VALUE.search, values[module].own_words(number)):
            rest = rest.replace(words, "")
        if values[module].shows_work(number) and _OPEN_VALUE.search(rest):
            return (
                f"it prints {_shown(printed)}, which another right answer may round or order"
                " otherwise"
            )
    return ""


def refusal(reason: str) -> str:
    """Return the body of a test that cannot be graded. The import lists it, as it fails."""
    message = f"it cannot be graded: {reason}"
    return f"raise NotImplementedError({message!r})"


def decorator_source(expected: Mapping[str, str] | int, code: PrintingCode, *own: str) -> str:
    """Return a call of `_prints`, for the text of each case or for the number of a draft's test."""
    if isinstance(expected, int):
        argument = str(expected)
    else:
        argument = text_literal(expected[""]) if list(expected) == [""] else repr(dict(expected))
    modules = [*own, *code.helper_modules]
    return f"_prints({argument}, {modules!r})" if modules else f"_prints({argument})"


def _shown(text: str) -> str:
    line = " ".join(text.split())
    return f"`{line[:60]}…`" if len(line) > 60 else f"`{line}`"

"""Search a question's statements for a small edit that puts its answers right."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, combinations, islice
from typing import NamedTuple

from grader.diagnosis.values.borrowed import Moved, RankedEdit, Site, borrowed_edits, ranked, tokens
from grader.repair.student_side.rewrites import Scope, rewrites
from grader.repair.student_side.rows import rows_of, source
from grader.repair.student_side.structure import indentations, moves
from grader.source.dependencies import changed_by
from grader.source.edits import Edit, sites

_MAX_PLACES = 120
# In tokens, as `.sort_values("age", ascending=False)` has four.
_SMALL = 5
_TO_COMBINE = 10


class Version(NamedTuple):
    """Another version of the student's statements."""

    text: str
    edits: list[Edit]
    # Its edits do nothing but bring the code nearer to the solution's.
    is_nearer: bool


def versions(
    own: list[ast.stmt], solution: list[ast.stmt], *, is_telling: bool
) -> Iterator[Version]:
    """Yield other versions of the student's statements, the likeliest first.

    Unless the answer `is_telling`, many an edit would give it by chance, as with a count of 3. Then
    an edit must also bring the code nearer to the solution's.
    """
    tree = ast.Module(list(own), [])
    seen = {ast.unparse(tree)}
    for stage, most in _stages(tree, solution, is_telling):
        new = (version for version in stage if version.text not in seen)
        for version in islice(new, most):
            seen.add(version.text)
            yield version


def _stages(
    tree: ast.Module, solution: list[ast.stmt], is_telling: bool
) -> Iterator[tuple[Iterable[Version], int]]:
    """Yield the versions of each stage of the search, and how many of them to try."""

    def made(*ranked_edits: RankedEdit) -> Version:
        with ExitStack() as stack:
            for found in ranked_edits:
                stack.enter_context(found.edit.applied())
            text = ast.unparse(tree)
        is_nearer = all(found.gain > 0 and not found.detour for found in ranked_edits)
        return Version(text, [found.edit for found in ranked_edits], is_nearer)

    places = _places(tree, solution)
    slips = ranked(_slips(places, tree), tree, solution)
    borrowed = ranked(borrowed_edits(places, solution), tree, solution)
    small = [found for found in borrowed if found.size <= _SMALL]
    nearer = [found for found in small if found.gain > 0]
    # A result that is thrown away is the fault, though to take its step elsewhere would do too.
    yield (made(found) for found in slips if _keeps_a_result(found.edit)), 10
    yield map(made, nearer), 60
    yield (made(found) for found in slips if found.gain > 0 and not found.detour), 20
    yield _moved(tree), 30
    yield (made(found) for found in slips if is_telling or found.gain > 0 or not found.size), 80
    yield (made(found) for found in small if is_telling), 60
    # The same edit is often reached by several ways.
    distinct = {made(found).text: found for found in reversed(nearer[:60])}
    best = [found for found in nearer if found in distinct.values()][:_TO_COMBINE]
    yield (made(*pair) for pair in combinations(best, 2)), 45
    # A large edit far down could make up for any fault above it, so these go from the top.
    large = [found for found in borrowed if found.gain > 0 and found.size > _SMALL]
    large.sort(key=lambda found: (found.edit.old.end_lineno, tokens(found.edit.old).total()))
    yield map(made, large), 80


def _moved(tree: ast.Module) -> Iterator[Version]:
    """Yield the versions in which a statement is indented otherwise, or runs at another moment."""
    rows = rows_of(tree)
    statements = {node.lineno: node for node in ast.walk(tree) if isinstance(node, ast.stmt)}
    for version in chain(indentations(rows, of_blocks=True), moves(rows)):
        lines = (row.line for row in version if row.change)
        if old := statements.get(next(lines, 0)):
            yield Version(source(version), [Edit(tree, "body", old, Moved())], False)


def _keeps_a_result(edit: Edit) -> bool:
    match edit.old, edit.new:
        case ast.Expr() as old, ast.Assign([ast.Name(name)]):
            return name in changed_by(old)
    return False


def _places(tree: ast.Module, solution: list[ast.stmt]) -> list[Site]:
    """Return where an edit may go, which is not inside a statement that the solution has too."""
    sound = set(map(ast.unparse, solution))
    inside = {
        node
        for statement in ast.walk(tree)
        if isinstance(statement, ast.stmt) and ast.unparse(statement) in sound
        for node in ast.walk(statement)
        if node is not statement
    }
    return [site for site in sites(tree) if site[2] not in inside][:_MAX_PLACES]


def _slips(places: list[Site], tree: ast.Module) -> Iterator[Edit]:
    """Yield the edits by which the search for a function's repair undoes common slips."""
    by_node = {node: (parent, field) for parent, field, node in places}
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = (node.id for node in by_node if isinstance(node, ast.Name) and node not in called)
    variables = tuple(dict.fromkeys(names))
    scopes = [Scope(variables, (), (), is_numeric=is_numeric) for is_numeric in (True, False)]
    for parent, field, node in places:
        is_simple = isinstance(node, ast.stmt) and not hasattr(node, "body")
        if not (is_simple or (field in ("iter", "test") and isinstance(parent, ast.stmt))):
            continue
        text = ast.unparse(node)
        [parsed] = ast.parse(text).body
        twin = parsed if is_simple else parsed.value  # type: ignore[attr-defined]
        # The rewrites are of text, so find the node that each part of that text stands for.
        originals = {
            (part.col_offset, part.end_col_offset, isinstance(part, ast.stmt)): original
            for part, original in zip(ast.walk(twin), ast.walk(node), strict=False)
            if original in by_node and isinstance(part, ast.expr | ast.stmt)
        }
        for rewrite in {
            found.text: found for scope in scopes for found in rewrites(text, scope, 0)
        }.values():
            row, after = rewrite.text.encode(), len(text.encode()) - rewrite.end
            new = _parsed(row[rewrite.start : len(row) - after].decode())
            old = originals.get((rewrite.start, rewrite.end, isinstance(new, ast.stmt)))
            if old and new:
                yield Edit(*by_node[old], old, new)


def _parsed(text: str) -> ast.AST | None:
    """Parse an expression, a slice or a statement. Return None for what is none of these."""
    with suppress(SyntaxError):
        match ast.parse(f"_[{text}]", mode="eval").body:
            case ast.Subscript(slice=expression):
                return expression
    with suppress(SyntaxError):
        return ast.parse(text).body[0]
    return None

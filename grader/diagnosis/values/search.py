"""Search a question's statements for a small edit that puts its answers right."""

import ast
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import combinations, islice

from grader.diagnosis.values.borrowed import RankedEdit, Site, borrowed_edits, ranked, tokens
from grader.repair.student_side.rewrites import Scope, rewrites
from grader.source.edits import Edit, sites

_MAX_PLACES = 120
# In tokens, as `.sort_values("age", ascending=False)` has four.
_SMALL = 5
# How many versions each stage of the search may offer.
_PER_STAGE = 80
_TO_COMBINE = 10


def versions(
    own: list[ast.stmt], solution: list[ast.stmt], *, is_telling: bool
) -> Iterator[tuple[str, list[Edit]]]:
    """Yield other versions of the student's statements, the likeliest first, with their edits.

    Unless the answer `is_telling`, many an edit would give it by chance, as with a count of 3. Then
    an edit must also bring the code nearer to the solution's.
    """
    tree = ast.Module(list(own), [])
    seen = {ast.unparse(tree)}
    for edits in _candidates(tree, solution, is_telling):
        with ExitStack() as stack:
            for edit in edits:
                stack.enter_context(edit.applied())
            text = ast.unparse(tree)
        if text not in seen:
            seen.add(text)
            yield text, edits


def _candidates(
    tree: ast.Module, solution: list[ast.stmt], is_telling: bool
) -> Iterator[list[Edit]]:
    places = _places(tree, solution)
    borrowed = ranked(borrowed_edits(places, solution), tree, solution)

    def stage(edits: list[RankedEdit], fits: Callable[[RankedEdit], bool]) -> list[list[Edit]]:
        return [[found.edit] for found in islice(filter(fits, edits), _PER_STAGE)]

    nearer = stage(borrowed, lambda edit: edit.size <= _SMALL and edit.gain > 0)
    slips = ranked(_slips(places, tree), tree, solution)
    # A result that is thrown away is the fault, though to take its step elsewhere would do too.
    yield from stage(slips, lambda found: _keeps_a_result(found.edit))
    yield from nearer
    yield from stage(slips, lambda edit: is_telling or edit.gain > 0 or not edit.size)
    yield from stage(borrowed, lambda edit: edit.size <= _SMALL and is_telling and edit.gain <= 0)
    # Several edits of one place are often the same edit, reached by different ways.
    distinct = {(edit.old, ast.dump(edit.new)): edit for [edit] in nearer}.values()
    for pair in combinations(islice(distinct, _TO_COMBINE), 2):
        yield list(pair)
    # A large edit far down could make up for any fault above it, so these go from the top.
    borrowed.sort(key=lambda found: (found.edit.old.end_lineno, tokens(found.edit.old).total()))
    yield from stage(borrowed, lambda edit: edit.gain > 0 and edit.size > _SMALL)


def _keeps_a_result(edit: Edit) -> bool:
    return isinstance(edit.old, ast.Expr) and isinstance(edit.new, ast.Assign)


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
    scope = Scope(tuple(dict.fromkeys(names)), (), (), is_numeric=True)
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
        for rewrite in rewrites(text, scope, 0):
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

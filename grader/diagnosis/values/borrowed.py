"""Edits that take a part of the solution into a student's statements, the likeliest first."""

import ast
import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from grader.source.dependencies import changed_by, read_by
from grader.source.edits import Edit, copy_with, sites
from grader.source.statements import bound_by

Site = tuple[ast.AST, str, ast.expr | ast.stmt]
_MAX_DONORS = 120
_LIBRARIES = ("np", "pd", "numpy", "math")
_WITHOUT_TOKEN = ast.expr_context | ast.Module | ast.Pass | ast.Expr | ast.Call | ast.Attribute


class Moved(ast.Pass):
    """What an edit leaves in the place of a statement that belongs elsewhere."""


@dataclass(frozen=True)
class RankedEdit:
    """An edit, measured in tokens."""

    edit: Edit
    # How many it adds or removes. To swap one for another counts once.
    size: int
    # How much nearer to the solution's it brings the code, and how far it falls short of the most
    # that so many changes could.
    gain: int
    detour: int


def tokens(*nodes: ast.AST) -> Counter[str]:
    """Count the names, constants, operators and constructs in some code."""
    found = Counter[str]()
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        match node:
            case ast.Name(id=name) if name in _LIBRARIES:
                pass  # `np.sum(x)` is as good as `x.sum()`
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                found[name] += 1
            case ast.Constant(value):
                found[repr(value)] += 1
            case _ if not isinstance(node, _WITHOUT_TOKEN):
                found[type(node).__name__] += 1
    return found


def ranked(edits: Iterable[Edit], tree: ast.AST, solution: list[ast.stmt]) -> list[RankedEdit]:
    """Sort the edits of a tree, with those first that only bring it nearer to the solution.

    A missing step often does as well in several places. The solution's own place comes first.
    """
    own, right = tokens(tree), tokens(*solution)
    nodes = list(ast.walk(ast.Module(solution, [])))
    bodies = (getattr(node, "body", []) for node in nodes if not isinstance(node, ast.expr))
    neighbours = (ast.Module(list(pair), []) for body in bodies for pair in pairwise(body))
    parts = set(map(ast.dump, [*nodes, *neighbours]))
    found, of_old = list[RankedEdit](), dict[ast.AST, Counter[str]]()
    for edit in edits:
        if edit.old not in of_old:
            of_old[edit.old] = tokens(edit.old)
        change = tokens(edit.new)
        change.subtract(of_old[edit.old])
        gain = sum(
            abs(own[token] - right[token]) - abs(own[token] + more - right[token])
            for token, more in change.items()
        )
        added, removed = (+change).total(), (-change).total()
        found.append(RankedEdit(edit, max(added, removed), gain, added + removed - gain))

    def rank(measured: RankedEdit) -> tuple[int, ...]:
        old, new = measured.edit.old, measured.edit.new
        is_step = isinstance(new, ast.Module) or old in operands(new)
        is_stray_step = not measured.detour and is_step and ast.dump(new) not in parts
        return measured.detour, measured.size, -measured.gain, is_stray_step, of_old[old].total()

    return sorted(found, key=rank)


def borrowed_edits(places: list[Site], solution: list[ast.stmt]) -> Iterator[Edit]:
    """Yield the edits of these places that use a part of the solution's statements."""
    parts = {ast.dump(node): node for _, _, node in sites(ast.Module(solution, []))}
    written = {ast.dump(node) for _, _, node in places}
    donors = [parts[key] for key in sorted(parts, key=written.__contains__)[:_MAX_DONORS]]
    set_by_student = {name for _, _, node in places for name in bound_by(node)}
    for parent, field, node in places:
        versions = [*_shortened(node), *(new for donor in donors for new in _with(node, donor))]
        if isinstance(node, ast.stmt):
            missing = (donor for donor in donors if _may_be_added(donor, set_by_student))
            pairs = (pair for donor in missing for pair in ([node, donor], [donor, node]))
            versions += [ast.Module(pair, []) for pair in pairs]  # type: ignore[arg-type]
        yield from (Edit(parent, field, node, copy.copy(new)) for new in versions)


def _may_be_added(donor: ast.AST, set_by_student: set[str]) -> bool:
    """Tell whether a statement would add to the student's work, and not just overwrite it."""
    if not isinstance(donor, ast.stmt) or not changed_by(donor):
        return False
    return set_by_student.intersection(bound_by(donor)) <= read_by(donor)


def _shortened(node: ast.expr | ast.stmt) -> Iterator[ast.AST]:
    """Yield a node without its last step, or without one of its items or arguments."""
    yield from [ast.Pass()] if isinstance(node, ast.stmt) else operands(node)
    for field in ("args", "elts"):
        if isinstance(items := getattr(node, field, None), list):
            for at in range(len(items)):
                yield copy_with(node, **{field: items[:at] + items[at + 1 :]})


def _with(node: ast.expr | ast.stmt, donor: ast.expr | ast.stmt) -> Iterator[ast.AST]:
    """Yield `node` with a part of the donor, the donor's last step taken on it, and the donor."""
    if type(node) is type(donor):
        yield from _with_a_field(node, donor)
    if isinstance(node, ast.expr) and isinstance(donor, ast.expr):
        yield from (_replacing(donor, operand, node) for operand in operands(donor))
        for own in operands(node)[:1]:  # the donor's last step, in the place of the node's
            yield from (_replacing(donor, operand, own) for operand in operands(donor)[:1])
        yield donor


def _with_a_field(node: ast.AST, donor: ast.AST) -> Iterator[ast.AST]:
    """Yield `node` with the donor's operator, method or list of items, or with one such item."""
    for field, theirs in ast.iter_fields(donor):
        own = getattr(node, field)
        is_a_place_itself = isinstance(theirs, ast.expr) and isinstance(own, ast.expr)
        if field in ("ctx", "kind", "id", "body") or is_a_place_itself or not (theirs or own):
            continue
        if field in ("args", "keywords", "elts") and isinstance(theirs, list):
            for at, item in enumerate(theirs):
                yield copy_with(node, **{field: [*own[:at], item, *own[at:]]})
        yield copy_with(node, **{field: theirs})


def is_from_a_library(node: ast.AST) -> bool:
    """Tell whether an expression is a name of NumPy, pandas or `math`, such as `np.pi`."""
    return isinstance(node, ast.Attribute) and ast.unparse(node).partition(".")[0] in _LIBRARIES


def operands(node: ast.AST) -> list[ast.expr]:
    """Return what an expression's last step works on: in `a.b(c)` that is `a`, or else `c`."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(name)), arguments) if name in _LIBRARIES:
            return arguments[:1]
        case ast.Call(ast.Attribute(owner), arguments):
            return [owner, *arguments[:1]]
        case ast.Call(_, arguments):
            return arguments[:1]
        case ast.Subscript(ast.Attribute(inner, "loc" | "iloc")):
            return [inner]
        case ast.Subscript(inner, ast.Compare() | ast.BinOp() | ast.Name() as selection):
            return [inner, selection]
        case ast.Subscript(inner) | ast.Attribute(inner) | ast.UnaryOp(_, inner):
            return [inner]
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.Compare(left):
            return [left]
    return []


def _replacing(tree: ast.AST, old: ast.AST, new: ast.AST) -> ast.AST:
    """Return a copy of a tree in which `new` has the place of `old`, one of its `operands`."""
    if tree is old:
        return new
    fields: dict[str, object] = {}
    for field, part in ast.iter_fields(tree):
        if isinstance(part, list):
            fields[field] = [new if item is old else item for item in part]
        elif part is old or (isinstance(part, ast.Attribute) and part.value is old):
            fields[field] = _replacing(part, old, new)
    return copy_with(tree, **fields)

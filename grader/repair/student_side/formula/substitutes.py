"""Rewrites that put another value in the place of one part of a row, or beside it.

The values are made from the function's own variables and expressions, or borrowed from a right
solution. Only those that can be worked out at that row are offered, and each value only once.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import CodeType
from typing import Any, Literal, NamedTuple

from grader.protocol.messages import ChangeKind
from grader.protocol.optional_numpy import np
from grader.repair.student_side.formula.expressions import (
    Expression,
    Part,
    Variables,
    evaluated,
    expression_in,
)
from grader.repair.student_side.formula.values import FAILED, fingerprint, kind_of, shape_of
from grader.repair.student_side.rewrites import Rewrite
from grader.source.edits import NUMPY

# From the function's own text, derived from its variables, or borrowed from a right solution.
Provenance = Literal["own", "derived", "borrowed"]
_MAX_TERM_LENGTH = 40
_OF_AN_ARRAY = (
    "len({})",
    *(f"{NUMPY}.{call}" for call in ("shape({})[-1]", "sum({})", "size({})")),
)
_TERMS = ("+ ({})", "- ({})", "+ ({}) / 2", "- ({}) / 2")
_FACTORS = ("* ({})", "/ ({})", "* (({}) - 1)")


class Substitute(NamedTuple):
    """An expression that could stand in a row."""

    text: str
    origin: Provenance
    # Its value on the first snapshot.
    value: Any


def substitutes(
    names: Sequence[str], own: Iterable[str], borrowed: Iterable[str], snapshots: list[Variables]
) -> tuple[list[Substitute], int]:
    """Return the substitutes with distinct values on the snapshots, and the work that this took.

    `own` and `borrowed` are the texts of the function's rows and of the solutions'.
    """
    texts: dict[str, Provenance] = {}
    sources: dict[Provenance, Iterable[str]] = {
        "own": (*names, *_expressions_in(own)),
        "derived": _derived({name: snapshots[0][name] for name in names if name in snapshots[0]}),
        "borrowed": sorted(_expressions_in(borrowed), key=len),
    }
    for origin, found in sources.items():
        texts |= {text: origin for text in found if text not in texts}
    different: dict[object, Substitute] = {}
    work = len(texts)
    for text, origin in texts.items():
        if (first := evaluated(code := _compiled(text), snapshots[0])) is not FAILED:
            values = [first, *(evaluated(code, snapshot) for snapshot in snapshots[1:])]
            work += len(values)
            # A few truth values say too little to tell two conditions apart.
            key = text if isinstance(first, bool | np.bool_) else tuple(map(fingerprint, values))
            different.setdefault(key, Substitute(text, origin, first))
    return list(different.values()), work // 2


def replacements(
    expression: Expression, snapshot: Variables, offered: list[Substitute]
) -> Iterator[tuple[Rewrite, Substitute]]:
    """Yield rewrites that replace a part by a substitute with as many dimensions.

    The whole expression may be replaced by any substitute.
    """
    evaluated(expression.code_of_all_parts, snapshot := dict(snapshot))
    for part in sorted(expression.parts, key=lambda part: part.end - part.start):
        dimensions = len(shape_of(snapshot[part.name])) if part.name in snapshot else None
        for substitute in offered:
            if part is expression.whole or len(shape_of(substitute.value)) == dimensions:
                yield (
                    _rewrite(
                        expression, part, _kind(expression, part, substitute), substitute.text
                    ),
                    substitute,
                )


def terms(
    expression: Expression, offered: list[Substitute]
) -> Iterator[tuple[Rewrite, Substitute]]:
    """Yield rewrites that add a substitute as one more term, factor or condition."""
    whole = expression.whole
    is_sum = isinstance(getattr(whole.node, "op", None), ast.Add | ast.Sub)
    addends = [part for part in expression.parts if is_sum and part.parent is whole.node]
    conditions = [part for part in expression.parts if isinstance(part.node, ast.Compare)]
    places = [(whole, _TERMS + _FACTORS), *((addend, _FACTORS) for addend in addends)]
    for substitute in offered:
        if len(substitute.text) > _MAX_TERM_LENGTH:
            continue
        if kind_of(substitute.value) == "b":
            for part in conditions:
                text = f"({expression.text(part)}) & ({substitute.text})"
                yield _rewrite(expression, part, "condition", text), substitute
        elif not isinstance(expression.statement, ast.If | ast.For):
            for part, forms in places:
                for form in forms:
                    text = f"({expression.text(part)}) {form.format(substitute.text)}"
                    yield _rewrite(expression, part, "missing term", text), substitute


def _kind(expression: Expression, part: Part, new: Substitute) -> ChangeKind:
    """Return the kind of change to report when `new` replaces this part."""
    match part.parent:
        case ast.BinOp(op=ast.Div(), right=divisor) if divisor is part.node:
            return "divisor"
        case ast.If() | ast.While():
            return "condition"
        case ast.For():
            return "loop"
    if isinstance(part.node, ast.Constant):
        return "fixed number"
    if part is expression.whole:
        return "statement"
    return "variable" if isinstance(part.node, ast.Name) and new.text.isidentifier() else "value"


def _rewrite(expression: Expression, part: Part, kind: ChangeKind, text: str) -> Rewrite:
    row = expression.replaced(part, text if text.isidentifier() else f"({text})")
    return Rewrite(kind, row, part.start, part.end)


def _expressions_in(rows: Iterable[str]) -> Iterator[str]:
    """Yield the text of each computed part of these rows, and of each string in them."""
    for expression in filter(None, map(expression_in, rows)):
        yield from map(expression.text, expression.computed)
        keys = (
            part for part in expression.parts if isinstance(getattr(part.node, "value", None), str)
        )
        yield from map(expression.text, keys)


def _derived(variables: Variables) -> Iterator[str]:
    """Yield expressions for the variables' sizes and entries, and for what belongs to one label."""
    arrays = {name: shape for name, value in variables.items() if (shape := shape_of(value))}
    whole = [name for name, value in variables.items() if isinstance(value, int | np.integer)]
    labels = whole + [name for name, value in variables.items() if isinstance(value, str)]
    yield from ("0", "1")
    for name in arrays:
        yield from (form.format(name) for form in _OF_AN_ARRAY)
        yield from (f"{name}[{index}]" for index in whole)
    flags = [name for name in whole if variables[name] in (0, 1)]
    yield from (f"{name} == {digit}" for name in flags for digit in "01")
    for name in (name for name in arrays if _has_labels(variables[name])):
        distinct = f"{NUMPY}.unique({name})"
        alike = [other for other in arrays if arrays[other][0] == arrays[name][0] and other != name]
        yield from (f"len({distinct})", f"{NUMPY}.searchsorted({distinct}, {name})")
        yield from (f"{distinct}.tolist().index({label})" for label in labels)
        for label in (*labels, *(f"{distinct}[{index}]" for index in whole), "0", "1"):
            yield from (label, f"{name} == {label}", f"{NUMPY}.sum({name} == {label})")
            yield from (f"{other}[{name} == {label}]" for other in alike)


def _has_labels(value: Any) -> bool:
    """Return whether this is a vector of integers or strings in which some entry recurs."""
    is_discrete = isinstance(value, np.ndarray) and value.ndim == 1 and kind_of(value) in "iU"
    return is_discrete and len({*value}) < len(value)


@cache
def _compiled(text: str) -> CodeType:
    return compile(f"({text})", "<expression>", "eval", dont_inherit=True)

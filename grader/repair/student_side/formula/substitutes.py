"""Rewrites that put another value in the place of one part of a row, or beside it.

The values are made from the function's own variables and expressions, or borrowed from a right
solution. Only those that can be worked out at that row are offered, and each value only once.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import CodeType
from typing import Any, Literal, NamedTuple

import numpy as np

from grader.protocol.messages import ChangeKind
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

Origin = Literal["own", "derived", "borrowed"]
_MAX_TERM_LENGTH = 40
_OF_AN_ARRAY = ("len({})", *(f"{NUMPY}.{it}" for it in ("shape({})[-1]", "sum({})", "size({})")))
_TERMS = ("+ ({})", "- ({})", "+ ({}) / 2", "- ({}) / 2")
_FACTORS = ("* ({})", "/ ({})", "* (({}) - 1)")


class Substitute(NamedTuple):
    text: str
    origin: Origin
    # On the first example.
    value: Any


def substitutes(
    names: Sequence[str], own: Iterable[str], borrowed: Iterable[str], moments: list[Variables]
) -> tuple[list[Substitute], int]:
    """`own` and `borrowed` are texts of rows. Also gives how many values were worked out."""
    texts: dict[str, Origin] = {}
    sources: dict[Origin, Iterable[str]] = {
        "own": (*names, *_expressions_in(own)),
        "derived": _derived({name: moments[0][name] for name in names if name in moments[0]}),
        "borrowed": sorted(_expressions_in(borrowed), key=len),
    }
    for origin, found in sources.items():
        texts |= {text: origin for text in found if text not in texts}
    different: dict[object, Substitute] = {}
    work = len(texts)
    for text, origin in texts.items():
        if (first := evaluated(code := _compiled(text), moments[0])) is not FAILED:
            values = [first, *(evaluated(code, each) for each in moments[1:])]
            work += len(values)
            # A few truth values say too little to tell two conditions apart.
            key = text if isinstance(first, bool | np.bool_) else tuple(map(fingerprint, values))
            different.setdefault(key, Substitute(text, origin, first))
    return list(different.values()), work // 2


def replacements(
    expression: Expression, moment: Variables, offered: list[Substitute]
) -> Iterator[tuple[Rewrite, Substitute]]:
    """Each part, with each value of as many dimensions. The whole may get any value."""
    evaluated(expression.code_of_all_parts, moment := dict(moment))
    for part in sorted(expression.parts, key=lambda it: it.end - it.start):
        dimensions = len(shape_of(moment[part.name])) if part.name in moment else None
        for each in offered:
            if part is expression.whole or len(shape_of(each.value)) == dimensions:
                yield _rewrite(expression, part, _kind(expression, part, each), each.text), each


def terms(
    expression: Expression, offered: list[Substitute]
) -> Iterator[tuple[Rewrite, Substitute]]:
    """Each value as one more term, factor or condition."""
    whole = expression.whole
    is_sum = isinstance(getattr(whole.node, "op", None), ast.Add | ast.Sub)
    addends = [it for it in expression.parts if is_sum and it.parent is whole.node]
    conditions = [it for it in expression.parts if isinstance(it.node, ast.Compare)]
    for each in (each for each in offered if len(each.text) <= _MAX_TERM_LENGTH):
        if kind_of(each.value) == "b":
            for part in conditions:
                text = f"({expression.text(part)}) & ({each.text})"
                yield _rewrite(expression, part, "condition", text), each
        elif not isinstance(expression.statement, ast.If | ast.For):
            for part, forms in [(whole, _TERMS + _FACTORS), *((it, _FACTORS) for it in addends)]:
                for form in forms:
                    text = f"({expression.text(part)}) {form.format(each.text)}"
                    yield _rewrite(expression, part, "missing term", text), each


def _kind(expression: Expression, part: Part, new: Substitute) -> ChangeKind:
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
    for expression in filter(None, map(expression_in, rows)):
        yield from map(expression.text, expression.computed)
        keys = (it for it in expression.parts if isinstance(getattr(it.node, "value", None), str))
        yield from map(expression.text, keys)


def _derived(variables: Variables) -> Iterator[str]:
    """Sizes, entries, and what belongs to one label."""
    arrays = {name: shape for name, it in variables.items() if (shape := shape_of(it))}
    whole = [name for name, it in variables.items() if isinstance(it, int | np.integer)]
    labels = whole + [name for name, it in variables.items() if isinstance(it, str)]
    yield from ("0", "1")
    for name in arrays:
        yield from (form.format(name) for form in _OF_AN_ARRAY)
        yield from (f"{name}[{index}]" for index in whole)
    yield from (f"{name} == {it}" for name in whole if variables[name] in (0, 1) for it in "01")
    for name in (name for name in arrays if _has_labels(variables[name])):
        distinct = f"{NUMPY}.unique({name})"
        alike = [it for it in arrays if arrays[it][0] == arrays[name][0] and it != name]
        yield from (f"len({distinct})", f"{NUMPY}.searchsorted({distinct}, {name})")
        yield from (f"{distinct}.tolist().index({it})" for it in labels)
        for label in (*labels, *(f"{distinct}[{index}]" for index in whole), "0", "1"):
            yield from (label, f"{name} == {label}", f"{NUMPY}.sum({name} == {label})")
            yield from (f"{other}[{name} == {label}]" for other in alike)


def _has_labels(value: Any) -> bool:
    is_discrete = isinstance(value, np.ndarray) and value.ndim == 1 and kind_of(value) in "iU"
    return is_discrete and len({*value}) < len(value)


@cache
def _compiled(text: str) -> CodeType:
    return compile(f"({text})", "<expression>", "eval", dont_inherit=True)

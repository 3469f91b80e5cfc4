"""Say what is wrong with an expression, from how the repair's differs from it."""

import ast
import re
from typing import NamedTuple

from grader.diagnosis.repairs.comparing import (
    Difference,
    Versions,
    holds,
    operands,
    operation,
    text_of,
    tokens,
)
from grader.diagnosis.repairs.own_words import COMPARISONS, PLAIN_VALUES, OwnWords, listed

OPERATORS = {
    "Add": "+",
    "Sub": "-",
    "Mult": "*",
    "Div": "/",
    "FloorDiv": "//",
    "Mod": "%",
    "Pow": "**",
    "MatMult": "@",
    "BitAnd": "&",
    "BitOr": "|",
    "BitXor": "^",
    "And": "and",
    "Or": "or",
}
_KEYWORDS = ("axis", "ddof", "dtype", "keepdims", "key", "replace", "reverse", "rowvar", "size")
_WITH_EQUALITY = {"Lt": "LtE", "Gt": "GtE"}


class Words(NamedTuple):
    """What a student is told of one change, in two parts that are not equally secret."""

    # The kind of fault. It quotes only the code that it is about, so it may be told even if the
    # repair was found on secret inputs.
    fault: str
    # What the code should be. The repair chooses its names and numbers, so it may be told only if
    # the repair was found on inputs whose right answers may be shown.
    remedy: str = ""
    # The kind of fault is not known, so `fault` only says where it is.
    is_only_a_place: bool = False


def words_for(difference: Difference, versions: Versions, own: OwnWords) -> Words:
    """Return the words of the first rule that fits a difference."""
    old, new, is_of_operation = difference
    subject = own.quoted(old)
    # A name or a number may stand several times on its line.
    if (outer := with_context(old, versions)) is not old:
        subject += f" in {own.quoted(outer)}"
    if is_of_operation:
        return _wrong_operation(old, new, subject, own)
    for rule in (_off_by_one, _wrong_brackets, _wrong_arguments, _too_much, _too_little):
        if words := rule(old, new, subject, own):
            return words
    return _wrong_value(old, new, subject, own)


def with_context(node: ast.expr | ast.stmt, versions: Versions) -> ast.expr | ast.stmt:
    """Return what holds a bare name or number, which says little alone, or else the node itself."""
    is_bare = isinstance(node, ast.expr) and not operands(node)
    outer = versions.parent(node) if is_bare else node
    while isinstance(outer, ast.Slice | ast.Tuple):  # as in `table[:, 2]`
        outer = versions.parent(outer)
    return versions.around([outer] if outer else []) or node


def _wrong_operation(old: ast.expr, new: ast.expr, subject: str, own: OwnWords) -> Words:
    was, needed = operation(old), operation(new)
    if _WITH_EQUALITY.get(was) == needed:
        return Words(f"{subject} is false when its two sides are equal, but should be true then.")
    if _WITH_EQUALITY.get(needed) == was:
        return Words(f"{subject} is true when its two sides are equal, but should be false then.")
    if isinstance(old, ast.Compare):
        test = COMPARISONS.get(needed)
        remedy = f"It should test whether the left side {test} the right side." if test else ""
        return Words(f"{subject} makes the wrong comparison.", remedy)
    if was in OPERATORS and needed in OPERATORS:
        fault = f"The `{OPERATORS[was]}` in {subject} is the wrong operator."
        return Words(fault, f"Try `{OPERATORS[needed]}`.")
    if isinstance(old, ast.Call | ast.Attribute):
        fault = f"`{was}` is the wrong function to use in {subject}."
        return Words(fault, f"Try {own.function(new)}.")
    return _wrong_value(old, new, subject, own)


def _off_by_one(old: ast.expr, new: ast.expr, subject: str, own: OwnWords) -> Words | None:
    (was, old_offset), (needed, new_offset) = _with_offset(old), _with_offset(new)
    if was != needed or abs(new_offset - old_offset) != 1:
        return None
    return Words(f"{subject} is too {'small' if new_offset > old_offset else 'large'} by one.")


def _with_offset(node: ast.expr) -> tuple[str, int]:
    """Split `n - 1` into "n" and -1."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, ast.Constant(int(number))):
            return text_of(left), number if isinstance(op, ast.Add) else -number
    return text_of(node), 0


def _wrong_brackets(old: ast.expr, new: ast.expr, subject: str, own: OwnWords) -> Words | None:
    """Tell of an expression whose names and operators are right, but not how they are arranged."""
    if sorted(tokens(old)) != sorted(tokens(new)):
        return None
    before, after = list(map(text_of, operands(old))), list(map(text_of, operands(new)))
    match old, new:
        case ast.Attribute(), ast.Call():
            return Words(f"{subject} names a method but does not call it: it needs `()` after it.")
        case ast.Call(), ast.Subscript() if tokens(old) == tokens(new):
            return Words(f"{subject} is written as a call. An item is taken with square brackets.")
        case ast.Subscript(), ast.Call() if tokens(old) == tokens(new):
            return Words(f"{subject} has square brackets, but a call needs round ones.")
        case ast.Tuple() | ast.List() | ast.Dict(), ast.Tuple() | ast.List() if before == after:
            was, needed = type(old).__name__.lower(), type(new).__name__.lower()
            return Words(f"{subject} is a {was}, where a {needed} is needed.")
    if before != after and sorted(before) == sorted(after):
        pairs = zip(operands(old), after, strict=True)
        first, second, *_ = (own.quoted(part) for part, text in pairs if text_of(part) != text)
        return Words(f"{first} and {second} are the wrong way round in {subject}.")
    exchanged = {pair for pair in zip(tokens(old), tokens(new), strict=True) if len({*pair}) > 1}
    if len(exchanged) == 2 and re.fullmatch(r"\w+", "".join(min(exchanged))):
        first, second = min(exchanged)
        return Words(f"`{first}` and `{second}` should change places in {subject}.")
    if holds(old, new) or holds(new, old):
        return None
    # The first step that the repair takes, and the student does not.
    steps = (part for part in ast.walk(new) if isinstance(part, ast.expr) and holds(new, part))
    steps_missed = [step for step in steps if operands(step) and not holds(old, step)]
    if not steps_missed:
        return None
    remedy = f"Work out {own.described(steps_missed[-1])} first."
    return Words(f"{subject} takes its steps in the wrong order: check its brackets.", remedy)


def _wrong_arguments(old: ast.expr, new: ast.expr, subject: str, own: OwnWords) -> Words | None:
    if not (isinstance(old, ast.Call) and isinstance(new, ast.Call)):
        return None
    if text_of(old.func) != text_of(new.func) or holds(old, new) or holds(new, old):
        return None
    had, has = _arguments(old), _arguments(new)
    spare = [own.quoted(argument) for key, argument in had.items() if key not in has][:2]
    added = [argument for key, argument in has.items() if key not in had][:2]
    if spare and not added:
        return Words(f"The call {subject} should not be given {listed(spare)}.")
    if not added:
        return None
    fault = f"The call {subject} " + ("has a wrong argument." if spare else "lacks an argument.")
    wanted = listed([_argument(argument, own) for argument in added])
    return Words(fault, f"Give it {wanted}" + (f", in place of {listed(spare)}." if spare else "."))


def _arguments(call: ast.Call) -> dict[str, ast.expr | ast.keyword]:
    given: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    return {text_of(argument): argument for argument in given}


def _argument(argument: ast.expr | ast.keyword, own: OwnWords) -> str:
    if isinstance(argument, ast.expr):
        return own.described(argument)
    if argument.arg not in _KEYWORDS:
        return "one more keyword argument"
    return f"`{argument.arg}`, set to {own.described(argument.value)}"


def _too_much(old: ast.expr, new: ast.expr, subject: str, own: OwnWords) -> Words | None:
    """Tell of an expression of which the repair keeps only one operand."""
    kept = [part for part in operands(old) if text_of(part) == text_of(new)]
    if not kept:
        return None
    others = [own.quoted(part) for part in operands(old) if part is not kept[0]]
    match old:
        case ast.Call():
            spare = f"The call of `{operation(old)}` in {subject}"
        case ast.BinOp() | ast.BoolOp():
            spare = f"The part {listed(others)} of {subject}"
        case ast.Subscript() if kept[0] is old.value:
            spare = f"The index in {subject}"
        case ast.UnaryOp():
            spare = f"The `{tokens(old)[0]}` at the start of {subject}"
        case _:
            return Words(f"Only {own.quoted(kept[0])} is needed here, and not all of {subject}.")
    return Words(f"{spare} should not be there: {own.quoted(kept[0])} is enough.")


def _too_little(old: ast.expr, new: ast.expr, subject: str, own: OwnWords) -> Words | None:
    """Tell of an expression that the repair keeps, and does something more with."""
    if not holds(new, old):
        return None
    others = [part for part in operands(new) if text_of(part) != text_of(old)]
    match new:
        case ast.UnaryOp(ast.USub()) if not others:
            return Words(f"{subject} has the wrong sign.")
        case ast.UnaryOp(ast.Not()) if not others:
            return Words(f"{subject} is true where it should be false, and the other way round.")
        case ast.BoolOp(op, [first, _]) if len(others) == 1:
            word, when = OPERATORS[type(op).__name__], "first" if first in others else "then"
            remedy = f"It should {when} test {own.described(others[0])}, joined by `{word}`."
            return Words(f"The condition {subject} misses a case.", remedy)
        case ast.Subscript(whole, index) if not isinstance(index, ast.Slice | ast.Tuple):
            is_the_index = text_of(whole) != text_of(old)
            was = "a position" if is_the_index else "the whole of a sequence"
            fault = f"{subject} is {was}, where one item is needed."
        case ast.Tuple([ast.Slice(), _]):
            return Words(f"{subject} picks a row, where a column is needed.")
        case ast.BinOp():
            fault = f"{subject} lacks a term or a factor."
        case ast.Subscript():
            fault = f"A slice is missing after {subject}."
        case ast.Call():
            fault = f"A function call is missing around {subject}."
        case _:
            return None
    return Words(fault, f"In its place you need {own.described(new)}.")


def _wrong_value(old: ast.expr, new: ast.expr, subject: str, own: OwnWords) -> Words:
    remedy = f"In its place you need {own.described(new)}."
    remedy = remedy.replace("you need whether", "you need a test of whether")
    match old, new:
        case ast.Name("true" | "false" | "none" as name), ast.Constant():
            return Words(f"Python spells {subject} with a capital: `{name.capitalize()}`.")
        case ast.Constant(int(was) | float(was)), ast.Constant(int(needed) | float(needed)) if (
            not isinstance(needed, bool)
        ):
            fault = f"The number {subject} is too {'small' if needed > was else 'large'}."
            return Words(fault, remedy if text_of(new) in PLAIN_VALUES else "")
        case ast.Constant(bool()), ast.Compare() | ast.BoolOp():
            return Words(f"{subject} is a fixed answer, but is not always the right one.", remedy)
        case ast.Constant(int() | float()), ast.Name() | ast.Attribute() | ast.Call():
            return Words(f"{subject} is a fixed number, but should depend on the input.", remedy)
        case ast.Name() | ast.Attribute(), ast.Name() | ast.Attribute():
            return Words(f"{subject} is the wrong variable.", remedy)
        case ast.Compare() | ast.BoolOp(), _:
            return Words(f"{subject} tests the wrong thing.", remedy)
    return Words(f"The fault is in {subject}.", remedy, is_only_a_place=True)

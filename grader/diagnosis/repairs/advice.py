"""Say where each change of a repair is, what is wrong there, and what to do about it."""

import ast
from dataclasses import dataclass

from grader.diagnosis.repairs.comparing import (
    Difference,
    Versions,
    differences,
    operands,
    operation,
    text_of,
)
from grader.diagnosis.repairs.expressions import OPERATORS, Words, with_context, words_for
from grader.diagnosis.repairs.own_words import OwnWords, listed
from grader.model.work import Span
from grader.protocol.messages import ChangeKind, LineChange

# For these kinds of change, the whole statement is marked, and {} quotes it.
_OF_A_STATEMENT: dict[ChangeKind, str] = {
    "break": "A loop goes on when it should stop: a `break` is missing below {}.",
    "choice": "{} chooses the wrong one of `True` and `False` for some inputs.",
    "else": "The `else` above {} belongs to the wrong statement: check its indentation.",
    "empty case": "{} should deal with empty input, but its test or what it returns is wrong.",
    "guard": "Empty input needs a case of its own, before {}.",
    "if for while": "{} is tested only once. To repeat for as long as it holds, use `while`.",
    "indentation": "{} is in the wrong block: check its indentation.",
    "keyword": "{} starts with the wrong keyword: it should be a plain `if`.",
    "last return": "A `return` is missing at the very end of the function, below {} and outside"
    " any loop or `if`.",
    "missing": "A step is missing below {}.",
    "position": "{} runs at the wrong moment: it needs to be moved.",
    "print": "{} prints a value that should be given back with `return`.",
    "return": "{} works out a value, but does not `return` it.",
    "spare": "{} spoils the answer, and should be taken out.",
    "spare condition": "{} leaves out cases that it should let through. No test is needed here.",
    "unset": "{} uses a variable that has not been given a first value.",
    "unused result": "{} works out a value, but does not keep it in a variable.",
}
# For these, the search knows more than the two expressions show. {} quotes the student's.
_OF_AN_EXPRESSION: dict[ChangeKind, str] = {
    "append": "{} joins two sequences, where one item should be added. Put the item in a list or"
    " tuple of its own first, or use `append`.",
    "empty test": "{} does not recognise every kind of empty sequence: an empty tuple is not equal"
    " to an empty list, say. Test its length instead.",
    "in place": "{} changes its list in place and gives `None`, so its result cannot be used. Call"
    " it on a line of its own, and then use the list.",
    "label": "{} mixes up a label with its position among the distinct labels.",
    "order of items": "The loop takes the items of {} as they come, but needs them sorted.",
    "overflow": "With {}, an exponential overflows or vanishes for extreme values. Rearrange the"
    " formula so that `exp` is never given a large number.",
    "shared": "{} repeats one and the same list, so a change to one row shows in all of them. Make"
    " a new list for each row.",
    "stops early": "The loop is stopped too early by {}. Let it run until the answer has settled.",
    "zero divisor": "{} needs a case of its own for when its divisor is zero.",
}


@dataclass(frozen=True)
class Advice:
    """What can be said of one change without running any code."""

    line: int
    span: Span | None
    words: list[Words]
    # The expressions that differ, if the change is within one. For taking values, never to show.
    difference: Difference | None = None

    @property
    def fault(self) -> str:
        """The kind of fault, in words from the student's source. It tells nothing of any input."""
        return " ".join(dict.fromkeys(words.fault for words in self.words))

    @property
    def fault_and_remedy(self) -> str:
        """The fault, and what to write. It is not for a repair that was found on secret inputs."""
        texts = (text for words in self.words for text in (words.fault, words.remedy) if text)
        return " ".join(dict.fromkeys(texts))

    @property
    def is_only_a_place(self) -> bool:
        """Whether it says where the fault is, but not of what kind."""
        return all(words.is_only_a_place for words in self.words)


def advice_on(change: LineChange, versions: Versions) -> Advice:
    """Return the advice on one change of a repair."""
    (old, new), own = versions.statements(change), OwnWords(versions)
    if not old:
        fault = _OF_A_STATEMENT.get(change.kind, "The fault is on {}.").format("this line")
        return Advice(change.line, None, [Words(fault[0].upper() + fault[1:])])
    if change.kind in _OF_A_STATEMENT:
        fault = _OF_A_STATEMENT[change.kind].format(own.quoted(old))
        remedy = _remedy(change.kind, new, versions, own) if new else ""
        return Advice(change.line, own.span(old), [Words(fault, remedy)])
    found = differences(old, new) if new else []
    marked = versions.around([difference.old for difference in found]) or old
    if change.kind in _OF_AN_EXPRESSION:
        marked = with_context(marked, versions)
        fault = _OF_AN_EXPRESSION[change.kind].format(own.quoted(marked))
        remedy = ""  # most of these faults say what to do as well
        if found and change.kind in ("label", "overflow", "zero divisor"):
            remedy = f"For {own.quoted(found[0].old)} you need {own.described(found[0].new)}."
        return Advice(change.line, own.span(marked), [Words(fault, remedy)])
    words = [words_for(difference, versions, own) for difference in found]
    if new and (of_statement := _wrong_statement(old, new, own)):
        return Advice(change.line, own.span(old), [of_statement, *words])
    if not words:
        fault = f"The fault is in {own.quoted(old)}."
        words = [Words(fault, _what_it_does(new, own), is_only_a_place=True)]
    return Advice(change.line, own.span(marked), words, found[0] if len(found) == 1 else None)


def _wrong_statement(old: ast.stmt, new: ast.stmt, own: OwnWords) -> Words | None:
    """Tell of a statement whose own operator or keyword is wrong."""
    code, was, needed = (
        own.quoted(old),
        OPERATORS.get(operation(old)),
        OPERATORS.get(operation(new)),
    )
    is_otherwise_alike = list(map(text_of, operands(old))) == list(map(text_of, operands(new)))
    match old, new:
        case ast.AugAssign(), ast.AugAssign() if was and needed and was != needed:
            return Words(f"The `{was}=` in {code} is the wrong operator.", f"Try `{needed}=`.")
        case ast.Assign(), ast.AugAssign() if needed and is_otherwise_alike:
            fault = f"{code} throws the earlier value away, when it should build on it."
            return Words(fault, f"Try `{needed}=`.")
        case ast.AugAssign(), ast.Assign() if is_otherwise_alike:
            return Words(f"{code} builds on the earlier value, when `=` should replace it.")
        case ast.Expr(ast.Compare(ops=[ast.Eq()])), ast.Assign():
            return Words(f"{code} only compares. To set a value, write a single `=`.")
        case ast.Break(), ast.Continue():
            return Words("`break` ends the whole loop. To skip only this turn, use `continue`.")
        case ast.Continue(), ast.Break():
            return Words("`continue` goes on to the next turn. To end the loop, use `break`.")
    return None


def _remedy(kind: ChangeKind, new: ast.stmt, versions: Versions, own: OwnWords) -> str:
    """Say what a new statement does, or where a moved one belongs."""
    match kind, new:
        case "guard" | "empty case", ast.If(
            ast.Compare(ast.Call(args=[given])), [ast.Return(value)]
        ):
            answer = own.described(value) if value else "nothing"
            return f"Whenever {own.described(given)} is empty, of whatever type, return {answer}."
        case "choice", ast.Return(ast.expr() as value):
            return f"What should decide it is {own.described(value)}."
        case "last return", ast.Return(ast.expr() as value):
            return f"It should return {own.described(value)}."
        case "else", _ if isinstance(owner := versions.parent(new), ast.stmt):
            return f"It should line up with {header}." if (header := own.statement(owner)) else ""
        case "break" | "indentation" | "position", _:
            return _where_it_belongs(new, versions, own)
        case "missing" | "unset", _:
            return f"{_what_it_does(new, own)} {_where_it_belongs(new, versions, own)}".strip()
        case "unused result", _:
            return _what_it_does(new, own)
    return ""


def _what_it_does(new: ast.stmt | None, own: OwnWords) -> str:
    """Describe a statement of the repair."""
    match new:
        case ast.Return(ast.expr() as value):
            action = f"returns {own.described(value)}"
        case ast.Assign([target], value):
            name = own.described(target) if own.is_own(target) else "a new variable"
            action = f"sets {name} to {own.described(value)}"
        case ast.AugAssign(target, _, value) if operation(new) in OPERATORS:
            changed, operator = own.described(target), OPERATORS[operation(new)]
            action = f"changes {changed} with `{operator}=`, by {own.described(value)}"
        case ast.Expr(ast.Call() as call) if parts := operands(call)[:3]:
            action = f"uses {own.function(call)} on {listed(list(map(own.described, parts)))}"
        case ast.If(test) | ast.While(test):
            repeats = "repeats while" if isinstance(new, ast.While) else "goes on only if"
            action = f"{repeats} this holds: {own.described(test)}"
        case _:
            return ""
    return f"You need a statement that {action}."


def _where_it_belongs(new: ast.stmt, versions: Versions, own: OwnWords) -> str:
    """Place a statement of the repair among the student's own."""
    owner = versions.parent(new)
    blocks = (getattr(owner, field, []) for field in ("body", "orelse"))
    if not (isinstance(owner, ast.stmt) and (block := next((b for b in blocks if new in b), None))):
        return ""
    above = [node for node in block[: block.index(new)] if not isinstance(node, ast.Pass)]
    if above and (previous := own.statement(above[-1])):
        after = f"the whole of {previous}" if hasattr(above[-1], "body") else previous
        return f"It belongs just after {after}, and lined up with it."
    if not above and isinstance(owner, ast.FunctionDef):
        return "It belongs at the start of the function."
    if not above and (header := own.statement(owner)):
        under = header if block is getattr(owner, "body", None) else f"the `else` of {header}"
        return f"It belongs first in the block under {under}."
    return ""

"""Quote the student's code, and describe a repair's code in words and the student's own terms.

A description is made of this file's words, small numbers, the names of Python's and NumPy's
functions, and quotations of the student. So it cannot pass on any other text of a repair.
"""

import ast
import builtins
import re

from grader.diagnosis.repairs.comparing import (
    Versions,
    first_line,
    operands,
    operation,
    statements_in,
    text_of,
)
from grader.model.work import Span
from grader.protocol.optional_numpy import np

# An expression with more operations than this is not spelt out, since that would hand it over.
_MAX_OPERATIONS = 2
_MAX_QUOTED = 70
_MAX_NAMES = 4
PLAIN_VALUES = {
    **{text: text for text in ("-2", "-1", "0", "0.0", "0.5", "-0.5", "1", "1.0", "2", "3")},
    **{text: f"`{text}`" for text in ("True", "False", "None", "float", "np.nan", "np.pi")},
    "[]": "an empty list",
    "()": "an empty tuple",
    "{}": "an empty dict",
    "''": "empty text",
    "float('inf')": "infinity",
    "float('-inf')": "minus infinity",
    "float('nan')": "NaN",
}
# What each operator or function gives, by the name that `operation` returns.
_OF_TWO = {
    "Add": "{} plus {}",
    "Sub": "{} minus {}",
    "Mult": "{} times {}",
    "Div": "{} divided by {}",
    "FloorDiv": "{} divided by {} and rounded down",
    "Mod": "the remainder of {} divided by {}",
    "Pow": "{} to the power of {}",
    "MatMult": "the matrix product of {} and {}",
    "And": "{} and also {}",
    "BitAnd": "{} and also {}",
    "Or": "{} or else {}",
    "BitOr": "{} or else {}",
    "range": "the range from {} up to {}",
}
COMPARISONS = {
    "Eq": "is equal to",
    "NotEq": "is not equal to",
    "Lt": "is less than",
    "LtE": "is at most",
    "Gt": "is greater than",
    "GtE": "is at least",
    "In": "is in",
    "NotIn": "is not in",
    "Is": "is",
    "IsNot": "is not",
}
_OF_ONE = {
    "USub": "minus {}",
    "Not": "the opposite of {}",
    "T": "the transpose of {}",
    "abs": "the absolute value of {}",
    "copy": "a copy of {}",
    "diag": "the diagonal of {}",
    "exp": "the exponential of {}",
    "inv": "the matrix inverse of {}",
    "len": "the length of {}",
    "list": "a list made from {}",
    "log": "the natural logarithm of {}",
    "mean": "the mean of {}",
    "range": "the range up to {}",
    "sorted": "a sorted copy of {}",
    "sqrt": "the square root of {}",
    "sum": "the sum of {}",
    "tuple": "a tuple made from {}",
    "unique": "the sorted distinct values of {}",
}
# Idioms that would be harder to read if they were described part by part.
_IDIOMS = {
    r"len\(np\.unique\((.+)\)\)": "the number of distinct values in {}",
    r"np\.shape\((.+)\)\[-1\]": "the number of columns of {}",
    r"np\.unique\((.+)\)\.tolist\(\)\.index\((.+)\)": "the position of {1} among the sorted"
    " distinct values of {0}",
    r"(.+) - np\.max\(\1, axis=-1, keepdims=True\)": "{} less the largest entry of each row",
    r"range\(len\((.+)\)\)": "the range of positions in {}",
    r"len\((.+)\) == 0": "whether {} is empty",
    r"len\((.+)\) (?:!=|>) 0": "whether {} has any items",
    r"\(?(.+?)\)?\[::-1\]": "{} in reverse order",
    r"\(?(.+?)\)?\[:, None\]": "{} as a column, with a new last axis",
    r"\(?(.+?)\)?\[1:\]": "{} without its first item",
    r"\(?(.+?)\)?\[:-1\]": "{} without its last item",
}
_LIBRARY_NAMES = {
    name for owner in (builtins, np, np.linalg, np.ndarray, list, dict, str) for name in dir(owner)
}


class OwnWords:
    """The words in which one student's definition, and a repair of it, can be spoken of."""

    def __init__(self, versions: Versions) -> None:
        self._source = versions.source
        nodes = list(ast.walk(versions.own))
        self._own = {text_of(node): node for node in nodes if isinstance(node, ast.expr)}
        # A fault may be that a parameter is never used, or an attribute that another method sets.
        parameters = (node.arg for node in nodes if isinstance(node, ast.arg))
        self._texts = {*self._own, *parameters, *re.findall(r"\bself\.\w+", self._source)}
        self._statements = {first_line(node): node for node in statements_in(versions.own)}

    def span(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        """Return where a node of the student's is. A statement's body is left out."""
        span = Span.of_node(node, self._source)
        if isinstance(node, ast.If | ast.While | ast.For):
            last = Span.of_node(operands(node)[-1], self._source)
            return Span(span.line, span.column, last.end_line, last.end_column)
        if isinstance(node, ast.stmt) and hasattr(node, "body"):
            line = self._source.split("\n")[span.line - 1]
            return Span(span.line, span.column, span.line, len(line.rstrip()))
        return span

    def quoted(self, node: ast.expr | ast.stmt | ast.keyword) -> str:
        """Return a node of the student's as they wrote it, on one line and in backticks."""
        text = re.sub(r"\s*\n\s*", " ", self.span(node).text(self._source)).replace("`", "'")
        if len(text) > _MAX_QUOTED:
            text = f"{text[: _MAX_QUOTED // 2]} … {text[-_MAX_QUOTED // 3 :]}"
        return f"`{text}`"

    def statement(self, node: ast.stmt) -> str:
        """Quote the student's statement that one of the repair's is a copy of, or return ""."""
        own = self._statements.get(first_line(node))
        return self.quoted(own) if own else ""

    def is_own(self, node: ast.expr) -> bool:
        """Return whether the student has written this expression somewhere."""
        return text_of(node) in self._texts

    def described(self, node: ast.expr) -> str:
        """Describe an expression of the repair, or at least say which variables it uses."""
        if words := self._spelt_out(node, _MAX_OPERATIONS):
            return words
        called = {inner.func for inner in ast.walk(node) if isinstance(inner, ast.Call)}
        names = (
            f"`{text_of(inner)}`"
            for inner in ast.walk(node)
            if inner not in called and isinstance(inner, ast.expr) and self._is_variable(inner)
        )
        quoted = list(dict.fromkeys(names))[:_MAX_NAMES]
        return f"something worked out from {listed(quoted)}" if quoted else "another value"

    def function(self, node: ast.expr) -> str:
        """Name the function or the attribute that an expression of the repair uses."""
        name = operation(node)
        return f"`{name}`" if name in _LIBRARY_NAMES or name in self._own else "another function"

    def _quoted_text(self, text: str) -> str:
        return self.quoted(self._own[text]) if text in self._own else f"`{text}`"

    def _is_variable(self, node: ast.expr) -> bool:
        is_name = re.fullmatch(r"(?!self$|np$|math$)(self\.)?[^\W\d]\w*", text_of(node))
        return bool(is_name) and not isinstance(node, ast.Constant) and self.is_own(node)

    def _spelt_out(self, node: ast.expr, operations: int) -> str:
        """Describe an expression in full, or return "" if that takes more than these operations."""
        text = text_of(node)
        if text in PLAIN_VALUES:
            return PLAIN_VALUES[text]
        if text in self._texts:
            return self._quoted_text(text)
        for idiom, words in _IDIOMS.items() if operations else ():
            if (found := re.fullmatch(idiom, text)) and {*found.groups()} <= self._texts:
                return words.format(*map(self._quoted_text, found.groups()))
        if not (operations and (form := self._form(node))):
            return ""
        # Only one operand may have an operation of its own, or the words could be read in two ways.
        parts = [self._spelt_out(part, 0) for part in operands(node)]
        if parts.count("") == 1:
            at = parts.index("")
            inner = operands(node)[at]
            parts[at] = self._spelt_out(inner, operations - 1)
            if parts[at] and isinstance(inner, ast.BinOp | ast.BoolOp):
                parts[at] = f"({parts[at]})"
        return form.format(*parts) if all(parts) else ""

    def _form(self, node: ast.expr) -> str:
        """Return the words for a node's own operation, with {} for each operand."""
        name, count = operation(node), len(operands(node))
        match node:
            case ast.Compare() if name in COMPARISONS:
                return f"whether {{}} {COMPARISONS[name]} {{}}"
            case ast.Slice(lower, upper, None) if lower or upper:
                bounds = ((lower, "starts at {}"), (upper, "stops before {}"))
                return "a slice that " + " and ".join(words for bound, words in bounds if bound)
            case ast.Subscript(slice=ast.Slice()):
                return "{} with {}"
            case ast.Subscript(slice=ast.Compare()):
                return "the part of {} chosen by {}"
            case ast.Subscript(slice=index) if not isinstance(index, ast.Tuple):
                return "the item of {} at index {}"
            case ast.List() | ast.Tuple() if count == 1:
                return f"a {type(node).__name__.lower()} that holds only {{}}"
            case ast.Call(keywords=[_, *_]):
                return ""
        if form := {1: _OF_ONE, 2: _OF_TWO}.get(count, {}).get(name):
            return form
        if isinstance(node, ast.Call) and 0 < count <= 2 and "`" in self.function(node):
            return f"a call of {self.function(node)} on {listed(['{}'] * count)}"
        return ""


def listed(items: list[str]) -> str:
    """Join some items as a sentence would."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

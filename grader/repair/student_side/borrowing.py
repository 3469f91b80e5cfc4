"""Edit a function with statements borrowed from right solutions, under the student's own names."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from keyword import kwlist

from grader.protocol.messages import ChangeKind
from grader.repair.student_side.rows import NAME, Row, Rows, rows_of, source, variables
from grader.repair.student_side.structure import inserted, places, replaced, statements
from grader.source.edits import NUMPY

_ASSIGNMENT = re.compile(r"(\w+ = |return )(.+)")
_PRIVATE_CALL = re.compile(r"(?<![\w.])_[^\W_]\w*\(")
# How many ways of renaming each solution's variables are tried.
_NAMINGS = 3
_MAX_VALUE_LENGTH = 400


class Borrower:
    """Offers versions of the student's function, `own`, that borrow from the `solutions`."""

    def __init__(self, own: Rows, solutions: list[str]) -> None:
        self._own = own
        self._solutions = solutions

    def differences(self, rows: Rows) -> Iterator[Rows]:
        """Yield versions that match a solution: wholly, or in one place where the two differ."""
        ours = tuple(row for row in rows if row.text != "pass" or row.change)
        for borrowed in self._renamed:
            old_texts, new_texts = (
                [row[:2] for row in version[1:]] for version in (ours, borrowed)
            )
            opcodes = SequenceMatcher(None, old_texts, new_texts, autojunk=False).get_opcodes()
            hunks = [[at + 1 for at in bounds] for tag, *bounds in opcodes if tag != "equal"]
            for chosen in (hunks, *([hunk] for hunk in hunks)):
                result = ours
                for start, end, first, last in reversed(chosen):
                    new = _in_place_of(ours[start:end], borrowed[first:last], ours[start - 1].line)
                    result = (*result[:start], *new, *result[end:])
                yield result

    def replacements(self, rows: Rows) -> Iterator[Rows]:
        """Yield versions with one statement, condition or assigned value taken from a solution."""
        for at in statements(rows):
            row = rows[at]
            keyword = _keyword(row.text)
            if row.change == "position":
                continue
            for text in self._statement_texts:
                if keyword == _keyword(text) == "if":
                    condition = f"{row.text.partition(' ')[0]} {text.partition(' ')[2]}"
                    yield replaced(rows, at, _rewritten(row, condition))
                elif keyword == _keyword(text) and _returns(text) == _returns(row.text):
                    yield replaced(rows, at, _rewritten(row, text))
            if found := _ASSIGNMENT.fullmatch(row.text):
                for value in self._values:
                    yield replaced(rows, at, _rewritten(row, found[1] + value))

    @cached_property
    def texts(self) -> list[str]:
        """The solutions' statements, and a `return` of each value that they compute.

        Those that call a private helper are left out, since the student has no such function.
        """
        texts = (*self._statement_texts, *(f"return {value}" for value in self._values))
        return [text for text in texts if not _PRIVATE_CALL.search(text)]

    def insertions(self, rows: Rows) -> Iterator[Rows]:
        """Yield versions with one more simple statement from a solution, in each possible place."""
        present = {row.text for row in rows}
        for text in self._statement_texts:
            if _keyword(text) or _returns(text) or text in present:
                continue
            for at, depth in places(rows):
                new = Row(depth, text, rows[at - 1].line, "missing", is_borrowed=True)
                yield inserted(rows, at, new)

    @cached_property
    def _solution_rows(self) -> list[Rows]:
        trees = (ast.parse(text) for text in self._solutions)
        is_script = self._own[0].text == "if True:"
        found = (rows_of(tree if is_script else tree.body[0]) for tree in trees)  # type: ignore[arg-type]
        return [tuple(row for row in rows if row.text != "pass") for rows in found]

    @cached_property
    def _renamed(self) -> list[Rows]:
        """Each solution under each likely renaming of its variables to the student's."""
        return [
            tuple(row._replace(text=_substituted(row.text, naming)) for row in rows)
            for rows in self._solution_rows
            for naming in self._namings(rows)
        ]

    @cached_property
    def _statement_texts(self) -> list[str]:
        found = (row.text for rows in self._renamed for row in rows[1:] if row.is_statement)
        return list(dict.fromkeys(found))

    @cached_property
    def _values(self) -> list[str]:
        """The solutions' intermediate values, each written in terms of the parameters alone."""
        values = []
        for rows in self._solution_rows:
            parameters, unknown = variables(rows)
            known = {"np": NUMPY} | dict(zip(parameters, variables(self._own)[0], strict=False))
            for found in (_ASSIGNMENT.fullmatch(row.text) for row in rows if row.depth == 1):
                if found and len(value := _substituted(found[2], known)) < _MAX_VALUE_LENGTH:
                    bound = " ".join(re.findall(r"for (.+?) in ", found[2]))
                    free = {*NAME.findall(found[2])} - {*known, *NAME.findall(bound)}
                    if free.isdisjoint(unknown):
                        known |= {found[1][:-3]: f"({value})"} if "=" in found[1] else {}
                        values.append(value)
        return list(dict.fromkeys(values))

    def _namings(self, rows: Rows) -> list[dict[str, str]]:
        """Return the likeliest mappings from a solution's variables to the student's."""
        (parameters, names), (own_parameters, own_names) = variables(rows), variables(self._own)
        borrowed, ours = _contexts_of_variables(rows), _contexts_of_variables(self._own)
        best = [(0.0, dict(zip(parameters, own_parameters, strict=False)))]
        for name in names:
            likeness = {
                own: (borrowed[name] & ours[own]).total()
                / (borrowed[name] | ours[own] or Counter("_")).total()
                for own in own_names
            } | {f"{name}_": 0.1}
            extended = (
                (score + likeness[own], naming | {name: own})
                for score, naming in best
                for own in likeness
                if own not in naming.values()
            )
            best = sorted(extended, key=lambda scored: -scored[0])[: 4 * _NAMINGS]
        uses_np = "np." in source(self._own)
        return [naming | ({} if uses_np else {"np": NUMPY}) for _, naming in best[:_NAMINGS]]


def _contexts_of_variables(rows: Rows) -> dict[str, Counter[str]]:
    """Count the places in which each variable stands, such as `BinOp.left` or `For.target`."""
    uses = {name: Counter[str]() for group in variables(rows) for name in group}
    for parent in ast.walk(ast.parse(source(rows))):
        for field, value in ast.iter_fields(parent):
            for node in value if isinstance(value, list) else [value]:
                if isinstance(node, ast.Name) and node.id in uses:
                    uses[node.id][f"{type(parent).__name__}.{field}"] += 1
    return uses


def _substituted(text: str, names: dict[str, str]) -> str:
    return NAME.sub(lambda found: names.get(found[0], found[0]), text)


def _keyword(text: str) -> str:
    """Return a header's keyword, with `if` for any condition, or nothing for a simple statement."""
    word = text.partition(" ")[0] if text.endswith(":") else ""
    return "if" if word in ("elif", "while") else word


def _returns(text: str) -> bool:
    """Return whether this is a `return`, which in a new place would cut other statements off."""
    return text.startswith("return")


def _rewritten(row: Row, text: str) -> Row:
    """Return the row with a borrowed text, and the kind of change that tells the two apart."""
    kinds: list[tuple[ChangeKind, str]] = [
        ("indentation", "^$"),
        ("comparison", r"[<>]=?|[=!]="),
        ("constant", r"\b\d[\d.]*"),
        ("variable", rf"(?<![\w.])(?!(?:{'|'.join(kwlist)})\b)[^\W\d]\w*\b(?!\()"),
        ("index", r"\[\d\]"),
    ]
    same = (kind for kind, part in kinds if re.sub(part, "", row.text) == re.sub(part, "", text))
    by_keyword: dict[str, ChangeKind] = {"if": "condition", "for": "loop"}
    keyword = _keyword(text) if _keyword(text) == _keyword(row.text) else ""
    kind = next(same, by_keyword.get(keyword, "statement"))
    return row.rewritten(text, kind)._replace(is_borrowed=True)


def _in_place_of(old: Rows, new: Rows, line_above: int) -> list[Row]:
    """Return the rows that replace `old` by the borrowed `new`. Spare rows become `pass`."""
    rows = []
    for ours, borrowed in zip(old, new, strict=False):
        rows.append(_rewritten(ours, borrowed.text)._replace(depth=borrowed.depth))
    line = old[-1].line if old else line_above
    rows += [Row(row.depth, row.text, line, "missing", is_borrowed=True) for row in new[len(old) :]]
    spare = old[len(new) :]
    depth = (rows[-1].depth + rows[-1].is_header) if rows else min(row.depth for row in spare)
    return rows + [row.rewritten("pass", "spare")._replace(depth=depth) for row in spare]

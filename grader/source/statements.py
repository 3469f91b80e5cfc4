"""Split a source file into top-level statements, so that a broken one spoils only itself."""

import __future__

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from types import CodeType

from grader.protocol.messages import Failure, clip
from grader.source.notebook_text import is_notebook

LAZY_ANNOTATIONS = __future__.annotations.compiler_flag

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError)
# These patterns are only for text that does not parse.
_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_INDENTED_IMPORT = re.compile(r"[ \t]+(?:import|from \S+ import) ")
_MEMBER = re.compile(r"([ \t]+)(?:@|def |async def |class )")
_FUTURE = re.compile(r"^from __future__ import [\w\s(,]*annotations", re.MULTILINE)
_ASSIGNMENT = re.compile(r"(\w+)\s*=")
# Each attempt parses from the statement's start again, so a hostile file must not get many.
_MAX_EXTENSIONS = 200


@dataclass(frozen=True)
class Statement:
    """A top-level statement, with its `node` and `code` or with the `failure` to compile it."""

    line: int
    last_line: int
    # The globals that it sets, or would have set. A broken method is named as `Class.method`.
    names: tuple[str, ...]
    node: ast.stmt | None = None
    code: CodeType | None = None
    failure: Failure | None = None


def split(source: str, file: str) -> list[Statement]:
    """Compile each top-level statement on its own. One that is not valid gets a failure."""
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if is_notebook(source) else 0
    if isinstance(tree := _parse(source, file), ast.Module):
        lazy = LAZY_ANNOTATIONS if any(map(_makes_annotations_lazy, tree.body)) else 0
        statements = list(compile_statements(tree.body, file, flags | lazy))
        if all(statement.code for statement in statements):
            return statements
    lazy = LAZY_ANNOTATIONS if _FUTURE.search(source) else 0
    return list(_salvage(source.split("\n"), file, flags | lazy))


def compile_statement(node: ast.stmt, file: str, flags: int = 0) -> CodeType:
    """Compile one statement as if it were a whole module."""
    code: CodeType = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
    return code


def _makes_annotations_lazy(node: ast.stmt) -> bool:
    if not (isinstance(node, ast.ImportFrom) and node.module == "__future__"):
        return False
    return any(alias.name == "annotations" for alias in node.names)


def _salvage(lines: list[str], file: str, flags: int) -> Iterator[Statement]:
    """Split a file that does not compile, one piece at a time. This edits `lines` as it goes."""
    start = 0
    while start < len(lines):
        if _INDENTED_IMPORT.match(lines[start]):  # every function may depend on it
            lines[start] = lines[start].lstrip()
            message = "This import is indented by mistake. It was run all the same."
            yield Statement(start + 1, start + 1, (), failure=Failure("mended", message=message))
        if lines[start].startswith(("class ", "@")):
            yield from _drop_broken_members(lines, start, file)
        end, parsed = _next_piece(lines, start, file)
        if isinstance(parsed, ast.Module):
            yield from compile_statements(ast.increment_lineno(parsed, start).body, file, flags)
        else:
            head = next((line for line in lines[start:end] if not line.startswith("@")), "")
            named = _DEFINITION.match(head) or _ASSIGNMENT.match(head)
            names = (clip(named[1]),) if named else ()
            yield Statement(start + 1, end, names, failure=_failure(parsed, file, start, end))
        start = end


def _drop_broken_members(lines: list[str], start: int, file: str) -> Iterator[Statement]:
    """If a class starts here, blank out each method that is not valid Python, and report it."""
    head = next((n for n in range(start, len(lines)) if not lines[n].startswith("@")), start)
    named = _DEFINITION.match(lines[head])
    if not (named and lines[head].startswith("class ")):
        return
    end, parsed = _next_piece(lines, start, file)
    if isinstance(parsed, ast.Module) and lines[end : end + 1] and lines[end][:1].isspace():
        end = _next_start(lines, end)  # a method's `def` has slipped
    if not _compile_error(lines[start:end], file):
        return
    members = [(n, found[1]) for n in range(head + 1, end) if (found := _MEMBER.match(lines[n]))]
    indent = members[0][1] if members else ""
    # Up to two spaces too many is a method that has slipped. More is a function nested in one.
    firsts = [
        number
        for number, own_indent in members
        if len(own_indent) < len(indent) + 3 and not lines[number - 1].lstrip().startswith("@")
    ]
    for first, after in pairwise([head + 1, *firsts, end] if firsts else []):
        piece = lines[first:after]
        # Under a sound neighbour, so that a method which is out of line is at fault too.
        if error := _compile_error(["class _:", f"{indent}pass", *piece], file):
            member = next(filter(None, map(_DEFINITION.match, piece)), None)
            names = (clip(f"{named[1]}.{member[1]}"),) if member else ()
            yield Statement(
                first + 1, after, names, failure=_failure(error, file, first - 2, after)
            )
            lines[first:after] = [f"{indent}pass", *[""] * (after - first - 1)]


def _compile_error(lines: list[str], file: str) -> BaseException | None:
    try:
        compile("\n".join(lines) + "\n", file, "exec", dont_inherit=True)
    except _UNPARSABLE as error:
        return error
    return None


def _next_piece(lines: list[str], start: int, file: str) -> tuple[int, ast.Module | BaseException]:
    """Return where the statement at `start` ends, and its tree or its error."""
    first_end = _next_start(lines, start)
    parsed = first_error = _parse_lines(lines[start:first_end], file)
    end = first_end
    # A string or bracket may span lines that look like new statements.
    for _ in range(_MAX_EXTENSIONS):
        if end == len(lines) or not isinstance(parsed, SyntaxError):
            break
        if "triple-quoted" in parsed.msg:
            closing = (n for n in range(end, len(lines)) if '"""' in lines[n] or "'''" in lines[n])
            end = _next_start(lines, next(closing, len(lines) - 1))
        elif "never closed" in parsed.msg and not _DEFINITION.match(lines[end]):
            end = _next_start(lines, end)
        else:
            break
        parsed = _parse_lines(lines[start:end], file)
    if isinstance(parsed, ast.Module):
        return end, parsed
    # A stray line is at fault itself, not the sound statement above it.
    stray = start + (getattr(parsed, "lineno", None) or 1) - 1
    if owner := re.search(r"after function definition on line (\d+)", str(parsed)):
        stray = start + int(owner[1]) - 1  # a `def` that is indented as far as its own body
    if start < stray < end and isinstance(
        above := _parse_lines(lines[start:stray], file), ast.Module
    ):
        has_block = bool(above.body) and hasattr(above.body[-1], "body")
        is_nested = owner and lines[stray - 1].strip() and not _ends_in_return_or_raise(above)
        is_indented = isinstance(parsed, IndentationError) and not is_nested
        slipped = is_indented and _DEFINITION.match(lines[stray])
        if not has_block or slipped or lines[stray].startswith((")", "]", "}")):
            return stray, above
    return first_end, first_error


def _ends_in_return_or_raise(module: ast.Module) -> bool:
    """Return whether the last function looks complete, and not cut off before a nested one."""
    body = getattr(module.body[-1], "body", None) if module.body else None
    return bool(body) and isinstance(body[-1], ast.Return | ast.Raise)  # type: ignore[index]


def _next_start(lines: list[str], start: int) -> int:
    """Return the index of the next line after `start` that seems to begin a top-level statement."""
    for number in range(start + 1, len(lines)):
        above = lines[number - 1]
        continues = above.startswith("@") or above.endswith("\\")
        if _STARTS_STATEMENT.match(lines[number]) and not continues:
            return number
    return len(lines)


def _parse_lines(lines: list[str], file: str) -> ast.Module | BaseException:
    return _parse("\n".join(lines) + "\n", file)


def _parse(text: str, file: str) -> ast.Module | BaseException:
    try:
        return ast.parse(text, file)
    except _UNPARSABLE as error:
        return error


def _failure(error: BaseException, file: str, offset: int, last_line: int) -> Failure:
    """Describe a syntax error in a piece that has `offset` lines of the file above it."""
    message = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
    # The parser counted lines from the start of the piece, not of the file.
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", message)
    line = min(offset + (getattr(error, "lineno", None) or 1), last_line)
    return Failure("syntax", type(error).__name__, "", clip(message), file, line)


def compile_statements(nodes: list[ast.stmt], file: str, flags: int) -> Iterator[Statement]:
    """Compile each node on its own, and each module of an `import a, b` on its own."""
    for whole in nodes:
        # In `import numpy, seaborn`, the second failing should not lose the first.
        parts = [whole]
        if isinstance(whole, ast.Import):
            parts = [ast.copy_location(ast.Import([alias]), whole) for alias in whole.names]
        for node in parts:
            span = node.lineno, node.end_lineno or node.lineno
            try:
                yield Statement(*span, bound_by(node), node, compile_statement(node, file, flags))
            except _UNPARSABLE as error:
                yield Statement(*span, bound_by(node), failure=_failure(error, file, 0, span[1]))


def bound_by(node: ast.AST) -> tuple[str, ...]:
    """Return the globals that a statement sets."""
    names, pending = [], [node]
    while pending:
        match pending.pop():
            case (
                ast.FunctionDef(name=name)
                | ast.AsyncFunctionDef(name=name)
                | ast.ClassDef(name=name)
            ):
                names.append(name)
            case ast.alias(name=name, asname=alias):
                names.append(alias or name.partition(".")[0])
            case ast.Name(id=name, ctx=ast.Store()):
                names.append(name)
            case (
                ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp() | ast.Lambda()
            ):
                pass  # their variables are their own
            case other:
                pending += ast.iter_child_nodes(other)
    return tuple(map(clip, names))

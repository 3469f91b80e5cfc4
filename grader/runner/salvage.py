"""Split a source file into top-level statements, so that a broken one spoils only itself."""

import __future__

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

from grader.protocol.messages import Failure, clip

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError)
_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_INDENTED_IMPORT = re.compile(r"[ \t]+(?:import|from \S+ import) ")
_ASSIGNMENT = re.compile(r"(\w+)\s*=")
# Each attempt parses from the statement's start again, so a hostile file must not get many.
_MAX_EXTENSIONS = 200


@dataclass(frozen=True)
class Statement:
    """Either `node` and `code`, or the `failure` that kept it from compiling."""

    line: int
    last_line: int
    names: tuple[str, ...]
    node: ast.stmt | None = None
    code: CodeType | None = None
    failure: Failure | None = None


def compile_statement(node: ast.stmt, file: str, *, annotations: bool = True) -> CodeType:
    flags = 0 if annotations else __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
    return code


def split(source: str, file: str) -> list[Statement]:
    try:
        nodes = ast.parse(source, file).body
    except _UNPARSABLE:
        return list(_salvage(source.split("\n"), file))
    return list(_compiled(nodes, file))


def _salvage(lines: list[str], file: str) -> Iterator[Statement]:
    start = 0
    while start < len(lines):
        if _INDENTED_IMPORT.match(lines[start]):  # every function may depend on it
            lines[start] = lines[start].lstrip()
            message = "This import is indented by mistake. It was run all the same."
            yield Statement(start + 1, start + 1, (), failure=Failure("mended", message=message))
        end, parsed = _next_piece(lines, start, file)
        if isinstance(parsed, ast.Module):
            yield from _compiled(ast.increment_lineno(parsed, start).body, file)
        else:
            head = next((line for line in lines[start:end] if not line.startswith("@")), "")
            named = _DEFINITION.match(head) or _ASSIGNMENT.match(head)
            names = (clip(named[1]),) if named else ()
            yield Statement(start + 1, end, names, failure=_failure(parsed, file, start, end))
        start = end


def _next_piece(lines: list[str], start: int, file: str) -> tuple[int, ast.Module | BaseException]:
    """Where the statement at `start` ends, and its tree or its error."""
    first_end = _next_start(lines, start)
    parsed = first_error = _parse(lines[start:first_end], file)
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
        parsed = _parse(lines[start:end], file)
    if isinstance(parsed, ast.Module):
        return end, parsed
    # A stray line is at fault itself, not the sound statement above it.
    stray = start + (getattr(parsed, "lineno", None) or 1) - 1
    if start < stray < end and isinstance(above := _parse(lines[start:stray], file), ast.Module):
        has_block = bool(above.body) and hasattr(above.body[-1], "body")
        slipped = isinstance(parsed, IndentationError) and _DEFINITION.match(lines[stray])
        if not has_block or slipped or lines[stray].startswith((")", "]", "}")):
            return stray, above
    return first_end, first_error


def _next_start(lines: list[str], start: int) -> int:
    for number in range(start + 1, len(lines)):
        above = lines[number - 1]
        continues = above.startswith("@") or above.endswith("\\")
        if _STARTS_STATEMENT.match(lines[number]) and not continues:
            return number
    return len(lines)


def _parse(lines: list[str], file: str) -> ast.Module | BaseException:
    try:
        return ast.parse("\n".join(lines) + "\n", file)
    except _UNPARSABLE as error:
        return error


def _failure(error: BaseException, file: str, offset: int, last_line: int) -> Failure:
    message = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
    # The parser counted lines from the start of the piece, not of the file.
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", message)
    line = min(offset + (getattr(error, "lineno", None) or 1), last_line)
    return Failure("syntax", type(error).__name__, "", clip(message), file, line)


def _compiled(nodes: list[ast.stmt], file: str) -> Iterator[Statement]:
    for whole in nodes:
        # In `import numpy, seaborn`, the second failing should not lose the first.
        parts = [whole]
        if isinstance(whole, ast.Import):
            parts = [ast.copy_location(ast.Import([alias]), whole) for alias in whole.names]
        for node in parts:
            span = node.lineno, node.end_lineno or node.lineno
            try:
                yield Statement(*span, _bound(node), node, compile_statement(node, file))
            except _UNPARSABLE as error:
                yield Statement(*span, _bound(node), failure=_failure(error, file, 0, span[1]))


def _bound(node: ast.AST) -> tuple[str, ...]:
    """The globals that a statement sets."""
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
            case other:
                pending += ast.iter_child_nodes(other)
    return tuple(map(clip, names))

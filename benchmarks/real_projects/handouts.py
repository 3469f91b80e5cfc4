"""Search a handout for what students must not get, without using statgrade's own search."""

import ast
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from benchmarks.real_projects.courses import Work

# A shorter line, such as `return self.title`, may be anywhere by chance.
_SHORTEST_LINE = 20
_PLAIN_STATEMENTS = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return | ast.Assert | ast.Expr


def leaks(handout: Path, secrets: Work, starter: Collection[bytes]) -> Iterator[str]:
    """Describe each function of the `secrets` of which one file holds half of the lines, or more.

    Lines that students already had, in the course's own `starter`, are no secret.
    """
    known = _squeezed(b"\n".join(starter).decode(errors="replace"))
    handed_out = {
        # A stub's signature would otherwise be taken for a call of that function.
        file.relative_to(handout): _squeezed(re.sub(r"\bdef \w+", "def", _text_of(file)))
        for file in sorted(handout.rglob("*"))
        if file.is_file() and not (file.suffix == ".pyz" or "__pycache__" in file.parts)
    }
    for name, source in secrets.items():
        for title, lines in _telling_lines(source.decode("utf-8-sig")):
            secret = [line for line in lines if line not in known]
            for path, text in handed_out.items():
                count = sum(line in text for line in secret)
                if count and 2 * count >= len(secret):
                    yield f"{path} holds {count} of {len(secret)} lines of {title} in {name}"


def _telling_lines(source: str) -> Iterator[tuple[str, set[str]]]:
    """Yield each function's name and longer statements. A script with none is taken whole."""
    tree = ast.parse(source)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    parts: list[ast.FunctionDef | ast.Module] = [*functions] or [tree]
    for part in parts:
        lines = {
            _squeezed(ast.get_source_segment(source, node) or "")
            for node in ast.walk(part)
            if isinstance(node, _PLAIN_STATEMENTS) and not _is_docstring(node)
        }
        yield (
            getattr(part, "name", "the script"),
            {line for line in lines if len(line) >= _SHORTEST_LINE},
        )


def _text_of(file: Path) -> str:
    return file.read_text("utf-8", errors="replace")


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _squeezed(text: str) -> str:
    """Leave out what a formatter may change."""
    return re.sub(r"""[\s"'()]""", "", text)

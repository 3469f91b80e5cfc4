"""Take the solution out of a code cell. The markers are those of Otter and of nbgrader."""

import ast
import re
from dataclasses import dataclass

from grader.authoring.notebooks.near_misses import near_miss
from grader.collecting.notebook import as_python

_BEGIN = re.compile(r"\s*#+ *BEGIN +SOLUTION( +NO +PROMPT)?\s*", re.IGNORECASE)
_END = re.compile(r"\s*#+ *END +SOLUTION\s*", re.IGNORECASE)
_PROMPT = re.compile(
    r"""\s*(?:\w+ *= *)?(?:"{3}|'{3});? *# *(BEGIN|END) +PROMPT\s*""", re.IGNORECASE
)
_LINE = re.compile(r"([\s#]*+.+?) *#+ *SOLUTION( +NO +PROMPT)?\W*", re.IGNORECASE)
_TARGET = re.compile(r"\s*(?:return |[\w.]+(?:\[[^=]*\])?(?:, *[\w.]+)*(?:: *[^=]+?)? *=(?!=) *)")


class BadMarker(ValueError):
    """A marker is misspelt, out of place or never closed."""


@dataclass(frozen=True)
class Versions:
    """A cell's text, with its solution and without."""

    solution: str
    student: str
    # The lines that only the solution has.
    secret: str


def split_versions(text: str, *, is_code: bool = True) -> Versions:
    """Return a cell as the solution has it and as students get it. Raises BadMarker."""
    solution: list[str] = []
    student: list[str] = []
    secret: list[str] = []
    # By their numbers in the solution: the cell's own number of each line that ends in a marker,
    # and the lines of code that students get.
    marked_lines: dict[int, int] = {}
    shown_lines: set[int] = set()
    block = ""
    for number, line in enumerate(text.split("\n"), 1):
        indent = line[: len(line) - len(line.lstrip())]
        prompt = _PROMPT.fullmatch(line)
        if not block and (begin := _BEGIN.fullmatch(line)):
            block = "SOLUTION"
            student += [] if begin[1] else [f"{_gap_indent(indent, student)}..."]
        elif not block and prompt and prompt[1].upper() == "BEGIN":
            block = "PROMPT"
        elif (block == "SOLUTION" and _END.fullmatch(line)) or (block == "PROMPT" and prompt):
            block = ""
        elif block == "SOLUTION":
            solution.append(line)
            secret.append(line)
        elif is_code and not block and (marked := _LINE.fullmatch(line)):
            solution.append(marked[1])
            secret.append(marked[1])
            marked_lines[len(solution)] = number
            target = _TARGET.match(line)
            student += [] if marked[2] else [f"{target[0] if target else indent}..."]
        elif complaint := near_miss(line, is_code=is_code):
            raise BadMarker(complaint)
        elif _END.fullmatch(line):
            raise BadMarker("`END SOLUTION` has no `BEGIN SOLUTION`")
        elif block == "PROMPT":
            student.append(line)
        else:
            solution.append(line)
            student.append(line)
            if line.partition("#")[0].strip():
                shown_lines.add(len(solution))
    if block:
        raise BadMarker(f"`BEGIN {block}` has no `END {block}`")
    if marked_lines:
        _require_whole_statements("\n".join(solution), marked_lines, shown_lines)
    return Versions(*("\n".join(lines) for lines in (solution, student, secret)))


def _gap_indent(indent: str, above: list[str]) -> str:
    """A marker need not be indented, but the gap it leaves may be the whole body of a block."""
    code = (line.partition("#")[0].rstrip() for line in reversed(above))
    last = next(filter(None, code), "")
    outer = last[: len(last) - len(last.lstrip())]
    return f"{outer}    " if last.endswith(":") and len(indent) <= len(outer) else indent


def _require_whole_statements(code: str, marked: dict[int, int], shown: set[int]) -> None:
    """A marker hides one line, so it must not be on the first or last of several."""
    try:
        tree = ast.parse(as_python(code))
    except SyntaxError:
        return  # the cell is refused for that when its solution is read
    for statement in (node for node in ast.walk(tree) if isinstance(node, ast.stmt)):
        parts: list[ast.stmt | ast.expr] = [statement]
        if hasattr(statement, "body"):  # students may be given the body, and asked for the head
            parts = [node for node in ast.iter_child_nodes(statement) if isinstance(node, ast.expr)]
        for part in parts:
            first, last = part.lineno, part.end_lineno or part.lineno
            if last in marked and first in shown:
                problem = "ends a longer statement, whose start would show"
                raise BadMarker(f"line {marked[last]} {problem}")
            for node in ast.walk(part):
                if not (isinstance(node, ast.stmt | ast.expr) and node.lineno in marked):
                    continue
                if shown.intersection(range(node.lineno, (node.end_lineno or 0) + 1)):
                    problem = "starts a longer statement, whose rest would show"
                    raise BadMarker(f"line {marked[node.lineno]} {problem}")

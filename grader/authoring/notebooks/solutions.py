"""Take the solution out of a code cell. The markers are those of Otter and of nbgrader."""

import ast
import re
from dataclasses import dataclass
from textwrap import dedent

_BEGIN = re.compile(r"\s*#+ *BEGIN +SOLUTION( +NO +PROMPT)?\s*", re.IGNORECASE)
_END = re.compile(r"\s*#+ *END +SOLUTION\s*", re.IGNORECASE)
_PROMPT = re.compile(r"""\s*(?:"{3}|'{3});? *# *(BEGIN|END) +PROMPT\s*""", re.IGNORECASE)
_LINE = re.compile(r"([\s#]*+.+?) *#+ *SOLUTION( +NO +PROMPT)?\W*", re.IGNORECASE)
_TARGET = re.compile(r"\s*(?:return |[\w.]+(?:\[[^=]*\])?(?:, *[\w.]+)*(?:: *[^=]+?)? *=(?!=) *)")
# Any other comment that looks like a marker is a misspelt one, and would let its solution out.
_STRAY = re.compile(r"#+ *(?:(?:BEGIN|END)[ _-]*(?:SOL|HID|PROMPT)|SOLU|HIDDEN\b)")


class BadMarker(ValueError):
    pass


@dataclass(frozen=True)
class Versions:
    solution: str
    student: str
    # The lines that only the solution has.
    secret: str


def split_versions(code: str) -> Versions:
    solution: list[str] = []
    student: list[str] = []
    secret: list[str] = []
    block = ""
    for number, line in enumerate(code.split("\n"), 1):
        indent = line[: len(line) - len(line.lstrip())]
        prompt = _PROMPT.fullmatch(line)
        if not block and (begin := _BEGIN.fullmatch(line)):
            block = "SOLUTION"
            student += [] if begin[1] else [f"{indent}..."]
        elif not block and prompt and prompt[1].upper() == "BEGIN":
            block = "PROMPT"
        elif (block == "SOLUTION" and _END.fullmatch(line)) or (block == "PROMPT" and prompt):
            block = ""
        elif block == "PROMPT":
            student.append(line)
        elif block:
            solution.append(line)
            secret.append(line)
        elif marked := _LINE.fullmatch(line):
            if _ends_a_longer_statement(solution, marked[1], student):
                raise BadMarker(f"line {number} ends a longer statement, whose start would show")
            solution.append(marked[1])
            secret.append(marked[1])
            target = _TARGET.match(line)
            student += [] if marked[2] else [f"{target[0] if target else indent}..."]
        elif _STRAY.search(line):
            raise BadMarker(f"line {number} has a marker that is misspelt or out of place")
        else:
            solution.append(line)
            student.append(line)
    if block:
        raise BadMarker(f"`BEGIN {block}` has no `END {block}`")
    return Versions(*("\n".join(lines) for lines in (solution, student, secret)))


def _ends_a_longer_statement(above: list[str], line: str, student: list[str]) -> bool:
    """Whether a marked line closes a bracket that an unmarked line opened."""
    closes = sum(map(line.count, ")]}")) > sum(map(line.count, "([{"))
    if not closes or above[-1:] != student[-1:]:
        return False
    try:
        ast.parse(dedent(line))
    except SyntaxError:
        return True
    return False

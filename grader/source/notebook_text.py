"""The comments by which a module that was made from a notebook marks its cells and questions."""

import json
import re
from dataclasses import dataclass

HEADER = "# The code cells of a notebook"
CELL = "# Cell {}"
START = "# Start of question {}"
# Filled with the question, and the names that answer it.
END = "# End of question {}: {}"
# Filled with the seed, and the variable that takes it, if any.
SEED = "# Seed of each cell: {} {}"
# In a notebook that runs in IPython. Each is filled with some code, as a JSON string.
# Below CELL: a cell that starts with a cell magic, as it was typed.
MAGIC = "# Cell magic: {}"
# Below END: the public test that has its place there.
TEST = "# Test cell: {}"
MAX_FIGURES = 8

_MARK = re.compile(
    r"^# (?:Cell \d+|Start of question .*|End of question (?P<question>[\w.-]+):.*"
    r'|Cell magic: (?P<magic>".*")|Test cell: (?P<test>".*"))$',
    re.MULTILINE,
)


@dataclass
class CodeCell:
    """One of a student's cells, and the lines that it has in their module."""

    lines: range
    code: str
    # It starts with a cell magic, so those lines only resemble its code.
    has_magic: bool = False

    @property
    def line(self) -> int:
        """Its first line."""
        return self.lines.start


@dataclass
class QuestionEnd:
    """The line on which a question ends, and the public test cell that stands there, if any."""

    line: int
    question: str
    test: str = ""


def parts_of(source: str) -> list[CodeCell | QuestionEnd]:
    """Return a module's cells and the ends of its questions. Without marks it is one cell."""
    parts: list[CodeCell | QuestionEnd] = []
    lines, first, magic = source.split("\n"), 1, ""
    for number, line in enumerate([*lines, CELL.format(0)], 1):
        if not (mark := _MARK.fullmatch(line)):
            continue
        own = lines[first - 1 : number - 1]
        if magic or any(text.strip()[:1] not in ("", "#") for text in own):
            parts.append(CodeCell(range(first, number), magic or "\n".join(own), bool(magic)))
        first, magic = number + 1, _decoded(mark["magic"])
        if mark["question"]:
            parts.append(QuestionEnd(number, mark["question"]))
        elif mark["test"] and parts and isinstance(parts[-1], QuestionEnd):
            parts[-1].line, parts[-1].test = number, _decoded(mark["test"])
    return parts


def is_mark(line: str) -> bool:
    """Tell whether a line of a module is one of our marks."""
    return bool(_MARK.fullmatch(line))


def without_marks(code: str) -> str:
    """Return a cell's code with each comment that would pass for one of our marks set apart."""
    return _MARK.sub(lambda mark: f"# {mark[0][1:]}", code)


def _decoded(text: str | None) -> str:
    try:
        return str(json.loads(text)).encode(errors="replace").decode() if text else ""
    except ValueError:  # a comment of the student's own, in a file that was never a notebook
        return ""


def is_notebook(source: str) -> bool:
    """Return whether a module was made from a notebook."""
    return source.startswith(HEADER)


def has_questions(source: str) -> bool:
    """Return whether a module marks where any question ends."""
    return "\n# End of question " in source


def lines_of_question(source: str, question: str) -> range | None:
    """Return the line numbers of a question, from the end of the one before. None if unmarked."""
    above, end, _ = source.partition("\n" + END.format(question, "").rstrip())
    first = above.count("\n", 0, above.rfind("\n# End of question ") + 1) + 1
    return range(first, above.count("\n") + 2) if end else None


def code_of_question(source: str, question: str) -> str | None:
    """Return a question's lines without blanks and comments, or None if its end is unmarked."""
    if (numbers := lines_of_question(source, question)) is None:
        return None
    return without_blank_lines("\n".join(source.split("\n")[numbers.start - 1 : numbers.stop - 1]))


def without_blank_lines(code: str) -> str:
    """Return code without its empty lines, and those that start with a comment."""
    lines = map(str.rstrip, code.split("\n"))
    return "\n".join(line for line in lines if line and line[0] != "#")

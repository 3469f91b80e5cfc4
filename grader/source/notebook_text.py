"""The comments by which a module that was made from a notebook marks its cells and questions."""

HEADER = "# The code cells of a notebook"
CELL = "# Cell {}"
START = "# Start of question {}"
# With the names that answer it.
END = "# End of question {}: {}"
# With the variable that takes it, if any.
SEED = "# Seed of each cell: {} {}"
MAX_FIGURES = 8


def is_notebook(source: str) -> bool:
    return source.startswith(HEADER)


def has_questions(source: str) -> bool:
    return "\n# End of question " in source


def lines_of_question(source: str, question: str) -> range | None:
    """The numbers of the lines since the question before. None if its end is not marked."""
    above, end, _ = source.partition("\n" + END.format(question, "").rstrip())
    first = above.count("\n", 0, above.rfind("\n# End of question ") + 1) + 1
    return range(first, above.count("\n") + 2) if end else None


def code_of_question(source: str, question: str) -> str | None:
    """Those lines, without the blank ones and the comments."""
    if (numbers := lines_of_question(source, question)) is None:
        return None
    lines = map(str.rstrip, source.split("\n")[numbers.start - 1 : numbers.stop - 1])
    return "\n".join(each for each in lines if each and each[0] != "#")

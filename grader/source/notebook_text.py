"""The comments by which a module that was made from a notebook marks its cells and questions."""

HEADER = "# The code cells of a notebook"
CELL = "# Cell {}"
START = "# Start of question {}"
# Filled with the question, and the names that answer it.
END = "# End of question {}: {}"
# Filled with the seed, and the variable that takes it, if any.
SEED = "# Seed of each cell: {} {}"
MAX_FIGURES = 8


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
    lines = map(str.rstrip, source.split("\n")[numbers.start - 1 : numbers.stop - 1])
    return "\n".join(line for line in lines if line and line[0] != "#")

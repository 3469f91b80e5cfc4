"""Name a notebook's code cells by what their student can see of them."""

from collections import Counter
from collections.abc import Mapping

from grader.collecting.cells import Cell


def cell_names(cells: list[Cell], questions: Mapping[str, range]) -> dict[int, str]:
    """Return names by cell number: the count in the margin, or else the question that it answers.

    `questions` has the positions of each question's cells. A count that two cells share, as after a
    restart of the kernel, names neither.
    """
    names = {}
    for question, positions in questions.items():
        numbers = [position + 1 for position in positions if cells[position].is_code]
        for index, number in enumerate(numbers, 1):
            which = f"code cell {index}" if len(numbers) > 1 else "the cell"
            names[number] = f"{which} of {question}"
    counts = {
        number: cell.execution_count
        for number, cell in enumerate(cells, 1)
        if cell.is_code and isinstance(cell.execution_count, int)
    }
    uses = Counter(counts.values())
    return names | {
        number: f"cell [{count}]" for number, count in counts.items() if uses[count] == 1
    }

"""Say why a saved notebook, run from top to bottom, may not give what its kernel holds."""

import builtins
from collections.abc import Iterator

from grader.collecting.cells import Cell
from grader.collecting.handed_out import CHECKING
from grader.model.course import Assignment
from grader.model.work import NotebookNames
from grader.practice.notebook.live_work import History, names_read, statements_of
from grader.reports.text import capitalised
from grader.source.statements import bound_by

_MAX_DIFFERENCES = 8


def differences(
    cells: list[Cell], seen_as: NotebookNames, history: History, assignment: Assignment
) -> list[str]:
    """Return a sentence on each cell that is not saved, or that was run out of order."""
    code = {n: cell.source for n, cell in enumerate(cells, 1) if cell.is_code}
    # A check reads its question's variables, so it too can be run out of order.
    asked = {
        number: {
            name
            for call in CHECKING.finditer(text)
            if call["question"] in assignment.exercises
            for name in assignment.exercises[call["question"]].definitions
        }
        for number, text in code.items()
    }
    # When each text was last run, and which run last set each name.
    ran = {text.strip(): count for count, text in enumerate(history)}
    setter = {name: count for count, text in enumerate(history) for name in _sets(text)}
    found = [*_not_saved(code, history, setter), *_out_of_order(code, ran, asked, seen_as)]
    return list(dict.fromkeys(found))[:_MAX_DIFFERENCES]


def _not_saved(code: dict[int, str], history: History, setter: dict[str, int]) -> Iterator[str]:
    saved = {text.strip() for text in code.values()}
    mentioned = set[str]().union(*(_sets(text) | _reads(text) for text in code.values()))
    for name in sorted(mentioned & setter.keys() - {"sys", "check", "check_saved"}):
        if history[setter[name]].strip() not in saved:
            yield (
                f"The kernel's `{name}` comes from the cell that you ran as [{setter[name]}], which"
                " is not in the saved file. It was deleted or edited, or you have not saved."
            )


def _out_of_order(
    code: dict[int, str], ran: dict[str, int], asked: dict[int, set[str]], seen_as: NotebookNames
) -> Iterator[str]:
    last_set: dict[str, int] = {}
    when = {number: ran.get(text.strip(), 0) for number, text in code.items()}
    for number, text in code.items():
        count, cell = when[number], capitalised(seen_as.cell(number))
        used = (_reads(text) | asked[number]) - _sets(text) - vars(builtins).keys()
        for name in () if _only_defines(text) else sorted(used):
            above = last_set.get(name)
            below = next((n for n in code if n > number and name in _sets(code[n])), None)
            if below and not above:
                setter = seen_as.cell(below)
                yield f"{cell} uses `{name}`, which is first set below it, in {setter}."
            elif above and 0 < count < when[above] and not asked[number]:
                yield (
                    f"{cell} was run before {seen_as.cell(above)} last set `{name}`, so the cells"
                    " were run out of order. Run it again."
                )
            elif above and below and 0 < when[above] < when[below] < count:
                yield (
                    f"{cell} was run with the `{name}` of {seen_as.cell(below)}, out of order."
                    f" From top to bottom it gets that of {seen_as.cell(above)}."
                )
        last_set |= dict.fromkeys(_sets(text), number)


def _sets(cell: str) -> set[str]:
    return {name for _, _, node in statements_of(cell) for name in bound_by(node)}


def _reads(cell: str) -> set[str]:
    return set[str]().union(*(names_read(node) for _, _, node in statements_of(cell)))


def _only_defines(cell: str) -> bool:
    """A function looks its names up when it is called, so its cell's place does not matter."""
    return all(text.startswith(("def ", "class ", "@")) for _, text, _ in statements_of(cell))

"""Say which rows of a table, or items of a sequence, are missing, extra or out of order."""

from collections import Counter

from grader.diagnosis.values.pair import Difference, Pair, code, counted, plural
from grader.protocol.comparable import Cell, Comparable, rounded

Row = tuple[Cell, ...]


def wrong_length(pair: Pair) -> Difference | None:
    """Describe a value that has too many rows or too few. The right number is not told."""
    yours, right, units = pair.yours, pair.right, plural(pair.unit)
    if not pair.are("table", "sequence", "set", "dict") or yours.shape[0] == right.shape[0]:
        return None
    if not yours.shape[0]:
        return Difference(
            "empty",
            f"has no {units} at all.",
            "If you select by a condition, check its spelling, and that something can meet it.",
        )
    has_more = yours.shape[0] > right.shape[0]
    start = (
        f"has {counted(yours.shape[0], pair.unit)}, which is too {'many' if has_more else 'few'}"
    )
    id = "extra-rows" if has_more else "missing-rows"
    names, own, due = _rows(pair)
    if has_more and own and set(own) == set(due):
        advice = "Drop the duplicates, or look for a join or a loop that adds them more than once."
        return Difference("repeated-rows", f"{start}: some {units} are repeated.", advice)
    longer, shorter = (own, due) if has_more else (due, own)
    if not longer or Counter(shorter) - Counter(longer):
        return Difference(id, f"{start}.")
    which, advice = _which_rows(pair, names, longer, shorter, has_more)
    return Difference(id, f"{start}. {which}", advice)


def _which_rows(
    pair: Pair, names: list[str], longer: list[Row], shorter: list[Row], has_more: bool
) -> tuple[str, str]:
    """Say what sets apart the rows that only the longer of two values has, and what to check."""
    unit, units = pair.unit, plural(pair.unit)
    odd = list((Counter(longer) - Counter(shorter)).elements())
    those = f"The {'extra' if has_more else 'missing'} {unit if len(odd) == 1 else units}"
    are, have = ("is", "has") if len(odd) == 1 else ("are", "all have")
    # Each column's cells in the odd rows, and in the others.
    columns = {
        name: ({row[at] for row in odd}, {row[at] for row in shorter})
        for at, name in enumerate(names)
    }
    for name, (apart, rest) in columns.items():
        if apart == {None} and None not in rest:
            what = f"{have} no {code(name)}" if name else f"{are} `NaN`"
            return f"{those} {what}.", "Check what your code does with missing values."
    if not has_more and set(longer) == set(shorter):
        return f"{those} {are} the same as others, and should be kept all the same.", ""
    for end, rest_of in (("end", longer[: len(shorter)]), ("start", longer[len(odd) :])):
        if rest_of == shorter and pair.are("table", "sequence"):
            bound = "stops" if end == "end" else "starts"
            return f"{those} {are} at the {end}.", f"Check where your selection or range {bound}."
    for name, (apart, rest) in columns.items():
        what = code(name) if name else "value"
        if len(apart) == 1 and _lies_beyond(apart, rest):
            return (
                f"{those} {have} the {what} that is just at the limit.",
                "Check whether your comparison should let the limit itself through.",
            )
    for name, (apart, rest) in columns.items():
        if name and len(odd) > 2 and len(apart) == 1 and apart.isdisjoint(rest):
            return f"{those} {have} the same {code(name)}.", "Check your condition on that column."
    for name, (apart, rest) in columns.items():
        if len(odd) > 2 and (side := _lies_beyond(apart, rest)):
            what = code(name) if name else "values"
            return (
                f"{those} are those with the {side} {what}.",
                "Check the condition that you select by.",
            )
    if has_more:
        return f"All the right {units} are there, with others.", "Check how you select them."
    return "All that it has are among the right ones.", "Check what leaves the others out."


def _lies_beyond(apart: set[Cell], rest: set[Cell]) -> str:
    """Return "highest" or "lowest" if these numbers all lie to one side of the rest, or else ""."""
    some = [cell for cell in apart if isinstance(cell, float)]
    others = [cell for cell in rest if isinstance(cell, float)]
    if len(some) < len(apart) or len(others) < 2:
        return ""
    return "highest" if min(some) > max(others) else "lowest" if max(some) < min(others) else ""


def wrong_order(pair: Pair) -> Difference | None:
    """Describe a value that has the right rows in another order."""
    if not pair.are("table", "sequence"):
        return None
    names, own, due = _rows(pair)
    if own == due or Counter(own) != Counter(due):
        return None
    start = f"has the right {plural(pair.unit)}"
    for at, name in enumerate(names):
        yours, right = _direction([row[at] for row in own]), _direction([row[at] for row in due])
        by = f" by {code(name)}" if name else ""
        if yours and right and yours != right:
            advice = "Check which way you sort."
            return Difference("reversed", f"{start}, but sorted{by} in {yours} order.", advice)
    if own == due[::-1]:
        return Difference("reversed", f"{start}, but in the reverse order.")
    advice = "Check whether they should be sorted, and by what."
    return Difference("wrong-order", f"{start}, but in another order.", advice)


def _direction(cells: list[Cell]) -> str:
    """Return "ascending" or "descending" for cells that are sorted, or else ""."""
    present = [cell for cell in cells if cell is not None]
    if len(set(map(type, present))) != 1 or len(set(present)) < 2:
        return ""
    ascending = sorted(present)
    return "ascending" if present == ascending else "descending" * (present == ascending[::-1])


def _rows(pair: Pair) -> tuple[list[str], list[Row], list[Row]]:
    """Return the names of the columns that both values have, and the rows of each in those."""
    yours, right = pair.yours, pair.right
    if yours.is_sampled or right.is_sampled or yours.parts or right.parts:
        return [], [], []
    names = [name for name in yours.names if name in right.names] if yours.names else [""]
    return names, _rows_of(yours, names), _rows_of(right, names)


def _rows_of(value: Comparable, names: list[str]) -> list[Row]:
    if value.kind == "dict":
        return list(zip(rounded(value.cells), value.labels, strict=True))
    by_name = dict(zip(value.names or [""], value.columns, strict=False))
    return list(zip(*(rounded(by_name.get(name, [])) for name in names), strict=False))

"""Say how a value differs from the right one, in the terms of its data.

Each rule returns a Difference or None, and the first that applies is the answer. What a check may
well forgive, such as a list for an array, comes last: it is told only if nothing else is wrong.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from msgspec import structs

from grader.diagnosis.values.cells import ADVICE_ON_TEXT, related_cells
from grader.diagnosis.values.figures import wrong_figure
from grader.diagnosis.values.pair import (
    Difference,
    Pair,
    code,
    counted,
    listed,
    noun,
    own_noun,
    plural,
    shown,
)
from grader.diagnosis.values.rows import wrong_length, wrong_order
from grader.protocol.comparable import Cell, Comparable, comparable, fingerprint, rounded

# The id of a difference that says where values are wrong, but not how.
WRONG_VALUES = "wrong-values"
_SINGLE = ("number", "text")
_ENTRIES = {"b": "`True` and `False`", "i": "whole numbers", "u": "whole numbers", "f": "floats"}
_ENTRIES |= {"M": "dates", "U": "text", "O": "text or other objects"}


def describe_difference(actual: object, expected: object, seen: str = "") -> Difference | None:
    """Say how one value differs from another, without giving away what `expected` holds.

    A column that `actual` lacks is named only if the text `seen` has that name.
    """
    return difference_in(Pair(comparable(actual), comparable(expected), seen))


def difference_in(pair: Pair, *, only_outline: bool = False) -> Difference | None:
    """Return the first difference that a rule finds. The outline is what kind of thing it is."""
    rules = _OUTLINE_RULES if only_outline else _OUTLINE_RULES + _CONTENT_RULES
    if not only_outline and fingerprint(pair.yours).content == fingerprint(pair.right).content:
        rules = rules + _FORM_RULES
    return next(filter(None, (rule(pair) for rule in rules)), None)


def _no_value(pair: Pair) -> Difference | None:
    if pair.yours.kind == "none" != pair.right.kind:
        return Difference(
            "none",
            "is `None`.",
            "That is what you get from `print`, from a method that changes its object in place,"
            " and from a function that has no `return`.",
        )
    if pair.yours.kind == "function" != pair.right.kind:
        return Difference("not-called", "is a function or a method itself.", "Call it, with `()`.")
    return None


def _mask_for_values(pair: Pair) -> Difference | None:
    is_mask = pair.yours.dtypes == ["b"] and pair.yours.shape and pair.right.shape
    if is_mask and not all(isinstance(cell, bool) for cell in pair.right.cells):
        text = "holds only `True` and `False`, where other values are asked for."
        return Difference("mask", text, "A comparison only says which entries are wanted.")
    return None


def _wrong_kind(pair: Pair) -> Difference | None:
    yours, right = pair.yours, pair.right
    kinds = yours.kind, right.kind
    if yours.kind == right.kind or set(kinds) == {"sequence", "array"}:
        return None
    instead = f"where {noun(right)} is asked for."
    if kinds == ("text", "number"):
        return Difference(
            "text-for-number", f"is the text {shown(yours.cells[0])}, {instead}", ADVICE_ON_TEXT
        )
    if right.kind in _SINGLE and yours.shape and len(yours.cells) == 1:
        text = f"is {own_noun(yours)} with one value in it, {instead}"
        return Difference("not-unpacked", text, "Take that value out of it.")
    if kinds == ("table", "sequence") and len(yours.names) == 1:
        text = f"is a table with the one column {code(yours.names[0])}, {instead}"
        return Difference("table-for-column", text, "Take the column itself out of the table.")
    if kinds == ("sequence", "table") and len(right.names) == 1:
        text = f"is {own_noun(yours)}, where a table with one column is asked for."
        return Difference("column-for-table", text)
    size = f" with {counted(yours.shape[0], pair.unit)}" if yours.shape else ""
    return Difference("wrong-type", f"is {own_noun(yours)}{size}, {instead}")


def _wrong_columns(pair: Pair) -> Difference | None:
    yours, right = pair.yours, pair.right
    if not pair.are("table") or len(yours.names) == len(right.names):
        return None
    if yours.shape == right.shape[::-1] and set(yours.names) == set(map(str, right.labels)):
        return Difference("transposed", "has its rows and columns the wrong way round.")
    missing = [name for name in right.names if name not in yours.names]
    extra = [name for name in yours.names if name not in right.names]
    if missing and set(missing) <= set(yours.label_names):
        text = f"has {listed(missing)} as its index, and not as a column."
        return Difference("index-for-column", text, "Reset the index.")
    if extra and set(extra) <= set(right.label_names):
        text = f"has {listed(extra)} as a column, where it should be the index."
        return Difference("column-for-index", text)
    if extra and not missing:
        text = f"has {counted(len(extra), 'column')} too many: {listed(extra)}."
        return Difference("extra-column", text)
    if missing and not extra and all(map(pair.has_seen, missing)):
        column = "column" if len(missing) == 1 else "columns"
        return Difference("missing-column", f"lacks the {column} {listed(missing)}.")
    id, amount = ("extra", "many") if len(extra) > len(missing) else ("missing", "few")
    having = f": it has {listed(yours.names)}" if yours.names else ""
    return Difference(f"{id}-column", f"has too {amount} columns{having}.")


def _wrong_shape(pair: Pair) -> Difference | None:
    own, due = pair.yours.shape, pair.right.shape
    if "array" not in (pair.yours.kind, pair.right.kind) or own == due:
        return None
    start = f"has the shape `{own}`"
    if own == due[::-1]:
        return Difference("transposed", f"{start}: its rows and columns are the wrong way round.")
    if len(own) != len(due):
        amount = "many" if len(own) > len(due) else "few"
        return Difference("wrong-shape", f"{start}, which is too {amount} dimensions.")
    axes = [axis for axis in range(len(own)) if own[axis] != due[axis]]
    if len(axes) > 1:
        return Difference("wrong-shape", f"{start}, which is not the shape asked for.")
    what = ("rows", "columns")[axes[0]] if len(own) == 2 else f"entries along axis {axes[0]}"
    amount = "many" if own[axes[0]] > due[axes[0]] else "few"
    return Difference("wrong-shape", f"{start}, which is too {amount} {what}.")


def _wrong_keys(pair: Pair) -> Difference | None:
    if not pair.are("dict"):
        return None
    own, due = dict.fromkeys(pair.yours.labels), dict.fromkeys(pair.right.labels)
    if extra := [key for key in own if key not in due]:
        keys = "key" if len(extra) == 1 else "keys"
        return Difference("wrong-keys", f"should not have the {keys} {listed(map(repr, extra))}.")
    missing = [key for key in due if key not in own]
    if missing and all(isinstance(key, str) and pair.has_seen(key) for key in missing):
        return Difference("wrong-keys", f"has no entry for {listed(map(repr, missing))}.")
    return None


def _wrong_object(pair: Pair) -> Difference | None:
    yours, right = pair.yours, pair.right
    if not pair.are("object"):
        return None
    if yours.type_name != right.type_name:
        return Difference("wrong-type", f"is {own_noun(yours)}, which is not the kind asked for.")
    # By scikit-learn's convention, what fitting finds out has such a name.
    has_results = [any(str(name).endswith("_") for name in side.labels) for side in (yours, right)]
    if has_results == [False, True]:
        return Difference("not-fitted", "has not been fitted to any data.", "Call its `fit`.")
    return None


def _wrong_part(pair: Pair) -> Difference | None:
    """Describe the first item that differs, where the items are tables or lists themselves."""
    yours, right = pair.yours, pair.right
    if yours.kind == "object" or not (yours.parts and len(yours.parts) == len(right.parts)):
        return None
    for at, (own, due) in enumerate(zip(yours.parts, right.parts, strict=True)):
        is_same = fingerprint(own).content == fingerprint(due).content
        if not is_same and (found := difference_in(replace(pair, yours=own, right=due))):
            key = code(f"[{yours.labels[at]!r}]" if yours.labels else f"[{at}]")
            return found.after(f"has an item, {key}, that")
    return None


def _wrong_cells(pair: Pair) -> Difference | None:
    wrong = [
        (name, own, due)
        for name, own, due in _paired_columns(pair)
        if len(own) == len(due) and rounded(own) != rounded(due)
    ]
    if not wrong:
        return None
    if pair.are("table"):
        return _wrong_cells_of_table(pair, wrong)
    _, own, due = wrong[0]
    found = related_cells(own, due, pair.sizes)
    if pair.yours.kind in _SINGLE:
        return found and found.after(f"is {shown(own[0])}, which")
    return found or _which_cells(pair, own, due)


def _wrong_cells_of_table(
    pair: Pair, wrong: list[tuple[str, list[Cell], list[Cell]]]
) -> Difference | None:
    places = [{name: at for at, name in enumerate(side.names)} for side in (pair.yours, pair.right)]
    # If other columns have moved, one of another name was not meant for the column in its place.
    have_moved = any(places[1].get(name, at) != at for name, at in places[0].items())
    for name, own, due in wrong:
        if name not in places[1] and (have_moved or not related_cells(own, due, pair.sizes)):
            text = f"has the column {code(name)} in the place of one with other values."
            return Difference("wrong-column", text)
    name, own, due = wrong[0]
    if found := related_cells(own, due, pair.sizes):
        return found.after(f"has a column, {code(name)}, that")
    if len(wrong) == len(pair.yours.names) > 1:
        text = "has the right columns and the right number of rows, but not the right rows."
        return Difference(WRONG_VALUES, text)
    names = listed(name for name, _, _ in wrong)
    return Difference(WRONG_VALUES, f"has the right rows and columns, but wrong values in {names}.")


def _which_cells(pair: Pair, own: list[Cell], due: list[Cell]) -> Difference:
    yours, short, right = pair.yours, rounded(own), rounded(due)
    if len(set(right)) > 3 and (short[1:] == right[:-1] or short[:-1] == right[1:]):
        when = "early" if short[1:] == right[:-1] else "late"
        return Difference("shifted", f"starts and ends one {pair.unit} too {when}.")
    places = [at for at in range(len(own)) if short[at] != right[at]]
    units = plural("entry" if yours.kind == "array" else pair.unit)
    if len(places) == len(own) or yours.is_sampled or yours.kind == "set":
        return Difference(WRONG_VALUES, f"has the right number of {units}, but wrong values.")
    if len(places) == 1:
        return Difference("wrong-item", f"is right but for one value, {shown(own[places[0]])}.")
    text = f"has {len(places):,} wrong {units} among its {len(own):,}."
    return Difference(WRONG_VALUES, f"{text} The first of them is {shown(own[places[0]])}.")


def _paired_columns(pair: Pair) -> Iterator[tuple[str, list[Cell], list[Cell]]]:
    """Yield each of the student's columns with the right one: of its name, or else of its place."""
    yours, right = pair.yours, _in_order_of(pair.right, pair.yours.labels)
    by_name = dict(zip(right.names or [""], right.columns, strict=False))
    others = iter([column for name, column in by_name.items() if name and name not in yours.names])
    for name, column in zip(yours.names or [""], yours.columns, strict=False):
        yield name, column, by_name[name] if name in by_name else next(others, [])


def _in_order_of(value: Comparable, labels: list[Cell]) -> Comparable:
    """Return a value with its rows in the order of these labels, if they name those rows."""
    places = {label: at for at, label in enumerate(value.labels)}
    are_names = value.label_names or any(isinstance(label, str) for label in places)
    if not (are_names and len(places) == len(value.labels) and places.keys() == set(labels)):
        return value
    columns = [[column[places[label]] for label in labels] for column in value.columns]
    return structs.replace(value, columns=columns)


def _misnamed_columns(pair: Pair) -> Difference | None:
    own, due = pair.yours.names, pair.right.names
    if own == due:
        return None
    if not (extra := [name for name in own if name not in due]):
        return Difference("column-order", "has the right columns, but in another order.")
    text = f"has the right values, but the name {code(extra[0])} is not the one asked for."
    return Difference("misnamed-column", text, "Check where that column gets its name.")


def _wrong_index(pair: Pair) -> Difference | None:
    own, due = pair.yours.labels, pair.right.labels
    if not (own and due) or own == due or pair.are("object") or pair.yours.is_sampled:
        return None
    start, numbers = "has the right values, but", list(range(len(own)))
    pairs = list(zip(own, due, strict=False))
    steps = {a - b if isinstance(a, int) and isinstance(b, int) else None for a, b in pairs}
    if steps in ({1}, {-1}):
        return Difference("index-off-by-one", f"{start} its index is off by one.")
    if due == numbers:
        text = f"{start} its rows are not numbered afresh from 0."
        return Difference("index-not-reset", text, "Reset the index.")
    if own == numbers:
        text = f"{start} its rows are only numbered."
        return Difference("index-lost", text, "They should have other labels as their index.")
    return Difference("wrong-index", f"{start} not the right index: the labels of its rows.")


def _wrong_container(pair: Pair) -> Difference | None:
    own, due = noun(pair.yours), noun(pair.right)
    if own == due:
        return None
    return Difference("wrong-container", f"has the right values, but is {own} and not {due}.")


def _wrong_dtype(pair: Pair) -> Difference | None:
    yours, right = pair.yours, pair.right
    for at, (own, due) in enumerate(zip(yours.dtypes, right.dtypes, strict=False)):
        if own not in _ENTRIES or _ENTRIES.get(due, _ENTRIES[own]) == _ENTRIES[own]:
            continue
        if yours.kind == "number":
            wanted = "a float" if due == "f" else "an `int`"
            text = f"is {code(yours.cells[0])}: the right number, but it should be {wanted}."
            return Difference("wrong-dtype", text)
        where = f" in {code(yours.names[at])}" if yours.names else ""
        text = f"holds {_ENTRIES[own]}{where}, where {_ENTRIES[due]} are asked for."
        return Difference("wrong-dtype", text, "Convert them.")
    return None


_Rules = list[Callable[[Pair], Difference | None]]
# What kind of thing it is, which chance does not change.
_OUTLINE_RULES: _Rules = [_no_value, _mask_for_values, _wrong_kind, _wrong_object, _wrong_columns]
_CONTENT_RULES: _Rules = [
    *(wrong_figure, _wrong_shape, _wrong_keys, wrong_length, wrong_order),
    *(_wrong_part, _wrong_cells),
]
_FORM_RULES: _Rules = [_misnamed_columns, _wrong_container, _wrong_index, _wrong_dtype]

"""Say what an edit shows about the student's code, without quoting what the edit puts there.

A rule's words must account for the whole of a change. Where they would fit only a part of it, the
rule gives nothing, and the student is told only the place.
"""

import ast
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import permutations

from msgspec.structs import replace

from grader.diagnosis.finding import MAX_FINDINGS
from grader.diagnosis.values.borrowed import Moved, is_from_a_library, operands, tokens
from grader.diagnosis.values.question import Module
from grader.model.work import Span
from grader.source.edits import Edit

# What each of the functions that are often confused gives.
_RESULTS = {
    **dict.fromkeys(("mean", "average", "nanmean"), "a mean"),
    **dict.fromkeys(("sum", "nansum"), "a total"),
    **dict.fromkeys(("count", "size", "len", "num_rows"), "a count"),
    **dict.fromkeys(("max", "nlargest"), "the largest"),
    **dict.fromkeys(("min", "nsmallest"), "the smallest"),
    **dict.fromkeys(("argmax", "idxmax"), "the position of the largest"),
    **dict.fromkeys(("argmin", "idxmin"), "the position of the smallest"),
    **dict.fromkeys(("isna", "isnull"), "the values that are missing"),
    **dict.fromkeys(("notna", "notnull"), "the values that are present"),
    **dict.fromkeys(("above", "above_or_equal_to"), "what lies above the limit"),
    **dict.fromkeys(("below", "below_or_equal_to"), "what lies below the limit"),
    "median": "a median", "std": "a standard deviation", "var": "a variance",
    "cumsum": "running totals", "diff": "differences", "prod": "a product",
    "unique": "the distinct values", "nunique": "a count of distinct values",
    "value_counts": "a count of each value", "num_columns": "the number of columns",
    "head": "the first rows", "tail": "the last rows",
    "loc": "rows by their labels", "iloc": "rows by their positions",
    "floor": "a number rounded down", "ceil": "a number rounded up", "round": "the nearest number",
    "select": "a table of the named columns", "drop": "a table without the named ones",
    "column": "an array of one column's values",
    "append": "a list with one more item", "extend": "a list with each of several items added",
    "keys": "the keys", "values": "the values", "items": "pairs of a key and a value",
    "zeros": "zeros", "ones": "ones", "upper": "capitals", "lower": "small letters",
    "any": "whether at least one is true", "all": "whether all are true",
    "log": "a natural logarithm", "log10": "a logarithm to base 10", "exp": "an exponential",
    "predict": "predicted classes", "predict_proba": "probabilities",
    "int": "a whole number", "float": "a float", "str": "text",
}  # fmt: skip
_TOTALS = ("mean", "average", "sum", "len", "count", "max", "min", "median", "std", "num_rows")
# What each of the usual options decides.
_OPTIONS = {
    **dict.fromkeys(("ascending", "descending", "reverse"), "which way it sorts"),
    **dict.fromkeys(("axis", "dim"), "whether it works along rows or columns"),
    **dict.fromkeys(("normalize", "density"), "whether it gives counts or shares"),
    **dict.fromkeys(("dropna", "skipna", "fill_value"), "what it does with missing values"),
    **dict.fromkeys(("subset", "usecols"), "which columns it looks at"),
    "ddof": "whether it divides by n or by n − 1",
    "how": "which rows it keeps",
    "inplace": "whether it changes the table itself",
    "dtype": "the type of the entries",
    "replace": "whether it draws with replacement",
    "drop": "whether it keeps the old index",
    "keep": "which of several equal rows it keeps",
    "keepdims": "whether the result keeps all its dimensions",
    "endpoint": "whether the end is included",
    "bins": "how the values are divided into bins",
    "key": "what it compares the items by",
}
# What each of the usual steps is for.
_STEPS = {
    **dict.fromkeys(("round", "around", "floor", "ceil"), "it has to be rounded"),
    **dict.fromkeys(("abs", "absolute"), "only its size counts, and not its sign"),
    **dict.fromkeys(("sort", "sorted", "sort_values", "sort_index"), "it has to be sorted"),
    **dict.fromkeys(("dropna", "fillna"), "its missing values have to be dealt with"),
    **dict.fromkeys(("unique", "drop_duplicates"), "its duplicates have to go"),
    **dict.fromkeys(
        ("where", "query", "Subscript", "item"), "only some of its rows or items are wanted"
    ),
    **dict.fromkeys(
        ("int", "float", "str", "astype", "list", "array"), "it has to be converted to another type"
    ),
    **dict.fromkeys(("Div", "FloorDiv"), "a division is missing"),
    "Mult": "a factor is missing",
    "Pow": "a power is missing",
    "sqrt": "a root is missing",
    "Add": "something has to be added",
    "Sub": "a subtraction is missing",
    "BitAnd": "a second condition is missing",
    "reset_index": "its index has to be reset",
    "copy": "it has to be copied, or the original changes too",
}
_ACCESSORS = {"str": "the text", "dt": "the date"}
_AT_THE_LIMIT = "is wrong about values that are just at the limit. Should they count?"
_WRONG_FUNCTION = "is the wrong function for this step. Compare its help with the question."
_OFF_BY_ONE = "is off by one. Positions count from 0, and a range stops before its end."
_OPERATORS: dict[tuple[type, type], str] = {
    (ast.BitXor, ast.Pow): "uses `^`, which in Python is not a power.",
    (ast.FloorDiv, ast.Div): "uses `//`, which drops the fraction.",
    (ast.Mult, ast.MatMult): "multiplies entry by entry, where a matrix product is needed.",
    (ast.BitOr, ast.BitAnd): "needs only one of its conditions to hold. Should both?",
    (ast.BitAnd, ast.BitOr): "needs both of its conditions to hold. Is one enough?",
}


@dataclass(frozen=True)
class Change:
    """The smallest part of the student's code that an edit changes, and what it becomes."""

    module: Module
    old: ast.expr | ast.stmt
    new: ast.AST
    # The names of the columns in the student's data.
    columns: Collection[str]

    @property
    def parent(self) -> ast.AST | None:
        """The node that holds it."""
        return next(self.module.around(self.old), None)

    @property
    def is_whole_statement(self) -> bool:
        """Whether it puts other code in the place of all that a statement works out."""
        is_whole = isinstance(self.old, ast.stmt) or isinstance(self.parent, ast.stmt)
        return is_whole and not self.advice

    @property
    def span(self) -> Span:
        """Where it is."""
        if isinstance(self.old, ast.BinOp) and _spare_step(self):
            is_left_kept = _same(self.old.left, self.new)
            return self.module.span(self.old.right if is_left_kept else self.old.left)
        is_one_step = any(rule(self) for rule in _STEP_RULES)
        return span_of_step(self.old, self.module) if is_one_step else self.module.span(self.old)

    @property
    def advice(self) -> str:
        """What completes a sentence about the marked code; "" if no rule knows the change."""
        return next(filter(None, (rule(self) for rule in _RULES)), "")


def span_of_step(node: ast.expr | ast.stmt, module: Module) -> Span:
    """Return the span of an expression's last step, without the chain of calls that leads to it."""
    method, whole = node.func if isinstance(node, ast.Call) else node, module.span(node)
    if not isinstance(method, ast.Attribute) or isinstance(method.value, ast.Name):
        return whole
    end = module.span(method)
    return replace(whole, line=end.end_line, column=end.end_column - len(method.attr))


def name_of_step(node: ast.AST) -> str:
    """Return the name of the function, the method or the operator that an expression ends in."""
    match node:
        case ast.Call(ast.Attribute(attr=name) | ast.Name(name)) | ast.Attribute(attr=name):
            return name
        case ast.BinOp(op=operator):
            return type(operator).__name__
    return type(node).__name__


def changes_in(edits: list[Edit], module: Module, columns: Collection[str]) -> list[Change]:
    """Narrow some edits down to the parts that they change, in the order of the text."""
    whole = (_at_its_cause(Change(module, edit.old, edit.new, columns)) for edit in edits)
    changes = [part for change in whole for part in _narrowed(change)]
    return sorted(changes, key=lambda change: (change.span.line, change.span.column))


def _at_its_cause(change: Change) -> Change:
    """If a change adds an assignment whose value the student works out and drops, blame that."""
    added = change.new.body if isinstance(change.new, ast.Module) else []
    above = (node for node in change.module.numbers if node.lineno <= change.old.lineno)
    for dropped in reversed([node for node in above if isinstance(node, ast.Expr)]):
        for statement in added:
            if isinstance(statement, ast.Assign) and _same(statement.value, dropped.value):
                return Change(change.module, dropped, statement, change.columns)
    return change


def _narrowed(change: Change) -> list[Change]:
    """Return the few smaller changes that make one up, if something can be said of those."""
    differences = _differing_parts(change.old, change.new)
    parts = [
        part
        for old, new in differences
        for part in _narrowed(Change(change.module, old, new, change.columns))
    ]
    if len(differences) == 1:
        return parts
    are_telling = 0 < len(parts) <= MAX_FINDINGS and all(part.advice for part in parts)
    return parts if are_telling and not _moves_code(differences) else [change]


def _moves_code(differences: list[tuple[ast.expr | ast.stmt, ast.AST]]) -> bool:
    """Tell whether one part gains what another loses. Then neither is a fault by itself."""
    counts = [(tokens(old), tokens(new)) for old, new in differences]
    return any(
        (old - new) & (other_new - other_old)
        for (old, new), (other_old, other_new) in permutations(counts, 2)
    )


def _is_rearranged(old: ast.AST, new: ast.AST) -> bool:
    """Tell whether two pieces of code are made of just the same parts."""
    kinds = [Counter(map(type, ast.walk(node))) for node in (old, new)]
    return tokens(old) == tokens(new) and kinds[0] == kinds[1]


def _has_one_less(fewer: list[ast.expr], more: list[ast.expr]) -> bool:
    """Tell whether to leave one item out of `more` gives `fewer`."""
    short, long = (list(map(ast.dump, items)) for items in (fewer, more))
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))


def _differing_parts(old: ast.AST, new: ast.AST) -> list[tuple[ast.expr | ast.stmt, ast.AST]]:
    """Return each part in which two nodes of one form differ, as it is in both."""
    own, theirs = list(ast.iter_child_nodes(old)), list(ast.iter_child_nodes(new))
    if type(old) is not type(new) or len(own) != len(theirs) or _own_words(old) != _own_words(new):
        return []
    if isinstance(old, ast.Slice) and _bounds(old) != _bounds(new):
        return []
    found = []
    for part, other in zip(own, theirs, strict=True):
        if _same(part, other):
            continue
        if isinstance(part, ast.expr | ast.stmt):
            found.append((part, other))
        elif inner := _differing_parts(part, other):  # as in a keyword
            found += inner
        else:
            return []
    return found


def _own_words(node: ast.AST) -> list[object]:
    return [part for _, part in ast.iter_fields(node) if isinstance(part, str | int | float)]


def _bounds(node: ast.AST) -> list[bool]:
    return [part is None for _, part in ast.iter_fields(node)]


def _same(node: ast.AST, other: ast.AST) -> bool:
    return ast.dump(node) == ast.dump(other)


def _statement(change: Change) -> str | None:
    match change.old, change.new:
        case _, Moved():
            return "runs at the wrong moment. Check its indentation, and what comes before it."
        case _, ast.Pass():
            return "spoils the answer, which is right without this statement."
        case old, ast.Module([first, second]):
            where, missing = ("after", second) if first is old else ("before", first)
            purpose = _STEPS.get(name_of_step(getattr(missing, "value", missing)))
            return f"needs one more statement {where} it{f': {purpose}' if purpose else ''}."
        case ast.Expr(), ast.Return():
            return "does not hand its value back. The function has to `return` it."
        case ast.Expr(ast.Compare(ops=[ast.Eq()])), ast.Assign():
            return "only compares, with `==`, and changes nothing. To set a value, use `=`."
        case ast.Expr(), ast.Assign():
            return "works out a new value, but does not keep it. Assign it to the variable."
        case ast.Assign(), ast.Expr():
            return "keeps what the call returns, which is `None`: the call works in place."
        case ast.Assign(), ast.AugAssign():
            return "replaces the old value, where it should build on it."
        case ast.Name(ctx=ast.Store()), _:
            return "is not the name that this value should have. Check the question."
    return None


def _option(change: Change) -> str | None:
    around = change.parent
    if isinstance(around, ast.keyword):
        decides = _OPTIONS.get(around.arg or "")
        role = f", which decides {decides}" if decides else ""
        return f"is not the right value for the option `{around.arg}`{role}."
    return None


def _function(change: Change) -> str | None:
    old, new, around = change.old, change.new, change.parent
    is_called = isinstance(around, ast.Call) and around.func is old
    match old, new:
        case ast.Name(own), ast.Name(due) if is_called:
            pass
        case ast.Name(own), ast.Attribute(attr=due) if is_called and is_from_a_library(new):
            pass
        case ast.Attribute(inner, own), ast.Attribute(other, due) if _same(inner, other):
            if not is_called and (own in change.columns or due in change.columns):
                return "is not the column that is needed here."
        case ast.Call() | ast.Attribute(), ast.Call() | ast.Attribute() if _same_input(old, new):
            own, due = name_of_step(old), name_of_step(new)
            if tokens(new)[own] >= tokens(old)[own]:
                return None  # it is still used, in another place
        case _:
            return None
    if own == due:
        return None
    if due.removesuffix("_or_equal_to") == own.removesuffix("_or_equal_to"):
        return _AT_THE_LIMIT
    return _confusion(own, due) or _WRONG_FUNCTION


def _confusion(own: str, due: str) -> str | None:
    """Say what one function gives, and what is needed instead, as far as either is known."""
    given, needed = _RESULTS.get(own), _RESULTS.get(due)
    if given == needed:
        return None
    if given and needed:
        return f"gives {given}, but the question needs {needed} here."
    if given:
        return f"gives {given}, which is not what is needed here."
    return f"does not give what is needed here, which is {needed}."


def _same_input(old: ast.AST, new: ast.AST) -> bool:
    return any(map(_same, operands(old)[:1], operands(new)[:1]))


def _arguments(change: Change) -> str | None:
    old, new = change.old, change.new
    if not (isinstance(old, ast.Call) and isinstance(new, ast.Call) and _same(old.func, new.func)):
        return None
    own, due = ({keyword.arg or "" for keyword in call.keywords} for call in (old, new))
    own_arguments = list(map(ast.dump, old.args))
    has_same_arguments = own_arguments == list(map(ast.dump, new.args))
    if has_same_arguments and own < due:
        decides = _OPTIONS.get(min(due - own))
        return f"needs one more option{f', to say {decides}' if decides else ''}. Look at its help."
    if has_same_arguments and own > due:
        return f"should not have the option `{min(own - due)}`."
    if _is_rearranged(old, new):
        return "has its arguments in the wrong order or the wrong places."
    if own == due and _has_one_less(old.args, new.args):
        return "lacks an argument."
    if own == due and _has_one_less(new.args, old.args):
        return "has an argument too many."
    if (
        len(new.args) == 1
        and list(map(ast.dump, getattr(new.args[0], "elts", []))) == own_arguments
    ):
        return "takes these values as one argument. Give them brackets of their own."
    return "is not given the right arguments."


def _spare_step(change: Change) -> str | None:
    if isinstance(change.old, ast.Call) and _same(change.old.func, change.new):
        return "should not be called here. Leave out the `()`."
    if any(_same(operand, change.new) for operand in operands(change.old)):
        if isinstance(change.old, ast.BinOp):
            return "does not belong in this calculation."
        return "is a step too many: the value before that step is the one that is needed."
    return None


def _missing_step(change: Change) -> str | None:
    if isinstance(change.new, ast.Call) and _same(change.new.func, change.old):
        return "is never called. Put `()` after it."
    if not any(_same(operand, change.old) for operand in operands(change.new)):
        return None
    step = name_of_step(change.new)
    is_sum = isinstance(change.new, ast.BinOp) and step in ("Add", "Sub")
    if is_sum and _same(operands(change.new)[1], ast.Constant(1)):
        if _is_a_position(change):
            return _OFF_BY_ONE
        return f"is too {'small' if step == 'Add' else 'large'} by one here."
    if step == "Add" and _is_a_position(change):
        return "is too small. A range or a slice stops before its end, and leaves that out."
    if isinstance(change.new, ast.Subscript) and _same(change.new.slice, change.old):
        return "only says which entries are wanted. Use it in square brackets to select them."
    if isinstance(change.new, ast.Subscript) and _is_one_of_several_indexes(change):
        return "is indexed once too few. Count how deep the item that you want lies."
    if isinstance(change.new, ast.Attribute) and step in _ACCESSORS:
        what = _ACCESSORS[step]
        return f"is a whole column. The next step must be told to work on {what} in each row."
    if step in _TOTALS:
        return f"needs one more step, to get {_RESULTS[step]} from it."
    if step in _STEPS:
        return f"needs one more step: {_STEPS[step]}."
    return "is right so far. Compare its value with the question, to see which step is missing."


def _is_one_of_several_indexes(change: Change) -> bool:
    match change.parent, change.new:
        case ast.Subscript(slice=own), ast.Subscript(slice=due):
            return all(isinstance(index, ast.Constant | ast.UnaryOp) for index in (own, due))
    return False


def _constant(change: Change) -> str | None:
    try:
        own, due = ast.literal_eval(change.old), ast.literal_eval(change.new)
    except (ValueError, TypeError):  # one of them is not a constant
        return None
    if isinstance(own, str) and isinstance(due, str):
        if own.strip().lower() == due.strip().lower():
            return "has the wrong capitals or spaces. Text must match exactly."
        if own in _TOTALS and due in _TOTALS and own not in change.columns:
            return _confusion(own, due)
        return (
            f"is not the {'column name' if own in change.columns else 'text'} that is needed here."
        )
    if isinstance(own, str) and isinstance(due, int | float):
        return "is text, where a number is needed."
    if type(own) is type(due) is int and abs(own - due) == 1 and _is_a_position(change):
        return _OFF_BY_ONE
    if isinstance(own, bool) or isinstance(change.parent, ast.UnaryOp):
        return "is not the value that is needed here."
    if isinstance(own, int | float) and isinstance(due, int | float):
        size = "too small" if own < due else "too large" if own > due else "of the wrong type"
        return (
            "has the wrong sign." if own == -due else f"is {size}. Check it against the question."
        )
    return None


def _is_a_position(change: Change) -> bool:
    outer = (
        node
        for node in change.module.around(change.old)
        if not isinstance(node, ast.List | ast.Tuple)
    )
    around = next(outer, ast.Pass())
    is_counting = name_of_step(around) in ("item", "take", "range", "arange", "row", "column")
    return is_counting or isinstance(around, ast.Subscript | ast.Slice)


def _operator(change: Change) -> str | None:
    match change.old, change.new:
        case ast.Compare(ops=[own]), ast.Compare(ops=[due]) if type(own) is not type(due):
            if {type(own), type(due)} in ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}):
                return _AT_THE_LIMIT
            return "makes the wrong comparison."
        case ast.BoolOp(), ast.BinOp():
            return "uses `and` or `or`, which do not work entry by entry as `&` and `|` do."
        case ast.Slice(), _:
            return "does not take the right part. Check its start, its end and its step."
        case old, new if _is_rearranged(old, new) and isinstance(old, ast.expr):
            return "has the right parts, in the wrong order or with the wrong brackets."
        case (
            (ast.BinOp() | ast.BoolOp() | ast.AugAssign()) as old,
            (ast.BinOp() | ast.BoolOp() | ast.AugAssign()) as new,
        ):
            kinds = type(old.op), type(new.op)
            if kinds[0] is not kinds[1] and (tokens(old) - tokens(new)).total() == 1:
                return _OPERATORS.get(kinds, "uses the wrong operator.")
    return None


def _part(change: Change) -> str | None:
    match change.old, change.new:
        case ast.Name(), ast.Name():
            return "is not the variable that is needed here."
        case ast.Constant(), ast.Attribute() as new if is_from_a_library(new):
            return "is typed out, where a constant that a library provides is needed."
        case ast.Constant(), ast.Name() | ast.Call() | ast.Attribute() if not isinstance(
            change.parent, ast.stmt
        ):
            return "is a fixed value, where one that your code works out is needed."
        case ast.List([only]), new if _same(only, new):
            return "has a pair of square brackets too many."
        case old, ast.List([only]) if _same(old, only):
            return "has to be in a list, with square brackets of its own."
        case ast.Constant() | ast.Name() | ast.List(), ast.Slice():
            return "picks out only what it names, where a whole range is needed."
        case old, ast.Tuple([first, *_]) if _is_a_position(change) and _same(old, first):
            return "is only one index, and so takes a whole row. Give one for each dimension."
        case ast.List(own) | ast.Tuple(own), ast.List(due) | ast.Tuple(due) if len(own) != len(due):
            if _has_one_less(own, due) or _has_one_less(due, own):
                return "lacks an item." if len(own) < len(due) else "has an item too many."
            return f"has too {'few' if len(own) < len(due) else 'many'} items."
    return None


_Rules = list[Callable[[Change], str | None]]
# These are about the last step of an expression, and not what leads up to it.
_STEP_RULES: _Rules = [_spare_step, _function, _arguments]
_RULES: _Rules = [_statement, _option, _constant, _missing_step, *_STEP_RULES, _operator, _part]

"""Edit a function's structure: a statement that is missing, spare, or in the wrong place."""

import ast
import re
from collections.abc import Iterator, Sequence

from grader.protocol.messages import ChangeKind
from grader.repair.student_side.rewrites import statement_in
from grader.repair.student_side.rows import Row, Rows, block_end, variables

_EMPTY_ANSWERS = ("0", "[]", "{}", "None", "False", "True", "''", "()")


def guards(rows: Rows, parameters: Sequence[str]) -> Iterator[Rows]:
    """Yield versions that start by returning a fixed answer for an empty argument."""
    first = next((row for row in rows[1:] if row.is_statement and row.original), rows[0])
    for name in parameters:
        for answer in (*_EMPTY_ANSWERS, name):
            guard = Row(1, f"if len({name}) == 0: return {answer}", first.line, "guard")
            yield inserted(rows, 1, guard)


def first_values(rows: Rows, undefined: Sequence[str]) -> Iterator[Rows]:
    """Yield versions that start by giving an undefined name an empty value."""
    for name in undefined:
        line = next((row.line for row in rows if re.search(rf"\b{name}\b", row.text)), rows[0].line)
        for value in ("[]", "0", "{}", "''"):
            yield inserted(rows, 1, Row(1, f"{name} = {value}", line, "unset"))


def counter_steps(rows: Rows) -> Iterator[Rows]:
    """Yield versions that step a variable which a `while` tests and its body never mentions."""
    for at in statements(rows):
        if rows[at].text.startswith("while "):
            body = rows[at + 1 : block_end(rows, at)]
            used = set(re.findall(r"\w+", " ".join(row.text for row in body)))
            for name in variables(rows)[1]:
                if body and name not in used and re.search(rf"\b{name}\b", rows[at].text):
                    for step in (f"{name} += 1", f"{name} -= 1"):
                        row = Row(rows[at].depth + 1, step, body[-1].line, "missing")
                        yield inserted(rows, at + 1 + len(body), row)


def last_returns(rows: Rows, names: Sequence[str]) -> Iterator[Rows]:
    """Yield versions that end in a `return`, if the function does not."""
    last = next(row for row in reversed(rows) if row.is_statement or not row.depth)
    if not (last.depth == 1 and last.text.startswith("return")):
        values = (form.format(name) for form in ("{}", "len({})") for name in names)
        for value in (*values, "0", "True", "False"):
            yield (*rows, Row(1, f"return {value}", last.line, "last return"))


def removals(rows: Rows) -> Iterator[Rows]:
    """Yield versions without one statement or condition, or with its keyword swapped."""
    for at in statements(rows):
        row = rows[at]
        keyword = row.text.partition(" ")[0]
        if not row.is_header:
            yield replaced(rows, at, row.rewritten("pass", "spare"))
        elif keyword in ("if", "elif") and not _has_other_branches(rows, at):
            yield replaced(rows, at, row.rewritten(f"{keyword} True:", "spare condition"))
        if keyword == "if":
            yield replaced(rows, at, row.rewritten("while" + row.text[2:], "if for while"))
        elif keyword in ("while", "elif"):
            yield replaced(rows, at, row.rewritten("if" + row.text[len(keyword) :], "keyword"))


def _has_other_branches(rows: Rows, at: int) -> bool:
    """Return whether an `elif` follows, whose work would be thrown away with this condition."""
    branches = (row for row in rows[at + 1 : block_end(rows, at)] if row.depth == rows[at].depth)
    return any(branch.text.startswith("elif ") for branch in branches)


def indentations(rows: Rows, *, of_blocks: bool) -> Iterator[Rows]:
    """Yield versions with a block's last statement shifted out of it, or the next one into it.

    With `of_blocks`, any compound statement may be shifted too.
    """
    for at in range(len(rows) - 1, 1, -1):
        row, end = rows[at], block_end(rows, at)
        if row.text == "pass" or (row.is_clause and (row.text != "else:" or end == at + 1)):
            continue
        if row.is_header and not (row.is_clause or of_blocks or _always_returns(rows[at:end])):
            continue
        if _is_all_that_is_governed(rows, at, end):
            continue
        following = next((later.depth for later in rows[end:] if later.text != "pass"), 1)
        deepest = rows[at - 1].depth if not row.is_clause else row.depth
        for depth in range(following if following < row.depth else row.depth, deepest + 1):
            if depth != row.depth:
                block = _shifted(rows[at:end], depth, "indentation")
                if row.is_clause:  # it is the statement under `else` that is out of place
                    block = (
                        block[0]._replace(change=None),
                        *_shifted(block[1:], depth + 1, "else"),
                    )
                yield (*rows[:at], *block, *rows[end:])


def _is_all_that_is_governed(rows: Rows, at: int, end: int) -> bool:
    """Return whether `rows[at:end]` is a condition's whole body. To move it drops the condition."""
    is_last = end == len(rows) or rows[end].depth < rows[at].depth
    return is_last and rows[at - 1].text.startswith(("if ", "elif "))


def _always_returns(block: Rows) -> bool:
    """Return whether this is an `if` and an `else` that both return, and so end any loop."""
    return [row.text.partition(" ")[0] for row in block] == ["if", "return", "else:", "return"]


def moves(rows: Rows) -> Iterator[Rows]:
    """Yield versions with a statement moved nearby, to the top of a loop, or to either end."""
    for at in statements(rows):
        end = block_end(rows, at)
        if rows[at].is_clause or rows[at].change or _is_all_that_is_governed(rows, at, end):
            continue
        block, rest = rows[at:end], rows[:at] + rows[end:]
        for place, depth in places(rest):
            # The first line of a block of the same depth, the start of a loop, or the very end.
            is_near = abs(place - at) <= 2 or place in (1, len(rest)) or rest[place - 1].is_loop
            if place != at and is_near:
                yield (*rest[:place], *_shifted(block, depth, "position"), *rest[place:])


def jumps(rows: Rows) -> Iterator[Rows]:
    """Yield versions with a `break` added at the end of a nested block."""
    if any(row.is_loop for row in rows):
        for place, depth in places(rows):
            if depth > 2 and (place == len(rows) or rows[place].depth < depth):
                yield inserted(rows, place, Row(depth, "break", rows[place - 1].line, "break"))


def places(rows: Rows) -> Iterator[tuple[int, int]]:
    """Yield the (position, depth) of each place where a statement could stand and be reached."""
    for at in range(len(rows), 0, -1):
        above = rows[at - 1]
        lowest = rows[at].depth + rows[at].is_clause if at < len(rows) else 1
        is_exit = above.text.startswith(("return", "break", "continue", "raise"))
        if above.is_header:
            yield at, above.depth + 1
        elif above.text != "pass":
            yield from ((at, depth) for depth in range(lowest, above.depth + 1 - is_exit))


def statements(rows: Rows) -> list[int]:
    """Return the positions of the statements, the last first.

    An edit higher up may only make up for a fault below it, so it should be tried later. But a
    statement that does nothing is surely not what was meant, and comes before all.
    """
    positions = [at for at in range(len(rows) - 1, 0, -1) if rows[at].is_statement]
    return sorted(positions, key=lambda at: not _does_nothing(rows[at]))


def _does_nothing(row: Row) -> bool:
    """Return whether a row only works out a value and drops it, as `seq.sort` and `n + 1` do."""
    statement = statement_in(row.text)
    acting = ast.Call | ast.Yield | ast.YieldFrom | ast.Await
    return isinstance(statement, ast.Expr) and not isinstance(statement.value, acting)


def deciding_condition(rows: Rows, at: int) -> Row | None:
    """Return the test that chose between `return True` and `return False`, if this row was one."""
    for start in reversed(range(max(at - 3, 1), at)):
        test, *rest = rows[start : start + 4]
        arms = [row for row in rest if not row.is_clause][:2]
        is_choice = {row.original for row in arms} == {"return True", "return False"}
        if test.text.startswith("if ") and is_choice and rows[at] in arms:
            depths = [test.depth + 1, test.depth + rest[1].is_clause]
            if [row.depth for row in arms] == depths:
                return rows[at - 1] if rows[at - 1].text.startswith("elif ") else test
    return None


def replaced(rows: Rows, at: int, row: Row) -> Rows:
    """Return the rows with `row` in the place of the one at `at`."""
    return (*rows[:at], row, *rows[at + 1 :])


def inserted(rows: Rows, at: int, row: Row) -> Rows:
    """Return the rows with `row` put before the one at `at`."""
    return (*rows[:at], row, *rows[at:])


def _shifted(block: Rows, depth: int, change: ChangeKind) -> Rows:
    """Return a block indented to `depth`, with its first row marked as changed."""
    first, by = block[0].rewritten(block[0].text, change), depth - block[0].depth
    return tuple(row._replace(depth=row.depth + by) for row in (first, *block[1:]))

"""Write a program that gives a student the very answer that their example shows."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from grader.grading.comparison.literal import source
from grader.grading.comparison.replies import value_of
from grader.protocol import messages
from grader.protocol.messages import Call, HelperReply
from grader.sandbox.session import Budget, Session
from grader.source.statements import Statement, split

_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "datetime.": "import datetime",
    "Decimal(": "from decimal import Decimal",
    "Fraction(": "from fractions import Fraction",
}
_MAX_LENGTH = 20_000


def snippet(call: Call, names: list[str], session: Session, show_expected: bool) -> str:
    """Return a program that makes this call, or "" if there can be none."""
    budget = Budget.of(session.config)
    stand_ins = _stand_ins(call, session, budget)
    if stand_ins and not show_expected:
        return ""
    inputs = [
        f"{name} = {source(value)}" for name, value in zip(names, call.values(), strict=False)
    ]
    passed = ", ".join(f"{name}={name}" if name in call.keywords else name for name in names)
    shown = [f"print({call.function}({passed}))"]
    if not stand_ins and len({reply.value for reply in session.ask([call, call], budget)}) > 1:
        shown += ["# The same call again, which gives another answer.", *shown]
    return program([*inputs, *shown], call.function, session, stand_ins)


def program(steps: list[str], definition: str, session: Session, stand_ins: list[str]) -> str:
    """Return a program that takes these steps with one of the student's definitions, or "".

    It holds their own code, since their file may not import, or may be a notebook. The steps come
    first, in a function, so that their variables can neither hide nor overwrite the student's.
    """
    code = session.code
    file = code.outline.spans.get(definition, (f"{code.main}.py",))[0]
    module = file.removesuffix(".py")
    request = messages.FindStatements(module, {definition, *code.outline.reach(definition)})
    found = session.converse(request, Budget.of(session.config), lambda _: None)
    if not isinstance(found, messages.Statements):
        return ""
    lines, imports, own = code.sources[module].split("\n"), [], []
    for statement in _needed(code.sources[module], file, {first for first, _ in found.spans}):
        text = _without_docstrings(statement, lines)
        (imports if isinstance(statement.node, ast.Import | ast.ImportFrom) else own).append(text)
    added = "".join([*steps, *stand_ins])
    imports += [line for short, line in _IMPORTS.items() if short in added]
    parts = [
        "\n".join(dict.fromkeys(imports)),
        "def example():\n" + indent("\n".join(steps), "    "),
        "# Your code. Change it here until the answer is right.\n"
        + "\n\n".join(dict.fromkeys(own)),
        *stand_ins,
        "example()",
    ]
    text = "\n\n".join(filter(None, parts))
    return text if len(text) <= _MAX_LENGTH else ""


def _needed(text: str, file: str, first_lines: set[int]) -> Iterator[Statement]:
    """Yield the statements that start on these lines, and the settings of what those import."""
    imported: set[str] = set()
    with warnings.catch_warnings(action="ignore"):  # about the student's code, not ours
        statements = split(text, file)
    for statement in statements:
        if statement.line in first_lines or _module_set_up_by(statement.node) in imported:
            yield statement
            imported.update(statement.names if isinstance(statement.node, ast.Import) else ())


def _module_set_up_by(node: ast.stmt | None) -> str:
    """Return `np` for a statement such as `np.seterr(all="raise")`, and otherwise ""."""
    if not (isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call)):
        return ""
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    owner = call.func
    while isinstance(owner, ast.Attribute):
        owner = owner.value
    is_setting = arguments and all(isinstance(value, ast.Constant) for value in arguments)
    return owner.id if is_setting and isinstance(owner, ast.Name) else ""


def _without_docstrings(statement: Statement, lines: list[str]) -> str:
    """Return a statement's text without the docstrings, which are most of a handout's length."""
    dropped: set[int] = set()
    for node in ast.walk(statement.node) if statement.node else ():
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            docstring, *rest = node.body
            first, last = docstring.lineno, docstring.end_lineno or docstring.lineno
            starts_line = not lines[first - 1][: docstring.col_offset].strip()
            if starts_line and rest and rest[0].lineno > last:
                dropped.update(range(first, last + 1))
    numbers = range(statement.line, statement.last_line + 1)
    return "\n".join(lines[number - 1] for number in numbers if number not in dropped).strip()


def _stand_ins(call: Call, session: Session, budget: Budget) -> list[str]:
    """Define each helper that was stood in for, so that it gives the answers that it gave."""
    if not (helpers := session.stand_ins):
        return []
    answers: dict[str, list[str]] = {}

    def record(asked: Call) -> HelperReply:
        answer = helpers.answer(asked)
        values = answers.setdefault(asked.function, [])
        if not answer.reply.failure:
            values.append(source(value_of(answer.reply)))
        return answer

    with session.altered(replace(helpers, answer=record)):
        session.ask([call], budget)
    return [
        f"# What a correct `{name}` gives here, in place of yours.\n"
        f"{name}_answers = iter([{', '.join(values)}])\n"
        f"{name} = lambda *args, **kwargs: next({name}_answers)"
        for name, values in answers.items()
    ]

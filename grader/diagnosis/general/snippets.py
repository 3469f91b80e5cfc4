"""Write a program that gives a student the very answer that their example shows."""

from dataclasses import replace

from grader.grading.comparison.literal import source
from grader.grading.comparison.replies import value_of
from grader.protocol import messages
from grader.protocol.messages import Call, HelperReply
from grader.sandbox.session import Budget, Session

_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "datetime.": "import datetime",
    "Decimal(": "from decimal import Decimal",
    "Fraction(": "from fractions import Fraction",
}
_MAX_LENGTH = 20_000


def snippet(call: Call, names: list[str], session: Session, show_expected: bool) -> str:
    """Return a program that makes this call, or "" if there can be none.

    It holds the student's own definitions, since their file may not import, or may be a notebook.
    """
    code, budget = session.code, Budget.of(session.config)
    file = code.outline.spans.get(call.function, (f"{code.main}.py",))[0]
    needed = {call.function, *code.outline.reach(call.function)}
    found = session.converse(
        messages.FindStatements(file.removesuffix(".py"), needed), budget, lambda _: None
    )
    stand_ins = _stand_ins(call, session, budget)
    if not isinstance(found, messages.Statements) or (stand_ins and not show_expected):
        return ""
    lines = code.sources[file.removesuffix(".py")].split("\n")
    own = [
        "\n".join(lines[first - 1 : last]).rstrip() for first, last in dict.fromkeys(found.spans)
    ]
    inputs = [
        f"{name} = {source(value)}" for name, value in zip(names, call.values(), strict=False)
    ]
    passed = ", ".join(f"{name}={name}" if name in call.keywords else name for name in names)
    added = [*stand_ins, "\n".join([*inputs, f"print({call.function}({passed}))"])]
    imports = [
        line for short, line in _IMPORTS.items() if short in "".join(added) and line not in own
    ]
    text = "\n\n".join([*own, *imports, *added])
    return text if len(text) <= _MAX_LENGTH else ""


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

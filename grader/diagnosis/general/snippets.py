"""Write a program that gives a student the very answer that their example shows."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from textwrap import indent

from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.general.steps import Steps
from grader.diagnosis.general.student_code import statements_in
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.literal import literal, source
from grader.grading.comparison.replies import value_of
from grader.protocol import codec
from grader.protocol.messages import Call, HelperReply, Reply
from grader.protocol.services import RUN
from grader.sandbox.session import Budget, Session
from grader.source.outline import is_main_block
from grader.source.scopes import globals_read_by
from grader.source.statements import Statement

_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "datetime": "import datetime",
    "Decimal": "from decimal import Decimal",
    "Fraction": "from fractions import Fraction",
}
_IMPORT = re.compile(r"(import|from) ")
_MAX_LENGTH = 20_000


def snippet(failed: FailedExercise, evidence: Evidence, trial: SampleTrial) -> str:
    """Return a program that was seen to give this example's answer, or "" if there is none.

    It holds the student's own definitions, since their file may not import, or may be a notebook.
    """
    session, failure = failed.session, trial.reply.failure
    steps = evidence.steps(trial, session.code)
    # Nobody should be asked to paste code that hangs or crashes.
    if (failure and failure.cause != "raised") or not steps.names:
        return ""
    # To see a variable, its student need only run their own cell.
    if trial.replay and steps.names.isdisjoint(session.code.outline.spans):
        return ""
    stand_ins = _stand_ins(call_of(failed, evidence, trial), session) if session.stand_ins else []
    if stand_ins and not session.config.show_expected:
        return ""
    # The answer may depend on a setting, such as `np.seterr(...)`, which defines no name.
    tries = (tuple(_own_code(failed, steps, with_settings=flag)) for flag in (False, True))
    for own in dict.fromkeys(tries):
        added = [*_helpers(failed, steps), *stand_ins]
        text = _laid_out(steps, own, added, _printing(steps.lines[-1], trial.reply))
        returning = _laid_out(steps, own, added, _returning(steps.lines[-1]))
        if len(text) <= _MAX_LENGTH and _gives(failed, Call.of(RUN, returning, ""), trial.reply):
            return text
    return ""


def call_of(failed: FailedExercise, evidence: Evidence, trial: SampleTrial) -> Call:
    """Return one call that runs an example on the student's module, even if it has steps."""
    if not trial.replay:
        return trial.sample.call
    code = failed.session.code
    steps = trial.replay.steps(code)
    return steps.as_call(_helpers(failed, steps), _module(failed))


def _laid_out(steps: Steps, own: Sequence[str], added: list[str], last_line: str) -> str:
    """Lay out a program, with another line in the place of the last step.

    The steps come first, in a function, so that their variables can neither hide nor overwrite the
    student's.
    """
    imports = dict.fromkeys(filter(_IMPORT.match, [*own, *added]))
    body = "\n".join([*steps.assignments, *steps.lines[:-1], last_line])
    parts = [
        "\n".join(imports),
        f"def example():\n{indent(body, '    ')}",
        "# Your code. Change it here until the answer is right.\n"
        + "\n\n".join(text for text in own if text not in imports),
        *(text for text in added if text not in imports),
        "example()",
    ]
    return "\n\n".join(filter(None, parts))


def _printing(step: str, reply: Reply) -> str:
    """Return a step as a line that shows its answer. One that prints its answer stays as it is."""
    has_value = reply.value != codec.encode(None) or not reply.output.printed
    return f"print({step})" if has_value and _is_expression(step) else step


def _returning(step: str) -> str:
    return f"return {step}" if _is_expression(step) else step


def _is_expression(step: str) -> bool:
    return isinstance(ast.parse(step).body[0], ast.Expr)


def _gives(failed: FailedExercise, call: Call, wanted: Reply) -> bool:
    """Tell whether a call gives this reply in a process where none of the student's files ran."""
    code = replace(failed.session.code, modules=[], avoid={})
    with Session(failed.diagnostics.grading.launcher, failed.session.config, code) as session:
        [reply] = session.ask([call], failed.budget())
    if reply.failure and wanted.failure:
        return reply.failure.exception == wanted.failure.exception
    return literal(value_of(reply)) == literal(value_of(wanted))


def _module(failed: FailedExercise) -> str:
    """Return the module that holds the exercise's code."""
    code = failed.session.code
    files = (
        code.outline.spans[name][0] for name in failed.definitions if name in code.outline.spans
    )
    return next(files, code.main).removesuffix(".py")


def _own_code(failed: FailedExercise, steps: Steps, *, with_settings: bool) -> list[str]:
    """Return the student's statements that the steps need, and that ran when the file loaded."""
    code, module = failed.session.code, _module(failed)
    skipped = {item.line for item in code.skipped or () if item.file == f"{module}.py"}
    text = code.sources[module]
    ran = [statement for statement in statements_in(text) if statement.line not in skipped]
    settings = [statement for statement in ran if with_settings and _is_setting(statement)]
    return _needed(steps.names, ran, text, settings)


def _helpers(failed: FailedExercise, steps: Steps) -> list[str]:
    """Return the imports of the steps' inputs, and what the public checks define for them."""
    names = steps.names - failed.session.code.outline.mentions.keys() - _IMPORTS.keys()
    texts = failed.diagnostics.public_suite().checks.file.tests.values() if names else ()
    defined = [part for text in texts for part in _needed(names, statements_in(text), text, [])]
    return [*(line for name, line in _IMPORTS.items() if name in steps.names), *defined]


def _needed(
    names: set[str], statements: list[Statement], text: str, chosen: list[Statement]
) -> list[str]:
    """Return the text of `chosen`, and of the statements that define `names` or what those use."""
    wanted = {*names, "*"}
    while True:
        wanted |= globals_read_by([statement.node for statement in chosen if statement.node])
        more = [
            statement
            for statement in statements
            if statement.code and statement not in chosen and not is_main_block(statement.node)
            if not wanted.isdisjoint(statement.names)
        ]
        if not more:
            break
        chosen = [*chosen, *more]
    lines, ordered = text.split("\n"), sorted(chosen, key=lambda statement: statement.line)
    return list(dict.fromkeys(_without_docstrings(statement, lines) for statement in ordered))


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


def _is_setting(statement: Statement) -> bool:
    """Tell whether a statement only calls a method, or a function of a module."""
    node = statement.node
    call = node.value if isinstance(node, ast.Expr) else None
    return isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)


def _stand_ins(call: Call, session: Session) -> list[str]:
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
        session.ask([call], Budget.of(session.config))
    definitions = [
        f"# What a correct `{name}` gives here, in place of yours.\n"
        f"{name}_answers = iter([{', '.join(values)}])\n"
        f"{name} = lambda *args, **kwargs: next({name}_answers)"
        for name, values in answers.items()
    ]
    imports = [line for name, line in _IMPORTS.items() if f"{name}." in "".join(definitions)]
    return [*imports, *definitions]

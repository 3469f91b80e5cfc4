"""Keep the reference's answers out of the public checks that test no more than their form.

The rehearsal of a check records all that the reference gave, and feedback shows that as "Expected".
But a check such as `assert total > 0` does not give `total` away, and neither may its record.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from grader.grading.cases import Case
from grader.grading.comparison.objects import holds_objects
from grader.grading.isolated.suite import Suite
from grader.grading.reference import Reference
from grader.protocol import codec
from grader.protocol.contents import is_table
from grader.protocol.messages import Call, Failure, HelperReply, Reply
from grader.protocol.optional_numpy import np
from grader.sandbox.session import Budget, StandIns


def withhold_secret_answers(public: Suite, hidden: Suite | None, reference: Reference) -> None:
    """Drop the recorded answers of each public case that has seen a secret one."""
    defined = {name for module in reference.interface.modules.values() for name in module.defined}
    variables = defined - reference.session.code.outline.spans.keys()
    hidden_cases = _cases_that_are_hidden(public, hidden) if hidden else []
    secret_calls = {line.call for case in hidden_cases for line in case.lines if not line.form}
    text = "\n".join(public.checks.file.tests.values())
    for case in public.rehearsal.cases:
        if (
            _reads_a_variable(case, variables)
            or _hides_an_answer(case, secret_calls, public, reference)
            or any(_shares_an_objects_answer(case, other, text) for other in hidden_cases)
        ):
            case.lines = []
    public.live.disconnect()


def _reads_a_variable(case: Case, variables: set[str]) -> bool:
    """Tell whether a case reads a variable, whose value is its solution, other than by `agrees`."""
    read = (line.call.function or line.form for line in case.lines if not line.is_plain)
    compared = {step.call.function for step in case.steps}
    return any(name.partition(".")[0] in variables - compared for name in read)


def _cases_that_are_hidden(public: Suite, hidden: Suite) -> list[Case]:
    """Return those cases. An import keeps a copy of each public test among the hidden ones."""
    is_imported = not hidden.checks.assignment.rules.has_authored_checks
    copies = {case.id for case in public.rehearsal.cases if is_imported}
    return [case for case in hidden.rehearsal.cases if case.id not in copies]


def _shares_an_objects_answer(case: Case, hidden: Case, public_text: str) -> bool:
    """Tell whether two cases take the same steps to an answer that no public check spells out.

    A method cannot be given other answers to see whether the case minds, as a function can.
    """
    for line, other in zip(case.lines, hidden.lines, strict=False):
        if case.steps or (line.form, line.call) != (other.form, other.call):
            break
        if line.reply.value and not line.is_plain:
            value = codec.decode(line.reply.value)
            is_trivial = value is None or isinstance(value, bool) or holds_objects(value)
            if not (is_trivial or str(value) in public_text):
                return True
    return False


def _hides_an_answer(
    case: Case, secret_calls: set[Call], public: Suite, reference: Reference
) -> bool:
    """Tell whether a case makes a hidden case's call, and would accept another answer to it."""
    compared = {step.call.function for step in case.steps}
    by_function: dict[str, set[Call]] = defaultdict(set)
    for line in case.lines:
        if (
            line.call in secret_calls
            and line.call.function in reference.functions.keys() - compared
        ):
            by_function[line.call.function].add(line.call)
    return any(
        _passes_with(_other_answers(case, calls, step), name, case, public, reference)
        for name, calls in by_function.items()
        for step in (1, -1)
    )


def _other_answers(case: Case, calls: Collection[Call], step: int) -> dict[Call, Reply]:
    """Return a case's replies, with those to `calls` changed. Empty if that changes none."""
    right = {line.call: line.reply for line in case.lines}
    wrong = right | {
        call: replace(right[call], value=codec.encode(changed(codec.decode(value), step)))
        for call in calls
        if (value := right[call].value)
    }
    return wrong if wrong != right else {}


def _passes_with(
    replies: dict[Call, Reply], function: str, case: Case, public: Suite, reference: Reference
) -> bool:
    """Tell whether a case passes when one of the reference's functions gives these replies."""

    def answer(call: Call) -> HelperReply:
        return HelperReply(replies.get(call) or Reply(failure=Failure("undefined")))

    session, (module, _) = reference.session, reference.functions[function]
    with session.altered(StandIns({module: [function]}, answer)):
        return bool(replies) and not public.live.run(case, session, Budget.of(session.config)).error


def changed(value: Any, step: int = 1) -> Any:
    """Return a value of the same type and shape, with its numbers and text a step further on."""
    if type(value) in (list, tuple):
        return type(value)(changed(item, step) for item in value)
    if type(value) is dict:
        return {key: changed(item, step) for key, item in value.items()}
    if type(value) is str:
        return value[:-1] + chr((ord(value[-1:] or "a") + step) % 128)
    if is_table(value):
        return value.map(lambda cell: changed(cell, step))
    is_numeric = isinstance(value, int | float | np.generic | np.ndarray)
    match np.asarray(value).dtype.kind if is_numeric else "":
        case "b":
            return value ^ True
        case "i" | "u":
            return value + 1 if step > 0 else value - 1
        case "f":
            return value * 0.9 + 0.01 * step  # after a step up, a probability is still one
    return value

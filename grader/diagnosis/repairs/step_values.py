"""Give the value of a faulty expression on an example, beside the value that it should have.

The student's value is taken in the process whose answers may be shown. The right one is taken from
the repair, in a process of its own that has seen borrowed code, so little of it is let out: a
number, a size, or a short value that is made of what the example shows anyway.
"""

import ast
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from grader.diagnosis.repairs.comparing import Difference, Versions, operands
from grader.diagnosis.repairs.own_words import OwnWords
from grader.diagnosis.state import FailedExercise
from grader.grading.answer_key import ExerciseKey, Sample
from grader.grading.comparison.literal import display, literal
from grader.grading.comparison.replies import NOTHING, value_of
from grader.grading.comparison.values import simplified
from grader.protocol.messages import Call, Reply
from grader.protocol.optional_numpy import np
from grader.protocol.services import NOTE, NOTES
from grader.repair.search import ExampleCases
from grader.repair.student_side.noting import COMPUTED
from grader.sandbox.session import Budget, Session
from grader.source.edits import Edit, sites
from grader.source.outline import Function

_MAX_EXAMPLES = 6
_MAX_LENGTH = 60
_ITEM = re.compile(r"[^\s()[\]{},:]+")
_TIMES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


class _Run(NamedTuple):
    """One version's run on one example."""

    is_right: bool
    # The value of the watched expression, each time that it was worked out.
    values: list[Any]


class StepValues:
    """Runs both versions of the definition `name` on examples that may be shown."""

    def __init__(
        self,
        failed: FailedExercise,
        examples: ExerciseKey | ExampleCases,
        name: str,
        versions: Versions,
    ) -> None:
        self._failed = failed
        self._examples = examples
        self._name = name
        self._versions = versions

    def sentence(self, difference: Difference, *, is_first_change: bool) -> str:
        """Contrast the two values where they first differ, or return "" if none can be told."""
        versions, session = self._versions, self._failed.session
        if not (pair := _expressions_to_watch(difference, versions)):
            return ""
        old, new = pair
        own_edit = self._name, _watching(versions.own, old, self._name)
        right_edit = self._name, _watching(versions.repaired, new, self._name)
        with (
            self._failed.diagnostics.grading.session(session.code) as repair_session,
            repair_session.altered(session.stand_ins, right_edit),
            session.altered(session.stand_ins, own_edit),
        ):
            repair_session.question = session.question
            for when, seen, own, right in self._wrong_examples(session, repair_session):
                pairs = enumerate(zip(own.values, right.values, strict=False))
                at = next((at for at, (a, b) in pairs if literal(a) != literal(b)), None)
                # After an earlier fault, the two versions' loops may no longer be in step.
                if at is None or not right.is_right or (at and not is_first_change):
                    continue
                if values := contrast(own.values[at], right.values[at], seen):
                    return _sentence(when, OwnWords(versions).quoted(old), values, at, own)
        return ""

    def _wrong_examples(
        self, session: Session, repair_session: Session
    ) -> Iterator[tuple[str, str, _Run, _Run]]:
        """Yield words for each example that the student fails, its text, and both runs on it."""
        examples, budget = self._examples, Budget(0.5, 1, accidents=1)
        if isinstance(examples, ExampleCases):
            for case in sorted(examples.cases, key=lambda case: len(case.lines))[:_MAX_EXAMPLES]:
                own, right = (
                    _Run(
                        not examples.suite.live.run(case, side, budget).error, _notes(side, budget)
                    )
                    for side in (session, repair_session)
                )
                if not own.is_right:
                    yield "On an example that fails", "", own, right
            return
        rules = self._failed.diagnostics.grading.suite.answer_rules

        def run(sample: Sample, side: Session) -> _Run:
            [reply] = side.ask([sample.call], budget)
            return _Run(
                not rules.objection(sample.call, reply, sample.expected), _notes(side, budget)
            )

        for sample in sorted(examples.samples, key=self._is_on_the_page, reverse=True):
            given, is_on_the_page = _inputs(examples, sample), self._is_on_the_page(sample)
            is_tellable = is_on_the_page or 0 < len(given) <= _MAX_LENGTH
            if is_tellable and not (own := run(sample, session)).is_right:
                when = "On the example" if is_on_the_page else f"With `{given}`"
                seen = f"{given} {literal(value_of(sample.expected))}"
                yield when, seen, own, run(sample, repair_session)

    def _is_on_the_page(self, sample: Sample) -> bool:
        example = self._failed.result.example
        inputs = [display(simplified(value)) for value in sample.call.values()]
        return bool(example and list(example.inputs.values()) == inputs)


def _expressions_to_watch(
    difference: Difference, versions: Versions
) -> tuple[ast.expr, ast.expr] | None:
    """Return the two expressions, or for a literal or a slice the two that hold it."""
    old, new = difference.old, difference.new
    is_literal = not (operands(old) or isinstance(old, ast.Name | ast.Attribute | ast.Call))
    if is_literal or isinstance(old, ast.Slice):
        outer = versions.parent(old), versions.parent(new)
        if not (isinstance(outer[0], COMPUTED) and isinstance(outer[1], COMPUTED)):
            return None
        old, new = outer[0], outer[1]
    has_value = all(
        any(node is site for _, _, site in sites(tree))
        for node, tree in ((old, versions.own), (new, versions.repaired))
    )
    return (old, new) if has_value else None


def _watching(tree: ast.Module, node: ast.expr, name: str) -> str:
    """Return the source of the definition `name`, with a note taken of each value of `node`."""
    parent, field = next((parent, field) for parent, field, site in sites(tree) if site is node)
    functions = (inner for inner in ast.walk(tree) if isinstance(inner, Function))
    with Edit(parent, field, node, ast.Call(ast.Name(NOTE), [node], [])).applied():
        return ast.unparse(tree if name.endswith(".py") else next(functions, tree))


def _notes(session: Session, budget: Budget) -> list[Any]:
    """Return the values that have been noted since they were last asked for."""
    with session.altered(session.stand_ins):
        [reply] = session.ask([Call.of(NOTES)], budget)
    notes = value_of(reply)
    is_whole = isinstance(notes, list) and all(isinstance(note, bytes) for note in notes)
    return [value_of(Reply(note)) if note else NOTHING for note in notes] if is_whole else []


def _inputs(key: ExerciseKey, sample: Sample) -> str:
    call = sample.call
    names = [*key.parameters[: len(call.arguments) - len(call.keywords)], *call.keywords]
    pairs = zip(names, call.values(), strict=False)
    return ", ".join(f"{name} = {literal(value)}" for name, value in pairs)


def contrast(own: Any, right: Any, seen: str) -> tuple[str, str] | None:
    """Return what to say of each value. `seen` is text that the student may see in any case."""
    if own is NOTHING or right is NOTHING:
        return None
    if isinstance(own, bool) and not isinstance(right, bool | np.bool_ | np.ndarray):
        return None  # of a condition, only whether it holds would mean anything
    own_text, right_text = literal(own), literal(right)
    is_known = {*_ITEM.findall(right_text)} <= {*_ITEM.findall(f"{seen} {own_text}")}
    if max(len(own_text), len(right_text)) <= _MAX_LENGTH and (_is_number(right) or is_known):
        return f"is `{own_text}`", f"`{right_text}`"
    if not (isinstance(right, np.ndarray) and isinstance(own, np.ndarray | float | int)):
        return None
    if np.shape(own) != right.shape:
        shapes = f"has the shape {np.shape(own)}", f"the shape {right.shape}"
        return shapes if right.ndim <= 3 else None
    for index in np.ndindex(right.shape if right.ndim <= 3 else 0):
        entry, wanted = np.asarray(own)[index], right[index]
        if _is_number(wanted) and literal(entry) != literal(wanted):
            return f"has `{literal(entry)}` at {list(index)}", f"`{literal(wanted)}`"
    return None


def _is_number(value: Any) -> bool:
    """Return whether a value is one number of at most six digits as it is shown, or as little."""
    if isinstance(value, int | np.integer):
        return abs(int(value)) < 10**6
    return value is None or isinstance(value, float | np.floating | np.bool_)


def _sentence(when: str, code: str, values: tuple[str, str], at: int, own: _Run) -> str:
    turn = f" the {_TIMES[at]} time that it is reached" if at < len(_TIMES) else " later on"
    turn = turn if len(own.values) > 1 else ""
    return f"{when}, {code} {values[0]}{turn}. A right solution has {values[1]} there."

"""The reference standing in for a student's broken helper, for follow-through marks.

It runs in a confined process of its own. So its code never enters the student's process, and
the student's arguments never reach the trusted side's code.
"""

import ast
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from grader.grading.cases import Rehearsal
from grader.grading.notebook_session import ask_about, open_session
from grader.grading.reference import Reference, reference_sources
from grader.protocol import codec
from grader.protocol.contents import is_table
from grader.protocol.messages import Call, Failure, HelperReply, Output, Reply
from grader.protocol.optional_numpy import np
from grader.protocol.services import ITEMS, METHOD, VALUES
from grader.sandbox.session import Budget, Code, Session, StandIns
from grader.source.notebook_text import code_of_question

# A right answer that stands in may be a whole table, and is not the student's to keep small.
_MAX_VALUES_MB = 64


class ReferenceStandIn:
    """The reference as a substitute for a student's wrong helpers and wrong variables."""

    def __init__(self, reference: Reference, rehearsal: Rehearsal) -> None:
        course, assignment = reference.course, reference.assignment
        self._config = assignment.config
        self._procedures = reference.interface.procedures
        earlier = [course.assignment(name) for name in assignment.config.uses]
        self.earlier = {used.name: list(used.exercises) for used in earlier}
        # Where each of the assignment's own functions is.
        self.modules = {name: key for name, (key, _) in reference.functions.items()}
        self._outline = reference.session.code.outline
        exercises = assignment.config.exercises
        asked_for = {name for exercise in exercises for name in exercise.definitions}
        # The reference's own functions, which may do what one of a student's own was meant to.
        self.helpers = [name for name in self.modules if name not in asked_for]
        codes = {used.name: Code(used.name, reference_sources(course, used)) for used in earlier}
        codes[""] = reference.code(reference.sources)
        self._sessions = {
            name: open_session(reference.launcher, assignment.config, code)
            for name, code in codes.items()
        }
        self._assignment = assignment
        self._solution = reference.sources[assignment.main]
        roomy = replace(
            self._config,
            limits=replace(
                self._config.limits, answer_mb=max(_MAX_VALUES_MB, self._config.limits.answer_mb)
            ),
        )
        self._for_values = open_session(reference.launcher, roomy, codes[""])
        self._answers: dict[str, dict[str, bytes | None]] = {}
        self._functions = {name for name, key in self.modules.items() if key == assignment.main}
        kinds = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
        nodes = (node for tree in reference.trees.values() for node in tree.body)
        defined = {node.name for node in nodes if isinstance(node, kinds)}
        # The exercises that a stand-in function, at the time of a call, is not enough for.
        self.needing_correction = {
            exercise.name
            for exercise in assignment.config.exercises
            if exercise.answers
            or not (exercise.test or exercise.script or exercise.name.split(".")[0] in defined)
        }
        # The positions at which the checks give each function an array, and nothing else.
        self._arrays: dict[str, set[int]] = defaultdict(set)
        for call in (line.call for case in rehearsal.cases for line in case.lines if line.is_plain):
            arguments = enumerate(call.arguments[: len(call.arguments) - len(call.keywords)])
            self._arrays[call.function] |= {
                position for position, argument in arguments if codec.is_array(argument)
            }

    def stand_ins(
        self,
        functions: dict[str, list[str]],
        *,
        imitate: bool = False,
        answered_by: Mapping[str, str] | None = None,
    ) -> StandIns:
        """Return stand-ins for these functions and methods, by module.

        With `imitate`, each answers in the container that the student's own version would use.
        `answered_by` gives the reference's name for a function that the student calls otherwise.
        """
        module_of = {name: module for module, names in functions.items() for name in names}
        budget = Budget.of(self._config)

        def answer(call: Call) -> HelperReply:
            session = self._sessions.get(module_of[call.function]) or self._sessions[""]
            if "." in call.function:
                return HelperReply(self._method_reply(call, session, budget), is_to_imitate=imitate)
            call = replace(call, function=(answered_by or {}).get(call.function, call.function))
            call = self._with_array_arguments(call)
            [reply] = session.ask([call], budget)
            if reply.has_objects and (items := self._items(call, session, budget)):
                return HelperReply(items, is_to_yield=not items.failure)
            reply = self._without_secrets(reply, call.function in self._procedures)
            return HelperReply(reply, is_to_imitate=imitate)

        return StandIns(functions, answer)

    def module_of(self, method: str) -> str:
        """Return the module in which the reference defines a method."""
        return self._outline.spans.get(method, (self._assignment.filename,))[0].removesuffix(".py")

    def does_work_of(self, helper: str, exercise: str) -> bool:
        """Tell whether the reference's `helper` may call its own answer to an exercise."""
        definitions = self._assignment.exercises[exercise].definitions
        return not self._outline.reach(helper).isdisjoint(definitions)

    def start_afresh(self) -> None:
        """End the reference's process, in which a helper may have left something behind."""
        self._sessions[""].close()

    def answers(self, exercise: str) -> dict[str, bytes | None]:
        """Return the reference's answers to a question: each pickled, or None for a function."""
        if exercise not in self._answers:
            names = list(self._assignment.exercises[exercise].definitions)
            values = ask_about(self._for_values, exercise, VALUES, names) or {}
            self._answers[exercise] = dict.fromkeys(self._functions.intersection(names)) | values
        return self._answers[exercise]

    def is_without_work(self, question: str, code: str | None) -> bool:
        """Tell whether a question's code is as it was handed out, or there was none to write."""
        if not self._assignment.rules.has_notebook_questions:
            return False
        stub = code_of_question(self._assignment.stub.read_text("utf-8-sig"), question)
        return stub in (code, code_of_question(self._solution, question))

    def close(self) -> None:
        """End the reference's processes."""
        for session in (*self._sessions.values(), self._for_values):
            session.close()

    def _method_reply(self, call: Call, session: Session, budget: Budget) -> Reply:
        """Return what a method does to the attributes that are the call's first argument."""
        [reply] = session.ask([call.through(METHOD)], budget)
        changed = {position - 1: now for position, now in reply.changed.items()}
        is_procedure = not self._procedures.isdisjoint([call.function, *call.function.split(".")])
        return self._without_secrets(replace(reply, changed=changed), is_procedure)

    def _items(self, call: Call, session: Session, budget: Budget) -> Reply | None:
        """Return what the call yields, if it gives a generator of data that ends."""
        [reply] = session.ask([call.through(ITEMS)], budget)
        if reply.value == codec.encode(None):
            return None
        changed = {position - 1: now for position, now in reply.changed.items()}
        return self._without_secrets(replace(reply, changed=changed), is_procedure=False)

    def _with_array_arguments(self, call: Call) -> Call:
        """Convert to an array each argument for which the checks always pass an array.

        The student's own helper may have taken a list or a Series where the stub says array.
        """
        arguments = list(call.arguments)
        for at in self._arrays[call.function] & set(range(len(arguments) - len(call.keywords))):
            if not codec.is_array(arguments[at]):
                arguments[at] = _as_array(arguments[at], self._config.limits.answer_mb << 20)
        return replace(call, arguments=tuple(arguments))

    def _without_secrets(self, reply: Reply, is_procedure: bool) -> Reply:
        if reply.failure and not reply.value:
            return Reply(failure=Failure(reply.failure.cause))
        if reply.failure:  # its text or place could quote the reference
            builtin = reply.failure.builtin
            return Reply(codec.encode_exception(builtin), Failure("raised", builtin, builtin))
        output = Output(reply.output.printed if is_procedure else "")
        return Reply(reply.value, None, output, reply.changed, not reply.has_objects)


def _as_array(argument: bytes, limit: int) -> bytes:
    try:
        value: Any = codec.decode(argument, limit=limit)
        is_column = isinstance(value, list | tuple) or is_table(value)
        return codec.encode(np.asarray(value)) if is_column else argument
    except ValueError:  # ragged, or not a value at all: the reference will say so
        return argument

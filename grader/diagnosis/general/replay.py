"""Run a public check again, and write down what it does with the student's code step by step."""

import re
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from grader.diagnosis.general.steps import Steps, code_of
from grader.diagnosis.general.student_code import tree_of
from grader.grading.cases import Case, CaseResult
from grader.grading.comparison.literal import display
from grader.grading.comparison.replies import value_of
from grader.grading.comparison.values import Mismatch
from grader.grading.isolated.suite import Suite
from grader.grading.transcript import SCRIPT, Transcript, TranscriptLine
from grader.protocol import codec
from grader.protocol.messages import Call, Failure, Reply, clip
from grader.sandbox.session import Budget, Code, Session

# What a step gives that reads a method, and does not call it.
UNCALLED_METHOD = Reply(codec.encode(codec.Opaque("method")))
_READ = re.compile(r"\w+(\.\w+)?")
_NO_REPLY = Reply(failure=Failure("not run"))


@dataclass(frozen=True)
class Replay:
    """One public case, run again on the student's code."""

    case: Case
    result: CaseResult
    lines: list[TranscriptLine]

    @property
    def failure(self) -> Failure | None:
        """What went wrong in the student's code, unless it went wrong in the reference's too."""
        failure, at = self.result.failure, len(self.lines) - 1
        expected = self.case.lines[at].reply.failure if 0 <= at < len(self.case.lines) else None
        ended_in_it = (
            not self.lines
            or self.lines[-1].reply.failure
            or (failure and failure.cause != "raised")
        )
        is_expected = failure and expected and failure.exception == expected.exception
        return failure if ended_in_it and not is_expected else None

    @cached_property
    def position(self) -> int:
        """The position of the deciding step: the one that went wrong, or else the last."""
        pairs = enumerate(zip(self.lines, self.case.lines, strict=False))
        wrong = [at for at, (actual, expected) in pairs if _differ(actual, expected)]
        return len(self.lines) - 1 if self.failure or not wrong else wrong[-1]

    @property
    def expected_line(self) -> TranscriptLine | None:
        """The deciding step as the reference took it, if it took the same one."""
        at, expected = self.position, self.case.lines
        is_same = 0 <= at < len(expected) and code_of(self.lines[at]) == code_of(expected[at])
        return expected[at] if is_same else None

    def deciding_step(self) -> tuple[Call, Reply, Reply]:
        """Return the deciding step's call, its reply, and the reference's reply."""
        if not self.lines:
            return Call("", ()), Reply(codec.encode(None), self.failure), _NO_REPLY
        line, expected = self.lines[self.position], self.expected_line
        reply = replace(line.reply, failure=self.failure) if self.result.error else line.reply
        return line.call, reply, expected.reply if expected else _NO_REPLY

    @property
    def subject(self) -> str:
        """What to call the value of the deciding step, as in "`model.size`"."""
        line = self.lines[self.position]
        if line.form:
            return f"`{line.form.replace('{}', '...')}`"
        return f"what `{line.call.function.rpartition('.')[2]}` returns"

    @property
    def shows_printing(self) -> bool:
        """Whether what the deciding step prints is part of its answer."""
        expected = self.expected_line
        is_script = self.lines[self.position].call.function == SCRIPT
        return is_script or bool(expected and expected.reply.output.printed)

    def steps(self, code: Code) -> Steps:
        """Return the steps up to the deciding one, less those that only read a value."""
        *before, last = self.lines[: self.position + 1]
        acting = [line for line in before if line.binds or not _READ.fullmatch(line.form)]
        return Steps.of_transcript([*acting, last], code)


def replay_cases(suite: Suite, cases: list[Case], session: Session, budget: Budget) -> list[Replay]:
    """Run each case on the student's code, and record its steps."""
    replays = []
    for case in cases:
        transcript = Transcript(suite.checks.surroundings.folder)
        result = suite.live.run(case, session, budget, transcript)
        lines = transcript.lines
        if result.error:
            lines = _up_to_uncalled_method(lines, case, session.code)
        replays.append(Replay(case, result, lines))
    return replays


def objections(results: dict[Case, CaseResult]) -> dict[str, str]:
    """Say how each case failed, in words that are the same for two versions of one mistake."""
    return {case.id: _objection(result.error) for case, result in results.items()}


def plain_method(lines: list[TranscriptLine], form: str, code: Code) -> str:
    """Return the `Class.method` that a form such as `stack.top` reads, if it has no decorator."""
    owner, _, attribute = form.partition(".")
    kind = next((line.call.function for line in lines if line.binds == owner), "")
    tree = tree_of(f"{kind}.{attribute}", code)
    return f"{kind}.{attribute}" if tree and not tree.decorator_list else ""


def shown(line: TranscriptLine, shows_printing: bool) -> str:
    """Write what one step gave: its value, what it printed and what it changed."""
    reply = line.reply
    if reply.failure and reply.failure.builtin != "SystemExit":
        return f"raises {reply.failure.exception}" if reply.failure.exception else "no answer"
    value = value_of(reply) if reply.value else None
    parts = []
    if shows_printing:
        parts.append(clip(reply.output.printed.replace(codec.FOLDER, ".").rstrip("\n")))
    if reply.failure:
        parts.append(f"(exits with {reply.failure.message or 0})")
    elif isinstance(value, codec.Opaque):
        is_itself = value.type_name == line.call.function.rpartition(".")[0]
        kind = value.type_name.replace("_", " ")
        parts.append("the object itself: self" if is_itself else f"a {kind} object")
    elif value is not None or not (shows_printing or reply.changed):
        parts.append(display(value))
    parts += [
        f"argument {position + 1} becomes {display(value_of(Reply(now)))}"
        for position, now in reply.changed.items()
    ]
    return "\n".join(parts) or "(prints nothing)"


def _up_to_uncalled_method(
    lines: list[TranscriptLine], case: Case, code: Code
) -> list[TranscriptLine]:
    """End the steps where the reference has a value, and the student a method, if that happens.

    A transcript has no line for a method that is only read.
    """
    for at, expected in enumerate(case.lines):
        if at < len(lines) and code_of(lines[at]) == code_of(expected):
            continue
        is_next = at < len(lines) or not (lines and lines[-1].reply.failure)
        is_first_fault = not any(map(_differ, lines[:at], case.lines))
        if is_next and is_first_fault and plain_method(lines, expected.form, code):
            return [*lines[:at], replace(expected, reply=UNCALLED_METHOD)]
        break
    return lines


def _objection(error: BaseException | None) -> str:
    return str(error) if isinstance(error, Mismatch) else "failed" if error else ""


def _differ(actual: TranscriptLine, expected: TranscriptLine) -> bool:
    if actual.binds:
        return False
    shows_printing = bool(expected.reply.output.printed)
    texts = shown(actual, shows_printing), shown(expected, shows_printing)
    # Long values may differ only after the part that is shown.
    return texts[0] != texts[1] or ("…" in texts[0] and actual.reply.value != expected.reply.value)
